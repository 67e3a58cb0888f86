// Turns the slides, by key, clicker, button or swipe.

import { animate, togglePause } from "./animation.js";
import { cuesOf, Panel } from "./panel.js";
import { openPresenter, showToPresenter } from "./presenter.js";

const { body } = document;
const slides = [...document.querySelectorAll("article")];
const help = /** @type {HTMLDialogElement} */ (document.getElementById("help"));
const panel = new Panel(onPanelKey, report);
const SWIPE = 50; // pixels
let at = 0;

const onPanel = () => "cues" in slides[at].dataset && body.dataset.view === "slide";

/** @param {number} number of the slide, from 0 @param {string} view one slide, one with its notes, or the grid */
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
  history.replaceState(null, "", `#${at + 1}`);
  slide.scrollIntoView({ block: view === "grid" ? "nearest" : "start" });
  animate(slide);
  if (onPanel() && panel.slide !== slide) panel.open(slide);
  if (!onPanel() && document.activeElement instanceof HTMLIFrameElement) {
    document.activeElement.blur();
    focus();
  }
  report();
}

/** Bring the panel's caption and the presenter's view up to date. */
function report() {
  const slide = slides[at];
  if (!onPanel()) return showToPresenter(slide, 0, "");
  const dots = "●".repeat(panel.cuesDone).padEnd(cuesOf(slide).length, "○");
  document.getElementById("panel-title").textContent = `${slide.querySelector("h2")?.textContent ?? ""} ${dots}`;
  document.getElementById("panel-source").textContent = slide.querySelector("footer").textContent;
  showToPresenter(slide, panel.cuesDone, panel.shown.sentence ?? "");
}

const toggleView = (/** @type {string} */ view) => show(at, body.dataset.view === view ? "slide" : view);

/** @type {Record<string, () => unknown>} */
const COMMANDS = {
  forward: () => (onPanel() && panel.cuesDone < cuesOf(slides[at]).length ? panel.nextCue() : show(at + 1)),
  back: () => (onPanel() && panel.cuesDone ? panel.open(slides[at]) : show(at - 1)),
  first: () => show(0),
  last: () => show(slides.length - 1),
  pause: () => togglePause() || body.classList.toggle("blank"),
  grid: () => toggleView("grid"),
  notes: () => toggleView("notes"),
  close: () => show(at, "slide"),
  fullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : body.parentElement.requestFullscreen()),
  presenter: () => openPresenter(listen),
  print: () => print(),
  help: () => help.showModal(),
};
// The keys that work on a panel's slide too, and the rest.
const EVERYWHERE = {
  PageDown: "forward",
  ArrowRight: "forward",
  ArrowDown: "forward",
  PageUp: "back",
  ArrowLeft: "back",
  ArrowUp: "back",
  f: "fullScreen",
};
const OFF_PANEL = {
  " ": "forward",
  Home: "first",
  End: "last",
  b: "pause",
  ".": "pause",
  g: "grid",
  n: "notes",
  p: "presenter",
  Enter: "close",
  Escape: "close",
  "?": "help",
};

/** @param {KeyboardEvent} event @returns {string | undefined} */
function commandOf({ key, code, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return undefined;
  const typed = /^[^ -~]$/.test(key) ? code.replace("Key", "") : key; // on a keyboard with no Latin letters
  const name = typed.length === 1 ? typed.toLowerCase() : typed;
  return EVERYWHERE[name] ?? (onPanel() ? undefined : OFF_PANEL[name]);
}

/** @param {string} command */
function run(command) {
  help.close();
  COMMANDS[command]();
  report();
}

/** A key in the slides' window or the presenter's. @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const pressesButton = target.matches("button") && [" ", "Enter"].includes(event.key);
  if (pressesButton || (target.matches("input") && event.key.startsWith("Arrow"))) return;
  const command = commandOf(event);
  const browsersOwn = event.ctrlKey || event.metaKey || event.altKey || /^(F\d|Tab)/.test(event.key);
  const forPanel = onPanel() && !help.open && !browsersOwn;
  if (command) run(command);
  else if (forPanel) panel.press(event);
  if (command || forPanel) event.preventDefault();
}

/** A key inside the panel, which keeps those that move a card or are typed in a field. @param {KeyboardEvent} event */
function onPanelKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const movesSomething = !target.matches("body") || panel.shown.inHand || event.shiftKey;
  const wanted = event.key.startsWith("Arrow") ? movesSomething : target.matches("input, textarea");
  const command = commandOf(event);
  if (!command || (wanted && !event.key.startsWith("Page"))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  run(command);
}

/** @param {Document} page */
function listen(page) {
  page.addEventListener("keydown", onKey);
  page.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const slide = target.closest("article");
    if (event.detail) target.blur(); // a control that the mouse has used gives the keys back
    if (target.dataset.command) run(target.dataset.command);
    else if (slide && body.dataset.view === "grid") show(slides.indexOf(slide), "slide");
    else if (target.dataset.frames) togglePause();
  });
}

function listenForPointers() {
  let [touched, resting] = [0, 0];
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

const followAddress = () => show((Number.parseInt(location.hash.slice(1), 10) || 1) - 1, "slide");

listen(document);
listenForPointers();
addEventListener("hashchange", followAddress);
followAddress();
