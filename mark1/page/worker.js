// The worker: it unpacks Python from the pieces that the page hands over, and then drives tab.py.

const FRAME_MS = 1000 / 60;
const NOWHERE = "https://runtime.invalid/"; // where Pyodide is told that its files are; `fetch` below answers for them
const HOME = "/python"; // of the standard library, the other libraries and mark1
const EMPTY_ZIP = new Uint8Array([80, 75, 5, 6, ...Array(18).fill(0)]); // the standard library is given unzipped

/** The bytes of a text in which five characters stand for four bytes, as build.py writes it. */
function fromBase85(text) {
  const digits = new TextEncoder().encode(text);
  const words = new DataView(new ArrayBuffer((digits.length / 5) * 4));
  for (let at = 0; at < digits.length; at += 5) {
    let word = 0;
    for (let place = at; place < at + 5; place++) word = word * 85 + (digits[place] === 125 ? 60 : digits[place]) - 40;
    words.setUint32((at / 5) * 4, word);
  }
  return new Uint8Array(words.buffer);
}

/** One of bundle.py's archives, which is unpacked while its pieces arrive. */
class Archive {
  /** @param {number} size In bytes, without the padding of the last piece. */
  constructor(size) {
    const gzip = new DecompressionStream("gzip");
    this.missing = size;
    this.writer = gzip.writable.getWriter();
    this.files = new Response(gzip.readable).arrayBuffer().then(filesOf);
  }

  add(piece) {
    const bytes = fromBase85(piece).subarray(0, this.missing);
    this.missing -= bytes.length;
    this.writer.write(bytes);
    if (!this.missing) this.writer.close();
  }
}

/** @returns {Map<string, Uint8Array<ArrayBuffer>>} */
function filesOf(buffer) {
  const bytes = new Uint8Array(buffer);
  const files = new Map();
  let start = bytes.indexOf(10) + 1;
  for (const [path, size] of Object.entries(JSON.parse(new TextDecoder().decode(bytes.subarray(0, start))))) {
    files.set(path, bytes.subarray(start, start + size));
    start += size;
  }
  return files;
}

/** @returns {never} */
function fail(reason) {
  postMessage({ failed: String(reason) });
  throw reason;
}

/**
 * Pyodide's quick way to call C from Python crashes WebKit on iOS 18.3, so there its own slower way is chosen.
 * A worker cannot tell an iPad from a Mac, so this holds for Safari too. No browser on iOS calls itself Chrome.
 * @param {string} source
 */
function safeForWebKit(source) {
  const isWebKit = /AppleWebKit/.test(navigator.userAgent) && !/Chrome\//.test(navigator.userAgent);
  return isWebKit ? source.replace("function getPyEMTrampolinePtr(){", "$&return 0;") : source;
}

async function loadPython({ interpreter, libraries, mark1 }) {
  const own = await interpreter.files;
  const wasm = new Response(own.get("pyodide.asm.wasm"), { headers: { "Content-Type": "application/wasm" } });
  const text = (name) => new TextDecoder().decode(own.get(name));
  const importOwn = (name) =>
    import(`data:text/javascript,${encodeURIComponent(`${safeForWebKit(text(name))}\n//# sourceURL=${name}`)}`);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map(importOwn),
  );
  self.fetch = async (address) => (String(address).endsWith(".wasm") ? wasm : new Response(EMPTY_ZIP));
  const { instantiateStreaming } = WebAssembly; // if it fails, as in an old browser, Pyodide only waits
  WebAssembly.instantiateStreaming = (source, imports) => instantiateStreaming(source, imports).catch(fail);
  return loadPyodide({
    indexURL: NOWHERE,
    createPyodideModule,
    lockFileContents: text("pyodide-lock.json"),
    env: { PYTHONPATH: HOME, PYDANTIC_DISABLE_PLUGINS: "1", PYTHONDONTWRITEBYTECODE: "1" },
    async fsInit(FS) {
      const files = [...(await libraries.files), ...(await mark1.files)].map(([path, bytes]) => ({
        path: `${HOME}/${path}`,
        bytes,
      }));
      for (const folder of new Set(files.map(({ path }) => path.slice(0, path.lastIndexOf("/"))))) FS.mkdirTree(folder);
      for (const { path, bytes } of files) FS.writeFile(path, bytes, { canOwn: true });
    },
  });
}

async function startTab(archives, scenarios) {
  const pyodide = await loadPython(archives);
  postMessage({ stage: "python" });
  pyodide.runPython("import gc; gc.disable()"); // imports make many objects and little garbage
  pyodide.pyimport("numpy");
  postMessage({ stage: "numpy" });
  const { Tab } = pyodide.pyimport("mark1.page.tab");
  postMessage({ stage: "mark1" });
  const tab = Tab(scenarios);
  pyodide.runPython("gc.freeze(); gc.enable()");
  return tab;
}

const archives = {};
const inbox = []; // the page's messages that are yet to be obeyed
let tab;
let timer;
let tickedAt = 0;
let pageIsFree = true; // it has taken the last update, so a slow page misses frames and nothing queues up

function sendUpdate() {
  const update = pageIsFree && tab.update();
  if (!update) return;
  pageIsFree = false;
  postMessage({ update });
}

function turn() {
  const began = performance.now();
  clearTimeout(timer);
  for (const message of inbox.splice(0)) tab.receive(message);
  sendUpdate();
  const busy = tab.tick((began - tickedAt) / 1000);
  tickedAt = began;
  sendUpdate();
  const work = tab.work();
  if (work) postMessage({ work });
  if (busy) timer = setTimeout(turn, began + FRAME_MS - performance.now());
}

self.onmessage = async ({ data }) => {
  if (data.piece) archives[data.archive].add(data.piece);
  if (data.message) inbox.push(data.message);
  if (data.sizes) {
    for (const [name, size] of Object.entries(data.sizes)) archives[name] = new Archive(size);
    tab = await startTab(archives, data.scenarios);
    postMessage({ stage: "ready" });
  }
  if (data.taken) {
    pageIsFree = true;
    sendUpdate();
  } else if (tab) turn();
};
self.onunhandledrejection = ({ reason }) => postMessage({ failed: String(reason) });
