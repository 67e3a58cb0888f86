// The page: it takes a link, puts up the panel of the model that arrives, and redraws whenever there is news.

import { listenToControls, showControls, useCommands } from "./controls.js";
import { listenToDialogs, prepareDialogs } from "./dialogs.js";
import { $, notice, span, write } from "./dom.js";
import { listenForFiles } from "./files.js";
import { listenToHelp } from "./help.js";
import { lost, postWith, send, takeReplies } from "./link.js";
import { ADD_ONS, PANELS } from "./panels.js";
import { absorb, state } from "./state.js";
import { drawTimeline, listenToTimeline } from "./timeline.js";

/**
 * @typedef {object} Listener What a link reports to.
 * @property {(update: any) => void} receive
 * @property {(text: string) => void} lost
 */

const CALM_MS = 1000; // between frames of a fast run, for someone who has asked for less motion
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const handHeld = matchMedia("(max-aspect-ratio: 1/1), (pointer: coarse) and (max-width: 1279px)");
// The panel's text shrinks with its room, down to 12 pixels. With less room, as after zooming in, the page scrolls.
const SMALLEST = { width: 80 * 12, height: 45 * 12 };
const NARROWEST_FRAME = 600; // pixels. In a slide or a notebook, the panel keeps its layout and shrinks further
/** @type {Element[]} */
let mounted = [];
let [built, waiting, drawnAt] = [null, false, 0];

/** @param {{live: boolean, connect: (listener: Listener) => (message: any) => void}} link */
export function start(link) {
  state.live = link.live;
  state.redraw = redraw;
  document.body.classList.toggle("replay", !link.live);
  fit();
  addEventListener("resize", fit);
  for (const addOn of ADD_ONS) {
    place(addOn.template);
    addOn.mount?.();
  }
  document.addEventListener("touchmove", preventFling, { passive: false });
  listenToControls();
  listenToDialogs();
  listenToHelp();
  listenToTimeline();
  document.addEventListener("seek", seekForSlides);
  if (link.live) listenForFiles();
  postWith(link.connect({ receive, lost }));
  $("unstarted").hidden = true;
}

/**
 * Chromium takes a quick stroke for a fling, even where nothing may scroll, and swallows the next tap to stop it.
 * @param {TouchEvent} event
 */
function preventFling(event) {
  const drawnOn = event.target instanceof HTMLCanvasElement && getComputedStyle(event.target).touchAction === "none";
  if (drawnOn && event.cancelable) event.preventDefault();
}

/** A lecture's slides hurry the panel to a position. @param {CustomEvent} event */
function seekForSlides({ detail: [step, done] }) {
  send({ do: "seek", step, done });
}

function fit() {
  const drawer = parseFloat(getComputedStyle(document.body).paddingLeft);
  const small = innerWidth - drawer <= SMALLEST.width || innerHeight <= SMALLEST.height;
  const { classList } = document.documentElement;
  classList.toggle("compact", classList.contains("framed") ? innerWidth < NARROWEST_FRAME : handHeld.matches || small);
  built = null;
  redraw();
}

/** Put each child of a template into its slot, and give them. */
function place(template) {
  const elements = template ? [...$(template).content.cloneNode(true).children] : [];
  for (const element of elements) (element.slot === "dialogs" ? document.body : $(element.slot)).append(element);
  return elements;
}

function receive(update) {
  const { layout, session } = update.parts ?? {};
  const restarted = session && state.parts.session && session.id !== state.parts.session.id;
  const another = layout && state.panel !== PANELS[layout.model];
  if (another) {
    state.panel?.unmount?.();
    state.panel = PANELS[layout.model];
  }
  if (another || restarted) state.samples = [];
  absorb(update);
  if (another) mount();
  if (restarted) notice("The console was started again, so this is a new machine.", 12);
  if (update.notice) notice(update.notice);
  takeReplies(update.replies ?? []);
  redraw();
}

function mount() {
  for (const element of mounted) element.remove();
  mounted = place(state.panel.template);
  document.body.dataset.model = state.layout.model;
  useCommands([state.panel, ...ADD_ONS]);
  prepareDialogs();
  state.panel.mount?.();
}

function redraw() {
  if (!waiting && state.frame) requestAnimationFrame(draw);
  waiting = Boolean(state.frame);
}

function build() {
  built = state.layout;
  const { title } = built;
  const [make, model] = state.panel.plate ?? ["Mark I", "Perceptron"];
  write(document.querySelector("h1"), `${make} `, span("", model));
  document.title = `${title} – ${make} ${model}`;
  $("title").textContent = title;
  $("title").style.setProperty("--letters", title.length);
  state.panel.build?.();
}

/** @param {number} now */
function draw(now) {
  if (calm.matches && state.frame.racing && now - drawnAt < CALM_MS) return requestAnimationFrame(draw);
  [waiting, drawnAt] = [false, now];
  if (built !== state.layout) build();
  showControls();
  for (const part of [state.panel, ...ADD_ONS]) part.draw?.();
  drawTimeline();
  document.dispatchEvent(new CustomEvent("drawn", { detail: state.frame }));
}
