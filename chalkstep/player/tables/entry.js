/**
 * Typing in a grid, as in a spreadsheet.
 *
 * One field lies over the active cell and always has the focus. Until the cell is opened it is
 * unseen, with all its text selected. So typing replaces that text, and the clipboard, on-screen
 * keyboards, input methods and screen readers work as in any field.
 */

/** @import {Edit} from "../protocol.js" */
/** @import {Editor} from "./editor.js" */
/** @import {Place} from "./grid.js" */

import { el } from "../base/dom.js";
import { timestamp } from "../base/timestamps.js";

/** @type {Record<string, Place>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Entry {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.grid = editor.grid;
    /** @type {"" | "replacing" | "mending"} Arrows leave a cell that is being replaced. */
    this.mode = "";
    /** @type {{id: number, before: string | undefined, edit: (text: string) => Edit} | null} */
    this.typing = null;
    /** @type {number | null} The column where a run of Tabs began, to which Enter returns. */
    this.home = null;
    this.field = el("textarea", {
      rows: 1,
      wrap: "off",
      autocomplete: "off",
      autocapitalize: "off",
      autocorrect: "off",
      spellcheck: "false",
      hidden: true,
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.onKey(event),
      onbeforeinput: (/** @type {InputEvent} */ event) => this.beforeInput(event),
      oninput: () => this.onInput(),
      onfocus: () => this.mode || this.field.select(),
      // Going to another window, perhaps to copy the rest of a number, is not the end of typing.
      onblur: () => document.activeElement === this.field || this.close(),
      oncopy: (/** @type {ClipboardEvent} */ event) => this.mode || editor.copy(event),
      oncut: (/** @type {ClipboardEvent} */ event) => this.mode || editor.cut(event),
      onpaste: (/** @type {ClipboardEvent} */ event) => this.onPaste(event),
    });
    this.grid.element.append(this.field);
    this.grid.onDraw = () => this.follow();
  }

  focus() {
    this.field.focus({ preventScroll: true });
  }

  /** Puts the field on the active cell. */
  follow() {
    const { field, grid } = this;
    if (!grid.sheet) return;
    const [row, column] = grid.active;
    Object.assign(field.style, grid.boxOf(grid.active));
    field.hidden = false;
    field.ariaLabel = `Row ${row + 1} of ${grid.sheet.columns[column].name}`;
    field.classList.toggle("cs-open", Boolean(this.mode));
    if (this.typing) return;
    const text = grid.sheet.text(row, column) ?? "";
    if (field.value !== text) field.value = text;
    if (!this.mode && document.activeElement === field) field.setSelectionRange(0, text.length);
  }

  /** Opens the active cell, to change part of its text. */
  open(selecting = false) {
    this.mode = "mending";
    this.grid.select(this.grid.active);
    this.focus();
    const { length } = this.field.value;
    this.field.setSelectionRange(selecting ? 0 : length, length);
  }

  close(keeping = true) {
    const { typing, mode } = this;
    this.mode = "";
    this.typing = null;
    if (typing && !keeping) this.editor.draft.remove(typing.id);
    if (mode) this.editor.refresh();
  }

  onInput() {
    const { grid, field, editor } = this;
    if (!grid.sheet) return;
    this.mode ||= "replacing";
    this.typing ??= {
      id: timestamp(),
      before: grid.sheet.text(...grid.active),
      edit: grid.sheet.writer(...grid.active),
    };
    const { id, before, edit } = this.typing;
    if (field.value === before) editor.draft.remove(id);
    else editor.draft.write(id, edit(field.value));
    grid.select(grid.active);
  }

  /** Some on-screen keyboards report Enter only through this event. */
  beforeInput(/** @type {InputEvent} */ event) {
    if (event.inputType !== "insertLineBreak") return;
    event.preventDefault();
    this.enter(1);
  }

  /** @param {ClipboardEvent} event */
  onPaste(event) {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (this.mode && !/[\t\n]/.test(text)) return;
    event.preventDefault();
    this.close();
    if (text) this.editor.paste(text);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const act = event.isComposing || event.altKey ? null : this.actionOf(event);
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {(() => unknown) | null | undefined} If there is no action, the browser handles the
   *   key.
   */
  actionOf({ key, shiftKey, ctrlKey, metaKey }) {
    const { editor, grid, mode } = this;
    const [far, direction] = [ctrlKey || metaKey, shiftKey ? -1 : 1];
    if (key === "Enter") return far ? () => editor.take() : () => this.enter(direction);
    if (key === "Tab") return this.tab(direction);
    if (key === "F2") return () => this.open();
    if (mode) {
      if (key === "Escape" || (far && key === "z")) return () => this.close(false);
      if (mode === "mending" || shiftKey || !(key in ARROWS)) return null;
    }
    const target = this.targetOf(key, far, shiftKey ? grid.corner : grid.active);
    if (target && shiftKey) return () => grid.select(grid.active, target, grid.wholeRows);
    if (target) return () => this.go(target);
    if (key === "Delete" || key === "Backspace") return () => editor.erase(grid.wholeRows);
    if (key === " " && shiftKey) return () => grid.select(grid.active, grid.corner, true);
    /** @type {Record<string, () => void>} */
    const chords = {
      a: () => grid.select([0, 0], [(grid.sheet?.ids.length ?? 0) - 1, 0], true, null),
      z: () => editor.undoOrRedo(-direction),
      y: () => editor.undoOrRedo(1),
    };
    return far ? chords[key.toLowerCase()] : null;
  }

  /**
   * @param {string} key
   * @param {boolean} far
   * @param {Place} from
   * @returns {Place | undefined}
   */
  targetOf(key, far, [row, column]) {
    const { page, sheet } = this.grid;
    const [bottom, right] = [(sheet?.ids.length ?? 0) - 1, (sheet?.columns.length ?? 0) - 1];
    /** @type {Record<string, Place>} */
    const ends = far
      ? {
          ArrowUp: [0, column],
          ArrowDown: [bottom, column],
          ArrowLeft: [row, 0],
          ArrowRight: [row, right],
          Home: [0, 0],
          End: [bottom, right],
        }
      : {
          PageUp: [row - page, column],
          PageDown: [row + page, column],
          Home: [row, 0],
          End: [row, right],
        };
    const step = ARROWS[key];
    return ends[key] ?? (step && [row + step[0], column + step[1]]);
  }

  /**
   * @param {Place} place
   * @param {number | null} home
   */
  go(place, home = null) {
    this.close();
    this.home = home;
    this.grid.select(place);
  }

  /** @param {number} direction */
  enter(direction) {
    const [row, column] = this.grid.active;
    this.go([row + direction, this.home ?? column]);
  }

  /**
   * Past the first cell or the last, Tab leaves the grid.
   * @param {number} direction
   */
  tab(direction) {
    const { sheet, active } = this.grid;
    const width = sheet?.columns.length ?? 1;
    const next = active[0] * width + active[1] + direction;
    if (next < 0 || next >= width * (sheet?.height ?? 0)) return null;
    const [row, column] = [Math.floor(next / width), next % width];
    return () => this.go([row, column], row === active[0] ? (this.home ?? active[1]) : null);
  }
}
