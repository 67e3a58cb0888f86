// The machine's panel inside the slides: one frame, which holds the live page or a slide's replay.

import { shortcutSwitch } from "../../console/web/keyboard.js";
import { isBrowserKey } from "./keys.js";

/** @type {{live?: string, replays?: Record<string, string>}} */
const PAGES = JSON.parse(document.getElementById("panel-pages").textContent);
const KEY_NAMES = { space: " ", enter: "Enter", esc: "Escape", home: "Home", end: "End" };
const pause = (/** @type {number} */ milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The keys that each click presses on a slide's panel. @param {HTMLElement} slide @returns {string[][]} */
export const cuesOf = (slide) => JSON.parse(slide.dataset.cues ?? "[]");

export class Panel {
  /** The slide whose scenario is open. @type {HTMLElement | null} */
  slide = null;
  /** How many of that slide's cues have been asked for. */
  cuesDone = 0;
  /** What the panel last drew. @type {{position?: number[], moving?: boolean, inHand?: boolean, sentence?: string}} */
  shown = {};
  /** @type {HTMLIFrameElement} */
  #frame;
  /** Ends when all that has been asked for is done. @type {Promise<unknown>} */
  #work = Promise.resolve();
  #opening = new AbortController();
  /** Has anything but the cues worked the panel since it was opened? */
  #disturbed = false;
  /** Where the machine came to rest after each key of a cue, by slide, cue and key. @type {Map<string, number[]>} */
  #rests = new Map();

  /**
   * @param {(event: KeyboardEvent) => void} onKey hears each real key before the panel does
   * @param {() => void} onChange is called when the panel says something new
   */
  constructor(onKey, onChange) {
    this.onKey = onKey;
    this.onChange = onChange;
  }

  /** Start a live panel's Python, so that it is ready after the first slides. */
  preload() {
    if (PAGES.live) this.#work = this.liveLoaded = this.#load(PAGES.live);
  }

  /** Open a slide's scenario afresh, and hurry through so many of its cues. @param {HTMLElement} slide */
  open(slide, cues = 0) {
    this.#opening.abort();
    this.#opening = new AbortController();
    this.slide = slide;
    this.cuesDone = 0;
    this.shown = {};
    this.#disturbed = false;
    this.#work = this.liveLoaded ?? this.#load(PAGES.replays[slide.id]);
    this.#then(() => this.#tell("open-scenario", slide.id));
    while (this.cuesDone < cues) this.#pressCue(true);
  }

  /** A cue goes on from the cue before it, whatever the lecturer has done to the panel in between. */
  nextCue() {
    if (this.#disturbed) this.open(this.slide, this.cuesDone);
    this.#pressCue(false);
  }

  /** @param {KeyboardEventInit} key */
  pressByHand(key) {
    this.#disturbed = true;
    this.#press(key);
  }

  /** Stop the machine and its camera. */
  leave() {
    if (this.#inside?.querySelector("video")?.srcObject) this.pressByHand({ key: "v", code: "KeyV" });
    if (!this.shown.moving) return;
    this.pressByHand({ key: " ", code: "Space" });
    this.#opening.abort();
    this.slide = null; // so that it opens afresh next time
  }

  /** Press the next cue's keys, each once the last has had its effect. Space plays on, so in a hurry it is End. */
  #pressCue(/** @type {boolean} */ hurried) {
    const [number, { signal }] = [this.cuesDone++, this.#opening];
    for (const [place, name] of cuesOf(this.slide)[number].entries()) {
      const written = name.replace(/^shift\+(?=.)/i, "").toLowerCase();
      const key = hurried && written === "space" ? "end" : written;
      const id = `${this.slide.id} ${number} ${place}`;
      this.#then(async () => {
        this.#press({ key: KEY_NAMES[key] ?? key, code: `Key${key.toUpperCase()}`, shiftKey: name.includes("+", 1) });
        await this.#ready();
        if (key === "space" || signal.aborted) return;
        if (hurried && this.shown.moving && this.#rests.has(id)) await this.#tell("seek", this.#rests.get(id));
        while (this.shown.moving && !signal.aborted) await pause(30);
        if (!this.#disturbed && !signal.aborted) this.#rests.set(id, this.shown.position);
      });
    }
  }

  /** @param {KeyboardEventInit} key */
  #press(key) {
    for (const type of ["keydown", "keyup"])
      this.#inside?.body.dispatchEvent(new KeyboardEvent(type, { ...key, bubbles: true, cancelable: true }));
  }

  /** Give the panel an order, and wait for its effect. @param {string} order */
  #tell(order, /** @type {unknown} */ detail) {
    this.#inside.dispatchEvent(new CustomEvent(order, { detail }));
    return this.#ready();
  }

  get #inside() {
    return this.#frame?.contentDocument;
  }

  /** Do something after all the rest, unless another scenario has been opened by then. @param {() => unknown} task */
  #then(task) {
    const { signal } = this.#opening;
    this.#work = this.#work.then(() => signal.aborted || task());
  }

  async #ready() {
    while (this.#inside.body?.dataset.link !== "ready") await pause(30);
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
  }

  /** A frame that is given as text shares our origin, even on disk, so we can hear and press its keys. */
  async #load(/** @type {string} */ html) {
    this.#frame?.remove();
    const frame = Object.assign(document.createElement("iframe"), {
      title: "The panel",
      allow: "camera *",
      srcdoc: html,
    });
    this.#frame = frame;
    document.getElementById("panel").prepend(frame);
    await new Promise((resolve) => frame.addEventListener("load", resolve));
    const panelSwitch = shortcutSwitch(frame.contentDocument); // the slides' own switch stands for it
    panelSwitch.closest("p").hidden = true;
    const onKey = (/** @type {KeyboardEvent} */ event) => {
      panelSwitch.checked = shortcutSwitch().checked;
      this.onKey(event);
      this.#disturbed ||= !event.defaultPrevented && !isBrowserKey(event);
    };
    frame.contentWindow.addEventListener("keydown", (event) => event.isTrusted && onKey(event), true);
    frame.contentWindow.addEventListener("pointerdown", () => (this.#disturbed = true), true);
    frame.contentDocument.addEventListener("drawn", (/** @type {CustomEvent} */ { detail }) => {
      const changed = detail.sentence !== this.shown.sentence;
      this.shown = detail;
      if (changed) this.onChange();
    });
  }
}
