// The clock, and the timeline that can be dragged to any moment.

import { $, pointer, rem, surface, write } from "./dom.js";
import { colour, disc, font, label, segment } from "./paint.js";
import { state } from "./state.js";
import { clock, count } from "./words.js";

const TINTS = { train: "#7d6a36", test: "#2f6288", wait: "#454c70", show: "#8a8f86", fault: colour.wrong };
const margin = () => 0.45 * rem();

export function listenToTimeline() {
  const canvas = $("timeline");
  function seek(event) {
    const share = (pointer(event)[0] - margin()) / (canvas.clientWidth - 2 * margin());
    const [step, done] = state.axis.position(share * state.axis.length);
    state.send({ do: "seek", step, done });
  }
  canvas.onpointerdown = (event) => (canvas.setPointerCapture(event.pointerId), seek(event));
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && seek(event);
}

export function drawTimeline() {
  const { axis, frame, timeline } = state;
  const { pen, width, height } = surface($("timeline"));
  const [unit, edge] = [rem(), margin()];
  const x = (along) => edge + ((width - 2 * edge) * along) / axis.length;
  const [here, top, tall] = [x(axis.at(frame.position)), 0.4 * unit, height - 0.6 * unit];
  pen.fillStyle = "#171b1e";
  pen.fillRect(edge, top, width - 2 * edge, tall);
  pen.font = font(0.95 * unit, 600);
  timeline.forEach((step, number) => {
    const [from, to] = [x(axis.edges[number]), x(axis.edges[number + 1])];
    const inner = to - from - (to - from > 4 ? 1.5 : 0);
    pen.fillStyle = TINTS[step.kind] ?? colour.edge;
    pen.globalAlpha = 0.4;
    pen.fillRect(from, top, inner, tall);
    pen.globalAlpha = 1;
    pen.fillRect(from, top, Math.max(0, Math.min(inner, here - from)), tall);
    if (step.byHand) segment(pen, [from, height - 1], [from + inner, height - 1], colour.lamp, 2);
    const name = [step.name, step.kind].find((each) => pen.measureText(each).width < inner - 6);
    if (name && !step.instant) label(pen, name, from + inner / 2, top + tall / 2, colour.text);
  });
  segment(pen, [here, 0.3 * unit], [here, height], colour.lamp, 0.16 * unit);
  disc(pen, here, 0.38 * unit, 0.38 * unit, colour.lamp);
  writeClock();
}

function writeClock() {
  const { axis, frame, timeline } = state;
  const [number, done] = frame.position;
  const { kind, name, length, byHand } = timeline[number];
  const trial =
    kind === "train" || kind === "test"
      ? `Trial ${count(Math.ceil(done))} of ${count(length)}`
      : byHand
        ? "By hand"
        : "";
  const where = `Step ${count(number + 1)} of ${count(timeline.length)}: ${name}\n${trial}`;
  write($("time"), clock(frame.time));
  write($("where"), where);
  Object.assign($("timeline"), {
    ariaValueNow: Math.round((100 * axis.at(frame.position)) / axis.length),
    ariaValueText: where,
  });
}
