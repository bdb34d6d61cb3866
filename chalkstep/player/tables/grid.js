/** Draws the part of a sheet that is in view, and holds the selection. */

/** @import {Range, Sheet} from "./sheet.js" */

import { el, setChildren, setText } from "../base/dom.js";

/** @typedef {[row: number, column: number]} Place */

/** This many rows are drawn beyond each edge, so that scrolling shows no blank space. */
const MARGIN = 8;

export class Grid {
  /** @param {string} label */
  constructor(label) {
    /** @type {Sheet | null} */
    this.sheet = null;
    /** @type {Place} The cell that takes the keys. */
    this.active = [0, 0];
    /** @type {Place} The selection's opposite corner. */
    this.corner = [0, 0];
    this.wholeRows = false;
    /** @type {Map<string, {text: string, bad: boolean}>} By row id and column key. */
    this.remarks = new Map();
    /**
     * The elements in view. They are reused, so that a click does not lose its target.
     * @type {Map<string, HTMLElement>}
     */
    this.drawn = new Map();
    this.rowHeight = 0;
    /** @type {number[]} Where each column starts, and the last one ends. */
    this.edges = [];
    this.onDraw = () => {};
    this.table = el("div", { role: "grid", "aria-label": label, "aria-multiselectable": "true" });
    this.element = el("div", { class: "cs-grid", onscroll: () => this.draw() }, this.table);
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /** @returns {Range} */
  get range() {
    const [rows, columns] = [0, 1].map((axis) => [this.active[axis], this.corner[axis]]);
    return {
      top: Math.min(...rows),
      bottom: Math.max(...rows) + 1,
      left: this.wholeRows ? 0 : Math.min(...columns),
      right: this.wholeRows ? this.edges.length - 1 : Math.max(...columns) + 1,
    };
  }

  /** How many rows fit. */
  get page() {
    return Math.max(1, Math.floor(this.element.clientHeight / this.rowHeight) - 1);
  }

  /**
   * @param {Place} place
   * @returns {Place}
   */
  within([row, column]) {
    const { height = 1, columns = [0] } = this.sheet ?? {};
    return [clamped(row, height), clamped(column, columns.length)];
  }

  /**
   * @param {Place} active
   * @param {Place} corner
   * @param {Place | null} revealed
   */
  select(active, corner = active, wholeRows = false, revealed = corner) {
    this.active = this.within(active);
    this.corner = this.within(corner);
    this.wholeRows = wholeRows;
    if (revealed) this.reveal(this.within(revealed));
    this.draw();
  }

  /** @param {Place} place */
  reveal([row, column]) {
    this.measure();
    const { element, edges, rowHeight } = this;
    const lowest = (row + 2) * rowHeight - element.clientHeight;
    element.scrollTop = Math.min(Math.max(element.scrollTop, lowest), row * rowHeight);
    if (this.wholeRows) return;
    const least = edges[column + 1] - element.clientWidth;
    element.scrollLeft = Math.min(Math.max(element.scrollLeft, least), edges[column] - edges[0]);
  }

  /**
   * The cell under the pointer, or the nearest one.
   * @param {MouseEvent} event
   */
  placeAt({ clientX, clientY }) {
    const { left, top } = this.table.getBoundingClientRect();
    const column = this.edges.findLastIndex((edge) => edge <= clientX - left);
    return this.within([Math.floor((clientY - top) / this.rowHeight) - 1, column]);
  }

  /** @param {Place} place */
  boxOf([row, column]) {
    const { edges, rowHeight } = this;
    const [left, width] = [edges[column], edges[column + 1] - edges[column]];
    return { top: `${(row + 1) * rowHeight}px`, left: `${left}px`, width: `${width}px` };
  }

  measure() {
    const { sheet, element, table } = this;
    if (!sheet) return;
    const em = Number.parseFloat(getComputedStyle(element).fontSize) || 15;
    const room = (/** @type {number} */ letters) => Math.round((0.58 * letters + 1.2) * em);
    const gutter = room(Math.max(2, sheet.height.toLocaleString("en").length));
    const widths = sheet.columns.map(({ letters = 0 }) => room(letters));
    // Few columns spread out a little, and no column is wider than the screen.
    const free = Math.max(element.clientWidth - gutter, 4 * em);
    const stretch = Math.min(2, Math.max(1, free / widths.reduce((sum, one) => sum + one)));
    this.rowHeight = Math.round(em * (matchMedia("(pointer: coarse)").matches ? 2.3 : 1.9));
    this.edges = [gutter];
    for (const [column, width] of widths.entries())
      this.edges.push(this.edges[column] + Math.floor(Math.min(width * stretch, free)));
    element.style.setProperty("--cs-row", `${this.rowHeight}px`);
    element.style.setProperty("--cs-gutter", `${gutter}px`);
    table.style.width = `${this.edges.at(-1)}px`;
    table.style.height = `${(sheet.height + 1) * this.rowHeight}px`;
    table.ariaRowCount = String(sheet.height + 1);
    table.ariaColCount = String(sheet.columns.length + 1);
  }

  draw() {
    const { sheet, element, drawn } = this;
    if (!sheet) return;
    this.measure();
    this.active = this.within(this.active);
    this.corner = this.within(this.corner);
    const { scrollTop, scrollLeft, clientWidth } = element;
    const first = Math.max(0, Math.floor(scrollTop / this.rowHeight) - MARGIN);
    const rows = span(first, Math.min(sheet.height, first + this.page + 2 * MARGIN));
    const columns = span(0, sheet.columns.length).filter(
      (at) =>
        this.edges[at + 1] > scrollLeft - 200 && this.edges[at] < scrollLeft + clientWidth + 200,
    );
    this.drawn = new Map();
    /** @type {(role: string, row: number, column: number) => HTMLElement} */
    const part = (role, row, column) => {
      const name = `${role} ${row} ${column}`;
      const index = role === "row" ? { "aria-rowindex": row + 2 } : { "aria-colindex": column + 2 };
      const found = drawn.get(name) ?? el("div", { role, ...index });
      this.drawn.set(name, found);
      return found;
    };
    const lines = [-1, ...rows].map((row) => {
      const line = part("row", row, -1);
      const number = part(row < 0 ? "columnheader" : "rowheader", row, -1);
      const cells = columns.map((column) => {
        const cell = part(row < 0 ? "columnheader" : "gridcell", row, column);
        this.fill(cell, sheet, [row, column]);
        return cell;
      });
      setText(number, row < 0 ? "#" : (row + 1).toLocaleString("en"));
      line.style.top = this.boxOf([row, 0]).top;
      line.classList.toggle("cs-spare", row >= sheet.ids.length);
      setChildren(line, [number, ...cells]);
      return line;
    });
    setChildren(this.table, lines);
    this.onDraw();
  }

  /**
   * @param {HTMLElement} cell
   * @param {Sheet} sheet
   * @param {Place} place
   */
  fill(cell, sheet, [row, column]) {
    const { name, key, numeric } = sheet.columns[column];
    const { left, width } = this.boxOf([row, column]);
    const text = row < 0 ? name : sheet.text(row, column);
    const remark = this.remarks.get(`${sheet.ids[row]} ${key}`);
    Object.assign(cell.style, { left, width });
    setText(cell, text ?? "");
    cell.title = remark?.text ?? text ?? "";
    cell.classList.toggle("cs-number", numeric);
    if (row < 0) return;
    const { top, bottom, left: from, right } = this.range;
    cell.ariaSelected = String(row >= top && row < bottom && column >= from && column < right);
    cell.ariaInvalid = remark?.bad ? "true" : null;
    cell.ariaBusy = text === undefined ? "true" : null;
    cell.classList.toggle("cs-active", row === this.active[0] && column === this.active[1]);
    cell.classList.toggle("cs-typed", sheet.typed(row, column) !== undefined);
    cell.classList.toggle("cs-doubted", remark?.bad === false);
  }
}

/**
 * @param {number} place
 * @param {number} count
 */
function clamped(place, count) {
  return Math.max(0, Math.min(place, count - 1));
}

/**
 * @param {number} start
 * @param {number} end
 */
function span(start, end) {
  return Array.from({ length: Math.max(0, end - start) }, (_, offset) => start + offset);
}
