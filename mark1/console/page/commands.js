// Everything that a button or a key can do, in one table, from which the list of keys is also made.

import { FIRING } from "./decode.js";
import { openCards, openDeeds, openScenarios } from "./dialogs.js";
import { $, notice } from "./dom.js";
import { movePen } from "./drawing.js";
import { SPEEDS } from "./film.js";
import { choose, state } from "./state.js";

const send = (name, more = {}) => state.send({ do: name, ...more });
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function step(back, stride = $("stride").value) {
  $("stride").value = stride;
  send("step", { stride, back });
}

const changeSpeed = (by) => send("speed", { number: Math.max(0, Math.min(SPEEDS.length - 1, state.frame.speed + by)) });

/** The next of some numbers after the present one, going round. */
function next(numbers, present, backward) {
  const ordered = backward ? numbers.toReversed() : numbers;
  return ordered.find((number) => (backward ? number < present : number > present)) ?? ordered[0];
}

function chooseDial(backward, firingOnly) {
  const all = [...state.layout.aUnit.keys()];
  const firing = all.filter((dial) => state.frame.dials[dial] & FIRING);
  choose({ dial: next(firingOnly && firing.length ? firing : all, state.chosen?.dial, backward) });
}

function harm(kind) {
  if (state.chosen?.dial === undefined) notice("First choose an A-unit: click its dial, or press A.");
  else send("harm", { kind, dial: state.chosen.dial });
}

function dismiss() {
  if (state.pen) state.pen = null;
  else if (state.chosen) choose(null);
  else send("put_down");
}

const seekEnd = () => send("seek", { step: state.timeline.length, done: 0 });
const toggleFullScreen = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();

// A command is given the key's event, if there was one. Those that are `live` need the server, and a replay has none.
export const GROUPS = {
  Time: {
    play: {
      keys: [" ", "b", "."],
      shown: "Space",
      says: "Play or pause; also a clicker's blank button",
      run: () => send(state.frame.moving ? "pause" : "play"),
    },
    forward: { keys: ["PageDown"], shown: "PgDn →", says: "Step forward", run: () => step(false) },
    back: { keys: ["PageUp"], shown: "PgUp ←", says: "Step back", run: () => step(true) },
    byEvent: { keys: ["e"], says: "Step by event; with Shift, back", run: (key) => step(key.shiftKey, "event") },
    byTrial: { keys: ["t"], says: "Step by trial", run: (key) => step(key.shiftKey, "trial") },
    byStep: { keys: ["s"], says: "Step by scenario step", run: (key) => step(key.shiftKey, "step") },
    mistake: { keys: ["m"], says: "Go to the next mistake", run: () => send("mistake") },
    faster: { keys: ["+", "="], says: "Faster", run: () => changeSpeed(1) },
    slower: { keys: ["-"], says: "Slower", run: () => changeSpeed(-1) },
    reset: {
      keys: ["Home"],
      says: "Reset to the start of the same run",
      run: () => send("seek", { step: 0, done: 0 }),
    },
    end: { keys: ["End"], says: "Go to the end", run: seekEnd },
  },
  "By hand": {
    cards: { live: true, keys: ["c"], says: "Pick a card or a picture", run: openCards },
    take: {
      live: true,
      keys: ["h"],
      says: "Take the card in view in hand",
      run: () => send("nudge", { right: 0, down: 0 }),
    },
    nudge: { live: true, shown: "Arrows", says: "Move the card in hand" },
    pen: { live: true, keys: ["d"], says: "Pen down or up; Shift and arrows move it", run: () => movePen(0, 0, true) },
    erase: { live: true, keys: ["q"], says: "Erase in place of drawing", run: () => (state.erasing = !state.erasing) },
    clear: { live: true, keys: ["x"], says: "Clear the card", run: () => send("clear") },
    teach: { live: true, shown: "1 … 9", says: "Hold to teach that class; a tap is 1 s" },
    show: { live: true, keys: ["l"], says: "Log a reading of the card", run: () => send("show") },
    deeds: { live: true, keys: ["k"], says: "Break, repair, test or train", run: openDeeds },
    undo: { live: true, keys: ["z"], says: "Undo the last hand action", run: () => send("undo") },
    lastCard: { live: true, run: () => send("last_card") },
    picture: { live: true, run: () => $("picture").click() },
    rewire: { live: true, run: () => send("rewire") },
    stick: { live: true, run: () => harm("stuck-motor") },
    pull: { live: true, run: () => harm("dead-unit") },
  },
  Looking: {
    aUnit: { keys: ["a"], says: "Inspect the next firing A-unit", run: (key) => chooseDial(key.shiftKey, true) },
    anyUnit: { keys: ["n"], says: "Inspect the next A-unit of all", run: (key) => chooseDial(key.shiftKey, false) },
    rUnit: {
      keys: ["r"],
      says: "Inspect the next R-unit",
      run: (key) =>
        choose({ rUnit: next([...Array(state.layout.codes[0].length).keys()], state.chosen?.rUnit, key.shiftKey) }),
    },
    dismiss: { keys: ["Escape"], shown: "Esc", says: "Stop inspecting; put the card down", run: dismiss },
    twin: { keys: ["i"], says: "Overlay the ideal twin", run: () => send("twin", { on: !state.frame.withTwin }) },
    scenarios: {
      live: true,
      keys: ["o"],
      says: "Open a scenario, a blank machine or a new wiring",
      run: openScenarios,
    },
    handouts: { live: true, keys: ["w"], says: "Save", run: () => $("handouts").showModal() },
    fullScreen: { keys: ["f"], says: "Full screen", run: toggleFullScreen },
    help: { keys: ["?"], says: "These keys", run: () => $("help").showModal() },
  },
};

export const COMMANDS = Object.assign({}, ...Object.values(GROUPS));
