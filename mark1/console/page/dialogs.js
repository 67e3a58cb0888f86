// The dialogs for scenarios, cards, faults and handouts. Any choice closes its dialog.

import { $, make } from "./dom.js";
import { download, request } from "./files.js";
import { state } from "./state.js";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const choice = (text, action, title = "") => make("button", { title, onclick: () => state.send(action) }, text);
let turn = 0; // of a class's cards: each pick gives the next

export function listenToDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("click", ({ target, clientX, clientY }) => {
      const { left, right, top, bottom } = dialog.getBoundingClientRect();
      const outside = target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom);
      if (outside || target.closest("button:not(form button)")) dialog.close();
    });
  }
  for (const button of document.querySelectorAll("[data-deed]"))
    button.onclick = () => state.send({ do: "deed", name: button.dataset.deed });
  for (const button of document.querySelectorAll("[data-handout]"))
    button.onclick = () => download(button.dataset.handout);
  $("blank").onsubmit = (event) => {
    event.preventDefault();
    const typed = $("blank").elements.classes.value;
    state.send({
      do: "blank",
      classes: typed
        .split(/[,;]/.test(typed) ? /[,;]/ : /\s/)
        .map((name) => name.trim())
        .filter(Boolean),
    });
    $("scenarios").close();
  };
}

export async function openScenarios() {
  const { about, seed, beyond, hasCards, classes } = state.layout;
  $("about").textContent =
    `${about} Seed ${seed}.${beyond.length ? `\nBeyond the Mark I: ${beyond.join("; ")}.` : ""}`.trim();
  $("blank").elements.classes.value = hasCards ? "" : classes.join(", ");
  const titles = (await (await request("scenarios"))?.json()) ?? {};
  const entry = ([name, title]) =>
    choice(make("span", {}, name, make("small", {}, title)), { do: "open_scenario", name }, `${name}: ${title}`);
  $("shelf").replaceChildren(...Object.entries(titles).map(entry));
  $("scenarios").showModal();
}

export function openCards() {
  const { classes, hasCards, shapes } = state.layout;
  $("own-cards-title").hidden = !hasCards;
  $("own-cards").replaceChildren(
    ...(hasCards ? classes : []).map((name, number) => choice(name, { do: "specimen", number, turn })),
  );
  $("letters").replaceChildren(...[...LETTERS].map((name) => choice(name, { do: "pick", kind: "letter", name })));
  $("shapes").replaceChildren(
    ...shapes.map((name) => choice(name.replace("-", " "), { do: "pick", kind: "shape", name })),
  );
  turn++;
  $("cards").showModal();
}

export function openDeeds() {
  const deed = (name) => document.querySelector(`[data-deed="${name}"]`);
  deed("decay-on").hidden = Boolean(state.frame.decay);
  deed("decay-off").hidden = !state.frame.decay;
  deed("train").disabled = deed("test").disabled = !state.layout.hasCards;
  $("deeds").showModal();
}
