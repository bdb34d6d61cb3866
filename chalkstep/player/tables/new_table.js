/** A table typed from nothing. Its names and cells wait in the store until it is taken. */

/** @import {Heading, Outline} from "../protocol.js" */
/** @import {Needs} from "../services.js" */

import { el } from "../base/dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";

export const NEW_TABLE = "new table";
/** @type {Outline} */
const FIRST = { kind: "Outline", names: "first, second, class", earlier: [] };

export class NewTable {
  /**
   * @param {Needs<"engine" | "store" | "library" | "session">} services
   * @param {() => void} onTaken
   */
  constructor({ engine, store, library, session }, onTaken) {
    this.store = store;
    /** @type {Heading[]} The columns as they were when the names were last left alone. */
    this.settled = [];
    this.names = el("input", {
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      oninput: () => this.keep({ names: this.names.value, earlier: this.settled }),
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        this.editor.entry.focus();
      },
      onblur: () => this.load(),
    });
    this.editor = new Editor(engine, {
      label: "New table",
      action: "Use this table",
      draft: new Draft(store, NEW_TABLE),
      basis: async () => this.outline,
      onTaken: ({ table }) => {
        if (table) session.useTable(library.add(table));
        onTaken();
      },
    });
    this.parts = [
      el("label", {}, "Column names, with the target last", this.names),
      this.editor.element,
    ];
  }

  /** @returns {Outline} */
  get outline() {
    return this.store.get(NEW_TABLE, "outline") ?? FIRST;
  }

  /** @param {Partial<Outline>} change */
  keep(change) {
    this.store.put(NEW_TABLE, "outline", { ...this.outline, ...change });
  }

  /**
   * A half-typed name may match another column's, so cells move only when the names are finished.
   */
  async load() {
    if (this.names.value !== this.outline.names) this.names.value = this.outline.names;
    const layout = await this.editor.load();
    if (layout && (document.activeElement !== this.names || !this.settled.length))
      this.settled = [...layout.columns, ...(layout.spare ?? [])];
  }

  /** @param {string} name The name of the new table's record that has changed. */
  hear(name) {
    if (name === "outline") this.load();
    else this.editor.refresh();
  }
}
