/** The page's side of the web worker that the engine runs in. */

/** @import {Progress} from "../../../player/protocol.js" */
/** @import {Send} from "../../../player/types.js" */

import { download, Outdated } from "./download.js";

/**
 * @typedef {Record<"worker" | "loader" | "module" | "wasm" | "library", string>} Parts
 * @typedef {Parts & {first: string[], later: string[], plain: Record<string, string>, size: number, about: object}} EngineFiles
 * @typedef {{ticket: string, body: string, sent: number}} Job
 *
 * @typedef {object} WorkerMessage One with no ticket is for every request that is waiting.
 * @property {string} [ticket]
 * @property {Progress} [progress]
 * @property {string} [reply]
 * @property {boolean} [complete] Every file has been loaded.
 * @property {"offline" | "outdated" | "broken"} [failure]
 */

const BROKEN =
  "Python stopped in this browser, perhaps for lack of memory. Nothing is lost; try again.";

export class WorkerEngine {
  /**
   * @param {string} root
   * @param {EngineFiles} files
   * @param {{oncomplete: () => void, onoutdated: () => void}} listener
   */
  constructor(root, files, listener) {
    this.root = root;
    this.files = files;
    this.listener = listener;
    /** @type {Promise<Worker | undefined> | null} */
    this.worker = null;
    /** @type {Progress | undefined} How far Python has got with starting. */
    this.starting = undefined;
    /** @type {Map<string, {resolve: Function, reject: Function, onProgress: Function}>} */
    this.waiting = new Map();
  }

  start() {
    this.worker ??= this.newWorker().catch((error) => {
      this.receive({ failure: error instanceof Outdated ? "outdated" : "offline" });
      return undefined;
    });
    return this.worker;
  }

  /** Starts a worker from a blob, since some servers give scripts a type that will not run. */
  async newWorker() {
    const source = await (await download(this.root + this.files.worker)).text();
    const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    const worker = new Worker(script, { type: "module" });
    worker.onmessage = ({ data }) => this.receive(data);
    worker.onerror = () => this.receive({ failure: "broken" });
    worker.postMessage({ root: this.root, files: this.files });
    return worker;
  }

  /** @type {Send} */
  send = (body, onProgress, signal) => {
    const ticket = URL.createObjectURL(new Blob(["wanted"]));
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", reject);
      this.waiting.set(ticket, { resolve, reject, onProgress });
      if (this.starting) onProgress(this.starting);
      const job = { ticket, body, sent: Date.now() };
      this.start().then((worker) => worker?.postMessage(job));
    }).finally(() => {
      this.waiting.delete(ticket);
      URL.revokeObjectURL(ticket);
    });
  };

  /** @param {WorkerMessage} message */
  receive({ ticket, progress, reply, complete, failure }) {
    this.starting = ticket ? undefined : progress;
    for (const [own, request] of this.waiting) {
      if (ticket && own !== ticket) continue;
      if (progress) request.onProgress(progress);
      else if (reply) request.resolve(JSON.parse(reply));
      else if (failure === "broken") request.resolve({ kind: "Refusal", reason: BROKEN });
      else if (failure) request.reject(new Error(failure));
    }
    if (complete) this.listener.oncomplete();
    if (failure === "outdated") this.listener.onoutdated();
    if (!failure) return;
    // The next request starts a new worker.
    this.worker?.then((worker) => worker?.terminate());
    this.worker = null;
  }
}
