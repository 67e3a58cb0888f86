// Work that outlasts a reload. A tab reopens its own demonstration; those with hand work are also offered to any tab.

import { notice } from "../console/web/dom.js";

const OWN = `mark1 tab ${location.pathname}`;
const WORK = "mark1 work "; // begins the key of each demonstration that has hand work
const MOST = 20; // of those; the oldest go first

/** @type {Map<number, string>} The key of each of the session's demonstrations. */
const keys = new Map();
/** @type {{key: string, text: string}} What this tab had before a reload, until the session has reopened it. */
let reopening = null;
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

/** The text that this tab had at this address. It is given once, so that one which stops the page is not tried again. */
export function takeOwnWork() {
  const own = recall("sessionStorage", OWN);
  if (own?.hash !== location.hash) return null;
  store("sessionStorage", OWN, null);
  reopening = own;
  return own.text;
}

export const earlierWork = () =>
  allWork()
    .filter(({ key }) => key !== reopening?.key)
    .map(({ name, time, text }) => ({ label: `${name}, ${new Date(time).toLocaleString()}`, text }));

/** @param {{demonstration: number, byHand: boolean, name: string, text: string}} work */
export function keep({ demonstration, byHand, name, text }) {
  if (!keys.has(demonstration)) keys.set(demonstration, reopening?.key ?? `${WORK}${Date.now()} ${Math.random()}`);
  const key = keys.get(demonstration);
  store("sessionStorage", OWN, { key, text, hash: location.hash });
  if (byHand && !reopening) {
    store("localStorage", key, { name, text, time: Date.now() });
    for (const old of allWork().slice(MOST)) localStorage.removeItem(old.key);
  }
  reopening = null;
}
