// The result of a test, or of the scenario, which covers the cabinets until it is put away.

import { $, buttonOf, bytes, make, setPressed, span, write } from "../web/dom.js";
import { send } from "../web/link.js";
import { colour, disc } from "../web/paint.js";
import { state } from "../web/state.js";
import { named } from "../web/words.js";
import { cardPicture } from "./retina.js";
import { choose, selection } from "./selection.js";

const DOT = 12; // pixels to a dial, before its picture is scaled
/** What is drawn, and whether the user has opened it or put it away. */
let [drawn, drawnWhy, wanted] = ["", "", false];
let whyWanted = true; // or else the result's own words, although Why? has been asked
const DOUBLE_CLICK_MS = 350; // so that a second click does not press what lies under the result

/** Put the result away, and say whether it was up. */
export function closeResult() {
  wanted = false;
  return !$("result").hidden;
}

export function openResult() {
  wanted = true;
  choose(null);
}

/** Ask why; or once that has been asked, change between its answer and the result's own words. */
export function askWhy() {
  whyWanted = !(state.frame.why && whyWanted);
  send({ do: "why" });
}

export function listenToResult() {
  drawn = drawnWhy = "";
  $("result").onclick = ({ target }) => {
    if (target.closest("button")) return;
    setTimeout(() => closeResult() && state.redraw(), DOUBLE_CLICK_MS);
  };
}

/** A new result comes up by itself, unless a guide is pointing at something else. */
export function drawResult() {
  const { result } = state.frame;
  const why = (whyWanted && state.frame.why) || null;
  const text = result ? JSON.stringify(result) : "";
  if (text !== drawn) {
    [drawn, drawnWhy, wanted] = [text, "", !document.documentElement.classList.contains("guided")];
    if (result) build(result);
    if (result && selection.chosen) choose(null);
  }
  if (selection.chosen) wanted = false;
  const open = Boolean(result) && wanted;
  if (open && $("result").hidden) scrollTo(0, 0);
  $("result").hidden = !open;
  $("cabinets").classList.toggle("covered", open);
  buttonOf("result").hidden = !result || open;
  if (result && drawnWhy !== JSON.stringify(why)) explain(result, why);
  drawnWhy = JSON.stringify(why);
}

function build({ score, good, about, cards, shownOf, bars, evidence }) {
  write($("score"), score);
  $("score").className = good ? "right" : "wrong";
  write($("scored-on"), about);
  write($("shown-of"), `${shownOf} cards, and its answers`);
  $("result-cards").replaceChildren(...cards.map(answered));
  $("evidence").replaceChildren(...(evidence ? sides(evidence) : bars.flatMap(bar)));
  $("evidence").className = evidence ? "sides" : "bars";
}

function picture(light, marked = false) {
  const canvas = Object.assign(cardPicture(bytes(light)), { className: marked ? "marked" : "" });
  canvas.setAttribute("aria-hidden", "true");
  return canvas;
}

function answered({ light, name, said, right }) {
  const mark = right === null ? span("", said) : span(right ? "right" : "wrong", `${right ? "✓" : "✗"} ${named(said)}`);
  return make("li", {}, span("", named(name)), picture(light), mark);
}

function bar({ name, after, share, score, good }) {
  const filled = make("i", { className: good === null ? "" : good ? "right" : "wrong" });
  filled.style.width = `${100 * share}%`;
  const label = make("p", {}, make("b", {}, named(name)), after && ` ${after}`);
  return [label, make("div", {}, filled), make("b", {}, score)];
}

function sides({ sides, sign, aUnit }) {
  const side = ({ label, cards, dials }, place) => {
    const pictures = cards.map(({ light, marked }) =>
      make("figure", {}, picture(light, marked), ...(marked ? [make("figcaption", {}, `A${aUnit} lit`)] : [])),
    );
    const rack = dials ? [make("figure", {}, litDials(bytes(dials)), make("figcaption", {}, "dials lit"))] : [];
    const arrow = dials ? [span("arrow", place ? "←" : "→")] : [];
    const row = place ? [...rack, ...arrow, ...pictures] : [...pictures, ...arrow, ...rack]; // the dials of both sides face each other
    return make("div", {}, make("b", {}, label), make("div", {}, ...row));
  };
  const [first, ...others] = sides.map(side);
  return [first, ...(sign ? [make("strong", {}, sign)] : []), ...others];
}

/** The rack in small, in which a dial is brighter the more cards light it. @param {Uint8Array} counts */
function litDials(counts) {
  const across = Math.ceil(Math.sqrt(counts.length));
  const canvas = make("canvas", { className: "dials", width: DOT * across, height: DOT * across });
  const [pen, most] = [canvas.getContext("2d"), Math.max(1, ...counts)];
  for (const [dial, count] of counts.entries()) {
    pen.globalAlpha = count ? 0.4 + (0.6 * count) / most : 1;
    const [x, y] = [dial % across, Math.floor(dial / across)].map((place) => DOT * (place + 0.5));
    disc(pen, x, y, DOT * (count ? 0.52 : 0.3), count ? colour.up : colour.module);
  }
  canvas.setAttribute("aria-hidden", "true");
  return canvas;
}

/** The result's own words, or in their place, what Why? is doing or has found. */
function explain({ words, evidence }, why) {
  setPressed(buttonOf("why"), why);
  $("result").classList.toggle("asked", Boolean(why));
  write($("reason"), why ? why.answer || `${why.doing}…` : words);
  Object.assign($("asking"), { hidden: !why || Boolean(why.answer), value: why?.done ?? 0 });
  const button = (label, onclick) => make("button", { onclick }, label);
  const changes = why?.changes.map((label, number) => button(label, () => send({ do: "open_change", number })));
  const dial = evidence?.dial ?? null;
  const inspect = dial === null ? [] : [button(`Show A${evidence.aUnit} on the machine`, () => choose({ dial }))];
  $("changes").replaceChildren(...(changes ?? inspect));
}
