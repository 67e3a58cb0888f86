// The presenter's view: a second window with this slide, the next, the notes and a clock.

/** @type {Window | null} */
let view = null;
let began = 0;
/** The slide whose notes are up. @type {HTMLElement | null} */
let noted = null;

const part = (/** @type {string} */ id) => view.document.getElementById(id);
const minutes = (/** @type {number} */ seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/**
 * The window is an empty one that we fill, so it needs no script of its own.
 * @param {(page: Document) => void} listen gives it the slides' keys and buttons
 */
export function openPresenter(listen) {
  if (view && !view.closed) return view.focus();
  view = window.open("", "", "popup,width=1100,height=680");
  if (!view) return alert("The browser blocked the presenter's window. Allow pop-ups for this page.");
  const page = view.document;
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById("presenter"));
  page.title = `Presenter: ${document.title}`;
  page.head.append(document.getElementById("look").cloneNode(true));
  page.body.className = "presenter";
  page.body.append(template.content.cloneNode(true));
  listen(page);

  began ||= Date.now();
  noted = null;
  const tick = () => (part("elapsed").textContent = minutes((Date.now() - began) / 1000));
  part("elapsed").addEventListener("click", () => (began = Date.now()));
  view.setInterval(tick, 500);
  tick();
}

/**
 * @param {HTMLElement} slide
 * @param {number} cuesDone
 * @param {string} said what the panel says, if the slide has one
 */
export function showToPresenter(slide, cuesDone, said) {
  if (!view || view.closed) return;
  if (noted !== slide) {
    noted = slide;
    const next = slide.nextElementSibling?.querySelector("section").cloneNode(true);
    const planned = Number(slide.dataset.start) ? `, planned for ${minutes(60 * Number(slide.dataset.start))}` : "";
    part("now").replaceChildren(slide.querySelector("section").cloneNode(true));
    part("next").replaceChildren(next ?? "This is the last slide.");
    part("notes").replaceChildren(slide.querySelector("aside").cloneNode(true));
    part("notes").scrollTop = 0;
    part("plan").textContent = `Slide ${slide.id.split("-")[1]} of ${slide.parentElement.children.length}${planned}`;
  }
  part("said").textContent = said;
  for (const [number, row] of [...part("notes").querySelectorAll(".cues tbody tr")].entries()) {
    row.classList.toggle("shown", number === cuesDone - 1);
    row.classList.toggle("due", number === cuesDone);
  }
}

addEventListener("pagehide", () => view?.close());
