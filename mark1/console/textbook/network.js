// The network's panel: its regions or its curve, what the hidden layer does, and the loss.

import { step, stepBy } from "../web/commands.js";
import { announce, describe } from "../web/describe.js";
import { $, buttonOf, rem, surface, write } from "../web/dom.js";
import { send } from "../web/link.js";
import { colour, disc, font, label, line, segment } from "../web/paint.js";
import { state } from "../web/state.js";
import { count } from "../web/words.js";
import { hiddenLayerInWords, lossInWords, networkInWords, planeInWords } from "./descriptions.js";
import { drawDiagram, listenToDiagram, shownLayer, shownUnit, unitColour } from "./diagram.js";
import { choose, hand, key } from "./hand.js";
import { BY_HAND, buildShared, drawExamples, mountShared, offerSetting, speedsOf, writeShared } from "./shared.js";
import {
  drawAxes,
  drawLine,
  drawPoints,
  drawRegions,
  drawSides,
  nameAxes,
  STEPS,
  squareOf,
  unpacked,
  written,
} from "./square.js";

/** @typedef {import("./square.js").Square} Square */

const RATES = ["none", 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100];
const HIDDEN = ["none", 1, 2, 3, 4, 6, 8, 12, 16, "4,2", "4,4", "8,8", "8,8,2"];
const METHODS = { auto: "usual method", "gradient-descent": "gradient descent", adam: "Adam" };

/** Go through the hidden units, layer by layer, and then to none. */
function chooseNextUnit({ shiftKey }) {
  const hidden = (state.frame.layers ?? []).slice(0, -1);
  const stops = [[0, 0], ...hidden.flatMap((units, layer) => units.map((_, unit) => [unit, layer + 1]))];
  const now = stops.findIndex(([unit, layer]) => unit === hand.unit && layer === hand.layer);
  const [unit, layer] = stops.at((Math.max(0, now) + (shiftKey ? -1 : 1)) % stops.length);
  choose(hand.chosen, unit, layer);
  announce(layer ? `Unit ${unit + 1} of hidden layer ${layer}.` : "No unit is chosen.");
}

/** Go to the next stage. At the end that is the first of the last step, and a replay holds only the first step. */
function followStep({ shiftKey }) {
  if (!shiftKey && !state.live && state.frame.position[1] >= 1) send({ do: "seek", step: 0, done: 0 });
  else if (!shiftKey && state.frame.atEnd && document.body.dataset.link === "ready") step(true, "pass");
  step(shiftKey, "stage");
}

function showFollowButton() {
  const { atEnd, followed, position } = state.frame;
  const which = !state.live ? "the first step" : atEnd ? "the last step" : "a step";
  write(buttonOf("byStage"), followed ? "Next stage" : `Follow ${which}`);
  buttonOf("byStage").hidden = atEnd && !position[1];
  $("tb").classList.toggle("following", Boolean(followed));
}

/** @type {import("../web/state.js").Panel} */
export const panel = {
  template: "textbook/network",
  plate: ["Textbook", "network"],
  strides: ["stage", "pass", "20 passes"],
  speeds: speedsOf("pass", "passes"),
  tips:
    "This is the multilayer network of today's textbooks. It learns by backpropagation, which the Mark I did not " +
    "have. Tap the plane to add a point, drag one, or choose a curve or your own table under Data. After any change " +
    "it trains again from the start, as far as the same pass. To follow a step with the numbers of your choice, " +
    "first tap a point and a unit.",
  commands: {
    Time: {
      byStage: { keys: ["s"], says: "Follow one step, stage by stage; with Shift, back", run: followStep },
      byPass: stepBy("pass", "p", "Step by pass"),
      mistake: {},
    },
    "By hand": BY_HAND,
    Looking: { unit: { keys: ["h"], says: "Choose the next hidden unit", run: chooseNextUnit } },
  },
  key,
  mount() {
    mountShared();
    listenToDiagram();
    $("stride").value = "pass";
  },
  build: buildShared,
  draw() {
    showFollowButton();
    writeShared();
    showSettings();
    drawPlane(squareOf($("tb-plane")));
    drawDiagram();
    drawHiddenLayer(squareOf($("tb-inside")));
    drawLoss();
    describe({
      "tb-plane-words": planeInWords,
      "tb-diagram-words": networkInWords,
      "tb-inside-words": hiddenLayerInWords,
      "tb-loss-words": lossInWords,
    });
  },
};

function showSettings() {
  const { hidden, rate, usedRate } = state.parts.settings;
  const units = (sizes) =>
    `${sizes === "none" ? "no" : sizes.replaceAll(",", " + ")} hidden unit${sizes === "1" ? "" : "s"}`;
  const usual = rate === null && usedRate ? `rate ${written(usedRate)} (usual)` : "usual rate";
  offerSetting("hidden", HIDDEN, units, hidden.join() || "none");
  offerSetting("activation", ["sigmoid", "tanh", "relu", "step"], (name) => name);
  offerSetting("rate", RATES, (value) => (value === "none" ? usual : `rate ${value}`), rate ?? "none");
  offerSetting("method", Object.keys(METHODS), (method) => METHODS[method]);
}

/** @type {(square: Square, heights: number[], lift?: number, shrink?: number) => number[][]} */
const graph = ({ pixel }, heights, lift = 0, shrink = 1) =>
  heights.map((height, n) => pixel([n / (heights.length - 1), height / STEPS / shrink + lift]));

/** @param {Square} square */
function drawPlane(square) {
  const { frame, parts } = state;
  if (frame.regions) drawRegions(square, frame.regions, true, frame.shading?.levels);
  drawAxes(square, parts.points);
  frame.lines?.forEach((own, unit) => {
    drawLine(square, own, unitColour(unit), unit === shownUnit() && shownLayer() === 1 ? 0.16 : 0.08, [0.45, 0.3]);
  });
  if (frame.places) {
    const { low, span } = parts.points;
    drawLine(square, [span[0], -span[1], low[0] - low[1]], colour.text, 0.1); // where the output is the truth
  }
  drawExamples(square);
  if (frame.curve) line(square.pen, graph(square, frame.curve), colour.lamp, 0.2 * square.unit);
}

/** @param {Square} square */
function drawHiddenLayer(square) {
  const { inside, parts, wrong, sizes } = state.frame;
  const { pen, pixel, unit } = square;
  let [title, note] = ["After the hidden layer", sizes?.length === 2 ? "There is no hidden layer." : ""];
  if (parts?.length) {
    const left = sizes.at(-2) - parts.length;
    title = "What each unit adds";
    note = left ? `${count(left)} more units are not drawn.` : "With the bias, these add up to the curve.";
    drawParts(square, parts);
  } else if (inside) {
    if (inside.line) drawSides(square, inside.line, inside.sides);
    for (const thread of inside.threads ?? []) line(pen, unpacked(thread).map(pixel), "#ffffff38", 0.06 * unit);
    drawPoints(square, unpacked(inside.places), state.parts.points, wrong);
    nameAxes(square, inside.projected ? ["", ""] : inside.labels);
    const view = sizes.at(-1) === 1 ? "with the output's sum rising to the right" : "where they spread most";
    note = inside.projected ? `2 of ${count(sizes.at(-2))} dimensions, ${view}.` : "Each axis is one unit's output.";
  }
  write($("tb-inside-title"), title);
  write($("tb-inside-note"), note);
}

/**
 * Each unit's output times its weight, and their sum. All shrink together, by up to half, if one would not fit.
 * @type {(square: Square, parts: number[][]) => void}
 */
function drawParts(square, parts) {
  const { pen, unit } = square;
  const sum = parts[0].map((_, n) => parts.reduce((total, part) => total + part[n], 0));
  const highest = Math.max(...[sum, ...parts].flat().map(Math.abs));
  const shrink = Math.max(1, Math.min(2, highest / (0.47 * STEPS)));
  const drawn = (part) => graph(square, part, 0.5, shrink);
  parts.forEach((part, number) => {
    line(pen, drawn(part), unitColour(number), (number === shownUnit() ? 0.2 : 0.08) * unit);
  });
  line(pen, drawn(sum), colour.lamp, 0.2 * unit);
}

function drawLoss() {
  const { frame, parts, timeline } = state;
  const { pen, width, height } = surface($("tb-loss"));
  write($("tb-loss-note"), frame.loss ?? "");
  const { losses = [], goal = 0, passes = 0 } = parts.overview ?? {};
  if (!losses.length) return;
  const unit = rem();
  const power = (loss) => Math.log10(Math.max(loss, 1e-9));
  const powers = losses.map(([, loss]) => power(loss));
  const low = Math.floor(Math.min(...powers, goal ? power(goal) : 99) + 0.05);
  const high = Math.max(low + 1, Math.ceil(Math.max(...powers)));
  const [left, bottom] = [3.2 * unit, height - 1.2 * unit];
  const x = (moment) => left + ((width - left - 0.4 * unit) * moment) / timeline[0].length;
  const y = (exponent) => bottom - ((bottom - 0.5 * unit) * (exponent - low)) / (high - low);
  pen.font = font(0.9 * unit);
  for (const exponent of [low, high]) {
    segment(pen, [left, y(exponent)], [width, y(exponent)], "#ffffff20", 1);
    const text = Math.abs(exponent) > 4 ? `1e${exponent}` : written(10 ** exponent);
    label(pen, text, left - 0.3 * unit, y(exponent), colour.soft, "right");
  }
  label(pen, `${count(passes)} passes`, width, height - 0.5 * unit, colour.soft, "right");
  const pixels = losses.map(([moment], n) => [x(moment), y(powers[n])]);
  const done = pixels.filter((_, n) => losses[n][0] <= frame.position[1]);
  line(pen, pixels, "#ffffff38", 0.1 * unit);
  line(pen, done, colour.lamp, 0.14 * unit);
  if (done.length) disc(pen, done.at(-1)[0], done.at(-1)[1], 0.26 * unit, colour.lamp);
}
