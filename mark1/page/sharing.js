// The dialogs for a link and for homework.

import { $, notice } from "../console/web/dom.js";
import { save } from "../console/web/files.js";
import { ask } from "../console/web/link.js";
import { state } from "../console/web/state.js";
import { recall, store } from "./keeping.js";

const ANSWERS = `mark1 homework ${location.pathname}`;
const LONG_LINK = 2000; // characters, past which some mail and chat programs cut an address

async function share() {
  const { fragment } = await ask({ do: "link" });
  const address = `${location.href.split("#")[0]}#${fragment}`;
  $("address-text").value = address;
  $("address").showModal();
  $("address-text").select();
  const copied = await navigator.clipboard?.writeText(address).then(
    () => true,
    () => false,
  );
  $("address-note").textContent = [
    copied ? "It is on the clipboard." : "Copy it from here.",
    location.protocol === "file:" && "This page is a file on your disk, so the link works only on this computer.",
    address.length > LONG_LINK && "It is long, and some programs would cut it. The scenario's file is safer.",
  ]
    .filter(Boolean)
    .join(" ");
}

function openHomework() {
  const { student = "", answers = "" } = recall("localStorage", ANSWERS) ?? {};
  const { elements } = $("hand-in");
  elements.student.value ||= student;
  elements.answers.value ||= answers;
  $("handed-in").textContent = state.layout.title;
  $("homework").showModal();
  if (elements.student.value) elements.answers.focus();
}

export function listenToSharing() {
  const form = $("hand-in");
  const typed = () => ({ student: form.elements.student.value, answers: form.elements.answers.value });
  form.oninput = () => store("localStorage", ANSWERS, typed());
  form.onsubmit = (event) => {
    event.preventDefault();
    $("homework").close();
    ask({ do: "hand_in", ...typed() }).then(({ name, text }) => save(name, new Blob([text])), notice);
  };
}

/** @type {import("../console/web/state.js").AddOn["commands"]} */
export const SHARING = { Looking: { share: { run: share }, homework: { run: openHomework } } };
