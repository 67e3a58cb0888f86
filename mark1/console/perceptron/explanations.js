// What the panel says of itself: what is simulated, and what each part is when its heading is tapped.

import { $, all, write } from "../web/dom.js";
import { state } from "../web/state.js";

/** @param {Element | null} heading The one whose explanation is to be open. */
function explain(heading) {
  for (const button of all(".explain")) {
    button.setAttribute("aria-expanded", String(button === heading));
    $(button.getAttribute("aria-controls")).hidden = button !== heading;
  }
}

/** Close the explanation that is open, and say whether one was. */
export function closeExplanation() {
  const open = all(".about").some((about) => !about.hidden);
  explain(null);
  return open;
}

/**
 * A tap on a heading, or on the wires, opens its explanation. Any other tap closes it.
 * @param {AbortSignal} signal
 */
export function listenForHeadings(signal) {
  function toggle({ target }) {
    const heading = target.closest("h2, #board, #nameplate")?.querySelector(".explain") ?? null;
    explain(heading?.getAttribute("aria-expanded") === "true" ? null : heading);
  }
  document.addEventListener("click", toggle, { signal });
}

/** A sentence with `data-if` or `data-unless` is shown only for the machines of which it is true. */
export function buildExplanations() {
  const { remark, beyond } = state.layout;
  for (const sentence of all("[data-if], [data-unless]")) {
    const { if: needed, unless } = sentence.dataset;
    sentence.hidden = Boolean((needed && !state.layout[needed]) || (unless && state.layout[unless]));
  }
  for (const word of all(".compared")) write(word, state.layout.compared);
  write($("beyond"), remark);
  write($("beyond-list"), beyond.length ? `This one differs from the Mark I: ${beyond.join("; ")}.` : "");
}
