// What the keys mean, in the slides' window and in the presenter's.

import { isSwitchedOff, nameOf } from "../../console/web/keyboard.js";

// These work on a panel's slide too. A clicker sends Page Down, Page Up, B or a full stop, and F5.
const EVERYWHERE = {
  PageDown: "forward",
  ArrowRight: "forward",
  ArrowDown: "forward",
  PageUp: "back",
  ArrowLeft: "back",
  ArrowUp: "back",
  b: "blank",
  ".": "blank",
  f: "fullScreen",
  F5: "start",
  p: "presenter",
};
const OFF_PANEL = {
  " ": "forward",
  Home: "first",
  End: "last",
  k: "pause",
  g: "grid",
  n: "notes",
  t: "text",
  Enter: "close",
  Escape: "close",
  "?": "help",
};

const { documentElement } = document;
/** The commands that act on the window in which they are given. */
export const WINDOW_COMMANDS = {
  fullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : documentElement.requestFullscreen()),
  start: () => document.fullscreenElement ?? documentElement.requestFullscreen(),
  help: () => /** @type {HTMLDialogElement} */ (document.getElementById("help")).showModal(),
};

/** Is it a key that the browser has a use for, or one that only changes others? @param {KeyboardEvent} event */
export const isBrowserKey = ({ key, ctrlKey, metaKey, altKey }) =>
  ctrlKey || metaKey || altKey || /^(F(?!5)\d|Tab|Shift)/.test(key);

/**
 * Is it a key that the slides do not take? Up and Down scroll the views that may be longer than the window.
 * @param {KeyboardEvent} event
 */
function isLeftAlone(event) {
  const { key } = event;
  if (isBrowserKey(event)) return true;
  if (["ArrowUp", "ArrowDown"].includes(key)) return ["notes", "text"].includes(document.body.dataset.view);
  return isSwitchedOff(event);
}

/** @param {KeyboardEvent} event @param {boolean} onPanel @returns {string | undefined} */
export function commandOf(event, onPanel) {
  if (isLeftAlone(event)) return undefined;
  const name = nameOf(event);
  return EVERYWHERE[name] ?? (onPanel ? undefined : OFF_PANEL[name]);
}

/**
 * Listen to this window's keys and buttons.
 * @param {() => boolean} onPanel says whether the slide is a panel's
 * @param {(command: string) => void} run
 * @param {(key: KeyboardEventInit) => void} pressOnPanel
 */
export function listen(onPanel, run, pressOnPanel) {
  const help = /** @type {HTMLDialogElement} */ (document.getElementById("help"));
  function obey(/** @type {string} */ command) {
    help.close();
    if (command in WINDOW_COMMANDS) WINDOW_COMMANDS[command]();
    else run(command);
  }
  document.addEventListener("keydown", (event) => {
    const { key, code, shiftKey } = event;
    const target = /** @type {HTMLElement} */ (event.target);
    const pressesButton = target.matches("button, a, #shortcuts") && [" ", "Enter"].includes(key);
    if (pressesButton || (target.matches("input") && key.startsWith("Arrow"))) return;
    const command = commandOf(event, onPanel());
    const forPanel = onPanel() && !help.open && !isLeftAlone(event);
    if (command) obey(command);
    else if (forPanel) pressOnPanel({ key, code, shiftKey });
    if (command || forPanel) event.preventDefault();
  });
  document.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.detail) target.blur(); // a control that the mouse has used gives the keys back
    if (target.dataset.command) obey(target.dataset.command);
  });
}
