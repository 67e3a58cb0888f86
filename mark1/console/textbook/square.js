// Drawing in a square whose places run from 0 to 1, across and up. A line is (a, b, c), where au + bv + c = 0.

import { constants } from "../web/constants.js";
import { make, rem, surface } from "../web/dom.js";
import { channels, colour, font, label, line, polygon, segment, TURN } from "../web/paint.js";

/**
 * @typedef {number[]} Place
 * @typedef {ReturnType<typeof squareOf>} Square
 */

export const { STEPS, LEVELS } = constants;
const TINT = 0.3; // of a class's colour, where it is given without doubt
const SIDE_TINT = "26"; // the opacity, in hex, of a class's colour on its side of a line
const COLOURS = [
  colour.down,
  colour.up,
  colour.right,
  colour.twin,
  "#e8e062",
  "#b49cff",
  "#d9b38c",
  "#c9d1d5",
  colour.wrong,
];
const CORNERS = [12, 4, 3, 5]; // of each class's mark
export const MARKS = ["●", "■", "▲", "⬟"];

/** @type {(number: number) => string} */
export const classColour = (number) => COLOURS[number % COLOURS.length];

/** @type {(numbers: number[]) => Place[]} */
export const unpacked = (numbers) =>
  Array.from({ length: numbers.length / 2 }, (_, n) => [numbers[2 * n] / STEPS, numbers[2 * n + 1] / STEPS]);

/**
 * The largest square in a canvas, and the ways between its places and pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function measure({ clientWidth: width, clientHeight: height }) {
  const side = Math.min(width, height);
  const [left, top] = [(width - side) / 2, (height - side) / 2];
  return {
    side,
    left,
    top,
    /** @type {(place: Place) => number[]} */
    pixel: ([u, v]) => [left + u * side, top + (1 - v) * side],
    /** @type {(pixel: number[]) => Place} */
    place: ([x, y]) => [(x - left) / side, 1 - (y - top) / side],
  };
}

/**
 * A canvas, cleared and clipped to its square.
 * @param {HTMLCanvasElement} canvas
 */
export function squareOf(canvas) {
  const square = { ...measure(canvas), pen: surface(canvas).pen, unit: rem() };
  const { pen, left, top, side, unit } = square;
  pen.beginPath();
  pen.rect(left, top, side, side);
  pen.clip();
  pen.fillStyle = colour.well;
  pen.fill();
  pen.font = font(0.9 * unit);
  return square;
}

/** @type {(line: number[]) => boolean} */
export const isLine = (line) => Boolean(line) && Math.hypot(line[0], line[1]) > 1e-9;

/**
 * The unit vector toward a line's positive side, how far a place lies on that side, and the line's nearest place to it.
 * @param {number[]} line
 * @param {Place} place
 */
export function footOn([a, b, c], [u, v] = [0.5, 0.5]) {
  const size = Math.hypot(a, b);
  const [normal, height] = [[a / size, b / size], (a * u + b * v + c) / size];
  return { normal, height, foot: moved([u, v], normal, -height) };
}

/** @type {(place: Place, direction: number[], by: number) => Place} */
export const moved = ([u, v], [across, up], by) => [u + by * across, v + by * up];

/** @type {(from: Place, to: Place) => number[]} */
export const between = (from, to) => [to[0] - from[0], to[1] - from[1]];

/** @type {(from: Place, to: Place) => number} */
export const distance = (from, to) => Math.hypot(...between(from, to));

/** @type {(from: Place, to: Place, share: number) => Place} */
export const partWay = (from, to, share) => moved(from, between(from, to), share);

/** @type {(direction: number[]) => number[]} Turned by a right angle. */
export const sideways = ([across, up]) => [-up, across];

/**
 * Two places on a line, beyond the square on either side.
 * @param {number[]} coefficients
 */
export function endsOf(coefficients) {
  const { foot, normal } = footOn(coefficients);
  return [-1, 1].map((way) => moved(foot, sideways(normal), way));
}

/** @type {(square: Square, coefficients: number[], stroke: string, width: number, dashes?: number[]) => void} */
export function drawLine({ pen, pixel, unit }, coefficients, stroke, width, dashes = []) {
  if (!isLine(coefficients)) return;
  pen.setLineDash(dashes.map((dash) => dash * unit));
  line(pen, endsOf(coefficients).map(pixel), stroke, width * unit);
  pen.setLineDash([]);
}

/**
 * Tint each side of a line with its class, and draw the line.
 * @param {Square} square
 * @param {number[]} coefficients
 */
export function drawSides(square, coefficients, classes = [0, 1]) {
  const tint = (outline, side) =>
    polygon(square.pen, outline.map(square.pixel), classColour(classes[side]) + SIDE_TINT);
  if (!isLine(coefficients) || Math.abs(footOn(coefficients).height) > 1) {
    const sum = (coefficients[0] + coefficients[1]) / 2 + coefficients[2];
    const whole = unpacked([0, 0, STEPS, 0, STEPS, STEPS, 0, STEPS]);
    if (sum) tint(whole, Number(sum > 0));
    return;
  }
  const [{ normal }, [one, other]] = [footOn(coefficients), endsOf(coefficients)];
  for (const [side, far] of [-2, 2].entries())
    tint([one, other, moved(other, normal, far), moved(one, normal, far)], side);
  drawLine(square, coefficients, colour.text, 0.16);
}

const picture = make("canvas");
const CHANNELS = COLOURS.map(channels);
const [BRIGHT, SHADE] = [channels(colour.lamp), 0.5];

/** @type {(region: number) => number} */
export const classOf = (region) => Math.floor(region / LEVELS);
/** @type {(region: number) => number} Never quite 0, so that two can be compared as a ratio. */
const confidenceOf = (region) => ((region % LEVELS) + 0.5) / LEVELS;

/**
 * Tint a grid by class and confidence, and draw the boundaries between the classes.
 * @param {Square} square
 * @param {number[]} regions Row by row from the bottom: LEVELS × the class, plus the confidence.
 * @param {number[]} [shading] A brightness for each place, up to STEPS, to be drawn in place of the classes' tints.
 */
export function drawRegions(square, regions, outlined = true, shading = null) {
  const { pen, left, top, side } = square;
  const cells = Math.sqrt(regions.length);
  const image = new ImageData(cells, cells);
  regions.forEach((region, n) => {
    const at = 4 * ((cells - 1 - Math.floor(n / cells)) * cells + (n % cells));
    image.data.set(shading ? BRIGHT : CHANNELS[classOf(region) % CHANNELS.length], at);
    image.data[at + 3] = 255 * (shading ? (SHADE * shading[n]) / STEPS : TINT * confidenceOf(region));
  });
  if (picture.width !== cells) Object.assign(picture, { width: cells, height: cells });
  picture.getContext("2d").putImageData(image, 0, 0);
  pen.drawImage(picture, 0.5, 0.5, cells - 1, cells - 1, left, top, side, side);
  if (outlined) drawBoundaries(square, regions, cells);
}

/**
 * Marching squares: a boundary crosses a cell's edge nearer to the corner that is less sure.
 * @type {(square: Square, regions: number[], cells: number) => void}
 */
function drawBoundaries({ pen, pixel, unit }, regions, cells) {
  const placeOf = (n) => [(n % cells) / (cells - 1), Math.floor(n / cells) / (cells - 1)];
  function crossing(one, other) {
    if (classOf(regions[one]) === classOf(regions[other])) return [];
    const [here, there] = [one, other].map((n) => confidenceOf(regions[n]));
    return [pixel(partWay(placeOf(one), placeOf(other), here / (here + there)))];
  }
  pen.beginPath();
  for (let n = 0; n < regions.length - cells; n++) {
    const corners = [n, n + 1, n + cells + 1, n + cells];
    if (n % cells === cells - 1 || corners.every((corner) => classOf(regions[corner]) === classOf(regions[n])))
      continue;
    const crossings = corners.flatMap((corner, k) => crossing(corner, corners[(k + 1) % 4]));
    for (let k = 0; k < crossings.length; k += 2) {
      pen.moveTo(crossings[k][0], crossings[k][1]);
      const [x, y] = crossings[k + 1] ?? crossings[0];
      pen.lineTo(x, y);
    }
  }
  Object.assign(pen, { strokeStyle: colour.text, lineWidth: 0.16 * unit, lineCap: "round" });
  pen.stroke();
}

/** @type {(square: {side: number}, count: number) => number} */
export const pointRadius = ({ side }, count) =>
  Math.max(2.5, side * Math.max(0.007, Math.min(0.028, 0.085 / count ** 0.36)));

/**
 * Mark each class by shape as well as colour. Held-out points are hollow, and wrong ones are crossed.
 * @param {Square} square
 * @param {Place[]} places
 * @param {{classes: number[] | null, held: number[]}} points
 * @param {number[]} wrong
 */
export function drawPoints(square, places, { classes, held }, wrong = []) {
  const { pen, pixel } = square;
  const [radius, hollow] = [pointRadius(square, places.length), new Set(held)];
  /** @type {Map<number, Path2D>} By twice the class, plus 1 if hollow. */
  const paths = new Map();
  places.forEach((place, n) => {
    const number = classes?.[n] ?? 0;
    const kind = 2 * number + Number(hollow.has(n));
    if (!paths.has(kind)) paths.set(kind, new Path2D());
    addMark(paths.get(kind), pixel(place), classes ? radius : 0.8 * radius, CORNERS[number % CORNERS.length]);
  });
  for (const [kind, path] of paths) {
    const own = classColour(kind >> 1);
    Object.assign(pen, { fillStyle: own, strokeStyle: own, lineWidth: radius / 3 });
    if (kind & 1) pen.stroke(path);
    else pen.fill(path);
  }
  pen.beginPath();
  const small = radius < 7; // then the cross goes over its edges
  const reach = small ? 1.1 * radius : 0.55 * radius;
  for (const [x, y] of wrong.filter((n) => places[n]).map((n) => pixel(places[n]))) {
    for (const way of [-1, 1]) {
      pen.moveTo(x - reach, y - way * reach);
      pen.lineTo(x + reach, y + way * reach);
    }
  }
  Object.assign(pen, { strokeStyle: small ? colour.text : colour.well, lineWidth: Math.max(1.2, radius / 3.5) });
  pen.stroke();
}

/** @type {(path: Path2D, pixel: number[], radius: number, corners: number) => void} */
function addMark(path, [x, y], radius, corners) {
  const reach = radius / Math.sqrt(Math.cos(Math.PI / corners)); // so that all look about as large
  for (let corner = 0; corner <= corners; corner++) {
    const angle = (TURN * (corner + 0.5)) / corners;
    const [across, down] = [x + reach * Math.sin(angle), y + reach * Math.cos(angle)];
    if (corner) path.lineTo(across, down);
    else path.moveTo(across, down);
  }
}

/** @type {(value: number, figures?: number) => string} */
export const written = (value, figures = 3) => String(Number(value.toPrecision(figures))).replace("-", "−");

/**
 * Round numbers within a range, about as many as asked for.
 * @type {(low: number, span: number, count?: number) => number[]}
 */
export function ticks(low, span, count = 4) {
  const power = 10 ** Math.floor(Math.log10(span / count));
  const step = power * [1, 2, 5, 10].find((lead) => (lead * power * count * 1.2) / span >= 1);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor((low + span) / step) - first + 1 }, (_, n) => (first + n) * step);
}

/**
 * Grid lines with their numbers, and the axes' names, all inside the square.
 * @param {Square} square
 * @param {{low: number[], span: number[], labels: string[]}} axes
 */
export function drawAxes(square, { low, span, labels }) {
  const { pen, pixel, unit, left, top, side } = square;
  for (const axis of labels[1] ? [0, 1] : [0]) {
    for (const value of ticks(low[axis], span[axis])) {
      const along = (value - low[axis]) / span[axis];
      const [from, to] = [0, 1].map((end) => pixel(axis ? [end, along] : [along, end]));
      segment(pen, from, to, value ? "#ffffff14" : "#ffffff38", 1);
      if (along < 0.06 || along > 0.86) continue;
      if (axis) label(pen, written(value, 12), left + 0.25 * unit, from[1], colour.soft, "left");
      else label(pen, written(value, 12), from[0], top + side - 0.6 * unit, colour.soft);
    }
  }
  nameAxes(square, labels);
}

/** @type {(square: Square, labels: string[]) => void} */
export function nameAxes({ pen, unit, left, top, side }, labels) {
  const lift = pen.measureText(labels[0]).width > 0.1 * side ? 1.6 : 0.6; // a long name goes above the numbers
  label(pen, labels[0], left + side - 0.3 * unit, top + side - lift * unit, colour.text, "right");
  label(pen, labels[1], left + 0.3 * unit, top + 0.8 * unit, colour.text, "left");
}

/** @type {(pen: CanvasRenderingContext2D, from: number[], to: number[], stroke: string, width: number) => void} */
export function arrow(pen, from, to, stroke, width) {
  const length = distance(from, to);
  if (length < 1) return;
  const neck = partWay(to, from, Math.min(1, (4 * width + 3) / length));
  const barbs = [-0.4, 0.4].map((way) => moved(neck, sideways(between(neck, to)), way));
  segment(pen, from, neck, stroke, width);
  polygon(pen, [to, ...barbs], stroke);
}
