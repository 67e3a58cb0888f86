// The card, and the lamps of the S-units, with the chosen A-unit's cells marked on them.

import { FAULTY, LIT } from "./decode.js";
import { $, surface, write } from "./dom.js";
import { colour, cross, disc, font, glow, label, ring, stamp } from "./paint.js";
import { state } from "./state.js";
import { count, percent } from "./words.js";

/** Where the cells lie on a canvas. */
export function cellGrid(canvas, margin = 0.3) {
  const { rows, columns } = state.layout;
  const pitch = Math.min(canvas.clientWidth / (columns + margin), canvas.clientHeight / (rows + margin));
  const [left, top] = [(canvas.clientWidth - pitch * columns) / 2, (canvas.clientHeight - pitch * rows) / 2];
  const centre = (cell) => [left + pitch * ((cell % columns) + 0.5), top + pitch * (Math.floor(cell / columns) + 0.5)];
  return { pitch, left, top, centre };
}

export function drawRetina() {
  const { frame, layout, chosen } = state;
  const { pen } = surface($("retina"));
  const { pitch, centre } = cellGrid($("retina"));
  const lit = [...frame.cells.keys()].filter((cell) => frame.cells[cell] & LIT);
  const lamps = (cells, radius, fill) => {
    pen.fillStyle = fill;
    for (const [x, y] of cells.map(centre)) {
      if (pitch < 6) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      else stamp(pen, x, y, radius, fill, (own) => disc(own, 0, 0, radius, fill));
    }
  };
  lamps(
    [...frame.cells.keys()].filter((cell) => !(frame.cells[cell] & LIT)),
    0.36 * pitch,
    "#282e32",
  );
  pen.globalAlpha = chosen?.dial === undefined ? 1 : 0.55;
  if (pitch >= 6) for (const cell of lit) glow(pen, ...centre(cell), 0.4 * pitch + Math.min(0.45 * pitch, 18));
  lamps(lit, 0.4 * pitch, colour.lamp);
  pen.globalAlpha = 1;
  frame.cells.forEach(
    (bits, cell) => bits & FAULTY && cross(pen, ...centre(cell), 0.3 * pitch, colour.wrong, pitch / 8),
  );
  if (chosen?.dial !== undefined) markWires(pen, pitch, centre);
  if (state.pen) {
    const [x, y] = centre(state.pen.row * layout.columns + state.pen.column);
    ring(pen, x, y, 0.8 * pitch, state.pen.down ? colour.up : colour.text, 2);
  }
  const dimmed = frame.lamp < 1 ? `lamp at ${percent(frame.lamp)}, ` : "";
  write($("sensory-note"), `${dimmed}${count(lit.length)} of ${count(frame.cells.length)} lit`);
  drawCard();
}

export const markRadius = (pitch) => Math.max(5, Math.min(0.58 * pitch, 0.25 * pitch + 8));

function markWires(pen, pitch, centre) {
  const { layout, frame, chosen } = state;
  const radius = markRadius(pitch);
  pen.font = font(1.9 * radius, 700);
  for (const [cells, tint, sign] of [
    [layout.excitatory, colour.up, "+"],
    [layout.inhibitory, colour.down, "−"],
  ]) {
    for (const cell of cells[chosen.dial]) {
      const [x, y] = centre(cell);
      const lit = frame.cells[cell] & LIT;
      disc(pen, x, y, radius, lit ? tint : colour.well);
      ring(pen, x, y, radius, lit ? colour.well : tint, radius / 7);
      label(pen, sign, x, y + radius / 9, lit ? colour.well : tint);
    }
  }
}

function drawCard() {
  const { frame, layout } = state;
  const { pen } = surface($("card"));
  const { pitch, left, top } = cellGrid($("card"), 1);
  if (frame.light) {
    const picture = new ImageData(layout.columns, layout.rows);
    frame.light.forEach((light, cell) => picture.data.set([255, 255, 255, light * frame.lamp], 4 * cell));
    const small = new OffscreenCanvas(layout.columns, layout.rows);
    small.getContext("2d").putImageData(picture, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(small, left, top, pitch * layout.columns, pitch * layout.rows);
  }
  const name = frame.shown === null ? "A card" : `Card: ${layout.classes[frame.shown]}`;
  write($("card-name"), frame.inHand ? "Your card" : frame.light ? name : "No card");
}
