/** The web worker: it starts Python, and has the engine answer one request at a time. */

/** @import {EngineFiles, Job, WorkerMessage} from "./engine.js" */

import { download, Outdated, unzipped } from "./download.js";

const PACKAGES = "/packages";
/** In milliseconds: how long a reply may take before its progress is shown. */
const PROGRESS_DELAY = 500;
/** A request that has waited this long may have been dropped meanwhile. */
const STALE_AFTER = 20;

/** @param {WorkerMessage} message */
function send(message) {
  postMessage(message);
}

/**
 * @param {any} python
 * @param {string} name
 * @param {Uint8Array} content
 */
function write({ FS }, name, content) {
  FS.mkdirTree(`${PACKAGES}/${name.replace(/[^/]*$/, "")}`);
  FS.writeFile(`${PACKAGES}/${name}`, content, { canOwn: true });
}

/**
 * Writes the files that runtime.py's `archive` packed into Python's file system.
 * @param {any} python
 * @param {ArrayBuffer} buffer
 */
function unpack(python, buffer) {
  const bytes = new Uint8Array(buffer);
  let at = bytes.indexOf("\n".charCodeAt(0)) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    write(python, name, bytes.subarray(at, at + size));
    at += size;
  }
}

/**
 * @param {string} root
 * @param {EngineFiles} files
 */
async function startPython(root, files) {
  let [arrived, told] = [0, 0];
  const count = (/** @type {number} */ bytes) => {
    arrived += bytes;
    if (arrived - told < files.size / 100 && arrived < files.size) return;
    told = arrived;
    const loaded = arrived >= files.size;
    const doing = loaded ? "Starting Python" : "Loading Python";
    send({ progress: { kind: "Progress", share: loaded ? 0 : arrived / files.size, doing } });
  };
  /** @type {(name: string, type?: string) => Promise<Response>} */
  const open = async (name, type) => unzipped(await download(root + name), type, count);
  /** @type {(name: string) => Promise<any>} */
  const load = async (name) =>
    import(URL.createObjectURL(await (await open(name, "text/javascript")).blob()));
  const scripts = Promise.all([load(files.loader), load(files.module)]);
  const parts = new Map([
    [`${root}pyodide.asm.wasm`, open(files.wasm, "application/wasm")],
    [`${root}python_stdlib.zip`, open(files.library)],
  ]);
  const archives = Promise.all(files.first.map(async (name) => (await open(name)).arrayBuffer()));
  // Pyodide would wait for ever for a part that was cut off.
  const copies = [...parts.values()].map(async (part) =>
    (await part).clone().body?.pipeTo(new WritableStream()),
  );
  Promise.all([archives, ...copies]).catch(fail);
  const [[loader, module]] = await Promise.all([scripts, ...parts.values()]);
  const fetchFile = fetch;
  self.fetch = (address, options) => parts.get(String(address)) ?? fetchFile(address, options);
  const python = await loader.loadPyodide({
    indexURL: root,
    createPyodideModule: module.default,
    lockFileContents: { info: files.about, packages: {} },
    env: { PYTHONPATH: PACKAGES },
  });
  for (const archive of await archives) unpack(python, archive);
  // Importing creates many objects and no garbage, so the collector would only waste time.
  python.runPython("import gc, importlib; gc.disable(); importlib.invalidate_caches()");
  const engine = python.pyimport("chalkstep.hosts.site.in_browser");
  engine.start();
  return { python, answer: engine.answer };
}

/**
 * Loads what is needed only for reading files and for exports.
 * @param {any} python
 * @param {string} root
 * @param {EngineFiles} files
 */
async function loadTheRest(python, root, { later, plain }) {
  for (const name of later)
    unpack(python, await unzipped(await download(root + name)).arrayBuffer());
  for (const [path, name] of Object.entries(plain)) {
    const content = await (await download(root + name)).arrayBuffer();
    write(python, path, new Uint8Array(content));
  }
  python.runPython("importlib.invalidate_caches()");
  send({ complete: true });
}

/**
 * Returns whether the page still wants a reply. A request's ticket is the address of a blob, which
 * the page revokes to cancel it. A message would not do, as a busy worker receives none, and shared
 * memory needs headers that a plain server lacks.
 * @param {string} ticket
 */
function isWanted(ticket) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", ticket, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

/** @param {Error} error */
function fail(error) {
  const kind = error instanceof TypeError ? "offline" : "broken";
  send({ failure: error instanceof Outdated ? "outdated" : kind });
  console.error(error);
}

self.onmessage = ({ data: { root, files } }) => {
  const started = startPython(root, files);
  const complete = started.then(({ python }) => loadTheRest(python, root, files));
  complete.catch(fail);

  self.onmessage = async (/** @type {MessageEvent<Job>} */ { data: { ticket, body, sent } }) => {
    if (!body.startsWith('{"kind":"Show"')) await complete;
    const { answer } = await started;
    if (Date.now() - sent > STALE_AFTER && !isWanted(ticket)) return;
    const begun = Date.now();
    const onProgress = (/** @type {number} */ share, /** @type {string} */ doing) => {
      if (Date.now() - begun > PROGRESS_DELAY)
        send({ ticket, progress: { kind: "Progress", share, doing } });
      return isWanted(ticket);
    };
    try {
      send({ ticket, reply: answer(body, onProgress) });
    } catch (error) {
      send({ failure: "broken" });
      console.error(error);
    }
  };
};
