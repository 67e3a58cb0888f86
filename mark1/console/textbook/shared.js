// What the neuron's and the network's panels have in common: the plane's cabinet, the settings and the arithmetic.

import { constants } from "../web/constants.js";
import { $, all, buttonOf, make, setPressed, span, write } from "../web/dom.js";
import { chooseFile } from "../web/files.js";
import { send } from "../web/link.js";
import { colour, cross, ring } from "../web/paint.js";
import { state } from "../web/state.js";
import { classKeys, count, named } from "../web/words.js";
import {
  addAtCursor,
  adoptChoice,
  chooseNextPoint,
  chosenPoint,
  hand,
  letGo,
  listenToPlane,
  withChosenPoint,
} from "./hand.js";
import { classColour, drawPoints, MARKS, pointRadius, unpacked } from "./square.js";
import { askHowToRead, sent } from "./table.js";

const CLASS_BUTTONS = 12;
/** The choices under Data that are not ready-made examples. */
const OWN_DATA = { table: () => chooseFile(constants.TABLE_ENDINGS.join()), again: () => askHowToRead() };

/** @type {(one: string, many: string) => {name: string, factor: number}[]} */
export const speedsOf = (one, many) =>
  constants.TEXTBOOK_SPEEDS.map((factor) => ({
    name: Number.isFinite(factor) ? `${count(factor)} ${factor === 1 ? one : many}/s` : "flat out",
    factor,
  }));

/** @type {Record<string, import("../web/state.js").Command>} */
export const BY_HAND = {
  add: {
    live: true,
    once: true,
    keys: ["a"],
    says: "Add a point at the cursor; on a curve, pen down or up",
    run: addAtCursor,
  },
  classOf: { live: true, shown: "0…9", says: "The class of new points: that of this name, or else in this place" },
  next: { live: true, keys: ["n"], says: "Choose the next point", run: (key) => chooseNextPoint(key.shiftKey) },
  nudge: { live: true, shown: "Arrows", says: "Move the cursor or what is chosen; with Shift, further" },
  relabel: { live: true, keys: ["r"], says: "Relabel the chosen point", run: () => withChosenPoint("relabel_point") },
  remove: {
    live: true,
    keys: ["x", "Delete", "Backspace"],
    says: "Delete it",
    run: () => withChosenPoint("delete_point"),
  },
  dismiss: { live: true, keys: ["Escape"], shown: "Esc", says: "Let go, so that the arrows step again", run: letGo },
  clear: { live: true, run: () => send({ do: "clear_points" }) },
  seed: { live: true, run: () => send({ do: "next_seed" }) },
};

export function mountShared() {
  $("tb").prepend($("textbook/plane").content.cloneNode(true));
  listenToPlane();
  $("tb-data").onchange = ({ target }) => {
    if (target.value in OWN_DATA) OWN_DATA[target.value]();
    else send({ do: "choose_data", name: target.value });
    target.value = "";
  };
  for (const select of all("[data-setting]"))
    select.onchange = () => send({ do: "set", key: select.dataset.setting, value: select.value });
  for (const select of all("#tb select")) select.disabled = !state.live;
}

/**
 * Fill a list with choices, and with the present value if it is none of them.
 * @param {HTMLSelectElement} select
 * @param {unknown[]} values
 * @param {unknown} present
 * @param {(value: string) => string} name
 */
export function offer(select, values, present, name) {
  const options = [...new Set([...values, present].map(String))].map((value) => make("option", { value }, name(value)));
  const shown = `${present} ${options.map((option) => option.text)}`;
  if (select.dataset.shown !== shown) select.replaceChildren(...options);
  if (select.dataset.shown !== shown || document.activeElement !== select) select.value = String(present);
  select.dataset.shown = shown;
}

/** @type {(key: string, values: unknown[], name: (value: string) => string, present?: unknown) => void} */
export const offerSetting = (key, values, name, present = state.parts.settings[key]) =>
  offer(document.querySelector(`[data-setting="${key}"]`), values, present, name);

/** @param {number} number */
export function classLabel(number) {
  const mark = span("tb-mark", MARKS[number % MARKS.length]);
  mark.setAttribute("aria-hidden", "true");
  mark.style.color = classColour(number);
  return [mark, ` ${named(state.layout.classes[number])}`];
}

export function buildShared() {
  const { classes, datasets } = state.layout;
  const titles = Object.fromEntries([["", "Data…"], ...datasets]);
  if (!document.documentElement.classList.contains("exhibit")) titles.table = "Your own table…";
  if (sent) titles.again = `Read ${sent.name} another way…`;
  offer($("tb-data"), Object.keys(titles), "", (name) => titles[name]);
  if (hand.classNumber >= classes.length) hand.classNumber = 0;
  const digits = classKeys(classes);
  const buttons = classes.slice(0, CLASS_BUTTONS).map((name, classNumber) => {
    const onclick = () => {
      Object.assign(hand, { classNumber });
      state.redraw();
    };
    const title = `Add points of the class ${name} (${digits[classNumber] ?? "no key"})`;
    return make("button", { onclick, title }, ...classLabel(classNumber));
  });
  write($("tb-classes"), ...buttons);
}

export function writeShared() {
  const { frame, parts } = state;
  const [{ points }, { working }] = [parts, frame];
  adoptChoice();
  const hint = points.drawable
    ? "Draw the target here."
    : points.movable
      ? "Tap to add a point, or drag one."
      : "Tap a point to read it.";
  const crossed = frame.wrong?.length ? "Crossed points are wrong." : "";
  const dashed = frame.lines?.length ? "On a dashed line, a first-layer unit's sum is 0." : "";
  const usual = frame.shading ? [frame.shading.words] : [points.caption || (state.live ? hint : ""), crossed, dashed];
  const caption = points.warning ? span("wrong", points.warning) : span("", usual.join(" "));
  write($("tb-caption"), caption, ...(frame.chosen && !points.warning ? [span("", frame.chosen)] : []));
  write($("tb-scores"), frame.scores[0] ?? "");
  write($("tb-held"), frame.scores[1] ?? "");
  write($("tb-where"), frame.where);
  const lines = working.flatMap(([name, text, style = ""]) => [
    make("dt", {}, name),
    make("dd", { className: style }, text),
  ]);
  write($("tb-working"), ...lines);
  $("tb-working").style.setProperty("--letters", Math.max(1, ...working.map(([, text]) => text.length)));

  const changeable = state.live && points.editable;
  $("tb-point-tools").hidden = !state.layout.classes.length;
  [...$("tb-classes").children].forEach((button, number) => {
    setPressed(button, state.live && points.movable && number === hand.classNumber);
    button.disabled = !state.live || !points.movable;
  });
  for (const name of ["relabel", "remove"]) buttonOf(name).disabled = !changeable || chosenPoint() === null;
  Object.assign(buttonOf("clear"), { hidden: !points.movable, disabled: !points.places.length });
  showWaysOn();
}

/** What may help at the end of a run that has failed. */
function showWaysOn() {
  const button = ([text, action], number) => {
    const onclick = () => {
      $("play").focus({ preventScroll: true }); // this button is about to go
      send(state.frame.waysOn[number]?.[1] ?? action);
    };
    return make("button", { onclick }, text);
  };
  write($("tb-ways-on"), ...state.frame.waysOn.map(button));
}

/**
 * The examples, the one in hand, and what the user has chosen.
 * @param {import("./square.js").Square} square
 */
export function drawExamples(square) {
  const { pen, pixel, unit } = square;
  const { frame, parts } = state;
  const places = unpacked(frame.places ?? parts.points.places);
  const radius = pointRadius(square, places.length);
  drawPoints(square, places, parts.points, frame.wrong ?? []);
  if (frame.example) {
    const [x, y] = pixel(unpacked(frame.example)[0]);
    ring(pen, x, y, radius + 0.55 * unit, frame.mistake ? colour.wrong : colour.lamp, 0.2 * unit);
  }
  if (chosenPoint() !== null) {
    const [x, y] = pixel(places[chosenPoint()]);
    const reach = radius + 0.3 * unit;
    Object.assign(pen, { strokeStyle: colour.text, lineWidth: 0.12 * unit });
    pen.strokeRect(x - reach, y - reach, 2 * reach, 2 * reach);
  } else if (state.live && hand.chosen !== "line" && document.activeElement === $("tb-plane")) {
    const [x, y] = pixel(hand.cursor);
    cross(pen, x, y, 0.4 * unit, hand.penDown ? colour.lamp : colour.text, 0.12 * unit);
  }
}
