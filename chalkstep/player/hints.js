/**
 * Responds when text is pointed at or tapped: a symbol is explained, and a number lights its point.
 */

/** @import {RunView} from "./run_view.js" */

import { el } from "./base/dom.js";

const GAP = 6;

export class Hints {
  element = el("div", { class: "cs-tooltip", role: "tooltip", hidden: true });

  /**
   * @param {HTMLElement} root
   * @param {() => RunView[]} runViews Returns those that are in view.
   */
  constructor(root, runViews) {
    this.root = root;
    this.runViews = runViews;
    this.number = 0;
    root.addEventListener("pointerover", ({ target }) => this.pointAt(target));
    root.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") this.pointAt(null);
    });
  }

  /** @param {EventTarget | null} target */
  pointAt(target) {
    const element = target instanceof Element ? target : null;
    const runViews = this.runViews();
    const { film } = runViews.find(({ working }) => working.contains(element)) ?? runViews[0];
    this.explain(element?.closest("[data-symbol]"), film?.about.symbols ?? {});
    const number = Number(element?.closest("[data-from]")?.getAttribute("data-from") ?? 0);
    if (number === this.number) return;
    this.number = number;
    for (const runView of runViews) runView.lightPoint(number);
  }

  /**
   * @param {Element | null | undefined} symbol
   * @param {Record<string, string>} meanings
   */
  explain(symbol, meanings) {
    const { element } = this;
    const name = symbol?.getAttribute("data-symbol") ?? "";
    const known = [name, name.split("_")[0]].find((one) => Object.hasOwn(meanings, one));
    if (element.hidden !== !known) element.hidden = !known;
    if (!symbol || !known) return;
    const [letter, index] = known.split(/_(.*)/s);
    const title = el("strong", {}, letter, index ? el("sub", {}, index) : "");
    element.replaceChildren(title, `: ${meanings[known]}`);
    const [at, root] = [symbol, this.root].map((one) => one.getBoundingClientRect());
    const left = Math.min(at.left - root.left, root.width - element.offsetWidth);
    const isLow = at.bottom + GAP + element.offsetHeight > innerHeight;
    const top = isLow ? at.top - GAP - element.offsetHeight : at.bottom + GAP;
    element.style.left = `${Math.max(0, left)}px`;
    element.style.top = `${top - root.top + this.root.scrollTop}px`;
  }
}
