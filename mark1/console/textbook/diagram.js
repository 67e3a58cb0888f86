// The network's units and weights, and the numbers of the step that is being followed.

import { $, pointer, rem, surface, write } from "../web/dom.js";
import { colour, disc, font, label, ring, segment, shade } from "../web/paint.js";
import { state } from "../web/state.js";
import { count, named } from "../web/words.js";
import { choose, hand } from "./hand.js";
import { written } from "./square.js";

const FULL = 5; // a weight that is drawn at full strength
const NUMBERED = 6; // the most wires of one unit that get their numbers

/** @type {(unit: number) => string} */
export const unitColour = (unit) => `hsl(${(150 + 137.5 * unit) % 360} 70% 72%)`;

export const shownUnit = () => Math.min(hand.unit, (state.frame.layers?.[0].length ?? 1) - 1);

/** The pixel of each unit that is drawn, by layer, with the inputs first. */
function positions({ clientWidth: width, clientHeight: height }) {
  const { layers = [] } = state.frame;
  const sizes = layers.length ? [layers[0][0].length - 1, ...layers.map((units) => units.length)] : [];
  const longNames = state.layout.columns.some((name) => name.length > 3);
  const [left, right] = [
    Math.min((longNames ? 7.5 : 4.5) * rem(), 0.24 * width),
    width - Math.min(4.5 * rem(), 0.15 * width),
  ];
  return sizes.map((size, layer) =>
    Array.from({ length: size }, (_, n) => [
      left + ((right - left) * layer) / layers.length,
      (height * (n + 0.5)) / size,
    ]),
  );
}

export function listenToDiagram() {
  $("tb-diagram").onclick = (event) => {
    const [x, y] = pointer(event);
    const hidden = positions($("tb-diagram")).slice(1, -1);
    const units = hidden.flatMap((layer) =>
      layer.map(([across, down], unit) => [Math.hypot(across - x, down - y), unit]),
    );
    if (units.length) choose(hand.chosen, units.sort((one, other) => one[0] - other[0])[0][1]);
  };
}

export function drawDiagram() {
  const { layers, sizes, followed, scaled } = state.frame;
  const { pen, width, height } = surface($("tb-diagram"));
  pen.fillStyle = colour.well;
  pen.fillRect(0, 0, width, height);
  if (!layers) return write($("tb-diagram-note"), "");
  const at = positions($("tb-diagram"));
  const hiddenFromView = sizes.reduce((total, size, layer) => total + size - at[layer].length, 0);
  const note = hiddenFromView ? `${count(hiddenFromView)} units are not drawn` : "orange is positive, blue negative";
  write($("tb-diagram-note"), scaled ? "weights for the scaled inputs" : note);

  // A wire is picked out if it belongs to the unit in view: the chosen one, or that of the stage.
  const [layer, unit] = followed ? (followed.unit ?? [-1, 0]) : [1, shownUnit()];
  const wires = layers.flatMap((units, from) =>
    units.flatMap((weights, to) =>
      weights.slice(0, -1).map((weight, n) => {
        const into = from + 1 === layer && to === unit && (followed?.input ?? n) === n;
        const outOf = from === layer && n === unit;
        const picked = followed ? { in: into, out: outOf }[followed.wires] : into || outOf;
        return {
          ends: [at[from][n], at[from + 1][to]],
          weight,
          picked,
          room: Math.max(at[from].length * Number(into), units.length * Number(outOf)),
        };
      }),
    ),
  );
  for (const { ends, weight, picked } of wires) {
    pen.globalAlpha = picked ? 1 : followed ? 0.4 : 0.7;
    const share = Math.min(1, Math.abs(weight) / FULL);
    segment(
      pen,
      ends[0],
      ends[1],
      shade(Math.sign(weight) * (picked ? 1 : 0.3 + 0.7 * share)),
      ((picked ? 0.14 : 0.07) + 0.3 * share) * rem(),
    );
  }
  pen.globalAlpha = 1;
  pen.font = font(0.95 * rem(), 600);
  for (const { ends, weight } of wires.filter(({ picked, room }) => picked && room <= NUMBERED))
    tag(
      pen,
      written(weight),
      [0, 1].map((axis) => (ends[0][axis] + ends[1][axis]) / 2),
      colour.text,
    );
  at.forEach((units, number) => {
    drawLayer(pen, units, number, number === layer ? unit : null, height);
  });
}

/** Text on a dark ground, so that it can be read over wires. */
function tag(pen, text, pixel, fill) {
  const [x, y] = pixel;
  const [width, unit] = [pen.measureText(text).width + 0.4 * rem(), rem()];
  pen.fillStyle = `${colour.well}e0`;
  pen.fillRect(x - width / 2, y - 0.6 * unit, width, 1.2 * unit);
  label(pen, text, x, y, fill);
}

/** Each unit holds its bias; or, while a step is followed, its output, with its δ beside it. */
function drawLayer(pen, units, layer, chosen, height) {
  const { layers, followed } = state.frame;
  const unit = rem();
  const radius = Math.min(1.45 * unit, (0.45 * height) / units.length);
  const roomy = radius > 1.1 * unit;
  const ownColours = layer === (state.frame.parts ? layers.length - 1 : 1) && layer < layers.length;
  units.forEach(([x, y], n) => {
    const big = n === chosen && !roomy && units.length > 1;
    disc(pen, x, y, radius, colour.module);
    ring(pen, x, y, radius, ownColours && layer ? unitColour(n) : colour.soft, (n === chosen ? 0.26 : 0.1) * unit);
    pen.font = font(0.9 * unit, 600);
    const value = followed ? followed.values[layer]?.[n] : layer ? written(layers[layer - 1][n].at(-1), 2) : null;
    if (value && roomy) label(pen, value, x, y, followed ? colour.lamp : colour.soft);
    else if (value && big) tag(pen, value, [x - radius - 1.6 * unit, clamped(y, height)], colour.lamp);
    const delta = followed?.deltas[layer - 1]?.[n];
    if (delta && layer === layers.length && units.length < 3)
      tag(pen, `δ ${delta}`, [x, y + radius + 0.8 * unit], colour.twin);
    else if (delta && (roomy || big))
      tag(
        pen,
        `δ ${delta}`,
        [x + (followed.wires === "out" && roomy ? -1 : 1) * (radius + 2.4 * unit), clamped(y, height)],
        colour.twin,
      );
    pen.font = font(0.9 * unit);
    if (!layer && radius > 0.4 * unit)
      label(
        pen,
        shortened(pen, state.layout.columns[n], x - radius - 0.4 * unit),
        x - radius - 0.3 * unit,
        y,
        colour.text,
        "right",
      );
  });
}

const clamped = (y, height) => Math.max(0.6 * rem(), Math.min(height - 0.6 * rem(), y));

/** @type {(pen: CanvasRenderingContext2D, text: string, room: number) => string} */
function shortened(pen, text, room) {
  const letters = [...text];
  const keeping = (each) => `${letters.slice(0, each).join("")}…${letters.slice(-each).join("")}`;
  const choices = [text, ...[8, 6, 5, 4, 3, 2].map(keeping)];
  return named(choices.find((choice) => pen.measureText(choice).width <= room) ?? keeping(1));
}
