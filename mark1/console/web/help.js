// The help: what to try, then the keys, and the switch that turns single-key shortcuts off.

import { $, make } from "./dom.js";
import { shortcutSwitch } from "./keyboard.js";
import { state } from "./state.js";
import { recall, store } from "./storage.js";

const SHORTCUTS_OFF = "mark1 shortcuts off";

/** @param {import("./state.js").Command} command */
export const keyNames = (command) =>
  (command.shown ?? command.keys[0].replace(/^.$/, (key) => key.toUpperCase())).split(" ");

export function listenToHelp() {
  const shortcuts = shortcutSwitch();
  shortcuts.checked = !recall(SHORTCUTS_OFF);
  shortcuts.onchange = () => store(SHORTCUTS_OFF, !shortcuts.checked);
}

/** @param {Record<string, Record<string, import("./state.js").Command>>} groups */
export function writeHelp(groups) {
  $("tips").textContent = state.panel.tips ?? "";
  $("key-list").replaceChildren(...Object.entries(groups).flatMap(keyList));
}

function keyList([title, group]) {
  const listed = Object.values(group).filter((command) => command.says && (state.live || !command.live));
  const rows = listed.flatMap((command) => [
    make("dt", {}, ...keyNames(command).map((name) => make("kbd", {}, name))),
    make("dd", {}, command.says),
  ]);
  return rows.length ? make("section", {}, make("h2", {}, title), make("dl", {}, ...rows)) : [];
}
