/** Runs work that saves a file, and shows its progress, a Cancel button and its result. */

/** @import {Engine} from "../engine/engine.js" */
/** @import {File, Replies, Request} from "../protocol.js" */

import { save } from "../base/bytes.js";
import { el, textButton } from "../base/dom.js";
import { refusalTo } from "../engine/engine.js";

/** @typedef {{[Kind in keyof Replies]: Replies[Kind] extends File ? Kind : never}[keyof Replies]} Writing */

export class Job {
  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
    this.stop = new AbortController();
    this.status = el("p", { role: "status" });
    this.bar = el("progress", { "aria-label": "Progress" });
    const cancel = textButton("Cancel", () => this.cancel());
    this.running = el("div", { class: "cs-running", hidden: true }, this.bar, cancel);
    this.element = el("div", { class: "cs-job", hidden: true }, this.running, this.status);
  }

  /**
   * @param {(signal: AbortSignal) => Promise<string>} work It returns the message to show at the
   *   end.
   */
  async run(work) {
    const { stop } = this;
    this.element.closest("dialog")?.addEventListener("close", () => stop.abort());
    this.report(0, "Writing the file…");
    const result = await work(stop.signal).catch(refusalTo((reason) => this.end(reason, true)));
    if (result) this.end(result);
  }

  /** @param {Extract<Request, {kind: Writing}>} request */
  save(request) {
    return this.run(async (signal) => {
      const file = await this.engine.ask(request, {
        signal,
        onProgress: ({ share, doing }) => this.report(share, `${doing}…`),
      });
      save(file);
      return `Saved ${file.name}.`;
    });
  }

  /**
   * @param {number} share
   * @param {string} doing
   */
  report(share, doing) {
    this.element.hidden = this.running.hidden = false;
    if (share) this.bar.value = share;
    else this.bar.removeAttribute("value");
    this.status.className = "cs-note";
    this.status.textContent = doing;
  }

  /** Cancels all the work in progress. */
  drop() {
    this.stop.abort();
    this.stop = new AbortController();
  }

  cancel() {
    this.drop();
    this.end("Cancelled. Nothing was saved.");
  }

  /** @param {string} result */
  end(result, failed = false) {
    this.running.hidden = true;
    this.status.className = failed ? "cs-fault" : "cs-note";
    this.status.textContent = result;
    this.status.scrollIntoView({ block: "nearest" });
  }
}
