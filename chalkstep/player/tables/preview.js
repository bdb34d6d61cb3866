/** A file or pasted cells, as Python understood them. Nothing changes until the table is taken. */

/** @import {Content, Decisions, Preview as Reply, ReadFile, SetControl} from "../protocol.js" */
/** @import {Needs} from "../services.js" */

import { base64Of } from "../base/bytes.js";
import { el, openDialog, setChildren, setText, textButton } from "../base/dom.js";
import { Form } from "../controls/form.js";
import { Activity } from "./activity.js";
import { excerptTable } from "./excerpt.js";

/** @typedef {Needs<"root" | "engine" | "library" | "session">} PreviewNeeds */

const PASTED = "Pasted table.txt";
const TYPING_PAUSE = 150;
const REFUSED = "This file cannot be opened";

/** What was left in the Paste dialog. */
let unused = "";

/**
 * @param {PreviewNeeds} services
 * @param {File} file
 */
export async function openFile(services, file) {
  const preview = new Preview(services, "How the file was understood");
  const { activity, dialog, stop } = preview;
  const offer = /** @type {const} */ ({ kind: "OfferFile", size: file.size });
  if (await activity.ask(offer, "Sending the file", stop.signal)) {
    const content = await file.arrayBuffer().catch(() => null);
    if (content) await preview.read(file.name, new Blob([content]));
    else activity.showError("The browser cannot read it. It may be a folder, or have moved.");
  }
  if (preview.fileForm.widgets.size || !activity.fault.textContent) return;
  dialog.ariaLabel = REFUSED;
  dialog.classList.remove("cs-preview");
  setText(/** @type {Element} */ (dialog.querySelector("h2")), REFUSED);
}

/** @param {PreviewNeeds} services */
export function openPaste(services) {
  const read = () => {
    unused = field.value;
    // The byte order mark tells Python that the text is Unicode.
    const content = unused.trim() ? new Blob(["\ufeff", unused]) : null;
    preview.read(PASTED, content, TYPING_PAUSE);
  };
  const field = el("textarea", { rows: 5, wrap: "off", spellcheck: "false", oninput: read });
  const label = "Cells from a spreadsheet, or lines with commas";
  const preview = new Preview(services, "Paste cells", el("label", {}, label, field));
  preview.onTaken = () => {
    unused = "";
  };
  field.value = unused;
  field.focus();
  field.select();
  read();
}

class Preview {
  /**
   * @param {PreviewNeeds} services
   * @param {string} title
   * @param {Element[]} above
   */
  constructor({ root, engine, library, session }, title, ...above) {
    this.library = library;
    this.session = session;
    this.name = "";
    /** @type {Promise<Content> | null} */
    this.file = null;
    /** @type {Decisions | undefined} The decisions in Python's latest reply. */
    this.decisions = undefined;
    /** @type {SetControl[]} The changes that the user has made since that reply. */
    this.changes = [];
    this.stop = new AbortController();
    this.onTaken = () => {};
    this.activity = new Activity(engine);
    const listener = {
      set: (/** @type {string} */ name, /** @type {string} */ text) => {
        this.changes.push({ kind: "SetControl", name, text });
        this.ask();
      },
      awaits: (/** @type {string} */ name) => this.changes.some((one) => one.name === name),
    };
    this.fileForm = new Form(listener);
    this.columnForm = new Form(listener);
    this.fileForm.element.classList.add("cs-file-form");
    this.columnForm.element.classList.add("cs-column-form");
    this.top = el("div");
    this.notes = el("div", { class: "cs-note" });
    this.use = textButton("Use this table", () => this.ask(true), {
      class: "cs-text-button cs-primary",
    });
    this.buttons = el("div", { class: "cs-dialog-buttons" });
    for (const other of root.querySelectorAll("dialog"))
      if (other.matches(".cs-tables")) other.close();
    this.dialog = openDialog(
      root,
      title,
      ...[...above, this.columnForm.element, this.fileForm.element, this.top, this.notes],
      el("footer", {}, this.activity.fault, this.buttons, this.activity.progress),
    );
    this.dialog.classList.add("cs-tables", "cs-preview");
    this.dialog.addEventListener("close", () => this.stop.abort());
  }

  /**
   * @param {string} name
   * @param {Blob | null} content
   */
  read(name, content, pause = 0) {
    /** @type {Promise<Content> | null} */
    const file = content && base64Of(content).then((text) => ({ kind: "Content", text }));
    this.name = name;
    this.file = file;
    this.decisions = undefined;
    this.changes = [];
    return this.ask(false, pause);
  }

  async ask(taking = false, pause = 0) {
    this.stop.abort();
    this.stop = new AbortController();
    const { signal } = this.stop;
    if (!this.file) return this.show({});
    if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
    const file = await this.file;
    if (signal.aborted || !this.dialog.open) return;
    const { name, decisions, changes } = this;
    const { language } = navigator;
    /** @type {ReadFile} */
    const request = {
      kind: "ReadFile",
      name,
      file,
      language,
      decisions,
      changes,
      taking,
    };
    const reply = await this.activity.ask(request, "Reading", signal);
    if (!reply) return;
    file.hash = reply.hash;
    this.decisions = reply.decisions;
    this.changes = [];
    if (reply.table || reply.link) this.take(reply);
    else this.show(reply);
  }

  /** @param {Reply} reply */
  take({ table, link = "" }) {
    if (table) this.session.useTable(this.library.add(table));
    else this.session.order({ command: { kind: "Open", link, from_file: true } });
    this.onTaken();
    this.dialog.close();
  }

  /** @param {Partial<Reply>} reply */
  show({ file_controls = [], column_controls = [], top, notes = [], fault = "", ways = [] }) {
    const hadFocus = this.buttons.contains(document.activeElement);
    this.fileForm.show(file_controls);
    this.columnForm.show(column_controls);
    this.top.replaceChildren(...(top ? [excerptTable(top, "The first rows")] : []));
    this.notes.replaceChildren(...notes.map((note) => el("p", {}, note)));
    this.activity.showError(fault);
    const offered = ways.map(({ label, decisions }) =>
      textButton(label, () => {
        this.decisions = decisions;
        this.ask();
      }),
    );
    setChildren(this.buttons, top && !fault ? [this.use] : offered);
    if (hadFocus) this.buttons.querySelector("button")?.focus();
  }
}
