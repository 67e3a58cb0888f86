// Turns the slides, by key, clicker, button or swipe.

import { animate, togglePause } from "./animation.js";
import { commandOf, listen, WINDOW_COMMANDS } from "./keys.js";
import { cuesOf, Panel } from "./panel.js";

const { body } = document;
const slides = [...document.querySelectorAll("article")];
const panel = new Panel(onPanelKey, report);
const SWIPE = 50; // pixels
let at = 0;
/** The presenter's window, once it has spoken. @type {Window | null} */
let presenter = null;

const titleOf = (/** @type {HTMLElement} */ slide) => slide.querySelector("h2")?.textContent ?? "";
const isBlank = () => body.classList.contains("blank");
const onPanel = () => "cues" in slides[at].dataset && body.dataset.view === "slide";

/** @param {number} number of the slide, from 0 @param {string} view "slide", "notes", "text" or "grid" */
function show(number, view = body.dataset.view) {
  const target = Math.max(0, Math.min(slides.length - 1, number));
  if (target === at && view === body.dataset.view) return;
  if (onPanel()) panel.leave();
  slides[at].classList.remove("current");
  at = target;
  const slide = slides[at];
  slide.classList.add("current");
  body.dataset.view = view;
  body.classList.remove("blank");
  body.classList.toggle("on-panel", onPanel());
  document.getElementById("announced").textContent = `Slide ${at + 1} of ${slides.length}. ${titleOf(slide)}`;
  slide.scrollIntoView({ block: view === "grid" ? "nearest" : "start" });
  animate(slide);
  if (onPanel() && panel.slide !== slide) panel.open(slide);
  takeKeysFromHiddenPanel();
  report();
}

function takeKeysFromHiddenPanel() {
  if ((onPanel() && !isBlank()) || !(document.activeElement instanceof HTMLIFrameElement)) return;
  document.activeElement.blur();
  focus();
}

/** Bring the address, the panel's caption and the presenter's view up to date. */
function report() {
  const slide = slides[at];
  const [cuesDone, said] = onPanel() ? [panel.cuesDone, panel.shown.sentence ?? ""] : [0, ""];
  const address = `#${at + 1}${cuesDone ? `.${cuesDone}` : ""}`;
  if (location.hash !== address) history.replaceState(null, "", address);
  const { edition } = document.documentElement.dataset;
  presenter?.postMessage({ edition, at, onPanel: onPanel(), cuesDone, said, blank: isBlank() }, "*");
  const dots = "●".repeat(cuesDone).padEnd(cuesOf(slide).length, "○");
  document.getElementById("panel-title").textContent = `${titleOf(slide)} ${dots}`;
  document.getElementById("panel-source").textContent = slide.querySelector("footer").textContent;
}

function openPresenter() {
  if (presenter && !presenter.closed) return presenter.focus();
  presenter = open("?presenter", "", "popup,width=1100,height=680");
  if (!presenter) alert("The browser blocked the presenter's window. Allow pop-ups for this page.");
}

const toggleView = (/** @type {string} */ view) => show(at, body.dataset.view === view ? "slide" : view);

/** @type {Record<string, () => unknown>} */
const COMMANDS = {
  forward: () => (onPanel() && panel.cuesDone < cuesOf(slides[at]).length ? panel.nextCue() : show(at + 1)),
  back: () => (onPanel() && panel.cuesDone ? panel.open(slides[at]) : show(at - 1)),
  first: () => show(0),
  last: () => show(slides.length - 1),
  blank: () => body.classList.toggle("blank"),
  pause: togglePause,
  grid: () => toggleView("grid"),
  notes: () => toggleView("notes"),
  text: () => toggleView("text"),
  close: () => show(at, "slide"),
  presenter: openPresenter,
  print: () => print(),
  ...WINDOW_COMMANDS,
};

/** On a blank screen, forward and back only bring the slide back, so that the hall misses nothing. */
function run(/** @type {string} */ command) {
  COMMANDS[isBlank() && ["forward", "back"].includes(command) ? "blank" : command]();
  takeKeysFromHiddenPanel();
  report();
}

/** A key inside the panel, which keeps those that move a card or are typed in a field. @param {KeyboardEvent} event */
function onPanelKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const movesSomething = !target.matches("body") || panel.shown.inHand || event.shiftKey;
  const typing = event.key.length === 1 && target.matches("input, textarea");
  const command = commandOf(event, true);
  if (!command || typing || (event.key.startsWith("Arrow") && movesSomething)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  run(command);
}

/** The presenter's window sends its keys and buttons, and asks twice a second what is shown. */
function onMessage(/** @type {MessageEvent} */ { source, data }) {
  if (/** @type {Window} */ (source)?.opener !== window) return;
  presenter = /** @type {Window} */ (source);
  if (data.key) panel.pressByHand(data.key);
  if (data.command) run(data.command);
  else report();
}

function listenForPointers() {
  let [touched, resting] = [0, 0];
  addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const slide = target.closest("article");
    if (slide && body.dataset.view === "grid") show(slides.indexOf(slide), "slide");
    else if (target.dataset.frames) togglePause();
  });
  addEventListener("touchstart", ({ touches }) => (touched = touches.length > 1 ? Number.NaN : touches[0].clientX));
  addEventListener("touchend", ({ changedTouches, target }) => {
    const moved = changedTouches[0].clientX - touched;
    const onSlide = /** @type {HTMLElement} */ (target).closest("main") && visualViewport.scale < 1.05;
    if (onSlide && Math.abs(moved) > SWIPE) run(moved < 0 ? "forward" : "back");
  });
  addEventListener("mousemove", () => {
    body.classList.add("pointing");
    clearTimeout(resting);
    resting = setTimeout(() => body.classList.remove("pointing"), 2000);
  });
}

/** The address #12.3 means slide 12, after its third cue. */
function followAddress() {
  const [number, cues] = location.hash.slice(1).split(".").map(Number);
  show((number || 1) - 1, "slide");
  if (onPanel() && cues) panel.open(slides[at], Math.min(cues, cuesOf(slides[at]).length));
  report();
}

export function startDeck() {
  panel.preload();
  listen(onPanel, run, (key) => panel.pressByHand(key));
  addEventListener("message", onMessage);
  listenForPointers();
  addEventListener("hashchange", followAddress);
  followAddress();
}
