// Colours, and the strokes that several canvases share. Orange and blue differ for every kind of colour vision.

const style = getComputedStyle(document.documentElement);
const names = ["well", "module", "edge", "text", "soft", "lamp", "up", "down", "twin", "right", "wrong"];
export const colour = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
export const font = (size, weight = 400) => `${weight} ${size}px ${style.getPropertyValue("--sans")}`;
export const TURN = 2 * Math.PI;

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
const SHADES = 16;
const ramp = Array.from({ length: 2 * SHADES + 1 }, (_, place) => {
  const share = (Math.abs(place - SHADES) / SHADES) ** 0.7;
  const full = channels(place < SHADES ? colour.down : colour.up);
  return `rgb(${channels("#3a4247").map((grey, n) => Math.round(grey + share * (full[n] - grey)))})`;
});

/** The colour of a weight, given as a share of full scale. */
export const shade = (share) => ramp[Math.round(SHADES * (1 + Math.max(-1, Math.min(1, share))))];

export function disc(pen, x, y, radius, fill) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fill();
}

export function ring(pen, x, y, radius, stroke, width) {
  Object.assign(pen, { strokeStyle: stroke, lineWidth: width });
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.stroke();
}

export function line(pen, points, stroke, width) {
  Object.assign(pen, { strokeStyle: stroke, lineWidth: width, lineJoin: "round" });
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

export function cross(pen, x, y, reach, stroke, width) {
  for (const way of [-1, 1])
    line(
      pen,
      [
        [x - reach, y - way * reach],
        [x + reach, y + way * reach],
      ],
      stroke,
      width,
    );
}

export function label(pen, text, x, y, fill, textAlign = "center") {
  Object.assign(pen, { fillStyle: fill, textAlign, textBaseline: "middle" });
  pen.fillText(text, x, y);
}

const halo = new OffscreenCanvas(64, 64).getContext("2d");
halo.fillStyle = halo.createRadialGradient(32, 32, 8, 32, 32, 32);
halo.fillStyle.addColorStop(0, "#ffc24ac0");
halo.fillStyle.addColorStop(1, "#ffc24a00");
halo.fillRect(0, 0, 64, 64);

/** The light that a lamp throws around it. */
export const glow = (pen, x, y, radius) => pen.drawImage(halo.canvas, x - radius, y - radius, 2 * radius, 2 * radius);
