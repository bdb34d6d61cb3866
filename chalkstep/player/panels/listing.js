/** The lit line of the pseudocode. It opens to show the rest, or the real Python. */

/** @import {Frame} from "../types.js" */
/** @import {Film} from "../engine/film.js" */

import { el, reveal, setPressed, textButton } from "../base/dom.js";
import { chevron } from "../base/menu.js";
import { recall, remember } from "../work/web_storage.js";

const REMEMBERED = "chalkstep-code";

export class Listing {
  /** @param {HTMLElement} neighbour A button that shares the line under the code. */
  constructor(neighbour) {
    /** @type {boolean | undefined} Until the user chooses, the code is open if it has room. */
    this.wantsAll = recall("localStorage", REMEMBERED)?.isOpen;
    this.isOpen = false;
    this.opener = textButton("Code", () => {
      this.wantsAll = !this.isOpen;
      remember("localStorage", REMEMBERED, { isOpen: this.wantsAll });
      this.open(this.wantsAll);
    });
    this.opener.append(chevron());
    this.showsPython = false;
    this.lines = el("div", { class: "cs-lines", tabindex: 0, role: "group", "aria-label": "Code" });
    this.toggle = textButton(
      "Python",
      () => {
        this.showsPython = !this.showsPython;
        setPressed(this.toggle, this.showsPython);
        if (this.film) this.show(this.film, this.frame);
        this.revealLine();
      },
      { "aria-pressed": "false" },
    );
    this.code = el("div", { class: "cs-code", "data-testid": "pseudocode" }, this.lines);
    const buttons = el("footer", {}, neighbour, this.opener, this.toggle);
    this.element = el("section", { class: "cs-listing" }, this.code, buttons);
    /** @type {Film | null} */
    this.film = null;
    /** @type {Frame | null} */
    this.frame = null;
    this.text = "";
    this.open(this.wantsAll ?? false);
  }

  /** @param {boolean} isOpen */
  open(isOpen) {
    this.isOpen = isOpen;
    this.opener.ariaExpanded = String(isOpen);
    this.element.classList.toggle("cs-open", isOpen);
    this.toggle.hidden = !isOpen;
    this.lines.tabIndex = isOpen ? 0 : -1;
    this.revealLine();
  }

  /**
   * Opens the code if nothing else needs the room.
   * @param {() => boolean} isCrowded Measures the page as it stands.
   */
  fit(isCrowded) {
    if (this.wantsAll !== undefined) return;
    this.open(true);
    if (isCrowded()) this.open(false);
  }

  revealLine() {
    if (this.isOpen) reveal(this.lines, this.lines.querySelector("[aria-current]"));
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
