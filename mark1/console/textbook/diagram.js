// The network's units and weights, and the numbers of the step that is being followed.

import { $, pointer, rem, surface, write } from "../web/dom.js";
import { box, colour, disc, font, label, ring, segment, shade } from "../web/paint.js";
import { state } from "../web/state.js";
import { count, named } from "../web/words.js";
import { choose, hand } from "./hand.js";
import { distance, written } from "./square.js";

/**
 * @typedef {CanvasRenderingContext2D} Pen
 * @typedef {{from: number[], to: number[], weight: number, picked: boolean, numbered: boolean}} Wire
 */

const FULL = 5; // a weight that is drawn at full strength
const NUMBERED = 6; // the most wires of one unit that get their numbers
const LONGEST = 30; // letters of a name
// In rem: the width of a letter, the way from a unit's centre to its name, and the least radius that holds a number.
const [LETTER, BESIDE, ROOMY] = [0.55, 2, 0.95];

/** @type {(unit: number) => string} */
export const unitColour = (unit) => `hsl(${(150 + 137.5 * unit) % 360} 70% 72%)`;

/** The layer of the unit in view, counted from 1. */
export const shownLayer = () => Math.max(1, Math.min(hand.layer, (state.frame.layers?.length ?? 1) - 1));
export const shownUnit = () => Math.min(hand.unit, (state.frame.layers?.[shownLayer() - 1].length ?? 1) - 1);

/**
 * The pixel of each unit that is drawn, by layer, with the inputs first.
 * @param {HTMLCanvasElement} canvas
 */
function positions({ clientWidth: width, clientHeight: height }) {
  const { layers = [] } = state.frame;
  const sizes = layers.length ? [layers[0][0].length - 1, ...layers.map((units) => units.length)] : [];
  const widest = (names) => Math.max(0, ...names.map((name) => [...name].length)) * LETTER * rem();
  const left = Math.min(widest(state.layout.columns.slice(0, sizes[0])), 0.2 * width) + BESIDE * rem();
  const right = width - Math.min(widest(state.parts.overview?.outputs ?? []), 0.2 * width) - BESIDE * rem();
  return sizes.map((size, layer) =>
    Array.from({ length: size }, (_, n) => [
      left + ((right - left) * layer) / layers.length,
      ((height - 0.6 * rem()) * (n + 0.5)) / size,
    ]),
  );
}

export function listenToDiagram() {
  $("tb-diagram").onclick = (event) => {
    const layers = positions($("tb-diagram"));
    const units = layers.flatMap((pixels, layer) =>
      pixels.map((pixel, unit) => ({ away: distance(pixel, pointer(event)), unit, layer })),
    );
    const [nearest] = units.filter(({ layer }) => layer).sort((one, other) => one.away - other.away);
    if (!nearest) return;
    const { unit, layer } = nearest;
    const shades = layer < layers.length - 1 && !(layer === hand.layer && unit === hand.unit);
    choose(hand.chosen, layers[layer].length > 1 ? unit : hand.unit, shades ? layer : 0);
  };
}

export function drawDiagram() {
  const { layers, sizes, followed, scaled } = state.frame;
  const { pen, width, height } = surface($("tb-diagram"));
  box(pen, 0, 0, width, height, colour.well);
  if (!layers) return write($("tb-diagram-note"), "");
  const at = positions($("tb-diagram"));
  const hiddenFromView = sizes.reduce((total, size, layer) => total + size - at[layer].length, 0);
  const note = hiddenFromView
    ? `${count(hiddenFromView)} units are not drawn`
    : `orange +, blue −; ${followed ? "outputs" : "biases"} inside${scaled ? "; scaled inputs" : ""}`;
  write($("tb-diagram-note"), note);

  // The unit in view is the chosen one, or that of the stage.
  const [layer, unit] = followed ? (followed.unit ?? [-1, 0]) : [shownLayer(), shownUnit()];
  drawWires(pen, wiresOf(at, layer, unit));
  pen.font = font(0.9 * rem(), 600);
  at.forEach((pixels, number) => {
    drawUnits(pen, pixels, number, number === layer ? unit : null);
  });
  nameUnits(pen, at[0], state.layout.columns, -1);
  nameUnits(pen, at.at(-1), state.parts.overview.outputs, 1);
}

/**
 * Every wire. Those of the unit in view are picked out, and numbered if they are few.
 * @type {(at: number[][][], layer: number, unit: number) => Wire[]}
 */
function wiresOf(at, layer, unit) {
  const { layers, followed } = state.frame;
  const [showIn, showOut] = ["in", "out"].map((way) => !followed || followed.wires === way);
  const farApart = at[1][0][0] - at[0][0][0] > 5.5 * rem(); // or the units would cover part of a number
  return layers.flatMap((units, from) =>
    units.flatMap((weights, to) =>
      weights.slice(0, -1).map((weight, n) => {
        const into = showIn && from + 1 === layer && to === unit && (followed?.input ?? n) === n;
        const picked = into || (showOut && from === layer && n === unit);
        const numbered = picked && farApart && (into ? at[from] : units).length <= NUMBERED;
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
 * Text on a dark ground, so that it can be read over wires. It is kept inside the canvas, so no figure is cut off.
 * @type {(pen: Pen, text: string, x: number, y: number, fill: string, side?: number) => void}
 * With a `side` of 1 it lies to the right of x, and with −1 to the left.
 */
function tag(pen, text, x, y, fill, side = 0) {
  const [tall, wide] = [0.55 * rem(), pen.measureText(text).width / 2 + 0.15 * rem()];
  const across = Math.max(wide, Math.min(pen.canvas.clientWidth - wide, x + side * wide));
  const down = Math.max(tall, Math.min(pen.canvas.clientHeight - tall, y));
  box(pen, across - wide, down - tall, 2 * wide, 2 * tall, `${colour.well}e0`);
  label(pen, text, across, down, fill);
}

/** @type {(pen: Pen, count: number) => number} Units that hold a number leave a line free below them. */
function radiusAmong({ canvas }, count) {
  const [unit, pitch] = [rem(), canvas.clientHeight / count];
  const leavingLine = Math.min(1.45 * unit, pitch / 2 - 0.75 * unit);
  return leavingLine > ROOMY * unit ? leavingLine : Math.min(ROOMY * unit, 0.45 * pitch);
}

/**
 * Each unit holds its bias; or, while a step is followed, its output, with its δ below it. In a crowded layer, only
 * the unit in view gets numbers.
 * @type {(pen: Pen, pixels: number[][], layer: number, inView: number | null) => void}
 */
function drawUnits(pen, pixels, layer, inView) {
  const { layers, followed, parts } = state.frame;
  const [unit, radius] = [rem(), radiusAmong(pen, pixels.length)];
  const roomy = radius > ROOMY * unit;
  // The units that are also drawn elsewhere, as lines on the plane or as parts of a curve, have colours of their own.
  const coloured = layers.length > 1 && layer === (parts ? layers.length - 1 : 1);
  pixels.forEach(([x, y], n) => {
    disc(pen, x, y, radius, colour.module);
    ring(pen, x, y, radius, coloured ? unitColour(n) : colour.soft, (n === inView ? 0.26 : 0.1) * unit);
  });
  pixels.forEach(([x, y], n) => {
    if (!roomy && n !== inView) return;
    const bias = layer ? written(layers[layer - 1][n].at(-1), 2) : null;
    const value = followed ? followed.values[layer]?.[n] : bias;
    const delta = followed?.deltas[layer - 1]?.[n];
    const [fill, beside] = [followed ? colour.lamp : colour.soft, radius + 0.2 * unit];
    if (value && !roomy) tag(pen, value, x + (layer ? -beside : beside), y, fill, layer ? -1 : 1);
    else if (value) (pen.measureText(value).width < 2 * radius ? label : tag)(pen, value, x, y, fill);
    if (!delta) return;
    if (roomy) tag(pen, `δ ${delta}`, x, y + radius + 0.6 * unit, colour.twin);
    else tag(pen, `δ ${delta}`, x - beside, y + (y > 2 * unit ? -1.1 : 1.1) * unit, colour.twin, -1);
  });
}

/**
 * The names of the inputs, to their left; or of the outputs, to their right.
 * @type {(pen: Pen, pixels: number[][], names: string[], side: number) => void}
 */
function nameUnits(pen, pixels, names, side) {
  const [unit, radius] = [rem(), radiusAmong(pen, pixels.length)];
  if (radius < 0.35 * unit) return;
  const roomy = radius > ROOMY * unit;
  const x = pixels[0][0] + side * (radius + 0.3 * unit);
  const room = side < 0 ? x : pen.canvas.clientWidth - x;
  const fits = (text) => pen.measureText(text).width <= room;
  fitted(names.slice(0, pixels.length), fits, roomy).forEach((lines, n) => {
    lines.forEach((text, line) => {
      const y = pixels[n][1] + (line - (lines.length - 1) / 2) * unit;
      label(pen, named(text), x, y, colour.text, side < 0 ? "right" : "left");
    });
  });
}

/**
 * The lines in which each name is written. If cutting names short would make two alike, all are numbered.
 * @type {(names: string[], fits: (text: string) => boolean, twoLines: boolean) => string[][]}
 */
function fitted(names, fits, twoLines) {
  function shortened(text, prefix = "") {
    const letters = [...text];
    function keeping(kept) {
      const tail = kept > 8 ? 3 : 0; // names often differ at their ends
      return `${letters.slice(0, kept - tail).join("")}…${letters.slice(letters.length - tail).join("")}`;
    }
    const choices = [text, ...letters.slice(0, LONGEST).map((_, n, all) => keeping(all.length - n - 1))];
    return prefix + (choices.find((choice) => fits(prefix + choice)) ?? "…");
  }
  function inLines(name) {
    const breaks = twoLines && !fits(name) ? [...name.matchAll(/[ _.-]/g)].map(({ index }) => index + 1) : [];
    const at = breaks.findLast((place) => place < name.length && fits(name.slice(0, place).trim()));
    return at ? [name.slice(0, at).trim(), shortened(name.slice(at))] : [shortened(name)];
  }
  const lines = names.map(inLines);
  return new Set(lines.map(String)).size === names.length
    ? lines
    : names.map((name, n) => [shortened(name, `${n + 1}: `)]);
}
