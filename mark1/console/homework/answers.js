// The present student's answers. Each is stored by itself, with the scenario that it was written beside.

import { ask } from "../web/link.js";
import { forget, keysFrom, recall, store } from "../web/storage.js";
import { assignment, giveName, ownKey, student } from "./student.js";

/**
 * @typedef {object} Answer
 * @property {string} text
 * @property {number} time Of its last change, in milliseconds.
 * @property {number[]} versions A checksum of each of its texts that has been in a file.
 * @property {string} [seen] For a prediction, the result that the student was then shown.
 *
 * @typedef {{name: string, origin: string, about: string, text: string, worked_on: boolean, task?: string,
 *   handed?: string}} Work As in session.py, with the scenario that was handed out for it.
 */

/** The one open question, which is all that there is without a guide. Its scenario is the one at the download. */
export const OPEN = "";
const ALSO = "\n\n[Also written:]\n";

/** The guide's questions, any that were answered before the lecturer took them out, and last the open one. */
function questionIds() {
  const answered = keysFrom(ownKey("answer ")).map((key) => key.slice(ownKey("answer ").length));
  return [...new Set([...assignment.questions.map(({ id }) => id), ...answered.filter(Boolean)]), OPEN];
}

/** @type {(id: string, name?: string) => Answer} */
export const answerTo = (id, name) => recall(ownKey(`answer ${id}`, name)) ?? { text: "", time: 0, versions: [] };

/** @type {(id: string) => Work | null} */
export const workBeside = (id) => recall(ownKey(`beside ${id}`));

/** @type {(id: string, answer: Answer, name?: string) => void} */
const storeAnswer = (id, answer, name) => store(ownKey(`answer ${id}`, name), answer, { essential: true });

/** @type {(id: string, text: string, name?: string) => void} */
export const setAnswer = (id, text, name) => storeAnswer(id, { ...answerTo(id, name), text, time: Date.now() }, name);

/** @param {string} text */
const checksum = (text) => [...text].reduce((sum, letter) => (31 * sum + letter.codePointAt(0)) % 2 ** 32, 0);

/** @type {(answer: Answer, others?: number[]) => Answer} */
const withVersion = (answer, others = []) => ({
  ...answer,
  versions: [...new Set([...others, ...answer.versions, checksum(answer.text)])],
});

/** @type {(answer: Answer, earlier: Answer) => boolean} */
const grewFrom = (answer, earlier) =>
  answer.text.includes(earlier.text) || answer.versions.includes(checksum(earlier.text));

/** With no guide, the machine on the panel is itself handed in, so a change to it is still to be downloaded. */
export const noteChangedMachine = () => assignment.questions.length || setAnswer(OPEN, answerTo(OPEN).text);

/** When the answers were last downloaded, and when anything was last changed, in milliseconds. */
export const downloadedAt = () => recall(ownKey("downloaded")) ?? 0;
const changedAt = () => Math.max(...questionIds().map((id) => answerTo(id).time));

export const hasUndownloaded = () => changedAt() > downloadedAt();
export const markDownloaded = (time) => store(ownKey("downloaded"), time, { essential: true });

/** The scenarios among which a question is to be answered. With none, any will do. */
function tasksOf(id) {
  const scenario = assignment.questions.find((question) => question.id === id)?.scenario;
  return scenario ? [scenario] : (assignment.tasks ?? []);
}

/** @type {(id: string) => Promise<Work>} The machine on the panel, as it would be kept with an answer. */
export const presentWork = (id) => ask({ do: "present_work", tasks: tasksOf(id) }, { aside: true });

/** @type {Promise<unknown>} Ends when every machine that has been asked for is kept. */
let keeping = Promise.resolve();

/** Keep the machine on the panel with an answer. That is done as it is begun, and later only if the student asks. */
export function keepWorkBeside(id) {
  const { turn } = student;
  const kept = presentWork(id).then((work) => {
    if (turn !== student.turn) return;
    store(ownKey(`beside ${id}`), work);
    setAnswer(id, answerTo(id).text);
  });
  keeping = Promise.allSettled([keeping, kept]);
  return kept;
}

/** @type {(id: string, seen: string) => void} */
export const setSeen = (id, seen) => storeAnswer(id, { ...answerTo(id), seen, time: Date.now() });

/** Give the student's name. Where that name has an answer already, one written without a name joins it. */
export function sign(name) {
  for (const id of student.name ? [] : questionIds()) {
    const [unsigned, signed] = [answerTo(id), answerTo(id, name)];
    if (signed.text && !signed.seen && !grewFrom(signed, unsigned))
      setAnswer(id, signed.text + ALSO + unsigned.text, name);
    else if (!signed.text && unsigned.text)
      for (const what of ["answer", "beside"]) forget(ownKey(`${what} ${id}`, name));
  }
  const renamed = student.name && student.name !== name.trim();
  giveName(name);
  if (renamed) markDownloaded(0); // the file has the old name
}

/** @returns {Promise<{name: string, text: string}>} */
export async function fileToHandIn() {
  await keeping;
  for (const id of questionIds().filter((id) => answerTo(id).text)) storeAnswer(id, withVersion(answerTo(id)));
  function stated(id) {
    const { text: scenario = "", task = "", handed = "" } = (answerTo(id).text && workBeside(id)) || {};
    return { question: id, ...answerTo(id), scenario, task, handed, tasks: tasksOf(id) };
  }
  const { id, title } = assignment;
  return ask({ do: "hand_in", student: student.name, assignment: { id, title }, answers: questionIds().map(stated) });
}

/**
 * Take a file's answers, and give the number for which this browser had a later version, which stayed.
 * Where neither of two answers grew from the other, both are kept.
 * @param {(Answer & {question: string, work: Work | null})[]} answers
 */
export function takeAnswers(answers) {
  const upToDate = !hasUndownloaded();
  let stayed = 0;
  for (const { question, text, time, versions, seen, work } of answers.filter((answer) => answer.text)) {
    const [own, filed] = [answerTo(question), withVersion({ text, time, versions, seen })];
    if (own.seen) continue; // a prediction stands
    const fileGrew = grewFrom(filed, own);
    if (own.text && grewFrom(own, filed) && (!fileGrew || own.time >= time)) {
      stayed += Number(own.text !== text);
      continue;
    }
    storeAnswer(question, withVersion(filed, own.versions));
    if (!fileGrew && !seen) setAnswer(question, text + ALSO + own.text);
    if (work && question !== OPEN) store(ownKey(`beside ${question}`), work);
  }
  if (upToDate) markDownloaded(Math.max(downloadedAt(), ...answers.map(({ time }) => time)));
  return stayed;
}

/** Release 0.2.0 kept one name and one answer for each address. They become that student's open answer. */
export function takeOldAnswers() {
  const folder = location.pathname.replace(/index\.html$/, "");
  for (const path of new Set([folder, `${folder}index.html`])) {
    const old = recall(`mark1 homework ${path}`);
    if (!old) continue;
    const name = old.student.trim() || "No name";
    const text = [answerTo(OPEN, name).text, old.answers].filter(Boolean).join("\n\n");
    forget(`mark1 homework ${path}`);
    if (text) setAnswer(OPEN, text, name);
    if (!student.name && (text || old.student)) giveName(name);
  }
}
