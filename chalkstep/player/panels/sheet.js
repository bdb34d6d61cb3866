/** A panel of formulas, tables and notes. */

/** @import {Sheet as SheetPanel} from "../vocabulary.js" */
/** @import {Frame} from "../types.js" */
/** @import {Needs} from "../services.js" */

import { el } from "../base/dom.js";
import { setBlocks } from "./blocks.js";
import { blocksOver } from "./overlays.js";

export class Sheet {
  /** @param {Needs<"commands">} services */
  constructor({ commands }) {
    this.commands = commands;
    this.element = el("div", { class: "cs-sheet cs-blocks", tabindex: 0, role: "group" });
  }

  /**
   * @param {SheetPanel} panel
   * @param {Frame | null} frame
   */
  show(panel, frame) {
    this.element.setAttribute("aria-label", panel.tab);
    this.element.dataset.panel = panel.name;
    this.element.classList.toggle("cs-featured", panel.presents);
    setBlocks(this.element, blocksOver(frame, panel.name) ?? panel.blocks, this.commands.applier);
  }
}
