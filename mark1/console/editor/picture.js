// The drift plot as a picture, drawn larger than on the panel.

import { $, make, rem } from "../web/dom.js";
import { save } from "../web/files.js";
import { state } from "../web/state.js";

export function saveDrift() {
  const chart = $("drift-chart");
  chart.classList.add("posing");
  state.panel.draw();
  const unit = rem() * devicePixelRatio;
  const picture = make("canvas", { width: chart.width + 2 * unit, height: chart.height + 5 * unit });
  const pen = picture.getContext("2d");
  const { backgroundColor, color, fontFamily } = getComputedStyle(document.body);
  pen.fillStyle = backgroundColor;
  pen.fillRect(0, 0, picture.width, picture.height);
  pen.fillStyle = color;
  pen.font = `bold ${1.3 * unit}px ${fontFamily}`;
  pen.fillText(state.layout.title, unit, 1.9 * unit, chart.width);
  pen.font = `${unit}px ${fontFamily}`;
  pen.fillText(`Weights over time: ${$("drift-note").textContent}`, unit, 3.4 * unit, chart.width);
  pen.drawImage(chart, unit, 4.2 * unit);
  chart.classList.remove("posing");
  picture.toBlob((blob) => save(`${state.layout.name}-drift.png`, blob));
}
