// The link to a session in a notebook's kernel, by way of the window that holds this frame.

import { switchOffStorage } from "./storage.js";

export const live = true;

switchOffStorage(); // every panel of a notebook shares the browser's store
document.documentElement.classList.add("framed");

/** @param {import("./main.js").Listener} listener */
export function connect({ receive }) {
  const post = (content) => parent.postMessage(content, "*");
  let due = false;
  function askForTick() {
    due = false;
    post({ kind: "tick" });
  }
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    for (const update of data.updates) receive(JSON.parse(update));
    if (data.busy && !due) requestAnimationFrame(askForTick);
    due ||= data.busy;
  });
  post({ kind: "connect" });
  return (message) => post({ kind: "message", text: JSON.stringify(message) });
}
