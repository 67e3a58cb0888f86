// Guides beside the panel, one stop at a time. The stops of every guide are in the document from the start.

import { $, all, buttonOf, isCompact, make, notice, write } from "../web/dom.js";
import { ask } from "../web/link.js";
import { state } from "../web/state.js";
import { recallInTab, storeInTab } from "../web/storage.js";
import { arePredicted, decide, numbersIn, predictionsFor, quoteIn, showNumbers, showPrediction } from "./quotes.js";

/**
 * These are the classes of data.py.
 * @typedef {import("../web/link.js").Action} Action
 * @typedef {{html: string, actions: Action[], state: Action[] | null, buttons: Action[][], point: string, wait: string[]}} Passage
 * @typedef {{title: string, passages: Passage[]}} Stop
 * @typedef {{id: string, text: string, stop: number, scenario: string}} Question
 * @typedef {{id: string, name: string, title: string, stops: Stop[], questions: Question[]}} Guide
 */

const PLACE = "mark1 guide"; // the key under which the tab keeps the reader's place
// What a reader can send that leaves the machine, and the moment shown, as they are.
const HARMLESS = [
  "speed",
  "twin",
  "quote",
  "scenarios",
  "earlier",
  "present_work",
  "hand_in",
  "handout",
  "link",
  "source",
  "check_text",
];

/** @type {Guide[]} The first has a button in the header, and the tour is the last. */
export const guides = JSON.parse($("guides").textContent);

/** Where the reader is. The document hears a `guide-moved` event when the guide opens, closes or changes its stop. */
export const place = { guide: guides[0], stop: 0, passage: 0, open: false };

/** @type {Map<Stop | Passage, HTMLElement>} */
const elements = new Map();
let visit = 0; // counts the visits to stops. Each new one drops the actions that are still waiting
let queue = Promise.resolve(); // ends when every action so far has been sent, and has had its effect
let queued = 0; // actions in it. Until they are done, the machine is not yet the one that the text describes
let disturbed = true; // whether the reader has worked the machine since the guide last put it right
/** @type {Action} The last that the guide itself has sent. */
let sending = null;
let quotedAt = null; // the frame that the present passage quotes
/** @type {Passage | null} The one whose button is at work. Its numbers stay those of the moment before. */
let pressed = null;

const stopNow = () => place.guide.stops[place.stop];
const passageNow = () => stopNow().passages[place.passage];
const hasMore = () => place.passage + 1 < stopNow().passages.length;
/** @type {(passage: Passage) => any[]} */
const buttonsOf = (passage) => [...elements.get(passage).querySelectorAll(".guide-action")];
/** @type {(actions: Action[]) => boolean} A button that opens a machine can be pressed again at any time. */
const opensMachine = (actions) => actions[0].do.startsWith("open_");
export const atLastPassage = () => !hasMore() && place.stop + 1 === place.guide.stops.length;
export const passageText = () => elements.get(passageNow()).textContent;
const nextFrame = () => new Promise((resolve) => document.addEventListener("drawn", resolve, { once: true }));

async function untilAtRest(during = visit) {
  while (during === visit && (state.frame.moving || document.body.dataset.link === "asked")) await nextFrame();
}

/**
 * Send actions after any earlier ones, each once the last has had its effect. Playing may take an hour, so nothing
 * waits for that but the promise that is returned.
 * @param {Action[]} actions
 */
async function perform(actions, during = visit) {
  queued += actions.length;
  for (const action of actions) {
    queue = queue.then(async () => {
      if (during !== visit) return;
      sending = action;
      if (opensMachine([action])) setDisturbed(false);
      await ask(action).catch(notice);
      if (action.do !== "play") await untilAtRest(during);
    });
  }
  await queue;
  queued -= actions.length;
  state.redraw();
  if (!actions.length) return;
  await untilAtRest(during);
  requestAnimationFrame(point); // the panel may now be another, or scrolled away
}

/** A stop that owns its machine says so when its text may no longer be true of the panel. */
function setDisturbed(now) {
  disturbed = now;
  $("guide-changed").hidden = !restoring(passageNow()).length;
}

/** The actions that put the machine back as a passage describes it, if the reader has changed it. */
const restoring = (passage) => (disturbed && !passage.wait.length && passage.state) || [];

/** Fill in the present passage's numbers, unless the panel has left the moment that it describes. */
function quote() {
  if (!place.open || state.frame.moving || document.body.dataset.link !== "ready") return;
  if (queued || pressed === passageNow() || restoring(passageNow()).length) return;
  const moment = JSON.stringify([visit, place.passage, state.frame.position, state.frame.scores]);
  if (moment !== quotedAt) quoteIn(elements.get(passageNow())).then(remember, notice);
  quotedAt = moment;
}

/** Outline a part of the panel, which hears `pointed`, and in the scrolling layout bring it into view. */
function point() {
  for (const element of all(".pointed")) element.classList.remove("pointed");
  const selector = stopNow().passages.findLast((passage, number) => number <= place.passage && passage.point)?.point;
  const part = place.open && selector && document.querySelector(selector);
  if (part) part.classList.add("pointed");
  if (part) part.dispatchEvent(new CustomEvent("pointed"));
  if (isCompact() && place.open) (part || $("cabinets")).scrollIntoView({ block: "start" });
}

const remember = () =>
  storeInTab(PLACE, { ...place, guide: place.guide.id, numbers: numbersIn(elements.get(stopNow())) });

function enterPassage(actions = passageNow().actions) {
  for (const [number, passage] of stopNow().passages.entries()) {
    elements.get(passage).hidden = number > place.passage;
    for (const [which, button] of buttonsOf(passage).entries())
      button.setAttribute("aria-disabled", String(number < place.passage && !opensMachine(passage.buttons[which])));
  }
  buttonOf("nextStop").textContent = atLastPassage() ? "Finish" : "Next";
  remember();
  point();
  setDisturbed(disturbed);
  return perform(actions);
}

/** Show the stop's next passage, if it has one. */
function reveal() {
  if (!hasMore()) return;
  place.passage++;
  enterPassage();
  elements.get(passageNow()).scrollIntoView({ block: "start" });
}

/** Press one of a passage's buttons. What follows appears only if the reader has let the machine finish. */
async function press(passage, number) {
  const [button, actions, during] = [buttonsOf(passage)[number], passage.buttons[number], visit];
  if (button.getAttribute("aria-disabled") === "true") return;
  const predictions = predictionsFor(elements.get(passage), number);
  if (!arePredicted(predictions)) return;
  for (const box of predictions) box.readOnly = true;
  button.setAttribute("aria-disabled", String(!opensMachine(actions))); // against a double click
  notice("");
  const first = opensMachine(actions) ? [] : restoring(passage);
  setDisturbed(false);
  const leadsOn = hasMore() && passage === passageNow();
  if (leadsOn) pressed = passage;
  await perform(first, during);
  if (leadsOn) await quoteIn(elements.get(passage)).catch(notice);
  await perform(actions, during);
  if (during === visit && !disturbed) {
    await decide(predictions).catch(notice);
    if (passage === passageNow()) reveal();
  }
  if (pressed === passage) pressed = null;
  if (passage === passageNow()) button.setAttribute("aria-disabled", "false");
}

/** @param {Action} action One that has just been obeyed. */
async function noticeAction(action) {
  const [passage, during] = [passageNow(), visit];
  if (!place.open || !passage.wait.includes(action?.do)) return;
  await untilAtRest(during);
  if (during === visit && passage === passageNow()) reveal();
}

/**
 * Open a guide at a stop. With `leaveMachine`, as when a student comes back to their work, the machine is left as it is,
 * unless the stop owns it.
 * @param {Guide} guide
 */
export function openGuide(guide, stop = 0, { passage = 0, leaveMachine = false, focus = true } = {}) {
  visit++;
  Object.assign(place, { guide, stop, passage });
  const shown = elements.get(stopNow());
  for (const section of $("guide-text").children) section.hidden = section !== shown;
  const option = ({ title }, value) => make("option", { value }, `${value + 1} of ${guide.stops.length}: ${title}`);
  write($("guide-stops"), ...guide.stops.map(option));
  $("guide-stops").value = stop;
  $("guide-title").textContent = guide.title;
  buttonOf("lastStop").disabled = stop === 0;
  setOpen(true, focus);
  $("guide-pane").scrollTop = 0;
  return enterPassage(leaveMachine ? restoring(passageNow()) : undefined);
}

function setOpen(open, focus = true) {
  const changed = open !== place.open;
  place.open = open;
  $("guide-pane").hidden = !open;
  buttonOf("guide").setAttribute("aria-expanded", open);
  document.documentElement.classList.toggle("guided", open);
  fold(false);
  if (changed) dispatchEvent(new Event("resize"));
  if (focus) (open ? elements.get(stopNow()).querySelector("h2") : buttonOf("guide")).focus({ preventScroll: open });
  document.dispatchEvent(new CustomEvent("guide-moved"));
}

function close() {
  visit++;
  setOpen(false);
  remember();
  point();
}

let scrolled = 0; // while it is folded

/** On a phone the guide covers part of the panel, and can be folded down to one line. */
function fold(folded = !document.documentElement.classList.contains("folded")) {
  if (folded) scrolled = $("guide-pane").scrollTop;
  const unfolds = !folded && document.documentElement.classList.contains("folded");
  document.documentElement.classList.toggle("folded", folded);
  if (unfolds) $("guide-pane").scrollTop = scrolled;
  $("guide-fold").setAttribute("aria-expanded", !folded);
  $("guide-fold").textContent = folded ? "Show" : "Hide";
}

/** The header's button. A guide that was closed halfway goes on from there, and leaves the machine as it is. */
function toggle() {
  if (place.open) close();
  else if (place.guide !== guides[0] || !(place.stop || place.passage)) openGuide(guides[0]);
  else openGuide(place.guide, place.stop, { passage: place.passage, leaveMachine: true });
}

/** For the next reader. */
export function forgetPredictions() {
  for (const box of all("#guide-text input")) {
    box.value = "";
    showPrediction(box, "");
  }
}

/** Go on by a passage, pressing its button for a reader who has not, or else by a stop. */
export function next() {
  const [button] = buttonsOf(passageNow());
  if (hasMore()) return button ? press(passageNow(), 0) : reveal();
  if (!atLastPassage()) return openGuide(place.guide, place.stop + 1);
  Object.assign(place, { stop: 0, passage: 0 });
  close();
}

/** @param {Passage} passage */
function passageElement(passage) {
  const element = make("div", { innerHTML: passage.html }); // made by lecture/markdown.py, which lets no script through
  elements.set(passage, element);
  for (const [number, button] of buttonsOf(passage).entries()) button.onclick = () => press(passage, number);
  return element;
}

/** @type {(stop: Stop, guide: Guide) => HTMLElement} */
function stopElement(stop, guide) {
  const [first, ...later] = stop.passages.map(passageElement);
  const revealed = make("div", {}, ...later);
  revealed.setAttribute("aria-live", "polite");
  const title = make("h2", { tabIndex: -1, dir: "auto" }, stop.title);
  const element = make("section", { hidden: true }, title, first, revealed);
  element.dataset.guide = guide.id;
  elements.set(stop, element);
  return element;
}

/** After a reload the reader is where they were. Otherwise a lecturer's guide opens, but spares a link and any work. */
function begin() {
  const kept = recallInTab(PLACE);
  const guide = guides.find(({ id }) => id === kept?.guide);
  if (guide?.stops[kept.stop]?.passages[kept.passage]) {
    Object.assign(place, { guide, stop: kept.stop, passage: kept.passage });
    showNumbers(elements.get(stopNow()), kept.numbers ?? []);
    if (kept.open) openGuide(guide, kept.stop, { passage: kept.passage, leaveMachine: true, focus: false });
  } else if (guides.length > 1) {
    disturbed = false; // so that even a stop that owns its machine spares them
    openGuide(guides[0], 0, { leaveMachine: Boolean(location.hash || state.parts.session.undo), focus: false });
    if (location.hash || state.parts.session.undo) setDisturbed(true);
  }
}

/** @param {Guide} guide */
function helpButton(guide) {
  const label = guide === guides.at(-1) ? "Take the tour" : `Open the guide: ${guide.title}`;
  return make("button", { onclick: () => openGuide(guide) }, label);
}

function mount() {
  if (!guides.length) return;
  document.body.prepend($("guide-pane")); // a screen reader then meets it first
  $("guide-text").append(...guides.flatMap((guide) => guide.stops.map((stop) => stopElement(stop, guide))));
  Object.assign(buttonOf("guide"), { hidden: false, textContent: guides.length > 1 ? "Guide" : "Tour" });
  $("guide-list").append(...guides.map(helpButton));
  document.addEventListener("drawn", begin, { once: true });
  $("guide-stops").onchange = () => openGuide(place.guide, Number($("guide-stops").value), { focus: false });
  document.addEventListener("sent", (event) => {
    const action = /** @type {CustomEvent} */ (event).detail;
    if (action !== sending && !HARMLESS.includes(action.do)) setDisturbed(true);
  });
  document.addEventListener("drawn", quote);
  document.addEventListener("obeyed", (event) => noticeAction(/** @type {CustomEvent} */ (event).detail));
}

/** @type {import("../web/state.js").AddOn} */
export const guide = {
  template: "guide/guide",
  mount,
  commands: {
    Looking: {
      guide: { run: toggle },
      nextStop: { run: next },
      lastStop: { run: () => openGuide(place.guide, place.stop - 1) },
      putBack: { run: () => perform(restoring(passageNow())) },
      foldGuide: { run: () => fold() },
      closeGuide: { run: close },
    },
  },
};
