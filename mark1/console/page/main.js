// The page: it takes its link, live or filmed, and redraws the panel whenever there is something new.

import { listenToControls, showControls } from "./controls.js";
import { drawCords } from "./cords.js";
import { drawDrift, drawLearning } from "./curves.js";
import { listenToDialogs } from "./dialogs.js";
import { $ } from "./dom.js";
import { listenForDrawing } from "./drawing.js";
import { listenForPictures } from "./files.js";
import { project } from "./film.js";
import { drawInspector } from "./inspector.js";
import { connect } from "./live.js";
import { drawLiveWires, drawTangle } from "./plugboard.js";
import { drawRack, listenToRack } from "./rack.js";
import { buildResponse, drawResponse } from "./response.js";
import { drawRetina } from "./retina.js";
import { state } from "./state.js";
import { drawTimeline, listenToTimeline } from "./timeline.js";

const CALM_MS = 1000; // between frames of a fast run, for someone who has asked for less motion
const calm = matchMedia("(prefers-reduced-motion: reduce)");
let [built, waiting, drawnAt] = [null, false, 0];

function build() {
  const { title, beyond } = (built = state.layout);
  document.title = `${title} – Mark I Perceptron`;
  $("title").textContent = title;
  Object.assign($("beyond"), { hidden: !beyond.length, title: beyond.join("; ") });
  buildResponse();
  drawTangle();
}

function draw(now) {
  if (calm.matches && state.frame.racing && now - drawnAt < CALM_MS) return requestAnimationFrame(draw);
  [waiting, drawnAt] = [false, now];
  if (built !== state.layout) build();
  showControls();
  drawInspector();
  drawRetina();
  drawLiveWires();
  drawRack();
  drawCords();
  drawResponse();
  drawLearning();
  drawDrift();
  drawTimeline();
  document.dispatchEvent(new CustomEvent("drawn", { detail: state.frame }));
}

state.redraw = () => {
  if (!waiting && state.frame) requestAnimationFrame(draw);
  waiting = Boolean(state.frame);
};
addEventListener("resize", () => {
  if (built) drawTangle();
  state.redraw();
});

const film = $("film");
listenToControls(!film);
listenToDialogs();
listenToRack();
listenToTimeline();
if (film) {
  document.body.classList.add("replay");
  $("link").textContent = "Replay";
  project(film.textContent);
} else {
  listenForDrawing();
  listenForPictures();
  connect();
}
