/** The tabs of charts, diagrams and sheets beside the stage. */

/** @import {Frame, Part} from "../types.js" */
/** @import {Player} from "../player.js" */

import { el, iconButton, press, sameItems, textButton } from "../base/dom.js";
import { setBlocks } from "./blocks.js";
import { Board } from "./board.js";
import { Chart } from "./chart.js";
import { Diagram } from "./diagram.js";

export class Sheet {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.element = el("div", { class: "cs-sheet cs-blocks", tabindex: 0, role: "group" });
    /** @type {{marks: Part[]} | null} */
    this.lit = null;
  }

  /**
   * @param {Part} panel
   * @param {Frame | null} frame
   */
  show(panel, frame) {
    const blocks = frame?.over?.[panel.name] ?? panel.blocks;
    this.element.setAttribute("aria-label", panel.tab);
    this.element.classList.toggle("cs-featured", Boolean(panel.presents));
    setBlocks(this.element, blocks, this.player.applier);
  }

  draw() {}
}

const KINDS = { Board, Chart, Diagram, Sheet };

export class Panels {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.tabs = el("div", { class: "cs-tabs", role: "group", "aria-label": "Panels" });
    this.body = el("div", { class: "cs-panel-body" });
    this.enlarge = iconButton("expand", "Enlarge the panel", () =>
      press(this.enlarge, this.element.classList.toggle("cs-enlarged")),
    );
    this.element = el(
      "section",
      { class: "cs-panels", "data-testid": "panels" },
      el("header", {}, this.tabs, this.enlarge),
      this.body,
    );
    /** @type {Part[]} */
    this.panels = [];
    /** @type {Map<string, Board | Diagram | Sheet>} */
    this.views = new Map();
    /** @type {Frame | null} */
    this.frame = null;
    this.tab = "";
  }

  /** For another page. */
  reset() {
    Object.assign(this, { panels: [], views: new Map(), tab: "" });
    this.tabs.replaceChildren();
    press(this.enlarge, this.element.classList.toggle("cs-enlarged", false));
  }

  /** @param {Part[]} panels */
  load(panels) {
    const [before, tabs] = [this.panels, panels].map((list) => [
      ...new Set(list.map(({ tab }) => tab)),
    ]);
    // A tab that has just come to lead answers what the user has just done.
    const led = this.panels.filter(({ leads }) => leads).map(({ tab }) => tab);
    const wanted = panels.find(({ leads, tab }) => leads && !led.includes(tab))?.tab;
    this.panels = panels;
    this.element.hidden = !panels.length;
    if (String(before) !== String(tabs))
      this.tabs.replaceChildren(...tabs.map((tab) => textButton(tab, () => this.open(tab))));
    this.open(wanted ?? (tabs.includes(this.tab) ? this.tab : tabs[0]));
  }

  /** @param {string} tab */
  open(tab) {
    this.tab = tab;
    for (const button of this.tabs.children) press(button, button.textContent === tab);
    const elements = this.shown.map((panel) => this.viewOf(panel).element);
    if (!sameItems(this.body.children, elements)) this.body.replaceChildren(...elements);
    this.show(this.frame);
  }

  get shown() {
    return this.panels.filter(({ tab }) => tab === this.tab);
  }

  /** @param {Part} panel */
  viewOf({ kind, name }) {
    const view =
      this.views.get(kind + name) ??
      new KINDS[/** @type {keyof typeof KINDS} */ (kind)](this.player);
    this.views.set(kind + name, view);
    return view;
  }

  /** @param {Frame | null} frame */
  show(frame) {
    this.frame = frame;
    for (const panel of this.shown) this.viewOf(panel).show(panel, frame);
  }
}
