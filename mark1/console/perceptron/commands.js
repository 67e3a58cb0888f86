// What the Mark I's own buttons and keys do.

import { stepBy } from "../web/commands.js";
import { choice } from "../web/dialogs.js";
import { $, all, notice } from "../web/dom.js";
import { chooseFile } from "../web/files.js";
import { send } from "../web/link.js";
import { state } from "../web/state.js";
import { toggleCamera } from "./camera.js";
import { FIRING } from "./decode.js";
import { movePen, toggleTool } from "./drawing.js";
import { closeExplanation } from "./explanations.js";
import { askWhy, closeResult, openResult } from "./result.js";
import { choose, selection } from "./selection.js";
import { openLessons, pressDigit } from "./teaching.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
let turn = 0; // of a class's cards: each pick gives the next

/** The next of some numbers after the present one, going round. */
function next(numbers, present, backward) {
  const ordered = backward ? [...numbers].reverse() : numbers;
  return ordered.find((number) => (backward ? number < present : number > present)) ?? ordered[0];
}

function chooseDial(backward, firingOnly) {
  const dials = [...state.layout.aUnit.keys()];
  const firing = dials.filter((dial) => state.frame.dials[dial] & FIRING);
  choose({ dial: next(firingOnly && firing.length ? firing : dials, selection.chosen?.dial, backward) });
}

function chooseRUnit(backward) {
  choose({ rUnit: next([...Array(state.layout.codes[0].length).keys()], selection.chosen?.rUnit, backward) });
}

const chooseNeighbour = (back) => (selection.chosen.dial === undefined ? chooseRUnit(back) : chooseDial(back, false));

function harm(kind) {
  if (selection.chosen?.dial === undefined) notice("First choose an A-unit: click its dial, or press A.");
  else send({ do: "harm", kind, dial: selection.chosen.dial });
}

const toggleTwin = () => ({ do: "twin", on: !state.frame.withTwin });

function dismiss() {
  if (closeExplanation() || closeResult()) return;
  if (selection.pen) selection.pen = null;
  else if (selection.chosen) choose(null);
  else send({ do: "put_down" });
}

function openCards() {
  const { classes, hasCards, shapes } = state.layout;
  const own = hasCards ? classes : [];
  $("own-cards-title").hidden = !hasCards;
  $("own-cards").replaceChildren(...own.map((name, number) => choice(name, { do: "specimen", number, turn })));
  $("letters").replaceChildren(...[...LETTERS].map((name) => choice(name, { do: "pick", kind: "letter", name })));
  $("shapes").replaceChildren(
    ...shapes.map((name) => choice(name.replace("-", " "), { do: "pick", kind: "shape", name })),
  );
  turn++;
  $("cards").showModal();
}

function openInterventions() {
  const intervention = (name) => all(`[data-intervention="${name}"]`)[0];
  intervention("decay-on").hidden = state.frame.drift.includes("decay");
  intervention("decay-off").hidden = !intervention("decay-on").hidden;
  intervention("train").disabled = intervention("test").disabled = !state.layout.hasCards;
  $("interventions").showModal();
}

export function listenToInterventions() {
  for (const button of all("[data-intervention]"))
    button.onclick = () => send({ do: "intervene", name: button.dataset.intervention });
}

/**
 * The digits teach. The arrows move the pen or a card in hand, and otherwise step.
 * @param {KeyboardEvent} event
 */
export function key(event) {
  if (!state.live) return false;
  if (/^\d$/.test(event.key)) {
    if (!event.repeat) pressDigit(event.key);
    return true;
  }
  const { id } = /** @type {Element} */ (event.target);
  if (!(event.key in ARROWS) || id === "timeline") return false;
  const [right, down] = ARROWS[event.key];
  const nudges = () => state.frame.inHand || down || id === "retina";
  if (event.shiftKey) movePen(right, down);
  else
    send(() => (nudges() ? { do: "nudge", right, down } : { do: "step", stride: $("stride").value, back: right < 0 }));
  return true;
}

/** @type {import("../web/state.js").AddOn["commands"]} */
export const COMMANDS = {
  Time: {
    byEvent: stepBy("event", "e", "Step by event; with Shift, back"),
    byTrial: stepBy("trial", "t", "Step by trial"),
    byStep: stepBy("step", "s", "Step by scenario step"),
  },
  "By hand": {
    cards: { live: true, keys: ["c"], says: "Pick a card or a picture", run: openCards },
    camera: { live: true, once: true, keys: ["v"], says: "Camera on or off", run: toggleCamera },
    take: {
      live: true,
      keys: ["h"],
      says: "Take the card in view in hand",
      run: () => send({ do: "nudge", right: 0, down: 0 }),
    },
    nudge: { live: true, shown: "Arrows", says: "Move the card in hand" },
    pen: { live: true, keys: ["d"], says: "Pen down or up; Shift and arrows move it", run: () => movePen(0, 0, true) },
    erase: { live: true, keys: ["q"], says: "Erase in place of drawing", run: () => toggleTool("erase") },
    clear: { live: true, keys: ["x"], says: "Clear the card", run: () => send({ do: "clear" }) },
    teach: { live: true, shown: "0…9", says: "Teach the class of that name, or else in that place" },
    lessons: { live: true, keys: ["g"], says: "List the cards taught", run: openLessons },
    show: { live: true, keys: ["l"], says: "Log a reading of the card", run: () => send({ do: "show" }) },
    interventions: { live: true, keys: ["k"], says: "Break, repair, test or train", run: openInterventions },
    move: { live: true, run: () => toggleTool("move") },
    lastCard: { live: true, run: () => send({ do: "take_last_card" }) },
    picture: { live: true, run: () => chooseFile("image/*") },
    rewire: { live: true, run: () => send({ do: "rewire" }) },
    stick: { live: true, run: () => harm("stuck-motor") },
    pull: { live: true, run: () => harm("dead-unit") },
  },
  Looking: {
    aUnit: { keys: ["a"], says: "Inspect the next firing A-unit", run: (key) => chooseDial(key.shiftKey, true) },
    anyUnit: { keys: ["n"], says: "Inspect the next A-unit of all", run: (key) => chooseDial(key.shiftKey, false) },
    rUnit: { keys: ["r"], says: "Inspect the next R-unit", run: (key) => chooseRUnit(key.shiftKey) },
    dismiss: { keys: ["Escape"], shown: "Esc", says: "Put away the result, inspector or card", run: dismiss },
    twin: { keys: ["i"], says: "Overlay the ideal twin", run: () => send(toggleTwin) },
    result: { keys: ["j"], says: "Show the result of a test again", run: openResult },
    why: { live: true, run: askWhy },
    closeResult: { run: closeResult },
    previousPart: { run: () => chooseNeighbour(true) },
    nextPart: { run: () => chooseNeighbour(false) },
    closeInspector: { run: () => choose(null) },
  },
};
