// The Mark I's panel, as the page takes it.

import { constants } from "../web/constants.js";
import { describe } from "../web/describe.js";
import { $, buttonOf, setPressed, write } from "../web/dom.js";
import { state } from "../web/state.js";
import { clock, count, named } from "../web/words.js";
import { cameraOff, showPicture, watchCamera } from "./camera.js";
import { COMMANDS, key, listenToInterventions } from "./commands.js";
import { drawCords } from "./cords.js";
import { drawDrift, drawLearning } from "./curves.js";
import { decodeFrame, decodeSample } from "./decode.js";
import { DESCRIPTIONS } from "./descriptions.js";
import { drawTools, listenForDrawing, putToolsAway } from "./drawing.js";
import { buildExplanations, listenForHeadings } from "./explanations.js";
import { drawInspector } from "./inspector.js";
import { drawLiveWires, drawProjection, drawTangle } from "./plugboard.js";
import { drawRack, listenToRack } from "./rack.js";
import { buildResponse, drawResponse } from "./response.js";
import { drawResult, listenToResult } from "./result.js";
import { drawRetina } from "./retina.js";
import { checkChoice, choose, selection } from "./selection.js";
import { buildTeaching, drawTeaching, listenForRelease } from "./teaching.js";

const SPEED_NAMES = { 0.25: "slow motion", 1: "real time", Infinity: "flat out" };
/** @type {AbortController} Ends the listening to the whole document. */
let listening = null;
let builtFor = null;

/** @type {import("../web/state.js").Panel} */
export const panel = {
  template: "perceptron/panel",
  tips:
    "Click or tap a dial or a meter to see its arithmetic. The machine's sizes are reported; " +
    "its timings, thresholds and tolerances are our assumptions.",
  commands: COMMANDS,
  strides: ["event", "trial", "step"],
  speeds: constants.MACHINE_SPEEDS.map((factor) => ({ factor, name: SPEED_NAMES[factor] ?? `${factor} × speed` })),
  key,
  decodeFrame,
  decodeSample,
  picture: showPicture,

  mount() {
    [listening, builtFor] = [new AbortController(), null];
    listenToRack();
    listenToResult();
    listenForHeadings(listening.signal);
    $("learning").addEventListener("pointed", () => choose(null), listening); // the inspector takes this chart's place
    if (!state.live) return;
    listenToInterventions();
    listenForDrawing();
    listenForRelease(listening.signal);
    for (const follow of [putToolsAway, watchCamera])
      document.addEventListener("sent", (event) => follow(/** @type {CustomEvent} */ (event).detail), listening);
  },

  unmount() {
    listening.abort();
    cameraOff("this is another machine");
  },

  build() {
    if (builtFor !== state.layout) {
      builtFor = state.layout;
      Object.assign(selection, { tool: "draw", pen: null });
      checkChoice();
      cameraOff("this is another machine");
      $("projection-area").hidden = !state.layout.centres;
      buildExplanations();
      buildResponse();
      buildTeaching();
    }
    drawTangle();
  },

  draw() {
    const { frame, layout } = state;
    setPressed(buttonOf("twin"), frame.withTwin);
    buttonOf("twin").disabled = !layout.hasTwin;
    drawResult();
    drawTools();
    drawInspector();
    drawRetina();
    drawProjection();
    drawLiveWires();
    drawRack();
    drawCords();
    drawResponse();
    drawTeaching();
    drawLearning();
    drawDrift();
    writeClock();
    describe(DESCRIPTIONS);
  },
};

function writeClock() {
  const { frame, timeline } = state;
  const [number, done] = frame.position;
  const { kind, name, length, byHand, instant } = timeline[number];
  const hasTrials = kind === "train" || kind === "test";
  const trial = hasTrials ? `Trial ${count(Math.ceil(done))} of ${count(length)}` : byHand ? "By hand" : "";
  write($("time"), clock(frame.time));
  const isBlank = kind === "wait" && instant && !state.layout.hasCards; // a blank machine's only step
  const step = isBlank
    ? "Ready to be taught"
    : `Step ${count(number + 1)} of ${count(timeline.length)}: ${named(name)}`;
  write($("where"), `${step}\n${trial}`);
}
