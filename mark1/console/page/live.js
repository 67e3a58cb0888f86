// The link to a running console: updates come in, actions go out, and a lost server is looked for until it is back.

import { $, notice } from "./dom.js";
import { receive, state } from "./state.js";

const RETRY_MS = 1000;
const PATIENCE_MS = 400;

function show(link, text = "") {
  document.body.dataset.link = link;
  $("link").textContent = text;
}

export function connect() {
  const socket = new WebSocket(`ws://${location.host}/live`);
  let [sent, answered, waitingSeek, slow] = [0, 0, null, 0];

  function send(action) {
    if (socket.readyState !== WebSocket.OPEN) return;
    waitingSeek = action.do === "seek" && answered < sent ? action : null; // of a drag, only the latest matters
    if (waitingSeek) return;
    socket.send(JSON.stringify({ ...action, id: ++sent }));
    show("asked");
    if (action.do !== "release") notice("");
    clearTimeout(slow);
    slow = setTimeout(() => show("asked", "Working…"), PATIENCE_MS);
  }

  socket.onopen = () => (state.send = send);
  socket.onmessage = ({ data }) => {
    const update = JSON.parse(data);
    receive(update);
    if (update.notice) notice(update.notice);
    answered = update.answered ?? answered;
    if (answered < sent) return;
    clearTimeout(slow);
    if (waitingSeek) send(waitingSeek);
    else if (document.body.dataset.link !== "ready") show("ready");
  };
  socket.onclose = () => {
    clearTimeout(slow);
    show("lost", "The server is lost. Is mark1 console running?");
    setTimeout(connect, RETRY_MS);
  };
}
