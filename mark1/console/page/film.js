// The link of a replay. It has a film of frames in place of a server, and obeys the same transport actions.

import { compare } from "./axis.js";
import { bytes } from "./decode.js";
import { notice } from "./dom.js";
import { receive, state } from "./state.js";

export const SPEEDS = [0.25, 1, 5, 25, 100, 500, Infinity]; // the same as in transport.py
const GLIDE_MS = 3000;
const LONGEST_S = 1.5; // that a frame stays up in real time

export async function project(packed) {
  const unzipped = new Blob([bytes(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { frames, ...rest } = await new Response(unzipped).json();
  const last = frames.length - 1;
  const controls = { furthest: [0, 0], moving: false, speed: 1, withTwin: false };
  let [at, timer] = [0, 0];

  function show(number, more = {}) {
    at = Math.max(0, Math.min(last, number));
    if (compare(frames[at].position, controls.furthest) > 0) controls.furthest = frames[at].position;
    receive({ ...more, frame: { ...frames[at], ...controls, racing: controls.moving && SPEEDS[controls.speed] > 5 } });
  }

  function stop(number = at) {
    clearTimeout(timer);
    controls.moving = false;
    show(number);
  }

  function seconds(frame, next) {
    const speed = SPEEDS[controls.speed];
    const lasts = next.time - frame.time || 0.6; // events on one tick are shown one after another
    return next.event === "wait" || next.event === "done"
      ? 0.12
      : Math.min(LONGEST_S / Math.min(speed, 5), lasts / speed);
  }

  function playTo(end, pace = seconds) {
    clearTimeout(timer);
    controls.moving = at < end;
    show(at);
    if (at < end) timer = setTimeout(() => (at++, playTo(end, pace)), 1000 * pace(frames[at], frames[at + 1]));
  }

  /** Reach a frame in a set time, leaving out those that there is no time to draw. */
  function glideTo(end) {
    const [from, began] = [at, performance.now()];
    const step = () => {
      const number = Math.min(end, from + 1 + Math.floor(((end - from) * (performance.now() - began)) / GLIDE_MS));
      controls.moving = number < end;
      show(number);
      if (controls.moving) timer = setTimeout(step, 30);
    };
    clearTimeout(timer);
    step();
  }

  const endsA = {
    event: (frame) => frame.event !== "press",
    trial: (frame, next) => compare(frame.place, next.place) !== 0,
    step: (frame, next) => frame.place[0] !== next.place[0],
  };

  function nextStop(stride, way) {
    let number = at + way;
    while (number > 0 && number < last && !endsA[stride](frames[number], frames[number + 1])) number += way;
    return Math.max(0, Math.min(last, number));
  }

  const actions = {
    play: () => ((at %= last), playTo(last)),
    pause: () => stop(),
    speed: ({ number }) => ((controls.speed = number), show(at)),
    twin: ({ on }) => ((controls.withTwin = on), show(at)),
    seek({ step, done }) {
      const number = frames.findIndex((frame) => compare(frame.position, [step, done]) >= 0);
      stop(number < 0 ? last : number);
    },
    step({ stride, back }) {
      if (controls.moving && stride === "step" && !back) stop(nextStop(stride, 1));
      const end = nextStop(stride, back ? -1 : 1);
      if (back || stride === "trial" || controls.moving || end - at < 2) return stop(end);
      if (stride === "step") return glideTo(end);
      at++;
      playTo(end, (frame, next) => next.time - frame.time);
    },
    mistake() {
      const wrong = (frame, n) =>
        n > at && frame.event === "read" && frame.shown !== null && frame.shown !== frame.answer;
      const number = frames.findIndex(wrong);
      if (number < 0) notice("No later mistake was filmed.");
      else stop(number);
    },
  };

  state.send = (action) => actions[action.do]?.(action);
  show(0, { ...rest, kept: 0 });
  document.body.dataset.link = "ready";
}
