// Binding the buttons and the keyboard to the commands, and showing the controls' state.

import { ARROWS, COMMANDS, GROUPS } from "./commands.js";
import { $, make, notice, write } from "./dom.js";
import { movePen } from "./drawing.js";
import { SPEEDS } from "./film.js";
import { state } from "./state.js";

const buttonOf = (name) => document.querySelector(`[data-command="${name}"]`);
const speedName = (speed) =>
  ({ 0.25: "slow motion", 1: "real time", Infinity: "flat out" })[speed] ?? `${speed} × speed`;

function run(command, event) {
  command.run(event);
  state.redraw();
}

export function listenToControls(live) {
  for (const button of document.querySelectorAll("[data-command]")) {
    const command = COMMANDS[button.dataset.command];
    button.addEventListener("click", (event) => run(command, event));
    button.toggleAttribute("data-live", Boolean(command.live));
    if (command.says) button.title = `${command.says} (${keyNames(command)[0]})`;
  }
  $("speed").append(...SPEEDS.map((speed, value) => make("option", { value }, speedName(speed))));
  $("speed").onchange = () => state.send({ do: "speed", number: Number($("speed").value) });
  listKeys(live);

  // A control that the mouse has used gives the keys back, so that Space still plays and a clicker still steps.
  let byMouse = false;
  const letGo = () =>
    byMouse && document.activeElement.matches("#panel :is(button, select, #timeline)") && document.activeElement.blur();
  document.addEventListener("pointerdown", () => (byMouse = true), true);
  document.addEventListener("keydown", () => (byMouse = false), true);
  document.addEventListener("click", ({ target }) => target.closest("select") || letGo());
  document.addEventListener("change", letGo);
  for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", letGo);

  document.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !state.frame) return;
    if (document.querySelector("dialog[open]")) return void (event.key === "?" && $("help").close());
    if (obey(event, live)) event.preventDefault();
  };
  document.onkeyup = (event) => void (/^(Digit|Numpad)[1-9]$/.test(event.code) && state.send({ do: "release" }));
  addEventListener("blur", () => state.frame?.inHand && state.send({ do: "release" }));
}

/** Do what a key asks, and say whether it asked anything. */
function obey(event, live) {
  const { key, target } = event;
  if (target.matches("select") && (key in ARROWS || key === " ")) return false;
  if (target.matches("button") && key === " ") return false;
  if (live && /^[1-9]$/.test(key)) {
    if (!event.repeat) state.send({ do: "press", number: key - 1 });
    return true;
  }
  if (key in ARROWS) {
    const [right, down] = ARROWS[key];
    const nudging = live && target.id !== "timeline" && (state.frame.inHand || down || target.id === "retina");
    if (live && event.shiftKey) movePen(right, down);
    else if (nudging) state.send({ do: "nudge", right, down });
    else run(right - down > 0 ? COMMANDS.forward : COMMANDS.back, event);
    return true;
  }
  const typed = key.length === 1 ? key.toLowerCase() : key;
  const command = Object.values(COMMANDS).find((each) => each.keys?.includes(typed));
  if (command?.live && !live) notice("That needs the live console. This is a replay.");
  else if (command) run(command, event);
  return Boolean(command);
}

const keyNames = (command) =>
  (command.shown ?? command.keys[0].replace(/^.$/, (key) => key.toUpperCase())).split(/(?<!…) (?!…)/);

function listKeys(live) {
  for (const [title, commands] of Object.entries(GROUPS)) {
    const listed = Object.values(commands).filter((command) => command.says && (live || !command.live));
    const rows = listed.flatMap((command) => [
      make("dt", {}, ...keyNames(command).map((name) => make("kbd", {}, name))),
      make("dd", {}, command.says),
    ]);
    if (rows.length) $("key-list").append(make("section", {}, make("h2", {}, title), make("dl", {}, ...rows)));
  }
}

export function showControls() {
  const { frame, layout } = state;
  $("play").classList.toggle("moving", frame.moving);
  $("play").ariaLabel = frame.moving ? "Pause" : "Play";
  if ($("speed").dataset.shown !== String(frame.speed)) $("speed").value = $("speed").dataset.shown = frame.speed;
  Object.assign(buttonOf("twin"), { ariaPressed: frame.withTwin, disabled: !layout.hasTwin });
  buttonOf("undo").disabled = !frame.canUndo;
  buttonOf("erase").ariaPressed = state.erasing;
  $("sentence").ariaLive = frame.moving ? "off" : "polite";
  $("sentence").style.setProperty("--letters", frame.sentence.length);
  write($("sentence"), frame.sentence);
}
