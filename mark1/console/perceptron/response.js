// The response cabinet: the answer, and each R-unit's lamps and meter.

import { constants } from "../web/constants.js";
import { $, make, rem, setPressed, span, surface, write } from "../web/dom.js";
import { disc, font, label, line } from "../web/paint.js";
import { state } from "../web/state.js";
import { named, signed } from "../web/words.js";
import { choose, selection } from "./selection.js";

const NO_CLASS = { "-1": "undecided", "-2": "no such code" };
const BESIDE = 8; // the most letters of a name that stands beside its meter
const INK = "#1d1b16";

/** @param {number} lamp −1, 0 or 1. */
export const lampName = (lamp) => ["lamp 0", "undecided", "lamp 1"][lamp + 1];

/**
 * The classes whose code has a digit at an R-unit.
 * @param {number} rUnit
 * @param {"0" | "1"} digit
 */
export const classesWith = (rUnit, digit) =>
  state.layout.classes.filter((_, number) => state.layout.codes[number][rUnit] === digit).map(named);

/** A lone R-unit has its classes written under its lamps, and one that serves one class has that class's name. */
export function buildResponse() {
  const { classes, codes, oneHot, matched, largest } = state.layout;
  const single = codes[0].length === 1;
  const rows = [...codes[0]].map((_, rUnit) => {
    const [zero, one] = [classesWith(rUnit, "0"), classesWith(rUnit, "1")].map((names) => names.join(", "));
    const parts = [
      make("i", { className: "zero", title: zero, hidden: largest }, "0"), // where one wins, the rest are merely off
      make("canvas", { title: "Click a meter to inspect it" }),
      make("i", { className: "one", title: one }, largest ? "" : "1"),
      ...(single && !matched ? [zero, one].map((name) => make("small", {}, name)) : []),
    ];
    for (const part of parts) part.setAttribute("aria-hidden", "true");
    return make(
      "button",
      { className: "r-unit", onclick: () => choose(selection.chosen?.rUnit === rUnit ? null : { rUnit }) },
      make("span", {}, (oneHot && !matched && one) || `R${rUnit}`),
      span("unseen", ""), // its reading in words, in place of the parts that follow
      ...parts,
    );
  });
  $("r-units").replaceChildren(...rows);
  const longest = Math.max(...classes.map((name) => name.length));
  $("r-units").className = single ? "single" : !oneHot || matched ? "" : longest > BESIDE ? "named-above" : "named";
  $("r-units").style.setProperty("--letters", longest);
}

export function drawResponse() {
  const { frame, layout } = state;
  const { chosen } = selection;
  const answer = frame.answer === null ? "–" : (layout.classes[frame.answer] ?? NO_CLASS[frame.answer]);
  write($("answer"), answer);
  $("answer").className = frame.answer === null || frame.answer < 0 ? "none" : "";
  $("answer").style.setProperty("--letters", answer.length);
  const known = frame.shown !== null && (frame.inHand || !layout.matched); // with no teacher, no name is the right one
  const judged = known && frame.answer !== null;
  const right = frame.answer === frame.shown;
  const verdict = judged ? verdictOn(frame, right) : "";
  write($("verdict"), verdict);
  $("verdict").className = !right ? "wrong" : frame.corrected ? "up" : "right";
  $("verdict").style.setProperty("--letters", verdict.length || 1);
  const risen = riseOf(frame);
  [...$("r-units").children].forEach((row, rUnit) => {
    const [lamp, sum] = [frame.lamps?.[rUnit], frame.sums?.[rUnit]];
    row.querySelector(".zero").classList.toggle("on", lamp === -1);
    row.querySelector(".one").classList.toggle("on", lamp === 1);
    setPressed(row, chosen?.rUnit === rUnit);
    const reading = frame.sums ? `: ${layout.compared} ${signed(sum)}, ${lampName(lamp)}` : "";
    write(row.querySelector(".unseen"), `R-unit ${rUnit}${reading}`);
    drawMeter(row.querySelector("canvas"), sum ?? frame.race?.rising?.[rUnit], risen);
  });
}

let rise = { of: "", began: 0 };

/** How far the meters have risen. On the machine that takes an instant, and here it takes most of a second. */
function riseOf({ race, position }) {
  const of = race?.rising ? String(position) : "";
  if (of !== rise.of) rise = { of, began: performance.now() };
  const share = of ? Math.min(1, (performance.now() - rise.began) / (700 * constants.RACE_S)) : 1;
  if (share < 1) state.redraw();
  return share;
}

/** An answer that only its correction has made right is not called right. */
function verdictOn({ shown, corrected }, right) {
  const { classes, codes, oneHot } = state.layout;
  if (right) return corrected ? "was wrong; corrected" : "✓ right";
  return `wrong: it is ${named(classes[shown])}${oneHot || codes[shown].length < 2 ? "" : ` (${codes[shown]})`}`;
}

/** A meter with 0 in the middle. Its scale is compressed toward the ends, so that it never has to change. */
function drawMeter(canvas, full, risen) {
  const sum = full === undefined ? full : full * risen;
  const { pen, width, height } = surface(canvas);
  const unit = rem();
  const { largest } = state.layout; // then only the sums' order matters, and they are shown as shares of the greatest
  const greatest = Math.max(1, ...(state.frame.sums ?? state.frame.race?.rising ?? []).map(Math.abs));
  const compressed = (value) => Math.atan(Math.asinh(value / 2) / 3) / Math.atan(Math.asinh(100) / 3); // ±1 at ±200
  const swing = largest ? (value) => (0.95 * value) / greatest : compressed;
  const tall = !largest && height > 5.5 * unit;
  const radius = Math.min(height * 0.66, width * 0.5);
  const sweep = Math.asin(Math.min(0.85, (0.34 * width) / radius));
  /** @type {(value: number, out: number) => [number, number]} */
  const point = (value, out) => {
    const share = Math.max(-1, Math.min(1, swing(value)));
    if (!tall) return [width / 2 + share * (width / 2 - 3), height * (1 - out)];
    return [width / 2 + out * radius * Math.sin(share * sweep), height * 0.9 - out * radius * Math.cos(share * sweep)];
  };
  const band = (from, to, stroke) => {
    const points = Array.from({ length: 21 }, (_, n) => point(from + (to - from) * (n / 20) ** 3, tall ? 0.96 : 0.92));
    line(pen, points, stroke, tall ? unit * 0.42 : height * 0.16);
  };
  if (largest) line(pen, [point(0, 0.5), point(sum ?? 0, 0.5)], sum < 0 ? "#2a86cf" : "#e8821c", height * 0.6);
  else {
    band(-state.frame.deadZone, -200, "#2a86cf");
    band(state.frame.deadZone, 200, "#e8821c");
  }
  pen.font = font(unit * 0.875, 600);
  for (const mark of largest ? [] : [-100, -10, 0, 10, 100]) {
    line(pen, [point(mark, tall ? 0.9 : 0.68), point(mark, tall ? 1.04 : 1)], INK, 1);
    if (tall && (width > 12 * unit || Math.abs(mark) < 100)) label(pen, signed(mark, 0), ...point(mark, 1.2), INK);
  }
  line(pen, [point(sum ?? 0, 0), point(sum ?? 0, 1)], sum === undefined ? "#8a8574" : INK, unit * 0.18);
  if (tall) disc(pen, ...point(0, 0), unit * 0.4, INK);
  if (sum === undefined) return;
  pen.font = font(Math.min(width / 9.5 + unit * 0.1, 1.5 * unit, Math.max(height * 0.66, 0.875 * unit)), 700);
  const [x, align] = sum < 0 ? [width - unit * 0.3, "right"] : [unit * 0.3, "left"];
  label(pen, signed(sum, state.layout.compared === "mean" ? 2 : 1), x, tall ? height - unit : height * 0.6, INK, align);
}
