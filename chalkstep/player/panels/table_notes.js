/** The notes on the table, such as the rows that were left out, behind a button that counts them. */

/** @import {Film} from "../engine/film.js" */
/** @import {Needs} from "../services.js" */

import { el, setText } from "../base/dom.js";
import { setBlocks } from "./blocks.js";

const NOTES = "notes";

export class TableNotes {
  /** @param {Needs<"commands" | "drawers">} services */
  constructor({ commands, drawers }) {
    this.commands = commands;
    this.drawers = drawers;
    this.list = el("div", { class: "cs-blocks", "data-testid": "table-notes" });
    this.button = drawers.opener(NOTES);
    this.button.classList.add("cs-note-count");
    drawers.add(NOTES, "Notes on the table", this.list);
  }

  /** @param {Film} film */
  load({ notes, about: { dataNotes } }) {
    const blocks = notes.slice(0, dataNotes);
    const count = blocks.filter(({ kind }) => kind === "Note").length;
    setBlocks(this.list, blocks, this.commands.applier);
    setText(this.button, count === 1 ? "1 note" : `${count} notes`);
    this.drawers.offer(NOTES, count > 0);
  }
}
