// The link to `mark1 console`. A lost server is looked for until it is back.

const RETRY_MS = 1000;

export const live = true;

/** @param {import("./main.js").Listener} listener */
export function connect({ receive, lost }) {
  /** @type {WebSocket} */
  let socket;
  function open() {
    socket = new WebSocket(`ws://${location.host}/live`);
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = () => {
      lost("The server is lost. Is mark1 console running?");
      setTimeout(open, RETRY_MS);
    };
  }
  open();
  return (message) => socket.send(JSON.stringify(message));
}
