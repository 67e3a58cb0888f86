// Small helpers for the document. Users' text only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const span = (className, text) => make("span", { className }, text);

/** Change an element's content only if it differs, so that screen readers do not repeat it. */
export function write(element, ...content) {
  const next = make("div", {}, ...content);
  if (next.innerHTML !== element.innerHTML) element.replaceChildren(...next.childNodes);
}

export const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

/** A canvas's context, cleared, sharp on any screen, and measured in CSS pixels. */
export function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}

export function pointer(event) {
  const box = event.currentTarget.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

let noticeTimer;
export function notice(text, seconds = 3 + text.length / 20) {
  $("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => $("notice").replaceChildren(), 1000 * seconds);
}
