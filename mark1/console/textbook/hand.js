// Changing the examples by pointer or by key: points, the user's own line, and the curve to fit.

import { announce } from "../web/describe.js";
import { $, notice, pointer, rem } from "../web/dom.js";
import { send } from "../web/link.js";
import { state } from "../web/state.js";
import { classKeys } from "../web/words.js";
import { placeInWords } from "./descriptions.js";
import { between, distance, footOn, isLine, measure, moved, pointRadius, unpacked } from "./square.js";

/**
 * @typedef {import("./square.js").Place} Place
 * @typedef {(place: Place, continues: boolean) => void} Drag
 */

export const ARROW = 0.17; // the length of the weight vector on the plane, whose tip turns the line
const MIDDLE = [0.5, 0.5];
const NUDGE = 0.02;
const TURN_BY = Math.PI / 36;
const TAP = 5; // pixels: a press that moves no further is no drag
const CROWD = 16; // points. Among more, a finger that means to scroll would often land on one
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const EMPTY_HAND = {
  /** @type {number | "line" | null} A point's number, or the neuron's line. */
  chosen: null,
  /** @type {Place} Where the keys would add a point. */
  cursor: MIDDLE,
  /** @type {Place} The line turns about its nearest place to this. */
  pivot: MIDDLE,
  classNumber: 0,
  penDown: false,
  /** The hidden unit whose numbers are shown. */
  unit: 0,
  /** The hidden layer, counted from 1, whose unit shades the plane; or 0 for none. */
  layer: 0,
};
export const hand = { ...EMPTY_HAND };

/** @type {(direction: number[]) => number} */
const angleOf = ([across, up]) => Math.atan2(up, across);
const points = () => state.parts.points;
const within = (place) => place.map((along) => Math.max(0, Math.min(1, along)));
/** @type {(place: Place) => {across: number, up: number}} */
const at = ([across, up]) => ({ across, up });

/** The chosen point's number, if it is still there. */
export const chosenPoint = () =>
  typeof hand.chosen === "number" && hand.chosen < points().places.length / 2 ? hand.chosen : null;

/** @param {typeof hand.chosen} chosen */
export function choose(chosen, unit = hand.unit, layer = hand.layer) {
  Object.assign(hand, { chosen, unit, layer });
  if (state.live) send({ do: "choose", point: chosenPoint(), unit, layer });
  state.redraw();
}

let [lastChoice, lastWords] = ["", ""];

/** Take the session's choice when it changes, as it does when a file is opened, and announce the chosen example. */
export function adoptChoice() {
  const { choice, chosen = "", moving } = state.frame;
  if (!state.live || document.body.dataset.link !== "ready") return;
  const [point, unit, layer] = choice;
  if (String(choice) !== lastChoice)
    Object.assign(hand, { chosen: point ?? (hand.chosen === "line" ? "line" : null), unit, layer });
  if (chosen && chosen !== lastWords && !moving && document.activeElement === $("tb-plane")) announce(chosen);
  [lastChoice, lastWords] = [String(choice), chosen];
}

const hasBias = () => state.parts.settings.bias;

/** @returns {Place} */
export const originPlace = () => points().low.map((corner, axis) => -corner / points().span[axis]);

/** The line's handle: where it turns, and which way its positive side lies. Without a bias, that is the origin. */
export function handle() {
  const { line } = state.frame;
  const pivot = hasBias() ? hand.pivot : originPlace();
  return isLine(line) ? footOn(line, pivot) : { foot: pivot, normal: [Math.SQRT1_2, Math.SQRT1_2] };
}

/** @type {(place: Place, angle: number, continues?: boolean) => import("../web/link.js").Action} */
function lineThrough(place, angle, continues = false) {
  hand.pivot = within(place);
  return { do: "try_line", ...at(within(place)), angle, continues };
}

export function tryLine() {
  const { foot, normal } = handle();
  send(lineThrough(foot, angleOf(normal)));
  choose("line");
  $("tb-plane").focus({ preventScroll: true });
}

export function letGo() {
  Object.assign(hand, { cursor: MIDDLE, penDown: false });
  choose(null, hand.unit, 0);
  $("tb-plane").blur();
}

/** @param {string} action */
export function withChosenPoint(action) {
  const point = chosenPoint();
  if (point === null) return notice("First choose a point: click it, or press N.");
  send({ do: action, point });
  if (action !== "delete_point") return;
  choose(null);
  announce(`Deleted example ${point + 1}.`);
}

/** @param {Place} place */
function addPoint(place) {
  send({ do: "add_point", ...at(within(place)), class_number: hand.classNumber });
  if (points().movable) announce(`Added ${placeInWords(place)}, of class ${state.layout.classes[hand.classNumber]}.`);
}

export function addAtCursor() {
  choose(null);
  if (points().drawable) {
    hand.penDown = !hand.penDown;
    if (hand.penDown) send({ do: "draw_curve", places: hand.cursor });
    announce(`Pen ${hand.penDown ? "down" : "up"} at ${placeInWords(hand.cursor)}.`);
  } else addPoint(hand.cursor);
  $("tb-plane").focus({ preventScroll: true });
}

/** @param {boolean} backward */
export function chooseNextPoint(backward) {
  const count = points().places.length / 2;
  if (count) choose(((chosenPoint() ?? (backward ? 0 : -1)) + (backward ? count - 1 : 1)) % count);
  $("tb-plane").focus({ preventScroll: true });
}

/**
 * The digits choose a class. The arrows move what is chosen or the cursor, if the plane has the focus.
 * @param {KeyboardEvent} event
 */
export function key({ key, target, shiftKey, repeat }) {
  if (!state.live) return false;
  const [way, classNumber] = [WAYS[key], classKeys(state.layout.classes).indexOf(key)];
  if (classNumber >= 0) {
    hand.classNumber = classNumber;
    announce(`New points are of class ${state.layout.classes[hand.classNumber]}.`);
  } else if (way && target === $("tb-plane")) nudge(way, shiftKey ? 5 : 1, repeat);
  else return false;
  state.redraw();
  return true;
}

/** @type {(way: number[], steps: number, continues: boolean) => void} */
function nudge(way, steps, continues) {
  const point = chosenPoint();
  if (hand.chosen === "line") {
    send(() => {
      const { foot, normal } = handle();
      const angle = angleOf(normal) - way[0] * steps * TURN_BY;
      return lineThrough(moved(foot, normal, way[1] * steps * NUDGE), angle, continues);
    });
  } else if (point !== null && points().movable) {
    const place = () => moved(unpacked(points().places)[point] ?? MIDDLE, way, steps * NUDGE);
    send(() => ({ do: "move_point", point, ...at(place()), continues }));
  } else {
    const from = hand.cursor;
    hand.cursor = within(moved(from, way, steps * NUDGE));
    announce(placeInWords(hand.cursor));
    if (hand.penDown && points().drawable)
      send({ do: "draw_curve", places: [...from, ...hand.cursor], continues: true });
  }
}

/**
 * What a press takes hold of: the tip of w, the curve, a point or the line, in that order; or else empty space.
 * @param {Place} pressed
 * @param {ReturnType<typeof measure>} square
 * @returns {{what: string, point?: number, drag?: Drag}}
 */
function grasp(pressed, square, byTouch = false) {
  const away = (place) => distance(place, pressed) * square.side;
  const slack = (byTouch ? 0.9 : 0.3) * rem();
  const { line } = state.frame;
  const held = isLine(line) ? handle() : null;
  const places = unpacked(state.frame.places ?? points().places);
  const point = places.reduce((best, place, n) => (away(place) < away(places[best]) ? n : best), 0);
  const onPoint = places.length && away(places[point]) < slack + pointRadius(square, places.length);
  const tapped = onPoint ? point : null; // a tap chooses a point, whatever a drag from there would move
  if (held && away(moved(held.foot, held.normal, ARROW)) < slack + 0.5 * rem())
    return { what: "line", point: tapped, drag: turning(held.foot, 0) };
  if (points().drawable) return { what: "curve", point: tapped, drag: stroke(pressed) };
  if (onPoint)
    return { what: "point", point, drag: points().editable ? moving(point, between(pressed, places[point])) : null };

  if (!held || away(footOn(line, pressed).foot) > slack + 0.3 * rem()) return { what: "space" };
  const fromPressToNormal = angleOf(held.normal) - angleOf(between(held.foot, pressed));
  return { what: "line", drag: hasBias() ? sliding(held) : turning(held.foot, fromPressToNormal) };
}

/** @type {(point: number, offset: number[]) => Drag} */
const moving = (point, offset) => (place, continues) =>
  send({ do: "move_point", point, ...at(within(moved(place, offset, 1))), continues }, { latest: true });

/** @type {(pivot: Place, ahead: number) => Drag} The normal keeps an angle ahead of the pointer. */
const turning = (pivot, ahead) => (place, continues) =>
  send(lineThrough(pivot, angleOf(between(pivot, place)) + ahead, continues), { latest: true });

/** @type {(held: {foot: Place, normal: number[]}) => Drag} */
function sliding({ foot, normal }) {
  return (place, continues) => {
    const [across, up] = between(foot, place);
    const slid = across * normal[0] + up * normal[1];
    send(lineThrough(moved(foot, normal, slid), angleOf(normal), continues), { latest: true });
  };
}

/**
 * A stroke sends the places that it has gathered whenever the last ones have been answered.
 * @param {Place} start
 * @returns {Drag}
 */
function stroke(start) {
  let gathered = [within(start)];
  return (place, continues) => {
    gathered.push(within(place));
    if (gathered.length > 2) return;
    send(() => {
      const places = gathered.slice(-1000).flat();
      gathered = gathered.slice(-1);
      return { do: "draw_curve", places, continues };
    });
  };
}

/**
 * Whether a finger's press is a drag whichever way it goes. Otherwise a swipe up or down scrolls the page.
 * @param {ReturnType<typeof grasp>} held
 */
function holdsPage({ what, point, drag }) {
  if (what !== "point") return what === "line";
  return Boolean(drag) && points().movable && (point === hand.chosen || points().places.length <= 2 * CROWD);
}

export function listenToPlane() {
  Object.assign(hand, EMPTY_HAND);
  lastChoice = "";
  if (!state.live) return;
  const canvas = $("tb-plane");
  const placeOf = (event) => measure(canvas).place(pointer(event));
  let press = null;
  function drop() {
    press = null;
  }
  function takeHold() {
    hand.cursor = MIDDLE;
    choose(press.point ?? null);
  }
  canvas.onpointerdown = (event) => {
    if (event.button || !event.isPrimary) return;
    event.preventDefault(); // the plane would take the focus, and with it the arrow keys that step
    canvas.setPointerCapture(event.pointerId);
    const byTouch = event.pointerType === "touch";
    const held = grasp(placeOf(event), measure(canvas), byTouch);
    press = { ...held, from: pointer(event), dragged: false, mayScroll: byTouch && !holdsPage(held) };
  };
  const keepPageStill = (event) =>
    press && (press.dragged || !press.mayScroll) && event.cancelable && event.preventDefault();
  canvas.addEventListener("touchmove", keepPageStill, { passive: false });
  canvas.onpointermove = (event) => {
    if (!event.isPrimary) return;
    if (!press) {
      const { what, drag } = grasp(placeOf(event), measure(canvas));
      canvas.style.cursor = drag && what !== "curve" ? "grab" : "crosshair";
      return;
    }
    if (!press.dragged) {
      const [across, down] = between(press.from, pointer(event)).map(Math.abs);
      if (Math.hypot(across, down) < TAP) return;
      if (press.mayScroll && down > across) return drop();
      if (press.what !== "point") press.point = null;
      takeHold();
    }
    press.drag?.(placeOf(event), press.dragged);
    press.dragged = true;
  };
  canvas.onpointerup = (event) => {
    if (!event.isPrimary) return;
    const place = placeOf(event);
    if (press && !press.dragged && place.every((along) => along >= 0 && along <= 1)) tap(place);
    drop();
  };
  /** Where no point can be added, a tap on empty space only lets go of the chosen one. */
  function tap(place) {
    const letsGo = chosenPoint() !== null && !points().movable;
    takeHold();
    if (typeof press.point === "number") return;
    if (press.what === "curve") press.drag(place, false);
    else if (!letsGo) addPoint(place);
  }
  canvas.onpointercancel = drop;
  canvas.onblur = state.redraw;
  canvas.onfocus = state.redraw;
}
