/** Shows short messages, and the progress of slow work. */

/** @import {Progress} from "./protocol.js" */

import { el } from "./base/dom.js";

export class Notices {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.toast = el("p", { class: "cs-toast", role: "status" });
    this.bar = el("progress", { max: 1 });
    this.doing = el("span");
    this.progress = el("label", { class: "cs-progress", hidden: true }, this.doing, this.bar);
    this.timer = 0;
    /** The message that is shown whenever there is no other. */
    this.standing = "";
  }

  /** @param {string} text */
  say(text) {
    this.toast.textContent = text || this.standing;
    clearTimeout(this.timer);
    if (text) this.timer = setTimeout(() => this.say(""), 3000 + 50 * text.length);
  }

  /** @param {string} text It stays until this is called with "". */
  setStatus(text) {
    this.standing = text;
    this.say("");
  }

  /**
   * @param {boolean} waiting Whether the player is waiting for Python.
   * @param {Progress} [progress]
   */
  showWaiting(waiting, progress) {
    this.root.toggleAttribute("data-busy", waiting);
    this.progress.hidden = !progress;
    if (!progress) return;
    this.doing.textContent = `${progress.doing}…`;
    if (progress.share) this.bar.value = progress.share;
    else this.bar.removeAttribute("value");
  }
}
