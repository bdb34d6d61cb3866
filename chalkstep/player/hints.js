/** Pointing at writing, or tapping it: a symbol says what it is, and a number lights its point. */

/** @import {Screen} from "./screen.js" */

import { el } from "./base/dom.js";

const GAP = 6;

export class Hints {
  element = el("div", { class: "cs-tooltip", role: "tooltip", hidden: true });

  /**
   * @param {HTMLElement} root
   * @param {() => Screen[]} screens Returns those that are in view.
   */
  constructor(root, screens) {
    this.root = root;
    this.screens = screens;
    this.number = 0;
    root.addEventListener("pointerover", ({ target }) => this.pointAt(target));
    root.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") this.pointAt(null);
    });
  }

  /** @param {EventTarget | null} target */
  pointAt(target) {
    const element = target instanceof Element ? target : null;
    const screens = this.screens();
    const { film } = screens.find(({ working }) => working.contains(element)) ?? screens[0];
    this.explain(element?.closest("[data-symbol]"), film?.about.symbols ?? {});
    const number = Number(element?.closest("[data-from]")?.getAttribute("data-from") ?? 0);
    if (number === this.number) return;
    this.number = number;
    for (const screen of screens) screen.lightPoint(number);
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
