/** Asks Python from inside a dialog, which covers the player's own progress and notices. */

/** @import {Progress, Replies, Request} from "../protocol.js" */
/** @import {Engine} from "../engine/engine.js" */

import { el, setText } from "../base/dom.js";
import { refusalTo } from "../engine/engine.js";

export class Activity {
  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
    this.doing = el("span");
    this.bar = el("progress", { max: 1 });
    this.progress = el("label", { class: "cs-activity", hidden: true }, this.doing, this.bar);
    this.fault = el("p", { class: "cs-fault cs-trouble" });
    this.underWay = 0;
  }

  /**
   * @template {Request} Asked
   * @param {Asked | Promise<Asked>} request
   * @param {string} doing
   * @param {AbortSignal} [signal]
   * @returns {Promise<Replies[Asked["kind"]] | undefined>} It is undefined if the request was
   *   refused or cancelled.
   */
  async ask(request, doing, signal) {
    const onProgress = this.show.bind(this);
    this.underWay++;
    this.show({ doing, share: 0 });
    try {
      return await this.engine
        .ask(/** @type {Asked} */ (await request), { signal, onProgress })
        .catch(refusalTo((reason) => this.showError(reason)));
    } finally {
      this.progress.hidden = !--this.underWay;
    }
  }

  /** @param {Pick<Progress, "doing" | "share">} progress */
  show({ doing, share }) {
    this.progress.hidden = false;
    setText(this.doing, `${doing}…`);
    if (share) this.bar.value = share;
    else this.bar.removeAttribute("value");
  }

  /** @param {string} fault */
  showError(fault) {
    this.fault.role = fault ? "alert" : null;
    setText(this.fault, fault);
  }
}
