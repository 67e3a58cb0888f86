// Pictures in, and handouts out.

import { $, make, notice } from "./dom.js";

/** The server's response, or nothing if it refused, in which case the hall is told why. */
export async function request(path, options) {
  try {
    const response = await fetch(path, options);
    if (response.ok) return response;
    notice(await response.text());
  } catch {
    notice("The server did not answer.");
  }
}

const showPicture = (file) => file && request("picture", { method: "POST", body: file });

export function listenForPictures() {
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    if (!showPicture(event.dataTransfer.files[0])) notice("Drop a picture's file. A link will not do.");
  };
  document.onpaste = (event) => void showPicture(event.clipboardData.files[0]);
  $("picture").onchange = ({ target }) => {
    showPicture(target.files[0]);
    target.value = "";
  };
}

export async function download(kind) {
  notice("Making it…", 600);
  const response = await request(`handout/${kind}`, { method: "POST" });
  if (!response) return;
  const [name, href] = [decodeURIComponent(response.headers.get("Name")), URL.createObjectURL(await response.blob())];
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  notice(`Downloading ${name}`);
}
