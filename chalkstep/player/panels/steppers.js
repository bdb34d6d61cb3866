/** Lays real − and + buttons over a board, one pair for each of its `Stepper` marks. */

/** @import {Stepper} from "../vocabulary.js" */
/** @import {Drawable} from "../stage/drawable.js" */
/** @import {Plot} from "../stage/plot.js" */
/** @import {Needs} from "../services.js" */

import { el, iconButton, setChildren } from "../base/dom.js";

const GAP = 4;

export class Steppers {
  element = el("div", { class: "cs-steppers" });

  /** @param {Needs<"playhead" | "appearance" | "commands">} services */
  constructor({ playhead, appearance, commands }) {
    this.playhead = playhead;
    this.appearance = appearance;
    this.commands = commands;
    /** @type {Map<string, Pair>} By control. A pair outlasts the run, so that it keeps the focus. */
    this.pairs = new Map();
    this.placed = "";
  }

  /**
   * @param {Drawable[]} painted
   * @param {Plot} plot
   */
  show(painted, plot) {
    const marks = this.playhead.changeable ? painted.filter((mark) => mark.kind === "Stepper") : [];
    const placed = JSON.stringify([marks, plot.key, this.appearance.theme.textSize]);
    if (placed === this.placed) return;
    this.placed = placed;
    this.pairs = new Map(marks.map(({ control }) => [control, this.pairFor(control)]));
    setChildren(
      this.element,
      Array.from(this.pairs.values(), ({ element }) => element),
    );
    for (const mark of marks) this.pairs.get(mark.control)?.show(mark, plot);
  }

  /** @param {string} name */
  pairFor(name) {
    const nudge = (/** @type {number} */ by) =>
      this.commands.adjust({ command: { kind: "Nudge", name, by } });
    return this.pairs.get(name) ?? new Pair(nudge);
  }
}

class Pair {
  /** @param {(by: number) => void} nudge */
  constructor(nudge) {
    const button = (/** @type {"minus" | "plus"} */ sign, /** @type {number} */ by) => {
      const made = iconButton(sign, "", () => made.ariaDisabled === "true" || nudge(by));
      return made;
    };
    this.fewer = button("minus", -1);
    this.more = button("plus", 1);
    this.count = el("output");

    this.element = el("div", {}, this.fewer, this.count, this.more);
  }

  /**
   * @param {Stepper} mark
   * @param {Plot} plot
   */
  show({ at, width, text, fewer, more, at_least, at_most }, plot) {
    // A button that was truly disabled would lose the focus at the limit.
    Object.assign(this.fewer, { ariaLabel: fewer, title: fewer, ariaDisabled: String(at_least) });
    Object.assign(this.more, { ariaLabel: more, title: more, ariaDisabled: String(at_most) });
    const [x, y] = plot.pixel(at);
    Object.assign(this.element.style, { left: `${x}px`, top: `${y}px` });
    // Where there is little room, only the number is shown, or nothing.
    for (const shown of [text, text.split(" ")[0], ""]) {
      this.count.textContent = shown;
      if (this.element.offsetWidth + GAP <= plot.px(at[0] + width) - x) break;
    }
  }
}
