// One dial. Its colour and its pointer are the weight, and its rim is the A-unit's lamp.

import { bulk, DOWN, FIRING, PULLED, REVERSED, STUCK, UP } from "./decode.js";
import { colour, cross, disc, line, shade, TURN } from "./paint.js";
import { samplesUpTo, state } from "./state.js";
import { roundUp } from "./words.js";

const TEETH = 6; // of the gear that is drawn on a running motor

/** The weight that has full colour. It follows the largest so far, so that decay is seen as fading. */
export function fullScale() {
  const { position, weights } = state.frame;
  return roundUp(samplesUpTo(position).reduce((most, sample) => Math.max(most, sample.real.bulk), bulk(weights)));
}

export function drawDial(pen, [x, y], radius, dial, scale) {
  const { dials, weights, twin } = state.frame;
  const [bits, weight] = [dials[dial], weights[dial]];
  const at = (angle, reach) => [x + reach * radius * Math.sin(angle), y - reach * radius * Math.cos(angle)];
  function pointer(value, stroke, reach) {
    const angle = 2 * Math.atan((1.7 * value) / scale); // it never quite points straight down
    line(pen, [at(angle, -0.15), at(angle, reach)], stroke, Math.min(radius / 3.6, 6));
  }

  if (bits & PULLED) {
    disc(pen, x, y, radius, "#07090a");
    return cross(pen, x, y, radius * 0.45, "#b0574d", radius / 5);
  }
  // The gear makes half a turn for each second of travel, so it stands still if the shaft does.
  for (let tooth = 0; bits & (UP | DOWN) && tooth < TEETH; tooth++) {
    disc(pen, ...at(TURN * (weight / 2 + tooth / TEETH), 1.22), Math.min(0.27 * radius, 7), "#fff");
  }
  if (bits & FIRING) disc(pen, x, y, radius * 1.16, colour.lamp);
  disc(pen, x, y, bits & FIRING ? radius * 0.9 : radius, shade(weight / scale));
  if (twin) pointer(twin[dial], colour.twin, 1.05);
  pointer(weight, Math.abs(weight / scale) > 0.45 ? colour.well : colour.text, twin ? 1.05 : 0.9);
  if (bits & (STUCK | REVERSED)) {
    Object.assign(pen, { strokeStyle: colour.wrong, lineWidth: Math.min(radius / 4, 5) });
    pen.setLineDash(bits & STUCK ? [] : [radius / 2]);
    pen.strokeRect(x - 1.15 * radius, y - 1.15 * radius, 2.3 * radius, 2.3 * radius);
    pen.setLineDash([]);
  }
}
