// What the page knows. The machine's state comes from the link; the rest is how this page is looking at it.

import { axisOf, compare } from "./axis.js";
import { decodeFrame, decodeSample } from "./decode.js";

export const state = {
  layout: null,
  timeline: [],
  axis: null,
  samples: [],
  frame: null,
  chosen: JSON.parse(history.state ?? "null"), // {dial} or {rUnit}; it outlasts a reload
  erasing: false,
  pen: null, // {row, column, down}, when drawing from the keyboard
  send: () => {},
  redraw: () => {},
};

export function receive(update) {
  if (update.layout) {
    const { dial = 0, rUnit = 0 } = state.chosen ?? {};
    const another = state.layout && state.layout.name !== update.layout.name;
    if (another || dial >= update.layout.aUnit.length || rUnit >= update.layout.codes[0].length) choose(null);
    Object.assign(state, { layout: update.layout, pen: null });
  }
  if (update.timeline) Object.assign(state, { timeline: update.timeline, axis: axisOf(update.timeline) });
  if (update.samples) state.samples.splice(update.kept, Infinity, ...update.samples.map(decodeSample));
  state.frame = decodeFrame(update.frame);
  state.redraw();
}

export function choose(part) {
  state.chosen = part;
  history.replaceState(JSON.stringify(part), "");
  state.redraw();
}

export const samplesUpTo = (position) => state.samples.filter((sample) => compare(sample.position, position) <= 0);
