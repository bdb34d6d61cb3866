/** The Dataset list: the user's own tables, which can be renamed and deleted, and the samples. */

/** @import {Option} from "../protocol.js" */
/** @import {Needs} from "../services.js" */

import {
  deleteForGood,
  el,
  iconButton,
  openDialog,
  setChildren,
  setPressed,
  setText,
  textButton,
} from "../base/dom.js";
import { setOptions } from "./form.js";
import { Widget } from "./widget.js";

const OWN = "own ";

export class Datasets {
  /** @param {Needs<"root" | "store" | "library" | "session">} services */
  constructor({ root, store, library, session }) {
    this.root = root;
    this.store = store;
    this.library = library;
    this.session = session;
    /** @type {Option[]} */
    this.samples = [];
    this.widget = new Widget({ kind: "Select", name: "" }, { set: (_, value) => this.use(value) });
    this.select = el("select", { id: this.widget.id, onchange: () => this.use(this.select.value) });
    this.manage = iconButton("add", "Rename or delete your tables", () => this.openManager());
    this.widget.body.append(this.select, this.manage);
    this.shapes = el("div", { class: "cs-shapes", role: "group", "aria-label": "Shape" });
    this.warning = el("p", { class: "cs-fault cs-warning" });
    /** The name of the data in use, for the button that opens the list. */
    this.inUse = el("span", { class: "cs-in-use" });
    this.element = el("div", { class: "cs-datasets" }, this.shapes, this.widget.element);
    this.store.listen((_, name) => ["source", "facts", "name"].includes(name) && this.refresh());
  }

  /** @param {Option[]} samples */
  offer(samples) {
    this.samples = samples;
    if (this.shapes.children.length) return;
    for (const { value, label, picture } of samples.filter(({ picture }) => picture)) {
      const attributes = { type: "button", value, title: label, onclick: () => this.use(value) };
      this.shapes.append(el("button", attributes, el("img", { src: picture, alt: label })));
    }
  }

  /** @param {string} help */
  explain(help) {
    this.widget.show({ label: "Dataset", help }, {}, false);
  }

  refresh() {
    const { library, session } = this;
    const own = library.keys.map((key) => ({
      value: OWN + key,
      label: [library.name(key), this.size(key)].filter(Boolean).join(": "),
      group: "Yours",
    }));
    const { key, facts } = session.scene?.table ?? {};
    const unkept =
      facts && !key && !facts.sample ? [{ value: "", label: facts.label, group: "" }] : [];
    setOptions(this.select, [...unkept, ...own.reverse(), ...this.samples]);
    this.manage.hidden = !own.length;
    if (session.awaits("dataset")) return;
    this.select.value = key ? OWN + key : (facts?.sample ?? "");
    const name = key ? library.name(key) : this.select.selectedOptions[0]?.label;
    setText(this.inUse, name ? `: ${name}` : "");
    for (const button of this.shapes.querySelectorAll("button"))
      setPressed(button, button.value === this.select.value);
  }

  /** @param {string} key */
  size(key) {
    const rows = this.library.facts(key)?.rows;
    return rows === undefined ? "" : `${rows.toLocaleString("en")} row${rows === 1 ? "" : "s"}`;
  }

  /** @param {string} value */
  use(value) {
    if (value.startsWith(OWN)) return this.session.useTable(value.slice(OWN.length));
    this.session.order({ command: { kind: "UseSample", name: value }, slot: "dataset" });
  }

  /** @param {string} text */
  warn(text) {
    Object.assign(this.warning, { role: "alert", textContent: text });
  }

  openManager() {
    const { library, root } = this;
    const rows = library.keys.reverse().map((key) => {
      const name = el("input", {
        value: library.name(key),
        "aria-label": "Name",
        maxlength: 100,
        oninput: () => library.rename(key, name.value),
        onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && dialog.close(),
      });
      const size = el("span", { class: "cs-counter" }, this.size(key));
      const ask = textButton("Delete", () => {
        setChildren(row, [name, sure, keep]);
        keep.focus();
      });
      const keep = textButton("Keep", () => setChildren(row, [name, size, ask]));
      const sure = deleteForGood(() => {
        library.remove(key);
        row.remove();
      });
      const row = el("li", { class: "cs-row" }, name, size, ask);
      return row;
    });
    const dialog = openDialog(
      root,
      "Your tables and drawings",
      el("ul", { class: "cs-own-tables" }, ...rows),
      el("p", { class: "cs-note" }, "They are kept in this browser until you delete them."),
    );
  }
}
