// Run by Node, in a folder that holds Pyodide: turn sources.zip into bytecode.zip.

import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

// Without the columns that only tracebacks use, the bytecode is much smaller.
const pyodide = await loadPyodide({ indexURL: ".", env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
pyodide.FS.writeFile("sources.zip", readFileSync("sources.zip"));
pyodide.runPython(`
import importlib.util, marshal, zipfile

header = importlib.util.MAGIC_NUMBER + bytes(12)  # with no source beside it, the rest of a .pyc's header is not read
with zipfile.ZipFile("sources.zip") as sources, zipfile.ZipFile("bytecode.zip", "w") as bytecode:
    for path in sources.namelist():
        level = 0 if path.startswith("mark1/") else 2  # the libraries lose their docstrings
        code = compile(sources.read(path), path, "exec", optimize=level)
        bytecode.writestr(path + "c", header + marshal.dumps(code))
`);
writeFileSync("bytecode.zip", pyodide.FS.readFile("bytecode.zip"));
