// Work that outlasts a reload. A tab reopens its own demonstration, and each that was changed is listed as earlier work.

import { assignment, ownKey, student } from "../console/homework/student.js";
import { keptWork } from "../console/web/earlier.js";
import { ask } from "../console/web/link.js";
import { forget, keysFrom, recall, recallInTab, store, storeInTab } from "../console/web/storage.js";
import { contents } from "./contents.js";

/**
 * @typedef {import("../console/homework/answers.js").Work & {demonstration: number}} Work
 * @typedef {{id: string, time: number}} Place Of a demonstration's entry, and when this tab last wrote or read it.
 */

const IN_TAB = `mark1 tab ${assignment.id} ${contents.edition}`; // another assignment, or other scenarios, start afresh
const OLD_WORK = "mark1 work "; // began the keys of 0.2.0, which name no student and no page

/** @type {Map<number, Place>} By demonstration. */
const places = new Map();

const keyOf = (id) => ownKey(`work ${id}`);
const entriesFrom = (prefix) => keysFrom(prefix).map((key) => ({ ...recall(key), key }));

/** A demonstration's place, unless another tab has gone on from it since, or it has been deleted. */
function ownPlace(demonstration) {
  const place = places.get(demonstration);
  return place && recall(keyOf(place.id))?.time === place.time ? place : null;
}

/** Open a kept text, which goes on being kept in the same place. */
async function reopen(text, isWork, place) {
  const { demonstration } = await ask({ do: "reopen", text, is_work: isWork });
  if (place) places.set(demonstration, place);
}

/** @param {Work} work */
function keepChanged({ demonstration, name, about, text, worked_on }) {
  const place = ownPlace(demonstration);
  if (!worked_on) return place && forget(keyOf(place.id));
  const same = place ?? entriesFrom(keyOf("")).find((entry) => entry.text === text);
  const [id, time] = [same?.id ?? `${Date.now()} ${Math.random()}`, Date.now()];
  places.set(demonstration, { id, time });
  store(keyOf(id), { id, name, about, text, time });
}

/** @param {{changed: Work[], shown: Work}} news */
export function keep({ changed, shown }) {
  changed.forEach(keepChanged);
  if (changed.length) document.dispatchEvent(new CustomEvent("work-changed"));
  const place = ownPlace(shown.demonstration);
  if (place) store(keyOf(place.id), { ...recall(keyOf(place.id)), text: shown.text }); // at the moment now shown
  const own = { text: shown.text, isWork: shown.worked_on, place: places.get(shown.demonstration) };
  storeInTab(IN_TAB, { ...own, turn: student.turn, hash: location.hash });
}

/** Open what this tab had at this address, if it had anything. It is tried once, in case it is what stopped the page. */
export function reopenOwnWork() {
  const own = recallInTab(IN_TAB);
  if (own?.hash !== location.hash || own.turn !== student.turn) return null;
  storeInTab(IN_TAB, null);
  return reopen(own.text, own.isWork, own.place);
}

keptWork.list = async () => [
  ...entriesFrom(keyOf("")),
  ...entriesFrom(OLD_WORK).map((entry) => ({ ...entry, about: "Kept by an earlier version", unowned: true })),
];
keptWork.open = async (key) => {
  const { text, id, time } = recall(key) ?? {};
  return text ? reopen(text, true, id && { id, time }) : Promise.reject("That work is no longer kept.");
};
keptWork.remove = async (key) => forget(key);
