// The timeline, which can be dragged to any moment.

import { $, pointer, rem, surface } from "./dom.js";
import { send } from "./link.js";
import { colour, disc, font, label, segment } from "./paint.js";
import { state } from "./state.js";

const TINTS = { train: "#7d6a36", test: "#2f6288", wait: "#454c70", show: "#8a8f86", fault: colour.wrong };
const margin = () => 0.45 * rem();

export function listenToTimeline() {
  const canvas = $("timeline");
  function seek(event) {
    const share = (pointer(event)[0] - margin()) / (canvas.clientWidth - 2 * margin());
    const [step, done] = state.axis.position(share * state.axis.length);
    send({ do: "seek", step, done }, { latest: true });
  }
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    seek(event);
  };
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
    const name = (step.byHand ? [step.name] : [step.name, step.kind]).find(
      (each) => pen.measureText(each).width < inner - 6,
    );
    if (name && !step.instant) label(pen, name, from + inner / 2, top + tall / 2, colour.text);
  });
  segment(pen, [here, 0.3 * unit], [here, height], colour.lamp, 0.16 * unit);
  disc(pen, here, 0.38 * unit, 0.38 * unit, colour.lamp);
  $("timeline").setAttribute("aria-valuenow", Math.round((100 * axis.at(frame.position)) / axis.length));
  $("timeline").setAttribute("aria-valuetext", `Step ${frame.position[0] + 1}: ${timeline[frame.position[0]].name}`);
}
