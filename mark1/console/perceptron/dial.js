// One dial. Its colour and its pointer are the weight, and its rim is the A-unit's lamp.

import { colour, cross, disc, line, shade, stamp, TURN } from "../web/paint.js";
import { samplesUpTo, state } from "../web/state.js";
import { roundUp } from "../web/words.js";
import { bulk, DOWN, FIRING, PULLED, REVERSED, STUCK, UP } from "./decode.js";

const GEARING = 1.7;
const TEETH = 6; // of the gear that is drawn on a running motor

/** The weight that has full colour. It follows the largest so far, so that decay is seen as fading. */
export function fullScale() {
  const { position, weights } = state.frame;
  return roundUp(samplesUpTo(position).reduce((most, sample) => Math.max(most, sample.real.bulk), bulk(weights)));
}

export function drawDial(pen, [x, y], radius, dial, scale) {
  const { dials, weights, twin } = state.frame;
  const [bits, weight] = [dials[dial], weights[dial]];
  // The gear makes half a turn for each second of travel, so it stands still if the shaft does.
  for (let tooth = 0; bits & (UP | DOWN) && tooth < TEETH; tooth++) {
    const [right, down] = toward(TURN * (weight / 2 + tooth / TEETH), 1.22 * radius);
    disc(pen, x + right, y + down, Math.min(0.27 * radius, 7), "#fff");
  }
  const notch = TURN / Math.round(Math.max(100, 8 * radius)); // less than a pixel at the pointer's tip
  const angle = notch * Math.round(angleOf(weight / scale) / notch);
  const face = bits & ~(UP | DOWN);
  stamp(pen, x, y, 1.35 * radius, `dial ${face} ${angle}`, (own) => drawFace(own, radius, face, angle));
  if (twin && !(bits & PULLED)) {
    const ideal = angleOf(twin[dial] / scale);
    const points = [0.45, 1.1]
      .map((reach) => toward(ideal, reach * radius))
      .map(([right, down]) => [x + right, y + down]);
    if (Math.abs(ideal - angle) > notch) line(pen, points, colour.twin, pointerWidth(radius));
  }
}

const angleOf = (share) => 2 * Math.atan(GEARING * share); // a pointer never quite points straight down
const toward = (angle, reach) => [reach * Math.sin(angle), -reach * Math.cos(angle)];
const pointerWidth = (radius) => Math.min(radius / 3.6, 6);

function drawFace(pen, radius, bits, angle) {
  if (bits & PULLED) {
    disc(pen, 0, 0, radius, "#07090a");
    return cross(pen, 0, 0, radius * 0.45, "#b0574d", radius / 5);
  }
  const share = Math.tan(angle / 2) / GEARING;
  if (bits & FIRING) disc(pen, 0, 0, radius * 1.16, colour.lamp);
  disc(pen, 0, 0, bits & FIRING ? radius * 0.9 : radius, shade(share));
  const pointer = [toward(angle, -0.15 * radius), toward(angle, 0.9 * radius)];
  line(pen, pointer, Math.abs(share) > 0.45 ? colour.well : colour.text, pointerWidth(radius));
  if (bits & (STUCK | REVERSED)) {
    Object.assign(pen, { strokeStyle: colour.wrong, lineWidth: Math.min(radius / 4, 5) });
    pen.setLineDash(bits & STUCK ? [] : [radius / 2]);
    pen.strokeRect(-1.15 * radius, -1.15 * radius, 2.3 * radius, 2.3 * radius);
  }
}
