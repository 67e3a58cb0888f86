// Work that outlasts a reload. A tab reopens its own demonstration; those that were changed are also offered to any tab.

import { notice } from "../console/web/dom.js";
import { contents } from "./contents.js";

const OWN = `mark1 tab ${location.pathname} ${contents.edition}`; // a page with other scenarios starts afresh
const WORK = "mark1 work "; // begins the key of each demonstration that was edited or worked by hand
const MOST = 50; // of those; the oldest go first

/** @type {Map<number, string>} The key of each such demonstration of this session. */
const keys = new Map();
let warned = false;

/** @param {"localStorage" | "sessionStorage"} storage */
export function recall(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null; // the browser allows no storage
  }
}

/** @param {"localStorage" | "sessionStorage"} storage */
export function store(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
  } catch {
    if (!warned) notice("This browser will not keep your work. Save it before you leave or reload.", 12);
    warned = true;
  }
}

function workKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(WORK));
  } catch {
    return [];
  }
}

/** Newest first. */
const allWork = () =>
  workKeys()
    .map((key) => ({ key, ...recall("localStorage", key) }))
    .sort((one, other) => other.time - one.time);

/** The text that this tab had at this address. It is given once, in case it is what stopped the page. */
export function takeOwnWork() {
  const own = recall("sessionStorage", OWN);
  if (own?.hash !== location.hash) return null;
  store("sessionStorage", OWN, null);
  return own.text;
}

/** @param {string} own The text that is being reopened, and so is not offered. */
export const earlierWork = (own) =>
  allWork()
    .filter(({ text }) => text !== own)
    .map(({ name, time, text }) => ({ label: `${name}, ${new Date(time).toLocaleString()}`, text }));

/** @param {{demonstration: number, changed: boolean, name: string, text: string}} work */
export function keep({ demonstration, changed, name, text }) {
  store("sessionStorage", OWN, { text, hash: location.hash });
  if (changed && !keys.has(demonstration)) {
    const reopened = allWork().find((work) => work.text === text);
    keys.set(demonstration, reopened?.key ?? `${WORK}${Date.now()} ${Math.random()}`);
  }
  if (!keys.has(demonstration)) return;
  store("localStorage", keys.get(demonstration), { name, text, time: Date.now() });
  if (workKeys().length > MOST) localStorage.removeItem(allWork().at(-1).key);
}
