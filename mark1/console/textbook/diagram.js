// The network's units and weights, and the numbers of the step that is being followed.

import { $, pointer, rem, surface, write } from "../web/dom.js";
import { colour, disc, font, label, ring, segment, shade } from "../web/paint.js";
import { state } from "../web/state.js";
import { count, named } from "../web/words.js";
import { choose, hand } from "./hand.js";
import { written } from "./square.js";

/**
 * @typedef {CanvasRenderingContext2D} Pen
 * @typedef {{from: number[], to: number[], weight: number, picked: boolean, numbered: boolean}} Wire
 */

const FULL = 5; // a weight that is drawn at full strength
const NUMBERED = 6; // the most wires of one unit that get their numbers

/** @type {(unit: number) => string} */
export const unitColour = (unit) => `hsl(${(150 + 137.5 * unit) % 360} 70% 72%)`;

export const shownUnit = () => Math.min(hand.unit, (state.frame.layers?.[0].length ?? 1) - 1);

/**
 * The pixel of each unit that is drawn, by layer, with the inputs first.
 * @param {HTMLCanvasElement} canvas
 */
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
  const note = hiddenFromView
    ? `${count(hiddenFromView)} units are not drawn`
    : "orange +, blue −; biases in the units";
  write($("tb-diagram-note"), scaled ? "weights for the scaled inputs" : followed ? "" : note);

  // The unit in view is the chosen one, or that of the stage.
  const [layer, unit] = followed ? (followed.unit ?? [-1, 0]) : [1, shownUnit()];
  drawWires(pen, wiresOf(at, layer, unit));
  at.forEach((pixels, number) => {
    drawUnits(pen, pixels, number, number === layer ? unit : null);
  });
}

/**
 * Every wire. Those of the unit in view are picked out, and numbered if they are few.
 * @type {(at: number[][][], layer: number, unit: number) => Wire[]}
 */
function wiresOf(at, layer, unit) {
  const { layers, followed } = state.frame;
  const [showIn, showOut] = ["in", "out"].map((way) => !followed || followed.wires === way);
  return layers.flatMap((units, from) =>
    units.flatMap((weights, to) =>
      weights.slice(0, -1).map((weight, n) => {
        const into = showIn && from + 1 === layer && to === unit && (followed?.input ?? n) === n;
        const picked = into || (showOut && from === layer && n === unit);
        const numbered = picked && (into ? at[from] : units).length <= NUMBERED;
        return { from: at[from][n], to: at[from + 1][to], weight, picked, numbered };
      }),
    ),
  );
}

/** @type {(pen: Pen, wires: Wire[]) => void} */
function drawWires(pen, wires) {
  const unit = rem();
  const faint = state.frame.followed ? 0.4 : 0.7;
  for (const { from, to, weight, picked } of wires) {
    const share = Math.min(1, Math.abs(weight) / FULL);
    const strength = picked ? 1 : 0.3 + 0.7 * share;
    const width = (picked ? 0.14 : 0.07) + 0.3 * share;
    pen.globalAlpha = picked ? 1 : faint;
    segment(pen, from, to, shade(Math.sign(weight) * strength), width * unit);
  }
  pen.globalAlpha = 1;
  pen.font = font(0.95 * unit, 600);
  for (const { from, to, weight } of wires.filter((wire) => wire.numbered))
    tag(pen, written(weight), (from[0] + to[0]) / 2, (from[1] + to[1]) / 2, colour.text);
}

/**
 * Text on a dark ground, so that it can be read over wires.
 * @type {(pen: Pen, text: string, x: number, y: number, fill: string) => void}
 */
function tag(pen, text, x, y, fill) {
  const half = 0.6 * rem();
  const width = pen.measureText(text).width + half;
  const middle = Math.max(half, Math.min(pen.canvas.clientHeight - half, y));
  pen.fillStyle = `${colour.well}e0`;
  pen.fillRect(x - width / 2, middle - half, width, 2 * half);
  label(pen, text, x, middle, fill);
}

/**
 * Each unit holds its bias; or, while a step is followed, its output, with its δ beside it. In a crowded layer, only
 * the unit in view gets numbers.
 * @type {(pen: Pen, pixels: number[][], layer: number, inView: number | null) => void}
 */
function drawUnits(pen, pixels, layer, inView) {
  const { layers, followed, parts } = state.frame;
  const unit = rem();
  const radius = Math.min(1.45 * unit, (0.45 * pen.canvas.clientHeight) / pixels.length);
  const roomy = radius > 1.1 * unit;
  // The units that are also drawn elsewhere, as lines on the plane or as parts of a curve, have colours of their own.
  const coloured = layers.length > 1 && layer === (parts ? layers.length - 1 : 1);
  const deltaSide = followed?.wires === "out" && roomy ? -1 : 1;
  pen.font = font(0.9 * unit, 600);
  pixels.forEach(([x, y], n) => {
    disc(pen, x, y, radius, colour.module);
    ring(pen, x, y, radius, coloured ? unitColour(n) : colour.soft, (n === inView ? 0.26 : 0.1) * unit);
    if (!layer && radius > 0.4 * unit) {
      const right = x - radius - 0.3 * unit;
      label(pen, shortened(pen, state.layout.columns[n], right), right, y, colour.text, "right");
    }
    if (!roomy && n !== inView) return;
    const bias = layer ? written(layers[layer - 1][n].at(-1), 2) : null;
    const value = followed ? followed.values[layer]?.[n] : bias;
    if (value && roomy) label(pen, value, x, y, followed ? colour.lamp : colour.soft);
    else if (value) tag(pen, value, x - radius - 1.6 * unit, y, colour.lamp);
    const delta = followed?.deltas[layer - 1]?.[n];
    if (delta && pixels.length === 1) tag(pen, `δ ${delta}`, x, y + radius + 0.8 * unit, colour.twin);
    else if (delta) tag(pen, `δ ${delta}`, x + deltaSide * (radius + 2.4 * unit), y, colour.twin);
  });
}

/** @type {(pen: Pen, text: string, room: number) => string} */
function shortened(pen, text, room) {
  const letters = [...text];
  const keeping = (each) => `${letters.slice(0, each).join("")}…${letters.slice(-each).join("")}`;
  const choices = [text, ...[8, 6, 5, 4, 3, 2].map(keeping)];
  return named(choices.find((choice) => pen.measureText(choice).width <= room) ?? keeping(1));
}
