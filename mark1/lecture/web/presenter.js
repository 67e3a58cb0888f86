// The presenter's view: this page in a second window, with the slide, the next one, the notes and a clock.
// It keeps asking the slides' window what is shown, so the two find each other again after either is reloaded.

import { listen } from "./keys.js";

/** @typedef {{edition: string, at: number, onPanel: boolean, cuesDone: number, said: string, blank: boolean}} Shown */

const ASK_EVERY_MS = 500;
const slides = [...document.querySelectorAll("article")];
const part = (/** @type {string} */ id) => document.getElementById(id);
const minutes = (/** @type {number} */ seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const tell = (/** @type {object} */ message) => opener?.postMessage(message, "*"); // a file on disk has no origin
/** @type {Shown | null} */
let shown = null;

/** @param {Shown} now */
function show(now) {
  if (now.edition !== document.documentElement.dataset.edition) return follow(now.edition);
  const slide = slides[now.at];
  if (now.at !== shown?.at) {
    const next = slides[now.at + 1]?.querySelector("section").cloneNode(true);
    const planned = Number(slide.dataset.start)
      ? `, planned to start at ${minutes(60 * Number(slide.dataset.start))}`
      : "";
    part("now").replaceChildren(slide.querySelector("section").cloneNode(true));
    part("next").replaceChildren(next ?? "This is the last slide.");
    part("notes").replaceChildren(slide.querySelector("aside").cloneNode(true));
    part("notes").scrollTop = 0;
    part("plan").textContent = `Slide ${now.at + 1} of ${slides.length}${planned}`;
  }
  shown = now;
  document.body.classList.toggle("hall-blank", now.blank);
  warn(now.blank ? "The hall's screen is blank. B brings it back." : "");
  part("said").textContent = now.said;
  for (const [number, row] of [...part("notes").querySelectorAll(".cues tbody tr")].entries()) {
    row.classList.toggle("shown", number === now.cuesDone - 1);
    row.classList.toggle("due", number === now.cuesDone);
  }
}

/** Reload once for another build. If the two still differ, it is the slides' window that is behind. */
function follow(/** @type {string} */ edition) {
  if (history.state.reloadedFor === edition) return warn("The slides have been rebuilt. Press Ctrl+R in their window.");
  history.replaceState({ ...history.state, reloadedFor: edition }, "");
  location.reload();
}

function warn(/** @type {string} */ text) {
  if (part("warning").textContent !== text) part("warning").textContent = text;
}

// The clock's start is kept in the window's history, which lasts through a reload.
const startClock = () => history.replaceState({ began: Date.now() }, "");

function tick() {
  part("elapsed").textContent = minutes((Date.now() - history.state.began) / 1000);
  if (!opener || opener.closed) warn("The slides' window is closed. Open the slides again, and press P there.");
  tell({});
}

export function startPresenter() {
  document.title = `Presenter: ${document.title}`;
  document.body.className = "presenter";
  document.body.append(/** @type {HTMLTemplateElement} */ (part("presenter")).content);
  part("elapsed").addEventListener("click", startClock);
  addEventListener("message", ({ source, data }) => source === opener && show(data));
  listen(
    () => Boolean(shown?.onPanel),
    (command) => tell({ command }),
    (key) => tell({ key }),
  );
  if (!history.state) startClock();
  setInterval(tick, ASK_EVERY_MS);
  tick();
}
