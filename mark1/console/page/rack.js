// The rack: modules of eight dials. A dial's colour and pointer are its weight, and its rim is its A-unit's lamp.

import { DOWN, FIRING, PULLED, REVERSED, STUCK, UP } from "./decode.js";
import { $, pointer, rem, surface, write } from "./dom.js";
import { colour, cross, disc, font, glow, label, line, ring, shade, TURN } from "./paint.js";
import { choose, state } from "./state.js";
import { count, signed } from "./words.js";

const [ACROSS, DOWNWARD, GAP] = [4, 2, 0.3]; // a module's dials, and the space around it
const SWEEP = 0.4 * TURN; // of a pointer, each way from upright
const TEETH = 6; // of the gear that is drawn on a running motor

export function dialGrid() {
  const { clientWidth: width, clientHeight: height } = $("rack");
  const dials = state.layout.aUnit.length;
  const modules = Math.ceil(dials / (ACROSS * DOWNWARD));
  const [wide, tall] = [Math.min(ACROSS, dials) + GAP, (dials > ACROSS ? DOWNWARD : 1) + GAP];
  const fit = (columns) => Math.min(width / (columns * wide + GAP / 2), height / (Math.ceil(modules / columns) * tall + GAP / 2));
  const fits = Array.from({ length: modules }, (_, n) => fit(n + 1));
  const columns = 1 + fits.indexOf(Math.max(...fits));
  const [pitch, rows] = [fit(columns), Math.ceil(modules / columns)];
  const [stepX, stepY] = [(width - (pitch * GAP) / 2) / columns, (height - (pitch * GAP) / 2) / rows];
  const corner = (module) => [(pitch * GAP) / 4 + stepX * (module % columns), (pitch * GAP) / 4 + stepY * Math.floor(module / columns)];
  const [apartX, apartY] = [(stepX - pitch * GAP) / (wide - GAP), (stepY - pitch * GAP) / (tall - GAP)];
  function centre(dial) {
    const [x, y] = corner(Math.floor(dial / (ACROSS * DOWNWARD)));
    return [x + (pitch * GAP) / 2 + apartX * ((dial % ACROSS) + 0.5), y + (pitch * GAP) / 2 + apartY * ((Math.floor(dial / ACROSS) % DOWNWARD) + 0.5)];
  }
  return { pitch, modules, corner, stepX, stepY, centre };
}

export function listenToRack() {
  $("rack").onclick = (event) => {
    const [x, y] = pointer(event);
    const { centre } = dialGrid();
    const distances = state.layout.aUnit.map((_, dial) => Math.hypot(centre(dial)[0] - x, centre(dial)[1] - y));
    const dial = distances.indexOf(Math.min(...distances));
    choose(state.chosen?.dial === dial ? null : { dial });
  };
}

export function drawRack(scale) {
  const { frame, layout, chosen } = state;
  const { pen } = surface($("rack"));
  const { pitch, modules, corner, stepX, stepY, centre } = dialGrid();
  const inset = Math.min(pitch * 0.07, 4);
  pen.fillStyle = colour.module;
  for (let module = 0; module < modules; module++) {
    const [x, y] = corner(module);
    pen.fillRect(x + inset, y + inset, stepX - 2 * inset, stepY - 2 * inset);
  }
  const roomy = pitch > 3.5 * rem(); // then each dial has its name and weight written by it
  const radius = pitch * (roomy ? 0.29 : 0.37);
  const faded = (dial) => chosen?.rUnit !== undefined && layout.rUnit[dial] !== chosen.rUnit;
  frame.dials.forEach((bits, dial) => bits & FIRING && !faded(dial) && glow(pen, ...centre(dial), 2.1 * radius));
  frame.dials.forEach((bits, dial) => {
    const [x, y] = centre(dial);
    pen.globalAlpha = faded(dial) ? 0.15 : 1;
    drawDial(pen, x, y, radius, bits, frame.weights[dial], scale);
    if (frame.twin && !(bits & PULLED)) disc(pen, ...toward(x, y, frame.twin[dial] / scale, radius), Math.min(0.3 * radius, 7), colour.twin);
    if (roomy) {
      pen.font = font(pitch * 0.16, 600);
      label(pen, `A${layout.aUnit[dial]}`, x, y - 1.5 * radius, colour.soft);
      label(pen, signed(frame.weights[dial], 2), x, y + 1.55 * radius, colour.text);
    }
  });
  pen.globalAlpha = 1;
  if (chosen?.dial !== undefined) {
    const [x, y] = centre(chosen.dial);
    const reach = Math.max(1.2 * radius, 0.9 * rem());
    if (!roomy) disc(pen, x, y, 1.4 * reach, colour.well);
    if (!roomy) drawDial(pen, x, y, reach, frame.dials[chosen.dial], frame.weights[chosen.dial], scale);
    ring(pen, x, y, reach * (roomy ? 1.05 : 1.4), colour.text, 2);
  }
  writeLegend(scale);
}

function toward(x, y, share, reach) {
  const angle = SWEEP * Math.max(-1.1, Math.min(1.1, share));
  return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
}

function drawDial(pen, x, y, radius, bits, weight, scale) {
  if (bits & PULLED) {
    disc(pen, x, y, radius, "#07090a");
    return cross(pen, x, y, radius * 0.45, "#b0574d", radius / 5);
  }
  const share = weight / scale;
  if (bits & (UP | DOWN)) drawGear(pen, x, y, radius, weight);
  if (bits & FIRING) disc(pen, x, y, radius * 1.16, colour.lamp);
  disc(pen, x, y, bits & FIRING ? radius * 0.88 : radius, shade(share));
  line(pen, [toward(x, y, share, -0.15 * radius), toward(x, y, share, 0.92 * radius)], Math.abs(share) > 0.45 ? colour.well : colour.text, Math.min(radius / 3.6, 6));
  if (bits & (STUCK | REVERSED)) {
    Object.assign(pen, { strokeStyle: colour.wrong, lineWidth: radius / 4 });
    pen.setLineDash(bits & STUCK ? [] : [radius / 2]);
    pen.strokeRect(x - 1.1 * radius, y - 1.1 * radius, 2.2 * radius, 2.2 * radius);
    pen.setLineDash([]);
  }
}

/** It is geared to the shaft, half a turn for each second of travel, so it stands still if the shaft does. */
function drawGear(pen, x, y, radius, weight) {
  for (let tooth = 0; tooth < TEETH; tooth++) {
    const angle = TURN * (weight / 2 + tooth / TEETH);
    disc(pen, x + 1.25 * radius * Math.sin(angle), y - 1.25 * radius * Math.cos(angle), Math.min(0.27 * radius, 7), "#fff");
  }
}

function writeLegend(scale) {
  const { frame, layout } = state;
  const sampled = layout.potentiometers > layout.aUnit.length ? `${layout.aUnit.length} of ${count(layout.potentiometers)} dials shown; ` : "";
  write($("rack-note"), `${sampled}${count(frame.firing ?? 0)} of ${count(layout.aUnits)} firing`);
  write($("lowest"), signed(-scale, 0));
  write($("highest"), signed(scale, 0));
  $("twin-key").hidden = !frame.twin;
  const harms = [[PULLED, "× %d pulled"], [STUCK, "□ %d stuck"], [REVERSED, "%d reversed"]].map(([bit, text]) => {
    const parts = frame.dials.filter((bits) => bits & bit).length;
    return parts && text.replace("%d", parts);
  });
  write($("damage"), [...harms, frame.decay && "decay on"].filter(Boolean).join(", "));
}
