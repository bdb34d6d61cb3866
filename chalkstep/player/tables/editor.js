/** A grid with its draft and its buttons. Python reads what is typed, and says what is wrong. */

/** @import {CheckDraft, Draft as Message, Outline, Table, Verdict} from "../protocol.js" */
/** @import {Engine} from "../engine/engine.js" */
/** @import {Draft} from "./draft.js" */

import { save } from "../base/bytes.js";
import { el, iconButton, textButton } from "../base/dom.js";
import { timestamp } from "../base/timestamps.js";
import { Activity } from "./activity.js";
import { Entry } from "./entry.js";
import { Grid } from "./grid.js";
import { listenForPointing } from "./pointing.js";
import { Sheet } from "./sheet.js";

/**
 * This is longer than a click, so that Apply cannot pass over a warning that the user has not yet
 * seen.
 */
const CHECK_AFTER = 400;

/**
 * @typedef {object} Purpose
 * @property {string} label The grid's name.
 * @property {string} action The main button's text.
 * @property {Draft} draft
 * @property {() => Promise<Table | Outline>} basis
 * @property {(verdict: Verdict) => void} onTaken
 */

export class Editor {
  /**
   * @param {Engine} engine
   * @param {Purpose} purpose
   */
  constructor(engine, purpose) {
    this.purpose = purpose;
    this.draft = purpose.draft;
    this.activity = new Activity(engine);
    this.grid = new Grid(purpose.label);
    this.entry = new Entry(this);
    listenForPointing(this.entry);
    this.loading = new AbortController();
    this.checking = new AbortController();
    this.timer = 0;
    this.taking = false;
    /** @type {Promise<unknown>} Settles once the sheet has its columns, and every pasted range. */
    this.pending = Promise.resolve();
    /** @type {{range: string, text: string | undefined} | null} Fetched for the clipboard. */
    this.fetched = null;
    /** @type {Set<string>} The doubts that are on the screen. */
    this.doubts = new Set();
    this.remarks = el("div", { class: "cs-remarks" });
    this.merging = el("input", {
      type: "checkbox",
      checked: true,
      onchange: () => this.refresh(0),
    });
    this.mergeChoice = el(
      "label",
      { class: "cs-tick", hidden: true },
      this.merging,
      "Merge slips of spelling",
    );
    this.undo = iconButton("undo", "Undo an edit", () => this.undoOrRedo(-1));
    this.redo = iconButton("redo", "Redo an edit", () => this.undoOrRedo(1));
    const primary = { class: "cs-text-button cs-primary", title: "Ctrl+Enter" };
    this.main = textButton(purpose.action, () => this.take(), primary);
    const about =
      "As CSV. Where Upload would guess otherwise, the header marks each column's role.";
    this.element = el(
      "div",
      { class: "cs-editor" },
      el("div", { class: "cs-grid-frame" }, this.grid.element, this.activity.progress),
      this.remarks,
      this.mergeChoice,
      this.activity.fault,
      el(
        "div",
        { class: "cs-dialog-buttons" },
        this.main,
        textButton("Download", () => this.download(), { title: about }),
        textButton("Discard edits", () => this.discard()),
        el(
          "span",
          {},
          textButton("Delete rows", () => this.erase(true)),
          this.undo,
          this.redo,
        ),
      ),
    );
  }

  /** Fetches the columns and the rows' ids: at first, and whenever the basis has changed. */
  load() {
    this.loading.abort();
    this.loading = new AbortController();
    const loaded = this.layOut(this.loading.signal);
    this.pending = Promise.all([this.pending, loaded]);
    return loaded;
  }

  /** @param {AbortSignal} signal */
  async layOut(signal) {
    const basis = await this.purpose.basis();
    const layout = await this.activity.ask({ kind: "LayOut", basis }, "Opening", signal);
    if (!layout) return;
    this.grid.sheet = new Sheet(basis, layout, this.activity, () => this.grid.draw());
    this.refresh(0);
    return layout;
  }

  /** The draft has changed. */
  refresh(pause = CHECK_AFTER) {
    const { draft, grid } = this;
    const { edits } = draft;
    grid.sheet?.overlay(edits);
    this.fetched = null;
    this.undo.disabled = !edits.length;
    this.redo.disabled = !draft.undone.length;
    this.activity.showError("");
    this.cancelCheck();
    if (!edits.length) this.showVerdict({ faults: [], doubts: [], summary: "" });
    else if (!this.entry.typing) this.timer = setTimeout(() => this.check(), pause);
    grid.draw();
  }

  cancelCheck() {
    clearTimeout(this.timer);
    this.checking.abort();
    this.checking = new AbortController();
  }

  /** @returns {Promise<Message>} */
  async message() {
    const basis = await this.purpose.basis();
    const [{ edits }, merge_case] = [this.draft, this.merging.checked];
    return { kind: "Draft", basis, edits, free_id: timestamp(), merge_case };
  }

  /** @param {AbortSignal} [signal] */
  async check(taking = false, signal = this.checking.signal) {
    /** @type {CheckDraft} */
    const request = { kind: "CheckDraft", draft: await this.message(), taking };
    const verdict = await this.activity.ask(request, "Reading the cells", signal);
    if (verdict) this.showVerdict(verdict);
    return verdict;
  }

  /** Ends the typing and waits for pending requests. Each button calls this first. */
  async settle() {
    this.entry.close();
    await this.pending;
    this.activity.showError("");
    this.cancelCheck();
  }

  async take() {
    if (this.taking) return;
    const seen = this.doubts;
    this.taking = true;
    await this.settle();
    const ids = this.draft.ids;
    // An edit that is made meanwhile cancels the request, so that it is never left behind.
    const verdict = await this.check(true);
    this.taking = false;
    if (!verdict) return;
    const obstacle = verdict.faults[0] ?? verdict.doubts.find(({ text }) => !seen.has(text));
    if (obstacle) return this.goTo(obstacle);
    this.purpose.onTaken(verdict);
    for (const id of ids) this.draft.remove(id);
  }

  async download() {
    await this.settle();
    const verdict = await this.check();
    if (!verdict) return;
    if (verdict.faults.length) return this.goTo(verdict.faults[0]);
    const draft = await this.message();
    const file = await this.activity.ask({ kind: "SaveDraft", draft }, "Writing the file");
    if (file) save(file);
  }

  async discard() {
    await this.settle();
    this.draft.undo(this.draft.ids);
  }

  /** @param {Pick<Verdict, "faults" | "doubts" | "summary" | "has_slips">} verdict */
  showVerdict({ faults, doubts, summary, has_slips }) {
    this.mergeChoice.hidden = !has_slips && this.merging.checked;
    const remarks = [...faults, ...doubts];
    this.doubts = new Set(doubts.map(({ text }) => text));
    this.grid.remarks = new Map(
      remarks.map(({ row, column, text }, place) => [
        `${row} ${column}`,
        { text, bad: place < faults.length },
      ]),
    );
    this.remarks.role = remarks.length ? "alert" : null;
    this.remarks.classList.toggle("cs-bad", faults.length > 0);
    this.remarks.replaceChildren(
      ...(summary ? [el("p", {}, summary)] : []),
      ...remarks.map((one) => textButton(one.text, () => this.goTo(one), { class: false })),
    );
    this.grid.draw();
  }

  /** @param {{row: number, column: string}} cell */
  goTo({ row, column }) {
    if (this.grid.sheet) this.entry.go(this.grid.sheet.placeOf(row, column));
    this.entry.focus();
  }

  /** @param {number} direction −1 undoes an edit, and 1 redoes it. */
  async undoOrRedo(direction) {
    await this.settle();
    const edit = direction < 0 ? this.draft.undo() : this.draft.redo();
    this.refresh();
    const [row = -1, column = -1] = (edit && this.grid.sheet?.startOf(edit)) ?? [];
    if (row >= 0) this.grid.select([row, column < 0 ? this.grid.active[1] : column]);
    // A button that has just been disabled would drop the focus out of the dialog.
    if ((direction < 0 ? this.undo : this.redo).disabled) this.entry.focus();
  }

  /** @param {boolean} wholeRows Whether the rows go, and not just what their cells hold. */
  erase(wholeRows) {
    const { sheet, range, active } = this.grid;
    if (!sheet || range.top >= sheet.ids.length) return;
    this.entry.close();
    this.draft.write(timestamp(), wholeRows ? sheet.withoutRows(range) : sheet.cleared(range));
    if (wholeRows) this.grid.select([range.top, active[1]]);
  }

  /** @param {string} text */
  paste(text) {
    const [id, { top: row, left: column }] = [timestamp(), this.grid.range];
    const start = String([this.grid.active, this.grid.corner]);
    this.pending = this.pending.then(async () => {
      const draft = await this.message();
      const request = /** @type {const} */ ({ kind: "PasteCells", draft, text, row, column });
      const pasted = await this.activity.ask(request, "Pasting");
      if (!pasted) return;
      this.draft.write(id, pasted.edit);
      if (this.entry.mode || start !== String([this.grid.active, this.grid.corner])) return;
      const [bottom, right] = [row + pasted.height - 1, column + pasted.width - 1];
      this.grid.select([row, column], [bottom, right], false, null);
    });
  }

  /**
   * @param {ClipboardEvent} event
   * @returns {boolean} False if the cells must first be fetched.
   */
  copy(event) {
    const { sheet, range } = this.grid;
    event.preventDefault();
    const isFetched = this.fetched?.range === JSON.stringify(range);
    const text = isFetched ? this.fetched?.text : sheet?.copy(range);
    if (text !== undefined) event.clipboardData?.setData("text/plain", text);
    else
      sheet?.fetchUnder(range).then((tile) => {
        if (!tile) return;
        this.fetched = { range: JSON.stringify(range), text: sheet.copy(range, tile) };
        // Unlike the Clipboard API, this works in any iframe and without https.
        const isSelected = this.fetched.range === JSON.stringify(this.grid.range);
        if (!isSelected || !document.execCommand(event.type))
          this.activity.showError("The cells took too long to fetch. Copy them again.");
      });
    return text !== undefined;
  }

  /** @param {ClipboardEvent} event */
  cut(event) {
    if (this.copy(event)) this.erase(false);
  }
}
