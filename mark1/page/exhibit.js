// An exhibit, for an unattended touch screen: the guide plays until it is touched, and starts afresh when left alone.

import { atLastPassage, guides, next, openGuide, passageText, place } from "../console/guide/guide.js";
import { $, all, buttonOf, notice } from "../console/web/dom.js";
import { ask } from "../console/web/link.js";
import { contents } from "./contents.js";

const IDLE_MS = 90_000; // after the last touch
const PAUSE_MS = 3000; // to look at the panel, after reading a passage
const READING_MS = 60; // for each character

let timer = 0;
let touches = 0; // so that the guide can see that it was touched while the machine was busy

/** Leave nothing of the last visitor on the screen, and play from the first stop. */
function startAfresh() {
  if (document.body.dataset.link === "lost") return location.reload(); // nobody is here to do it
  for (const dialog of all("dialog")) dialog.close();
  buttonOf("closeInspector")?.click();
  /** @type {HTMLElement} */ (document.activeElement).blur(); // which closes an open list
  $("stride").selectedIndex = 0;
  for (const fold of all("dialog details")) fold.open = false;
  notice("");
  scrollTo(0, 0);
  $("invitation").hidden = false;
  const [[first]] = JSON.parse(contents.scenarios);
  playAfter(Promise.all([ask({ do: "open_scenario", name: first }), openGuide(guides[0], 0, { focus: false })]));
}

/** @param {unknown} busy A promise of what the machine is doing. */
async function playAfter(busy) {
  const before = touches;
  await Promise.allSettled([busy]);
  if (touches !== before) return;
  const goOn = () => (atLastPassage() ? startAfresh() : playAfter(next()));
  timer = setTimeout(goOn, PAUSE_MS + READING_MS * passageText().length);
}

function touched() {
  touches++;
  $("invitation").hidden = true;
  clearTimeout(timer);
  timer = setTimeout(startAfresh, IDLE_MS);
}

function mount() {
  document.documentElement.classList.add("exhibit");
  for (const link of all("#guide-text a")) link.replaceWith(...link.childNodes);
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, touched, true);
  // The page hears no shortcut and takes no file, and the browser opens no menu.
  addEventListener("keydown", (event) => event.stopPropagation(), true);
  for (const type of ["dragover", "drop", "paste", "contextmenu"]) addEventListener(type, refuse, true);
  document.addEventListener("guide-moved", () => place.open || openGuide(guides[0]));
  document.addEventListener("drawn", startAfresh, { once: true });
}

/** @param {Event} event */
function refuse(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** @type {import("../console/web/state.js").AddOn} */
export const exhibit = { template: "exhibit", mount };
