// What a key press is, in the panel and in a lecture's slides alike.

/** The checkbox that lets single characters act as shortcuts. Speech input can type them by accident. */
export const shortcutSwitch = (page = document) => /** @type {HTMLInputElement} */ (page.getElementById("shortcuts"));

/** @param {KeyboardEvent} event */
export const isSwitchedOff = ({ key }) => /^\S$/u.test(key) && !shortcutSwitch().checked;

/**
 * A key's name. Where a layout has no Latin letters, it is the letter in the same place on an English keyboard.
 * @param {KeyboardEvent} event
 */
export function nameOf({ key, code }) {
  if (/^[^\p{ASCII}]$/u.test(key) && /^Key[A-Z]$/.test(code)) return code[3].toLowerCase();
  return key.length === 1 ? key.toLowerCase() : key;
}
