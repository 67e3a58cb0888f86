// A notebook's output: the page in a frame, which keeps its keys and styles to itself, and a relay to the kernel.

function render({ model, el }) {
  const page = Math.random().toString(36).slice(2);
  const frame = Object.assign(document.createElement("iframe"), { title: "The panel", allow: "camera; fullscreen" });
  frame.style.cssText =
    "display: block; width: 100%; max-width: 1280px; aspect-ratio: 16 / 9; min-height: 420px; border: 0";
  frame.srcdoc = "<p>The panel needs its kernel. If it does not appear, run this cell again.</p>";

  function fromKernel(content) {
    if (content.page !== page) return;
    if (content.html) frame.srcdoc = content.html;
    else frame.contentWindow?.postMessage(content, "*");
  }
  const fromFrame = ({ source, data }) => source === frame.contentWindow && model.send({ ...data, page });

  model.on("msg:custom", fromKernel);
  addEventListener("message", fromFrame);
  el.append(frame);
  model.send({ page, kind: "open" });
  return () => {
    model.off("msg:custom", fromKernel);
    removeEventListener("message", fromFrame);
    model.send({ page, kind: "close" });
  };
}

export default { render };
