// The Homework dialog, and the answer boxes of a guide.

import { forgetPredictions, guides, openGuide } from "../guide/guide.js";
import { showPrediction } from "../guide/quotes.js";
import { $, all, buttonOf, make, needsSecondPress, notice, write } from "../web/dom.js";
import { withdrawOffer } from "../web/earlier.js";
import { base64Of, isFramed, openers, save } from "../web/files.js";
import { ask, send } from "../web/link.js";
import { state } from "../web/state.js";
import { isStorageOn, onStoredElsewhere, unstoredKeys } from "../web/storage.js";
import * as answers from "./answers.js";
import { assignment, hasWorkHere, isPresent, leave, ownKey, student, wipe } from "./student.js";

let correctingName = false;
/** @type {any} A file of another assignment, whose answers the student may yet take in. */
let otherFile = null;

/** @param {answers.Work} work */
const reopen = ({ text, worked_on }) => ask({ do: "reopen", text, is_work: worked_on });

// Answer boxes

const boxes = () => all("[data-question]");
const besideOf = (box) => box.closest(".question, .prediction")?.querySelector(".beside");
/** @type {string | null} The question in hand, if the panel's machine is no longer the one kept with its answer. */
let outdated = null;

function keepMachine(id) {
  outdated = null;
  return answers.keepWorkBeside(id).then(show, notice);
}

async function compareMachines(id) {
  const kept = answers.answerTo(id).text && answers.workBeside(id);
  const now = kept && (await answers.presentWork(id));
  outdated = now && (now.name !== kept.name || now.about !== kept.about) ? id : null;
  show();
}

/** @param {HTMLTextAreaElement} box */
function listenToBox(box) {
  const id = box.dataset.question;
  box.oninput = () => {
    const begins = !answers.answerTo(id).text;
    answers.setAnswer(id, box.value);
    showStatus();
    if (begins && box.matches(".question *")) keepMachine(id);
  };
  box.onfocus = () => {
    show();
    compareMachines(id).catch(notice);
  };
  box.addEventListener("decided", (event) => {
    answers.setSeen(id, /** @type {CustomEvent} */ (event).detail);
    keepMachine(id);
  });
}

/** @param {HTMLTextAreaElement} box */
function addBeside(box) {
  const id = box.dataset.question;
  const button = (label, onclick) => make("button", { type: "button", onclick }, label);
  const openIt = button("Open it", () => reopen(answers.workBeside(id)).catch(notice));
  const replace = box.matches("textarea") ? [button("Use the panel's instead", () => keepMachine(id))] : [];
  const beside = make("div", { className: "beside", hidden: true }, make("p"), openIt, ...replace);
  box.closest(".question, .prediction")?.append(beside);
}

/** A browser's Undo would bring back what the last student typed in a box, so the next gets new ones. */
function renewBoxes() {
  for (const box of boxes()) box.replaceWith(box.cloneNode());
  boxes().forEach(listenToBox);
  forgetPredictions();
}

/** @param {any} box */
function showBox(box) {
  const id = box.dataset.question;
  const { text, seen = "" } = answers.answerTo(id);
  if (box.value !== text) box.value = text;
  if (seen && box.matches("input")) showPrediction(box, seen);
  const [work, beside] = [text && answers.workBeside(id), besideOf(box)];
  if (!beside) return;
  beside.hidden = !work;
  if (!work) return;
  const machine = work.worked_on ? `${work.name} (${work.about})` : `${work.name}, as it was handed out`;
  const by = student.name ? [" by ", make("bdi", {}, student.name)] : [];
  const astray = work.task && work.task !== work.origin ? ` The question is about ${work.task}.` : "";
  const doubt = outdated === id && box.matches("textarea") ? " The panel now has another." : astray;
  beside.classList.toggle("due", Boolean(doubt));
  write(beside.firstElementChild, "This answer", ...by, ` is kept with the machine ${machine}.${doubt}`);
}

// The dialog

const atRisk = () => answers.hasUndownloaded() && unstoredKeys().some((key) => key.startsWith(ownKey("")));

function showStatus() {
  const unanswered = assignment.questions.map(({ id }) => id).filter((id) => !answers.answerTo(id).text.trim());
  const { length } = assignment.questions;
  const progress = unanswered.length
    ? `You have answered ${length - unanswered.length} of ${length}. Left to do: ${unanswered.join(", ")}.`
    : "You have answered every question.";
  const risk = atRisk() ? "This browser is not keeping it" : "Some browsers forget it after a week";
  const downloaded = answers.downloadedAt() ? "Nothing has changed since your last download." : "";
  const undownloaded = answers.hasUndownloaded();
  write($("answered"), length ? progress : "");
  write($("downloaded"), undownloaded ? `Some of your work is not downloaded yet. ${risk}.` : downloaded);
  $("downloaded").classList.toggle("due", undownloaded);
  $("whose-due").hidden = !undownloaded;
}

function show() {
  const naming = !student.name || correctingName;
  $("naming").hidden = !naming;
  $("handing-in").hidden = naming;
  $("whose").hidden = !student.name;
  $("student").textContent = $("whose-name").textContent = student.name;
  $("open-question").hidden = assignment.questions.length > 0 && !answers.answerTo(answers.OPEN).text;
  $("last-scenario").hidden = assignment.questions.length > 0;
  $("other-file").hidden = !otherFile;
  write($("other-title"), otherFile?.assignment.title ?? "");
  boxes().forEach(showBox);
  showStatus();
}

function open() {
  correctingName = false;
  $("student-name").value = "";
  $("name-refusal").textContent = "";
  $("by-copy").hidden = true;
  $("file-text").value = "";
  $("handed-in").textContent = state.layout.title;
  show();
  if (!$("homework").open) $("homework").showModal();
  (student.name ? $("student") : $("student-name")).focus();
}

function correctName() {
  correctingName = true;
  show();
  $("student-name").value = student.name;
  $("student-name").focus();
}

function takeName() {
  const name = $("student-name").value;
  const taken = student.name && !isPresent(name) && hasWorkHere(name);
  if (!name.trim() || taken) {
    const other = "That name has work of its own here. To go to it, close this, open Homework and press Someone else.";
    return write($("name-refusal"), taken ? other : "Type your name.");
  }
  answers.sign(name);
  open();
}

/** A frame may block a download without a word, so there the file is also offered as text. */
async function download() {
  const asked = Date.now();
  const { name, text } = await answers.fileToHandIn();
  save(name, new Blob([text]));
  if (isFramed()) {
    $("by-copy").hidden = false;
    $("file-text").value = text;
    write($("copy-file"), "Copy the text");
    $("file-text").oncopy = $("file-arrived").onclick = () => markDownloaded(asked);
    $("file-arrived").scrollIntoView({ block: "nearest" });
  } else markDownloaded(asked);
}

function markDownloaded(time) {
  answers.markDownloaded(time);
  showStatus();
}

function copyFile() {
  $("file-text").select();
  const copied = document.execCommand("copy"); // a frame is rarely allowed the newer way
  write($("copy-file"), copied ? "Copied" : "It is selected. Copy it yourself");
}

/**
 * Open a homework file as its student's. Whoever was here before keeps their work, unseen.
 * @param {File} file
 */
async function takeFile(file) {
  const homework = await ask({ do: "read_homework", data: await base64Of(file) });
  otherFile = homework.assignment && homework.assignment.id !== assignment.id ? homework : null;
  if (otherFile) open();
  else await takeIn(homework);
}

async function takeIn(homework) {
  const { work } = homework.answers.at(-1) ?? {};
  const said = [homework.problem];
  if (homework.student) {
    if (student.name && !isPresent(homework.student)) leave();
    if (!student.name) answers.sign(homework.student);
    const stayed = answers.takeAnswers(homework.answers);
    said.push(`This is now the work of ${student.name}.`);
    if (stayed) said.push(`This browser had a later version of ${stayed} of its answers, and kept that.`);
    show();
  }
  if (work) await reopen(work).catch((refusal) => said.push(refusal));
  notice(said.join(" ").trim(), 15);
}

/** The file that is handed in must be for this assignment, so the answers count as not downloaded. */
async function takeOtherFile() {
  const homework = otherFile;
  otherFile = null;
  await takeIn(homework);
  answers.markDownloaded(0);
  open();
}

function clearPanel() {
  send({ do: "start_afresh" });
  otherFile = null;
  renewBoxes();
  withdrawOffer();
  for (const dialog of all("dialog[open]:not(#homework)")) dialog.close();
  if ($("homework").open) open();
}

/**
 * Hand the computer over, with the guide at its first stop. A marker who opens file after file keeps their place.
 * @param {() => void} depart
 */
function handOver(depart) {
  depart();
  if (assignment.questions.length) openGuide(guides[0], 0, { focus: false });
}

function mount() {
  if (!assignment || !isStorageOn()) return;
  buttonOf("homework").hidden = false;
  openers.homework = takeFile;
  boxes().forEach(listenToBox);
  boxes().forEach(addBeside);
  answers.takeOldAnswers();
  show();
  const whose = student.name || "someone who gave no name";
  if (answers.hasUndownloaded() && (student.name || assignment.questions.length))
    notice(`This is the work of ${whose}, and some is not downloaded. If you are someone else, press Homework.`, 20);
  onStoredElsewhere(show);
  document.addEventListener("student-left", clearPanel);
  document.addEventListener("student-changed", show);
  document.addEventListener("work-changed", () => {
    answers.noteChangedMachine();
    showStatus();
  });
  addEventListener("beforeunload", (event) => atRisk() && event.preventDefault());
  $("student-name").onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    takeName();
  };
  needsSecondPress($("wipe"), "Wipe it for good?", () => handOver(wipe));
}

/** @type {import("../web/state.js").AddOn} */
export const homework = {
  template: "homework/homework",
  mount,
  commands: {
    Looking: {
      homework: { live: true, run: open },
      takeName: { run: takeName },
      correctName: { run: correctName },
      someoneElse: { run: () => handOver(leave) },
      handIn: { run: () => download().catch((refusal) => write($("downloaded"), refusal)) },
      takeOtherFile: { run: takeOtherFile },
      copyFile: { run: copyFile },
    },
  },
};
