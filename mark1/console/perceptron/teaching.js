// Teaching by hand: a button for each class, the way of teaching, and the list of the cards taught.

import { $, bytes, make, setPressed, write } from "../web/dom.js";
import { send } from "../web/link.js";
import { state } from "../web/state.js";
import { count, named } from "../web/words.js";
import { cardPicture } from "./retina.js";

let held = false;
let listed = null; // the lessons that the dialog shows

/** @param {number} number Of a class. */
export function press(number) {
  held = $("how").value === "force";
  send({ do: "press", number, how: $("how").value });
}

function release() {
  if (held) send({ do: "release" });
  held = false;
}

/** @param {AbortSignal} signal */
export function listenForRelease(signal) {
  for (const type of ["keyup", "pointerup", "pointercancel", "blur"]) addEventListener(type, release, { signal });
}

export function buildTeaching() {
  const { classes, hasCards } = state.layout;
  const longest = Math.max(...classes.map((name) => name.length));
  const columns = Math.min(classes.length, longest < 3 ? (classes.length === 10 ? 10 : 9) : longest < 6 ? 3 : 2);
  const roomy = classes.length <= 2 * Math.min(columns, 3);
  $("teach").style.setProperty("--columns", columns);
  $("teach").style.setProperty("--widest", `${Math.min(longest, 14) + 2}ch`);
  $("teach").style.setProperty("--height", roomy ? "2.4rem" : "1.6rem");
  $("teach").style.setProperty("--letters", longest);
  $("teach").replaceChildren(...classes.map((name, number) => classButton(name, number, roomy)));
  Object.assign($("how").options[0], { hidden: hasCards, disabled: hasCards });
  $("how").value = hasCards ? "correct" : "rehearse";
}

/** A forced lesson lasts while the button is held. Any other is a click, so that a finger can scroll over it. */
function classButton(name, number, roomy) {
  const code = state.layout.codes[number];
  const button = make("button", { title: `${named(name)}: lamps ${code}` }, name);
  if (roomy && code.length > 1 && !state.layout.oneHot) button.append(make("small", {}, code));
  button.setAttribute("aria-label", `Teach ${name}`);
  const forcing = () => $("how").value === "force";
  button.onpointerdown = (event) => void (forcing() && event.button === 0 && press(number));
  button.onkeydown = (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    if (!event.repeat) press(number);
  };
  button.onclick = (event) => {
    if (forcing() && event.detail > 0) return; // a screen reader's click has no detail, and no pointer
    press(number);
    release();
  };
  button.oncontextmenu = (event) => event.preventDefault();
  return button;
}

export function drawTeaching() {
  const { frame, layout, parts } = state;
  const pressing = Boolean(frame.directions) && frame.shown !== null && (frame.inHand || !layout.matched);
  for (const [number, button] of [...$("teach").children].entries())
    setPressed(button, pressing && frame.told === number);
  write($("taught"), `${count(parts.lessons.length)} taught`);
  if ($("lessons").open && listed !== parts.lessons) listLessons();
}

export function openLessons() {
  listLessons();
  $("lessons").showModal();
}

function listLessons() {
  listed = state.parts.lessons;
  $("lessons-note").textContent = listed.length
    ? "Removing a card runs the demonstration again without it. ✓ marks those that it knew before their lesson."
    : "None yet. Draw on the retina, then press a class's button.";
  $("lesson-list").replaceChildren(
    ...listed.map((lesson, place) => {
      const name = state.layout.classes[lesson.class];
      const remove = make("button", { onclick: () => send({ do: "remove_lesson", step: lesson.step }) }, "Remove");
      remove.setAttribute("aria-label", `Remove card ${place + 1}, ${name}`);
      return make("li", {}, cardPicture(bytes(lesson.light)), `${named(name)}${lesson.known ? " ✓" : ""}`, remove);
    }),
  );
}
