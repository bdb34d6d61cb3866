/** The pseudocode with its lit line, and a switch to the real Python. */

/** @import {Frame} from "../types.js" */
/** @import {Film} from "../engine/film.js" */

import { el, reveal, setPressed, textButton } from "../base/dom.js";

export class Listing {
  constructor() {
    this.showsPython = false;
    this.lines = el("div", { class: "cs-lines", tabindex: 0, role: "group", "aria-label": "Code" });
    this.toggle = textButton(
      "Python",
      () => {
        this.showsPython = !this.showsPython;
        setPressed(this.toggle, this.showsPython);
        if (this.film) this.show(this.film, this.frame);
        reveal(this.lines, this.lines.querySelector("[aria-current]"));
      },
      { "aria-pressed": "false" },
    );
    this.element = el(
      "section",
      { class: "cs-listing", "data-testid": "pseudocode" },
      this.lines,
      this.toggle,
    );
    /** @type {Film | null} */
    this.film = null;
    /** @type {Frame | null} */
    this.frame = null;
    this.text = "";
  }

  /**
   * @param {Film} film
   * @param {Frame | null} frame
   */
  show(film, frame) {
    this.film = film;
    this.frame = frame;
    const source = (this.showsPython ? film.about.python : film.about.pseudocode) ?? [];
    if (this.text !== source.join("\n")) {
      this.text = source.join("\n");
      this.lines.replaceChildren(...source.map(lineOf));
      this.lines.classList.toggle("cs-python", this.showsPython);
      this.element.hidden = !source.length;
    }
    const lit = frame && this.lines.children[this.showsPython ? frame.pythonLine : frame.line];
    const before = this.lines.querySelector("[aria-current]");
    if (lit === before) return;
    before?.removeAttribute("aria-current");
    lit?.setAttribute("aria-current", "step");
  }
}

/**
 * Returns a line's element. A long line wraps to its own indent.
 * @param {string} text
 */
function lineOf(text) {
  return el("div", { style: `--cs-indent: ${text.search(/\S|$/)}` }, text.trim() || " ");
}
