// Numbers in a guide that come from the machine: quoted measures, and a prediction beside its result.

import { write } from "../web/dom.js";
import { ask } from "../web/link.js";

/** @type {(elements: any[]) => Promise<Record<string, string>>} */
const measured = (elements) =>
  ask({ do: "quote", names: elements.map((each) => each.dataset.measure) }, { aside: true });

/** Fill in the measures that a passage quotes. @param {HTMLElement} passage */
export async function quoteIn(passage) {
  const quotes = [...passage.querySelectorAll("output[data-measure]")];
  const words = quotes.length ? await measured(quotes) : {};
  for (const each of quotes) write(each, words[each.getAttribute("data-measure")]);
}

/**
 * The boxes of the predictions that a button is to decide. An exhibit, which takes no typing, shows none.
 * @type {(passage: HTMLElement, button: number) => any[]}
 */
export const predictionsFor = (passage, button) =>
  [...passage.querySelectorAll(`input[data-button="${button}"]:not(.exhibit *)`)].filter((box) => !seenBeside(box));

/** @param {Element} box */
const seenBeside = (box) => box.closest(".prediction").querySelector("b").textContent;

/**
 * A prediction that has its result can no longer be changed.
 * @param {HTMLInputElement} box
 * @param {string} seen
 */
export function showPrediction(box, seen) {
  box.readOnly = Boolean(seen);
  const result = box.closest(".prediction").querySelector("b");
  result.parentElement.hidden = !seen;
  write(result, seen);
}

/** Put each result beside its prediction. The box then hears `decided`. @param {HTMLInputElement[]} boxes */
export async function decide(boxes) {
  const words = boxes.length ? await measured(boxes) : {};
  for (const box of boxes) {
    showPrediction(box, words[box.dataset.measure]);
    box.dispatchEvent(new CustomEvent("decided", { detail: words[box.dataset.measure] }));
  }
}

/** @type {(stop: HTMLElement) => any[]} A question's prediction is left out, since it is kept with the answers. */
const numbersOf = (stop) => [...stop.querySelectorAll("[data-measure]:not([data-question])")];

/** What a stop's quotes and predictions show, for `showNumbers` to show again after a reload. @param {HTMLElement} stop */
export const numbersIn = (stop) =>
  numbersOf(stop).map((each) => [each.dataset.measure, each.value, each.matches("input") ? seenBeside(each) : ""]);

/** @type {(stop: HTMLElement, numbers: string[][]) => void} */
export function showNumbers(stop, numbers) {
  for (const [place, each] of numbersOf(stop).entries()) {
    const [measure, value, seen] = numbers[place] ?? [];
    if (measure !== each.dataset.measure) continue;
    each.value = value;
    if (seen) showPrediction(each, seen);
  }
}

/** Whether every box has a number. If not, the first without one says so. @param {HTMLInputElement[]} boxes */
export function arePredicted(boxes) {
  for (const box of boxes) box.setCustomValidity(box.value ? "" : "Type your prediction first, as a number.");
  return boxes.every((box) => box.reportValidity());
}
