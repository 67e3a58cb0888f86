// Binding the buttons and the keyboard to the commands, and showing the controls' state.

import { SHARED } from "./commands.js";
import { $, all, buttonOf, isCompact, make, notice, write } from "./dom.js";
import { keyNames, writeHelp } from "./help.js";
import { isSwitchedOff, nameOf } from "./keyboard.js";
import { send } from "./link.js";
import { state } from "./state.js";

const SHORT = 100; // letters of a sentence that fits one line in larger type
const SCROLLING_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

/** @type {Record<string, import("./state.js").Command>} */
let commands = {};

function run(command, event) {
  notice("");
  command.run(event);
  state.redraw();
}

/**
 * Take the shared commands, and over them those of the panel and the add-ons.
 * @param {import("./state.js").AddOn[]} owners
 */
export function useCommands(owners) {
  /** @type {typeof SHARED} */
  const groups = {};
  for (const [title, own] of [SHARED, ...owners.map((owner) => owner.commands ?? {})].flatMap(Object.entries))
    groups[title] = { ...groups[title], ...own };
  commands = Object.assign({}, ...Object.values(groups));
  for (const button of all("[data-command]")) {
    const command = commands[button.dataset.command];
    button.toggleAttribute("data-live", Boolean(command.live));
    if (command.says && command.keys) button.title = `${command.says} (${keyNames(command)[0]})`;
  }
  const { strides, speeds } = state.panel;
  $("stride").replaceChildren(...strides.map((value) => make("option", { value }, `by ${value}`)));
  $("speed").replaceChildren(...speeds.map(({ name }, value) => make("option", { value }, name)));
  $("speed").dataset.shown = "";
  $("try-a-mistake").hidden = getComputedStyle(buttonOf("mistake")).display === "none";
  writeHelp(groups);
}

export function listenToControls() {
  document.addEventListener("click", (event) => {
    const name = /** @type {Element} */ (event.target).closest("[data-command]")?.getAttribute("data-command");
    if (name && state.frame) run(commands[name], event);
  });
  $("speed").onchange = () => send({ do: "speed", number: Number($("speed").value) });

  // A control that the mouse has used gives the keys back, so that Space still plays and a clicker still steps.
  let byMouse = false;
  function letGo() {
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    if (byMouse && focused.matches("#panel :is(button, select, #timeline)")) focused.blur();
  }
  for (const type of ["pointerdown", "keydown"])
    document.addEventListener(type, () => (byMouse = type === "pointerdown"), true);
  document.addEventListener("click", ({ target }) => /** @type {Element} */ (target).closest("select") || letGo());
  document.addEventListener("change", letGo);
  document.addEventListener("close", letGo, true);

  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey || !state.frame) return;
    if (!document.querySelector("dialog[open]")) obey(event);
    else if (event.key === "?" && !isSwitchedOff(event)) $("help").close();
  });
}

/**
 * Whether a key is left to the browser: one that scrolls, where there is scrolling, or a shortcut that is switched off.
 * A canvas that has the focus takes every key, and so does the panel when a slide presses them.
 * @param {KeyboardEvent} event
 */
function isLeftAlone(event) {
  const target = /** @type {Element} */ (event.target);
  if (!event.isTrusted || event.ctrlKey || event.metaKey || target.matches("canvas")) return false;
  if (SCROLLING_KEYS.includes(event.key)) return !event.shiftKey && (isCompact() || Boolean(target.closest("aside")));
  return isSwitchedOff(event);
}

/** @param {KeyboardEvent} event */
function obey(event) {
  const [name, target] = [nameOf(event), /** @type {Element} */ (event.target)];
  const withControl = event.ctrlKey || event.metaKey;
  if (target.matches("input, textarea") || (withControl && name !== "z" && name !== "y")) return;
  if (target.matches("select") && (name.startsWith("Arrow") || name === " ")) return;
  if ((target.matches("button, summary") && name === " ") || isLeftAlone(event)) return;
  if (!withControl && state.panel.key?.(event)) return event.preventDefault();
  const command = Object.values(commands).findLast((each) => each.keys?.includes(name));
  if (!command) return;
  event.preventDefault();
  if (command.live && !state.live) notice("That needs the live console. This is a replay.");
  else if (!(command.once && event.repeat)) run(command, event);
}

export function showControls() {
  const { frame } = state;
  const { undo = null, redo = null } = state.parts.session ?? {};
  $("play").classList.toggle("moving", frame.moving);
  $("play").setAttribute("aria-label", frame.moving ? "Pause" : "Play");
  if ($("speed").dataset.shown !== String(frame.speed)) $("speed").value = $("speed").dataset.shown = frame.speed;
  Object.assign(buttonOf("undo"), { disabled: !undo, title: undo ? `Take back ${undo} (Z)` : "" });
  Object.assign(buttonOf("redo"), { disabled: !redo, title: redo ? `Put back ${redo} (Y)` : "" });
  $("sentence").setAttribute("aria-live", frame.moving ? "off" : "polite");
  $("sentence").classList.toggle("short", frame.sentence.length + (frame.advice?.length ?? 0) <= SHORT);
  write($("sentence"), frame.sentence, ...(frame.advice ? [" ", make("span", { id: "advice" }, frame.advice)] : []));
}
