// The learning and drift curves. They are drawn as far as the panel has been, and faintly beyond where it is.

import { compare } from "../web/axis.js";
import { $, rem, span, surface, write } from "../web/dom.js";
import { box, colour, disc, font, label, line, ring, segment, shade } from "../web/paint.js";
import { samplesUpTo, state } from "../web/state.js";
import { drawTimes } from "../web/timeline.js";
import { count, counted, named, percent, roundUp, signed } from "../web/words.js";
import { selection } from "./selection.js";

const TRACES = 24;
const POINTS = 240; // the most in one curve
const DECKS = [colour.lamp, colour.down, colour.up, colour.right];
const VERDICTS = {
  impossible: "Impossible on this machine: no weights get every card right",
  "not yet": "Not yet: weights exist that get every card right",
};
const SHORTEST = 3; // the least of the axis that a chart shows

/** Few enough samples to draw. Those at the end of a step, and on both sides of a jump in accuracy, are kept. */
function thinned(samples) {
  const every = Math.ceil(samples.length / POINTS);
  const ends = (n) => samples.length < 4 * POINTS && samples[n].position[0] !== samples[n + 1].position[0];
  const jumps = (n) => Math.abs(samples[n]?.real.scores[0] - samples[n + 1]?.real.scores[0]) > 0.1;
  return samples.filter((_, n) => n % every === 0 || n === samples.length - 1 || ends(n) || jumps(n - 1) || jumps(n));
}

/** Draw a chart's grid, with the machine's clock under it. Gives its pen, its scales, and a function that draws a curve. */
function chart(canvas, low, high, marks, { namesSteps = false } = {}) {
  const { axis, frame, timeline } = state;
  const { pen, width, height } = surface(canvas);
  const unit = rem();
  const [left, right, top, bottom] = [2.7 * unit, width - 0.4 * unit, 0.55 * unit, height - 1.05 * unit];
  const reach = Math.max(SHORTEST, axis.at(frame.furthest));
  const across = (along) => left + ((right - left) * along) / reach;
  const x = (position) => across(axis.at(position));
  const y = (value) => bottom - ((bottom - top) * (value - low)) / (high - low);
  pen.font = font(0.9 * unit);
  timeline.forEach((step, number) => {
    const [from, to] = [across(axis.edges[number]), Math.min(right, across(axis.edges[number + 1]))];
    if (from >= right) return;
    if (step.kind !== "train")
      box(pen, from, top, to - from, bottom - top, step.kind === "fault" ? "#ff7a6b38" : "#ffffff0e");
    const trials = Math.floor(number === frame.furthest[0] ? frame.furthest[1] : step.length);
    const names = [
      step.kind === "train" && trials && `${named(step.name)}: ${counted(trials, "trial")}`,
      step.name,
      !step.byHand && step.kind,
    ];
    const name = names.find((each) => each && pen.measureText(each).width < to - from - 4);
    if (namesSteps && name && !step.instant) label(pen, name, (from + to) / 2, bottom - 0.55 * unit, colour.soft);
  });
  drawTimes(pen, x, { top: bottom, height: unit, right: width });
  for (const [value, text] of marks) {
    segment(pen, [left, y(value)], [right, y(value)], "#ffffff22", 1);
    label(pen, text, left - 0.35 * unit, y(value), colour.soft, "right");
  }
  const seen = samplesUpTo(frame.furthest);
  const split = seen.findLastIndex((sample) => compare(sample.position, frame.position) <= 0);
  const placed = (list) => thinned(list).map((sample) => [x(sample.position), sample]);
  const [past, future] = [placed(seen.slice(0, split + 1)), placed(seen.slice(split + 1))];
  if (future.length) segment(pen, [x(frame.position), top], [x(frame.position), bottom], colour.soft, 1);

  function curve(measure, now, stroke, thickness, { dashed = false, alpha = 1, dot = false } = {}) {
    const points = (list) => list.map(([at, sample]) => [at, y(measure(sample))]).filter(([, up]) => !Number.isNaN(up));
    const here = now === undefined ? [] : [[x(frame.position), y(now)]];
    pen.setLineDash(dashed ? [0.35 * unit, 0.25 * unit] : []);
    pen.globalAlpha = 0.22 * alpha;
    line(pen, [...here, ...points(future)], stroke, thickness * unit);
    pen.globalAlpha = alpha;
    line(pen, [...points(past), ...here], stroke, thickness * unit);
    if (dot && here.length) disc(pen, x(frame.position), y(now), 0.25 * unit, stroke);
  }
  return { pen, x, y, curve };
}

export function drawLearning() {
  if ($("learning").hidden) return;
  const { frame, layout } = state;
  const marks = [0, 0.5, 1].map((share) => [share, share ? percent(share) : "0"]);
  const { curve, ...scales } = chart($("learning-chart"), 0, 1, marks, { namesSteps: true });
  const decks = layout.decks.length ? layout.decks.slice(0, DECKS.length) : [["", "cards taught"]];
  const scores = decks.flatMap(([name], deck) => {
    const score = frame.scores[deck];
    curve((sample) => sample.real.scores[deck], score, DECKS[deck], 0.16, { dot: true });
    if (score === undefined) return [];
    const share = (frame.readNoise ? "≈" : "") + percent(score);
    const written = span("", decks.length > 1 ? `${named(name || "cards")}: ${share}` : share);
    written.style.color = DECKS[deck];
    return [written];
  });
  const measured = scores.length ? `on ${measuredOn(decks, frame.cards)}` : "";
  const more = decks.length > 1 ? scores : [];
  if (frame.twin && frame.twinScores.length) {
    curve((sample) => sample.twin.scores[0], frame.twinScores[0], colour.twin, 0.13, { dashed: true });
    more.push(span("twin", `twin: ${percent(frame.twinScores[0])}`));
  }
  if (scores.length && canForget()) more.push(...drawGoodEnough(scales));
  if (!layout.decks.length) more.push(...firstSight());
  if (frame.verdict) more.push(span(frame.verdict === "impossible" ? "wrong" : "up", VERDICTS[frame.verdict]));
  const lead = decks.length > 1 ? [] : [...scores, " "];
  write($("learning-note"), ...lead, measured, layout.matched ? ", relabelled" : "");
  if (write($("scores"), ...more)) state.redraw(); // the chart has another height
}

export const canForget = () =>
  state.frame.drift.length > 0 || state.timeline.some(({ kind, wait }) => wait || kind === "fault");

/** The moments, up to a position, at which the accuracy fell below good enough in a wait. */
export const fallsUpTo = (position) =>
  state.timeline
    .flatMap(({ fall }, step) => (fall ? [{ position: [step, fall.done], when: fall.when }] : []))
    .filter((fall) => compare(fall.position, position) <= 0);

/** Draw the line, and a ring at each fall below it. Gives their key. */
function drawGoodEnough({ pen, x, y }) {
  const { frame, layout } = state;
  const [unit, level] = [rem(), y(layout.goodEnough)];
  pen.setLineDash([0.12 * unit, 0.2 * unit]);
  segment(pen, [x([0, 0]), level], [pen.canvas.clientWidth - 0.4 * unit, level], colour.wrong, 0.1 * unit);
  pen.setLineDash([]);
  const falls = fallsUpTo(frame.position);
  for (const { position } of falls) ring(pen, x(position), level, 0.3 * unit, colour.wrong, 0.12 * unit);
  const last = falls.length > 1 ? `${falls.length} times, last ` : "";
  const fell = falls.length ? [span("wrong fall", `fell below it ${last}${falls.at(-1).when}`)] : [];
  return [span("wrong good-enough", `good enough: ${percent(layout.goodEnough)}`), ...fell];
}

/** The cards behind the scores, such as "400 held-out cards". */
function measuredOn(decks, cards) {
  const [least, most] = [Math.min, Math.max].map((pick) => count(pick(...cards.slice(0, decks.length))));
  const kind = decks.every(([, own]) => own === decks[0][1]) ? decks[0][1] : "cards";
  if (decks.length > 1) return `${least === most ? least : `${least} to ${most}`} ${kind} each`;
  return `${most} ${most === "1" ? kind.replace("cards", "card") : kind}`;
}

/** A machine is nearly always right on what it was taught. How it did before each lesson says more. */
function firstSight() {
  const lessons = state.parts.lessons.filter(({ step, known }) => step <= state.frame.position[0] && known !== null);
  const known = lessons.filter((lesson) => lesson.known).length;
  return lessons.length ? [span("", `Right at first sight, before the lesson: ${known} of ${lessons.length}`)] : [];
}

export function drawDrift() {
  const { frame, layout } = state;
  const { chosen } = selection;
  const dials = [...layout.aUnit.keys()].filter(
    (dial) => chosen?.rUnit === undefined || layout.rUnit[dial] === chosen.rUnit,
  );
  const every = Math.ceil(dials.length / (frame.twin ? TRACES / 3 : TRACES));
  const traced = dials.filter((_, n) => n % every === 0);
  const single = chosen?.dial !== undefined;
  const readings = samplesUpTo(frame.furthest).flatMap(({ real, twin }) => (frame.twin ? [real, twin] : [real]));
  let most = 0;
  for (const dial of single ? [...traced, chosen.dial] : traced) {
    for (const { weights } of [frame, ...readings]) most = Math.max(most, Math.abs(weights[dial]));
  }
  const scale = roundUp(most);
  const { curve } = chart(
    $("drift-chart"),
    -scale,
    scale,
    [-scale, 0, scale].map((value) => [value, signed(value, 0)]),
  );
  const trace = (dial, stroke, thickness, options) =>
    curve((sample) => sample.real.weights[dial], frame.weights[dial], stroke, thickness, options);
  const traceTwin = (dial, thickness, alpha) =>
    curve((sample) => sample.twin.weights[dial], frame.twin[dial], colour.twin, thickness, { dashed: true, alpha });
  for (const dial of traced) {
    if (frame.twin && !single) traceTwin(dial, 0.08, 0.8);
    const weight = frame.weights[dial] / scale;
    trace(dial, shade(weight + (weight < 0 ? -0.45 : 0.45)), traced.length > 8 ? 0.09 : 0.14, {
      alpha: single ? 0.25 : 1,
    });
  }
  if (single && frame.twin) traceTwin(chosen.dial, 0.14, 1);
  if (single) trace(chosen.dial, colour.lamp, 0.2, { dot: true });
  const subject = single
    ? `the dial of A-unit ${layout.aUnit[chosen.dial]}`
    : `${traced.length} of ${count(layout.potentiometers)} dials`;
  const distance =
    frame.twin &&
    (single ? signed(frame.weights[chosen.dial] - frame.twin[chosen.dial], 2) : frame.twinDistance.toFixed(2));
  const fromTwin = single ? ` · ${distance} from its twin` : ` · on average ${distance} from the twin's`;
  write($("drift-note"), subject, frame.twin ? span("twin", fromTwin) : ", in seconds of motor turning");
}
