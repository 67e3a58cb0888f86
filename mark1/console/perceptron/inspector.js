// The inspector: the arithmetic of the chosen A-unit or R-unit, for the card that is up.

import { announce } from "../web/describe.js";
import { $, isCompact, make, span, write } from "../web/dom.js";
import { state } from "../web/state.js";
import { count, signed } from "../web/words.js";
import { DOWN, FIRING, PULLED, REVERSED, SILENCED, STUCK, UP } from "./decode.js";
import { carrying, wiresOf } from "./plugboard.js";
import { classesWith, lampName } from "./response.js";
import { selection } from "./selection.js";

const TERMS = 6; // of a sum, written out
const NAMES = 13; // of classes, written out
const ROUNDING = 0.04; // of all the ledger's terms together
const MOTORS = { stuck: STUCK, reversed: REVERSED, "driven up": UP, "driven down": DOWN };
const OUTCOMES = { "pulled out": PULLED, "it fires": FIRING, "it fired, until feedback silenced it": SILENCED };
const note = (...content) => make("p", { className: "small" }, ...content);
const row = (...content) => make("p", {}, ...content);
const sum = (...content) => make("p", { className: "sum" }, ...content);
const term = (weight, digits) => span(weight < 0 ? "down" : weight > 0 ? "up" : "", signed(weight, digits));

let inView = null; // the choice that has been scrolled to and announced

export function drawInspector() {
  const { chosen } = selection;
  $("inspector").hidden = !chosen;
  $("learning").hidden = Boolean(chosen);
  if (!chosen) return;
  const ofDial = chosen.dial !== undefined;
  for (const button of $("inspector").querySelectorAll("[data-live]")) button.hidden = !ofDial;
  write($("inspected"), ofDial ? `A-unit ${state.layout.aUnit[chosen.dial]}` : `R-unit ${chosen.rUnit}`);
  write($("working"), ...(ofDial ? aUnit(chosen.dial) : rUnit(chosen.rUnit)));
  if (inView === chosen) return;
  if (isCompact()) $("inspector").scrollIntoView({ block: "nearest" });
  const lines = [$("inspected"), ...$("working").children].map((line) => line.textContent.replace(/\.?$/, "."));
  announce(lines.join(" "));
  inView = chosen;
}

function aUnit(dial) {
  const { layout, frame } = state;
  const bits = frame.dials[dial];
  const motor = Object.keys(MOTORS).find((condition) => bits & MOTORS[condition]);
  const weight = row(
    "Its weight ",
    term(frame.weights[dial], 2),
    ` ${bits & FIRING ? "is added to" : "does not reach"} R${layout.rUnit[dial]}.`,
    motor ? ` Motor ${motor}.` : "",
  );
  if (layout.aUnit[dial] >= layout.aUnits) return [sum("Always on: a bias"), weight, ledger(dial)];
  const [plus, minus] = ["+", "−"].map((sign) => wiresOf(dial).filter((wire) => wire.sign === sign));
  const [more, fewer] = [plus, minus].map((wires) => wires.filter(carrying).length);
  const threshold = frame.thresholds[dial] ?? frame.thresholds[0];
  const outcome =
    Object.keys(OUTCOMES).find((words) => bits & OUTCOMES[words]) ??
    (frame.firing === null ? "not yet read" : "silent");
  const net = String(more - fewer).replace("-", "−");
  return [
    row(
      "Lit: ",
      span("up", `${more} of ${plus.length} excitatory`),
      ", ",
      span("down", `${fewer} of ${minus.length} inhibitory`),
      layout.centres ? " wires from the projection area" : " wires",
    ),
    sum(
      span("up", more),
      " − ",
      span("down", fewer),
      ` = ${net} ${more - fewer >= threshold ? "≥" : "<"} threshold ${threshold}: ${outcome}`,
    ),
    weight,
    ledger(dial),
  ];
}

/** What has moved a dial's own shaft. The terms add up to its weight. */
function ledger(dial) {
  const moves = state.frame.ledger.map(([cause, hundredths]) => [cause, hundredths[dial] / 100]);
  const start = moves.reduce((left, [, moved]) => left - moved, state.frame.weights[dial]);
  const terms = [...(Math.abs(start) > ROUNDING ? [["start", start]] : []), ...moves.filter(([, moved]) => moved)];
  const written = terms.flatMap(([cause, moved], place) => [place ? ", " : "", `${cause}\u00a0`, term(moved, 2)]);
  return note(...(terms.length ? ["From ", ...written] : ["Nothing has moved its dial."]));
}

/** Which classes each of an R-unit's lamps stands for. */
function meaning(unit) {
  const few = (names) => (names.length > NAMES ? `${names.slice(0, NAMES - 1).join(", ")}, …` : names.join(", "));
  const [zero, one] = [classesWith(unit, "0"), classesWith(unit, "1")].map((names) => few(names) || "no class");
  return note(
    state.layout.matched ? "With no teacher, a lamp stands for no class." : `Lamp 0: ${zero}. Lamp 1: ${one}.`,
  );
}

/** What read noise has added to the weights of an R-unit, in words. Its size is known only if every dial is shown. */
function readNoise(total, weights, sampled) {
  const { layout, frame } = state;
  if (!frame.readNoise) return [];
  if (sampled) return [" and noise"];
  const read = (total / frame.gain) * (layout.compared === "mean" ? weights.length : 1);
  const noise = weights.reduce((left, weight) => left - weight, read);
  return [" and noise ", term(noise, 1)];
}

function rUnit(unit) {
  const { layout, frame } = state;
  if (!frame.sums)
    return [
      row(`It takes the ${layout.compared} of its firing A-units' weights.`),
      row("No card has been read."),
      meaning(unit),
    ];
  const fired = (dial) => frame.dials[dial] & (FIRING | SILENCED);
  const terms = [...frame.weights].filter((_, dial) => layout.rUnit[dial] === unit && fired(dial));
  terms.sort((one, other) => Math.abs(other) - Math.abs(one));
  const written = terms.slice(0, TERMS).flatMap((weight) => [term(weight, 1), "\u2002"]);
  const sampled = layout.potentiometers > layout.aUnit.length;
  const more = sampled ? "and others" : terms.length > TERMS ? `and ${count(terms.length - TERMS)} smaller` : "";
  const [total, lamp] = [frame.sums[unit], frame.lamps[unit]];
  const bySign = [
    `< ${signed(-frame.deadZone)}`,
    frame.deadZone ? `within ±${frame.deadZone}` : "a tie",
    `> ${signed(frame.deadZone)}`,
  ];
  const byRank =
    layout.feedback && frame.directions ? ["silenced", "", "held on"] : ["not the largest", "a tie", "the largest"];
  const reason = (layout.largest ? byRank : bySign)[lamp + 1];
  const what = layout.compared === "mean" ? "Mean" : "Sum";
  return [
    row(`The weights of its firing A-units${sampled ? "" : `, ${count(terms.length)} in all`}:`),
    row(...written, more, ...readNoise(total, terms, sampled)),
    sum(
      frame.gain === 1 ? `${what} ` : `${what} × the gain of ${frame.gain}: `,
      term(total, 2),
      `${/^[<>]/.test(reason) ? " " : ", "}${reason}: ${lampName(lamp)}`,
    ),
    meaning(unit),
  ];
}
