/** Run by Node.js: compiles a folder's Python, "beside" its sources or "instead" of them. */

import { pathToFileURL } from "node:url";

// Node.js would print the line at fault, which is all of Pyodide.
process.on("uncaughtException", ({ message }) => {
  console.error(message);
  process.exit(1);
});

const [pyodide, root, where] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodide}/pyodide.mjs`));
const python = await loadPyodide();
python.mountNodeFS("/work", root);
python.globals.set("instead", where === "instead");
python.runPython(`
from pathlib import Path
from py_compile import PycInvalidationMode, compile

for path in Path("/work").rglob("*.py"):
    compile(
        str(path),
        f"{path}c" if instead else None,
        doraise=True,
        optimize=2 if instead else 0,
        invalidation_mode=PycInvalidationMode.UNCHECKED_HASH,
    )
    if instead:
        path.unlink()
`);
