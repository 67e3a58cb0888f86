// The rack: modules of eight dials.

import { $, pointer, rem, surface, write } from "../web/dom.js";
import { box, colour, font, glow, label } from "../web/paint.js";
import { state } from "../web/state.js";
import { count, percent, signed } from "../web/words.js";
import { FIRING, PULLED, REVERSED, STUCK } from "./decode.js";
import { drawDial, fullScale } from "./dial.js";
import { classesWith } from "./response.js";
import { choose, selection } from "./selection.js";

const [ACROSS, DOWNWARD, GAP] = [4, 2, 0.3]; // a module's dials, and the space around it
const [MODULE, MOST_BANDS] = [ACROSS * DOWNWARD, 6];

/** Under feedback, each of a few responses has a band of the rack. Gives each band's first dial, and then the end. */
function bandStarts() {
  const { feedback, rUnit, codes } = state.layout;
  const starts = [...codes[0]].map((_, unit) => rUnit.indexOf(unit));
  const inOrder = rUnit.every((unit, dial) => !dial || unit >= rUnit[dial - 1]) && !starts.includes(-1);
  return [...(feedback && inOrder && starts.length <= MOST_BANDS ? starts : [0]), rUnit.length];
}

export function dialGrid() {
  const { clientWidth: width, clientHeight: whole } = $("rack");
  const starts = bandStarts();
  const sizes = starts.slice(1).map((end, band) => end - starts[band]);
  const heading = sizes.length > 1 ? 1.6 * rem() : 0;
  const [dials, height] = [Math.max(...sizes), whole / sizes.length - heading];
  const modules = Math.ceil(dials / MODULE);
  const [wide, tall] = [Math.min(ACROSS, dials) + GAP, (dials > ACROSS ? DOWNWARD : 1) + GAP];
  const fit = (columns) =>
    Math.min(width / (columns * wide + GAP / 2), height / (Math.ceil(modules / columns) * tall + GAP / 2));
  const fits = Array.from({ length: modules }, (_, n) => fit(n + 1));
  const columns = 1 + fits.indexOf(Math.max(...fits));
  const [pitch, rows] = [fit(columns), Math.ceil(modules / columns)];
  const [stepX, stepY] = [(width - (pitch * GAP) / 2) / columns, (height - (pitch * GAP) / 2) / rows];
  const corner = (band, module) => [
    (pitch * GAP) / 4 + stepX * (module % columns),
    (pitch * GAP) / 4 + stepY * Math.floor(module / columns) + band * (height + heading) + heading,
  ];
  const [apartX, apartY] = [(stepX - pitch * GAP) / (wide - GAP), (stepY - pitch * GAP) / (tall - GAP)];
  /** @type {(dial: number) => [number, number]} */
  function centre(dial) {
    const band = starts.findLastIndex((start) => start <= dial);
    const place = dial - starts[band];
    const [x, y] = corner(band, Math.floor(place / MODULE));
    return [
      x + (pitch * GAP) / 2 + apartX * ((place % ACROSS) + 0.5),
      y + (pitch * GAP) / 2 + apartY * ((Math.floor(place / ACROSS) % DOWNWARD) + 0.5),
    ];
  }
  const roomy = pitch > 3.5 * rem(); // then each dial has its name and weight written by it
  const corners = sizes.flatMap((size, band) =>
    Array.from({ length: Math.ceil(size / MODULE) }, (_, n) => corner(band, n)),
  );
  const headings = heading ? sizes.map((_, band) => band * (height + heading) + 0.58 * heading) : [];
  return { pitch, roomy, radius: pitch * (roomy ? 0.29 : 0.38), corners, headings, stepX, stepY, centre };
}

/** Whose dials a band holds, and what has become of that response in this trial. */
function bandWords(unit) {
  const { frame, layout } = state;
  const { rising, own, turned } = frame.race;
  const [name] = layout.matched ? [] : classesWith(unit, "1");
  const news = [
    rising && `${layout.compared} rising`,
    own === unit && (frame.directions && frame.response !== unit ? "won, but is overruled" : "won the race"),
    frame.response === unit && own !== unit && frame.directions && "forced on by the teacher",
    turned?.[unit] && `${frame.directions ? "turning" : "turned"} ${turned[unit] > 0 ? "up" : "down"}`,
  ].filter(Boolean);
  return [`Dials of ${name ?? `R${unit}`}`, news.join("; ")];
}

export function listenToRack() {
  $("rack").onclick = (event) => {
    const [x, y] = pointer(event);
    const { centre } = dialGrid();
    const distances = state.layout.aUnit.map((_, dial) => Math.hypot(centre(dial)[0] - x, centre(dial)[1] - y));
    const dial = distances.indexOf(Math.min(...distances));
    choose(selection.chosen?.dial === dial ? null : { dial });
  };
}

export function drawRack() {
  const { frame, layout } = state;
  const { chosen } = selection;
  const { pen } = surface($("rack"));
  const { pitch, roomy, radius, corners, headings, stepX, stepY, centre } = dialGrid();
  const [inset, scale] = [Math.min(pitch * 0.07, 4), fullScale()];
  pen.font = font(Math.min(1.2 * rem(), $("rack").clientWidth / 26), 600);
  for (const [unit, y] of headings.entries()) {
    const [name, news] = bandWords(unit);
    const room = $("rack").clientWidth - 1.6 * rem() - pen.measureText(news).width;
    const shorter = [...name].map((_, cut, letters) => `${letters.slice(0, -cut - 1).join("")}…`);
    const fitting = [name, ...shorter].find((text) => pen.measureText(text).width <= room);
    label(pen, fitting ?? "", 0.4 * rem(), y, colour.text, "left");
    label(pen, news, $("rack").clientWidth - 0.4 * rem(), y, colour.lamp, "right");
  }
  for (const [x, y] of corners) {
    box(pen, x + inset, y + inset, stepX - 2 * inset, stepY - 2 * inset, colour.edge);
    box(pen, x + inset, y + inset + 1, stepX - 2 * inset, stepY - 2 * inset - 1, colour.module);
  }
  const lead = chosen?.rUnit ?? frame.response; // under feedback, the rival sets go dark
  const faded = (dial) => lead !== null && layout.rUnit[dial] !== lead;
  const halo = radius + Math.min(1.1 * radius, 1.2 * rem());
  for (const [dial, bits] of frame.dials.entries()) if (bits & FIRING && !faded(dial)) glow(pen, ...centre(dial), halo);
  pen.font = font(pitch * 0.18, 600);
  for (const dial of frame.dials.keys()) {
    const [x, y] = centre(dial);
    pen.globalAlpha = faded(dial) ? 0.25 : 1;
    drawDial(pen, [x, y], radius, dial, scale);
    if (!roomy) continue;
    const below = frame.dials.length <= 2 * ACROSS ? 1.8 : 1.45;
    label(pen, `A${layout.aUnit[dial]}`, x, y - below * radius, colour.soft);
    label(pen, signed(frame.weights[dial], 2), x, y + below * radius, colour.text);
  }
  writeLegend(scale);
}

function writeLegend(scale) {
  const { frame, layout } = state;
  const sampled =
    layout.potentiometers > layout.aUnit.length
      ? `${layout.aUnit.length} of ${count(layout.potentiometers)} dials shown; `
      : "";
  write($("rack-note"), `${sampled}${count(frame.firing ?? 0)} of ${count(layout.aUnits)} lit`);
  write($("lowest"), signed(-scale, 0));
  write($("highest"), signed(scale, 0));
  $("twin-key").hidden = !frame.twin;
  const harms = Object.entries({ "× %d pulled": PULLED, "□ %d stuck": STUCK, "%d reversed": REVERSED }).map(
    ([text, bit]) => {
      const parts = frame.dials.filter((bits) => bits & bit).length;
      return parts && text.replace("%d", parts);
    },
  );
  const dimmed = frame.lamp < 1 && `lamp at ${percent(frame.lamp)}`;
  const flaws = [...frame.drift, ...(frame.readNoise || frame.writeNoise ? ["noise"] : [])].join(", ");
  const damage = [...harms, dimmed, flaws && `${flaws} on`].filter(Boolean).join(", ");
  write($("damage"), damage);
  $("hint").hidden = Boolean(damage || selection.chosen);
}
