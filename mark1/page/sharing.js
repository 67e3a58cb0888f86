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

function typed() {
  const { student, answers } = $("hand-in").elements;
  return { student: student.value, answers: answers.value };
}

/** The browser's copy is the newest, since another tab may have added to it. */
function fillForm({ student, answers } = recall("localStorage", ANSWERS) ?? typed()) {
  $("hand-in").elements.student.value = student;
  $("hand-in").elements.answers.value = answers;
}

/** Take the name and answers of a homework file. What was typed here is never overwritten. */
function restore({ student, answers }) {
  if (!student && !answers) return;
  fillForm();
  const own = typed();
  const both = answers.includes(own.answers) ? answers : `${own.answers}\n\n${answers}`;
  fillForm({ student: own.student || student, answers: own.answers.includes(answers) ? own.answers : both });
  store("localStorage", ANSWERS, typed());
  notice("The file's answers are under Homework.");
}

function openHomework() {
  const { elements } = $("hand-in");
  fillForm();
  $("handed-in").textContent = state.layout.title;
  $("homework").showModal();
  if (elements.student.value) elements.answers.focus();
}

export function listenToSharing() {
  const form = $("hand-in");
  document.addEventListener("file-opened", (event) => restore(/** @type {CustomEvent} */ (event).detail));
  form.oninput = () => store("localStorage", ANSWERS, typed());
  form.onsubmit = (event) => {
    event.preventDefault();
    $("homework").close();
    ask({ do: "hand_in", ...typed() }).then(({ name, text }) => save(name, new Blob([text])), notice);
  };
}

/** @type {import("../console/web/state.js").AddOn["commands"]} */
export const SHARING = { Looking: { share: { run: share }, homework: { run: openHomework } } };
