// The machine's panel inside the slides: one frame, which holds the live page or a slide's replay.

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
  /** What the panel last drew. @type {{moving?: boolean, inHand?: boolean, sentence?: string}} */
  shown = {};
  /** @type {HTMLIFrameElement} */
  #frame;
  /** Ends when all that has been asked for is done. @type {Promise<unknown>} */
  #work = Promise.resolve();
  #opening = new AbortController();

  /**
   * @param {(event: KeyboardEvent) => void} onKey hears each real key before the panel does
   * @param {() => void} onChange is called when the panel says something new
   */
  constructor(onKey, onChange) {
    this.onKey = onKey;
    this.onChange = onChange;
    if (PAGES.live) this.#work = this.liveLoaded = this.#load(PAGES.live); // Python starts during the first slides
  }

  /** Open a slide's scenario at its start. @param {HTMLElement} slide */
  open(slide) {
    this.#opening.abort();
    this.#opening = new AbortController();
    this.slide = slide;
    this.cuesDone = 0;
    this.shown = {};
    this.#work = this.liveLoaded ?? this.#load(PAGES.replays[slide.id]);
    this.#then(() => this.#inside.dispatchEvent(new CustomEvent("open-scenario", { detail: slide.id })));
    this.#then(() => this.#ready());
  }

  /** Press the next cue's keys, each once the last has had its effect. */
  nextCue() {
    for (const name of cuesOf(this.slide)[this.cuesDone++]) {
      const key = name.replace(/^shift\+(?=.)/i, "").toLowerCase();
      this.#then(async () => {
        this.press({ key: KEY_NAMES[key] ?? key, code: `Key${key.toUpperCase()}`, shiftKey: key.length < name.length });
        await this.#ready();
        while (this.shown.moving && key !== "space") await pause(30);
      });
    }
  }

  /** @param {KeyboardEventInit} key */
  press({ key, code, shiftKey }) {
    for (const type of ["keydown", "keyup"]) {
      this.#inside?.body.dispatchEvent(
        new KeyboardEvent(type, { key, code, shiftKey, bubbles: true, cancelable: true }),
      );
    }
  }

  /** Stop the machine and its camera. If that cuts a cue short, the scenario opens afresh next time. */
  leave() {
    if (this.#inside?.querySelector("video")?.srcObject) this.press({ key: "v", code: "KeyV" });
    if (this.shown.moving) this.press({ key: " ", code: "Space" });
    if (this.shown.moving && this.cuesDone) {
      this.#opening.abort();
      this.slide = null;
    }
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
    frame.contentWindow.addEventListener("keydown", (event) => event.isTrusted && this.onKey(event), true);
    frame.contentDocument.addEventListener("drawn", (/** @type {CustomEvent} */ { detail }) => {
      const changed = detail.sentence !== this.shown.sentence;
      this.shown = detail;
      if (changed) this.onChange();
    });
  }
}
