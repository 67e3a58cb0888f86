// The link of a replay. It has a film of frames in place of a session, and obeys the same transport actions.

import { compare } from "./axis.js";
import { constants } from "./constants.js";
import { $, bytes } from "./dom.js";
import { state } from "./state.js";

const { GLIDE_S, RACING, RESULT_S } = constants;
const LONGEST_S = 1.5; // that a frame stays up in real time

export const live = false;

/** @param {import("./main.js").Listener} listener */
export function connect({ receive }) {
  const unzipped = new Response(bytes(JSON.parse($("film").textContent))).body.pipeThrough(
    new DecompressionStream("gzip"),
  );
  const loaded = new Response(unzipped).json().then((film) => playerOf(film, receive));
  return async ({ do: name, id, ...given }) => {
    const actions = await loaded;
    receive({ replies: [{ id, error: actions[name]?.(given) }] });
  };
}

/** Show a film's first frame, and return the actions that play it. An action that fails returns the reason. */
function playerOf({ frames, samples = [], ...parts }, receive) {
  const last = frames.length - 1;
  const controls = { furthest: [0, 0], moving: false, speed: frames[0].speed ?? 1 };
  const factor = () => state.panel?.speeds[controls.speed].factor;
  let [at, timer] = [0, 0];

  function show(number) {
    at = Math.max(0, Math.min(last, number));
    if (compare(frames[at].position, controls.furthest) > 0) controls.furthest = frames[at].position;
    receive({ parts: { frame: { ...frames[at], ...controls, racing: controls.moving && factor() >= RACING } } });
  }

  function stop(number = at) {
    clearTimeout(timer);
    controls.moving = false;
    show(number);
  }

  function atSpeed({ lasts, result }) {
    return result && factor() < Infinity ? RESULT_S : Math.min(LONGEST_S / Math.min(factor(), 5), lasts / factor());
  }

  function play(from, end, seconds) {
    clearTimeout(timer);
    controls.moving = from < end;
    show(from);
    if (from < end) timer = setTimeout(() => play(from + 1, end, seconds), 1000 * seconds(frames[from]));
  }

  /** Reach a frame in a set time, leaving out those that there is no time to draw. */
  function glideTo(end) {
    const [from, began] = [at, performance.now()];
    const step = () => {
      const share = (performance.now() - began) / (1000 * GLIDE_S);
      const number = Math.min(end, from + 1 + Math.floor((end - from) * share));
      controls.moving = number < end;
      show(number);
      if (controls.moving) timer = setTimeout(step, 30);
    };
    clearTimeout(timer);
    step();
  }

  function nextStop(stride, way) {
    let number = at + way;
    while (number > 0 && number < last && !frames[number].ends.includes(stride)) number += way;
    return Math.max(0, Math.min(last, number));
  }

  function view(options) {
    Object.assign(controls, options);
    show(at);
  }

  receive({ parts: { ...parts, frame: { ...frames[0], ...controls, racing: false } }, kept: 0, samples });
  return {
    play: () => play(at === last ? 0 : at, last, atSpeed),
    pause: () => stop(),
    speed: ({ number }) => view({ speed: number }),
    twin: ({ on }) => view({ withTwin: on }),
    seek({ step, done }) {
      const number = frames.findIndex((frame) => compare(frame.position, [step, done]) >= 0);
      stop(number < 0 ? last : number);
    },
    /** The shortest stride is played in real time, and the longest as a time-lapse. */
    step({ stride, back }) {
      const [shortest, longest] = [0, -1].map((place) => stride === state.panel.strides.at(place));
      if (controls.moving && longest && !back) stop(nextStop(stride, 1));
      const end = nextStop(stride, back ? -1 : 1);
      if (back || controls.moving || end - at < 2 || !(shortest || longest)) stop(end);
      else if (longest) glideTo(end);
      else play(at + 1, end, (frame) => frame.lasts);
    },
    mistake() {
      const number = frames.findIndex((frame, n) => n > at && frame.mistake);
      return number < 0 ? "No later mistake was filmed." : stop(number);
    },
  };
}
