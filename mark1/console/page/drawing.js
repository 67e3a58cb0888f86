// Drawing on the retina, with a mouse, a finger or the keyboard.

import { $, pointer } from "./dom.js";
import { cellGrid } from "./retina.js";
import { state } from "./state.js";

/** The cells under the brush at a point, in cells. A thinner line than a tenth of the retina fires too few A-units. */
function dab(x, y) {
  const { rows, columns } = state.layout;
  const width = Math.max(1, Math.round(Math.min(rows, columns) / 10));
  const reach = (centre, size) =>
    Array.from({ length: width }, (_, n) => Math.round(centre - width / 2) + n).filter((n) => n >= 0 && n < size);
  return reach(y, rows).flatMap((row) => reach(x, columns).map((column) => row * columns + column));
}

function stroke([fromX, fromY], [toX, toY], erase) {
  const steps = Math.ceil(2 * Math.hypot(toX - fromX, toY - fromY)) || 1;
  const along = Array.from({ length: steps + 1 }, (_, n) =>
    dab(fromX + ((toX - fromX) * n) / steps, fromY + ((toY - fromY) * n) / steps),
  );
  return { do: "draw", cells: [...new Set(along.flat())], erase };
}

export function listenForDrawing() {
  const canvas = $("retina");
  let [last, lastCells] = [null, ""];

  function follow(event) {
    const { pitch, left, top } = cellGrid(canvas);
    const [x, y] = pointer(event);
    const here = [(x - left) / pitch, (y - top) / pitch];
    const action = stroke(last ?? here, here, state.erasing || event.shiftKey || event.buttons === 2);
    if (!last || String(action.cells) !== lastCells) state.send(action);
    [last, lastCells] = [here, String(action.cells)];
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    state.pen = null;
    follow(event);
  };
  canvas.onpointermove = (event) => last && follow(event);
  canvas.onlostpointercapture = () => (last = null);
  canvas.oncontextmenu = (event) => event.preventDefault();
}

/** Move the keyboard's pen, or lift it or put it down. */
export function movePen(right, down, toggle = false) {
  const { rows, columns } = state.layout;
  const pen = (state.pen ??= { row: rows >> 1, column: columns >> 1, down: false });
  pen.row = Math.max(0, Math.min(rows - 1, pen.row + down));
  pen.column = Math.max(0, Math.min(columns - 1, pen.column + right));
  pen.down = pen.down !== toggle;
  if (pen.down) state.send({ do: "draw", cells: dab(pen.column + 0.5, pen.row + 0.5), erase: state.erasing });
  state.redraw();
}
