// What all dialogs share, and those for scenarios and saving. A choice closes its dialog.

import { $, all, isCompact, make, write } from "./dom.js";
import { listEarlierWork } from "./earlier.js";
import { download } from "./files.js";
import { ask, send } from "./link.js";
import { state } from "./state.js";

/**
 * A button that sends an action.
 * @param {string | Node} content
 * @param {import("./link.js").Action} action
 */
export const choice = (content, action, title = "") => make("button", { title, onclick: () => send(action) }, content);

/** Give every dialog a button that closes it. It comes last for the keyboard, though it is seen first. */
export function prepareDialogs() {
  for (const dialog of all("dialog")) {
    if (dialog.querySelector(".close")) continue;
    const button = make("button", { className: "close", onclick: () => dialog.close() }, "✕");
    button.setAttribute("aria-label", "Close");
    dialog.append(button);
  }
}

export function listenToDialogs() {
  document.addEventListener("click", closeOnChoice, true);
  $("find").elements.words.oninput = narrowList;
  $("find").onsubmit = (event) => {
    event.preventDefault();
    listing.then(openTyped);
  };
  $("blank").onsubmit = (event) => {
    event.preventDefault();
    startBlank($("blank").elements.classes.value);
  };
}

/** @param {MouseEvent} event */
function closeOnChoice({ target, clientX, clientY }) {
  const element = /** @type {Element} */ (target);
  const dialog = element.closest("dialog");
  if (!dialog) return;
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const outside = target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom);
  if (outside || element.closest(".choices button:not(form button)")) dialog.close();
}

/** @type {Promise<unknown>} */
let listing = null;

export function openScenarios() {
  const { about, seed, beyond = [], hasCards = true, classes } = state.layout;
  const unlike = beyond.length ? `\nMore than the real Mark I had: ${beyond.join("; ")}.` : "";
  $("about").textContent = `${about} Seed ${seed}.${unlike}`.trim();
  $("find").reset();
  $("refusal").textContent = "";
  $("blank").elements.classes.value ||= hasCards ? "" : classes.join(", ");
  $("scenarios").showModal();
  if (isCompact()) $("scenarios").querySelector(".close").focus(); // or a keyboard would cover the list
  listEarlierWork();
  listing = ask({ do: "scenarios" }).then(({ groups }) => {
    $("shelf").replaceChildren(...groups.map(groupElement));
    narrowList();
  });
}

function groupElement({ title, about, names, titles, aside, also }) {
  const buttons = names.map((name, place) => {
    const content = make("span", {}, titles[place] || name, " ", make("small", {}, name));
    return Object.assign(choice(content, { do: "open_scenario", name }, `${name}: ${titles[place]}`), { name });
  });
  const summary = make("summary", {}, make("b", {}, title), " ", about);
  const group = make("details", {}, summary, make("div", { className: "choices wide" }, ...buttons));
  group.classList.toggle("aside", aside);
  group.dataset.also = also.join(" ");
  return group;
}

/** @type {(text: string) => string[]} Hyphens and punctuation count as spaces. */
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const typed = () => wordsOf($("find").elements.words.value);
const fitting = () => all("#shelf button:not([hidden])");

/** Keep the scenarios whose name, title and group hold every word typed, each as the start of a word. */
function narrowList() {
  for (const group of $("shelf").children) {
    for (const button of group.querySelectorAll("button")) {
      const headings = [group, ...$("shelf").querySelectorAll(`[data-also~="${CSS.escape(button.name)}"]`)];
      const words = wordsOf([button.title, ...headings.map((each) => each.firstChild.textContent)].join(" "));
      button.hidden = !typed().every((start) => words.some((word) => word.startsWith(start)));
    }
    group.hidden = !group.querySelector("button:not([hidden])");
    group.open = typed().length > 0 || !group.matches(".aside");
  }
  const { length } = fitting();
  write($("found"), typed().length ? `${length || "No"} ${length === 1 ? "scenario fits" : "scenarios fit"}.` : "");
}

/** Open the scenario of exactly the name typed, or else the only one that fits it. */
function openTyped() {
  const exact = fitting().find((button) => String(wordsOf(button.name)) === String(typed()));
  (exact ?? (fitting().length === 1 ? fitting()[0] : null))?.click();
}

/** @param {string} names */
async function startBlank(names) {
  const commas = /[,;،，、]/;
  const classes = names.split(commas.test(names) ? commas : /\s/).filter((name) => name.trim());
  try {
    await ask({ do: "open_blank", classes });
    $("blank").reset();
    $("scenarios").close();
  } catch (refusal) {
    $("refusal").textContent = refusal;
  }
}

export function openHandouts() {
  const { handouts, kept } = state.parts.session;
  const entry = ([kind, label, about]) =>
    make("button", { onclick: () => download(kind, $("whole").checked) }, label, make("small", {}, about));
  $("handout-list").replaceChildren(...handouts.map(entry));
  $("later-work").hidden = !state.frame.goesOn;
  $("whole").checked = Boolean(state.frame.goesOn);
  $("kept").textContent = kept;
  $("handouts").showModal();
}
