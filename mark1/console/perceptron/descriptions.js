// The Mark I's pictures in words, for a screen reader.

import { compare } from "../web/axis.js";
import { samplesUpTo, state } from "../web/state.js";
import { clock, count, named, percent, signed } from "../web/words.js";
import { canForget, fallsUpTo } from "./curves.js";
import { bulk, FIRING, LIT } from "./decode.js";

const STEPS = 6; // the most, of the latest, that a chart's description goes through

export const DESCRIPTIONS = {
  "sensory-words": () => [eye()],
  "association-words": () => [memory()],
  "learning-words": () => [learning(), forgetting()],
  "drift-words": () => [
    `Nineteen weights in twenty lay within ${course(({ weights }) => `±${bulk(weights).toFixed(1)}`)}`,
  ],
};

function eye() {
  const { frame, layout } = state;
  const lit = [...frame.cells.keys()].filter((cell) => frame.cells[cell] & LIT);
  const grid = `The eye has ${layout.rows} rows of ${layout.columns} spots.`;
  if (!lit.length) return `${grid} None is lit.`;
  const extent = (places) => `${1 + Math.min(...places)} to ${1 + Math.max(...places)}`;
  const rows = extent(new Set(lit.map((cell) => Math.floor(cell / layout.columns))));
  const columns = extent(new Set(lit.map((cell) => cell % layout.columns)));
  return `${grid} Lit: ${count(lit.length)}, within rows ${rows} and columns ${columns}.`;
}

function memory() {
  const { dials, weights } = state.frame;
  const lit = `Of ${count(dials.length)} dials, ${count(dials.filter((bits) => bits & FIRING).length)} are lit.`;
  const [up, down] = [1, -1].map((sign) => weights.filter((weight) => Math.sign(weight) === sign).length);
  if (!up && !down) return `${lit} Every dial is at zero.`;
  const range = `The weights run from ${signed(Math.min(...weights))} to ${signed(Math.max(...weights))}.`;
  return `${lit} ${count(up)} are turned up, ${count(down)} are turned down, and ${count(weights.length - up - down)} are at zero. ${range}`;
}

/** A measure at the start, at the end of each of the latest steps, and now. */
function course(measure) {
  const { frame } = state;
  const samples = samplesUpTo(frame.position);
  const ends = samples.filter(
    ({ position }) => position[1] === state.timeline[position[0]]?.length && compare(position, frame.position) < 0,
  );
  const after = ({ position: [step], time, real }) =>
    `${measure(real)} after step ${step + 1}, ${named(state.timeline[step].name)}, at ${clock(time)}`;
  const course = [`${measure(samples[0]?.real ?? frame)} at the start`, ...ends.slice(-STEPS).map(after)];
  return `${course.join("; ")}. Now: ${measure(frame)}.`;
}

function learning() {
  const { decks } = state.layout;
  const deck = decks.length > 1 ? ` on ${named(decks[0][0] || "cards")}` : "";
  return `The accuracy${deck} was ${course(({ scores }) => (scores.length ? percent(scores[0]) : "unknown"))}`;
}

function forgetting() {
  const { frame, layout } = state;
  if (!canForget()) return "";
  const falls = fallsUpTo(frame.position).slice(-STEPS);
  const told = falls.map(({ when }) => ` It fell below that ${when}.`);
  return `Good enough is ${percent(layout.goodEnough)}.${told.join("")}`;
}
