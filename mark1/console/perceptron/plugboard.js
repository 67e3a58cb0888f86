// The plugboard: a tangle of wires, of which those that fire the A-units glow.

import { $, rem, surface, write } from "../web/dom.js";
import { colour, disc } from "../web/paint.js";
import { state } from "../web/state.js";
import { count } from "../web/words.js";
import { FIRING, LIT } from "./decode.js";
import { selection } from "./selection.js";

const [TANGLE, GLOWING, SOCKETS] = [420, 60, 40]; // the most that are drawn

/** A wire from a unit of a projection area is drawn from the cell at that unit's centre. */
export function wiresOf(dial) {
  const { excitatory, inhibitory, centres } = state.layout;
  const of = (origins, sign, tint) =>
    origins[dial].map((origin) => ({ origin, cell: centres?.[origin] ?? origin, dial, sign, tint }));
  return [...of(excitatory, "+", colour.up), ...of(inhibitory, "−", colour.down)];
}

/** Whether what a wire comes from is on. */
export const carrying = (wire) => (state.frame.projection ?? state.frame.cells)[wire.origin] & LIT;

/** No more than so many items of a list, taken from all along it. */
const some = (list, most) =>
  list.length <= most
    ? list
    : Array.from({ length: most }, (_, n) => list[Math.floor(((n * 0.618034) % 1) * list.length)]);

/** @type {(pen: CanvasRenderingContext2D, from: number[], to: number[], stroke: string, width: number, sag: number) => void} */
export function cord(pen, [fromX, fromY], [toX, toY], stroke, width, sag) {
  const third = (toX - fromX) / 2.2;
  Object.assign(pen, { strokeStyle: stroke, lineWidth: width, lineCap: "round" });
  pen.beginPath();
  pen.moveTo(fromX, fromY);
  pen.bezierCurveTo(fromX + third, fromY + sag, toX - third, toY + sag, toX, toY);
  pen.stroke();
}

/** S-units go down the left side in order, and A-units down the right. Neighbours share a socket. */
function board(canvas) {
  const { pen, width, height } = surface(canvas);
  const [unit, { rows, columns, aUnit }] = [rem(), state.layout];
  const side = (x, total) => {
    const sockets = Math.min(total, SOCKETS);
    const socket = (place) => [x, unit * 0.3 + ((height - unit * 0.6) * (place + 0.5)) / sockets];
    return {
      all: Array.from({ length: sockets }, (_, place) => socket(place)),
      of: (n) => socket(Math.floor((n * sockets) / total)),
    };
  };
  const [left, right] = [side(unit * 0.45, rows * columns), side(width - unit * 0.45, aUnit.length)];
  const plug = (wire, thickness) =>
    cord(pen, left.of(wire.cell), right.of(wire.dial), wire.tint, thickness * unit, unit * 0.6);
  return { pen, unit, plug, left, right };
}

export function drawTangle() {
  const { pen, unit, plug, left, right } = board($("tangle"));
  const wires = state.layout.aUnit.flatMap((_, dial) => wiresOf(dial));
  pen.globalAlpha = wires.length > 50 ? 0.13 : 0.35;
  for (const wire of some(wires, TANGLE)) plug(wire, wires.length > 50 ? 0.06 : 0.12);
  pen.globalAlpha = 1;
  for (const [x, y] of [...left.all, ...right.all]) disc(pen, x, y, unit * 0.16, "#77736a");
  write($("board-note"), `${count(state.layout.wires)} wires`);
}

/** The units between the eye and the A-units, in the order of their places on the retina. */
export function drawProjection() {
  const { centres } = state.layout;
  if (!centres) return;
  const lit = state.frame.projection ?? new Uint8Array(centres.length);
  write($("projection-note"), `Projection area: ${count(lit.filter(Boolean).length)} lit`);
  const { pen, width } = surface($("projection"));
  const across = Math.ceil(Math.sqrt(centres.length));
  const { columns } = state.layout;
  const downward = [...centres.keys()].sort((one, other) => centres[one] - centres[other]);
  for (let row = 0; row < across; row++) {
    const units = downward.slice(row * across, (row + 1) * across);
    units.sort((one, other) => (centres[one] % columns) - (centres[other] % columns));
    for (const [column, unit] of units.entries()) {
      const [x, y] = [column, row].map((place) => ((place + 0.5) * width) / across);
      disc(pen, x, y, (0.42 * width) / across, lit[unit] ? colour.lamp : "#282e32");
    }
  }
}

export function drawLiveWires() {
  const { frame } = state;
  const { chosen } = selection;
  const { pen, unit, plug, left, right } = board($("live-wires"));
  const firing = chosen?.dial === undefined ? [...frame.dials.keys()].filter((dial) => frame.dials[dial] & FIRING) : [];
  const wires = some(some(firing, GLOWING).flatMap(wiresOf).filter(carrying), GLOWING);
  pen.globalAlpha = 0.75;
  for (const wire of wires) plug(wire, wires.length > 20 ? 0.075 : 0.16);
  pen.globalAlpha = 1;
  for (const wire of wires)
    for (const [x, y] of [left.of(wire.cell), right.of(wire.dial)]) disc(pen, x, y, unit * 0.16, colour.lamp);
}
