/** The cells as the user sees them: a draft's edits, over a table that is fetched in tiles. */

/** @import {Content, Edit, Heading, Layout, Outline, ReadCells, Table} from "../protocol.js" */
/** @import {Activity} from "./activity.js" */

import { timestamp } from "../base/timestamps.js";

/**
 * Places from 0, without the bottom and the right.
 * @typedef {{top: number, bottom: number, left: number, right: number}} Range
 * @typedef {{top: number, left: number, rows: string[][]}} Tile
 * @typedef {{columns: string[], rows: Map<number, string[]>, erased: number[]}} Layer
 */

const TILE_HEIGHT = 120;
const TILE_WIDTH = 25;
const MOST_TILES = 100;
const FEWEST_ROWS = 8;

/** @type {WeakMap<Edit | Content, Layer>} */
const layers = new WeakMap();

/** @param {Edit | Content} made */
function layerOf(made) {
  if (!layers.has(made)) {
    /** @type {Edit} */
    const {
      columns,
      rows,
      erased = [],
    } = made.kind === "Edit" ? made : JSON.parse(made.text ?? "");
    layers.set(made, { columns, rows: new Map(rows), erased });
  }
  return /** @type {Layer} */ (layers.get(made));
}

export class Sheet {
  /**
   * @param {Table | Outline} basis
   * @param {Layout} layout
   * @param {Activity} activity
   * @param {() => void} onTile
   */
  constructor(basis, { columns, runs }, activity, onTile) {
    this.basis = basis;
    /** @type {Heading[]} */
    this.columns = columns;
    this.activity = activity;
    this.onTile = onTile;
    /** @type {Map<number, number>} From a row's id to its place in the table. */
    this.places = new Map();
    for (const [first, length] of runs)
      for (let id = first; id < first + length; id++) this.places.set(id, this.places.size);
    /** @type {number[]} The rows in view, without the spare ones. */
    this.ids = [];
    /** @type {Layer[]} */
    this.layers = [];
    /** @type {Map<string, Tile>} */
    this.tiles = new Map();
    this.fetching = false;
  }

  get height() {
    return Math.max(this.ids.length + 1, FEWEST_ROWS);
  }

  /** @param {(Edit | Content)[]} edits */
  overlay(edits) {
    this.layers = edits.map(layerOf);
    const erased = new Set(this.layers.flatMap(({ erased }) => erased));
    const written = new Set(this.layers.flatMap(({ rows }) => [...rows.keys()]));
    const added = [...written].filter((id) => !this.places.has(id)).sort((a, b) => a - b);
    this.ids = [...this.places.keys()].concat(added).filter((id) => !erased.has(id));
  }

  /**
   * @param {number} row
   * @param {number} column
   * @returns {string | undefined} What an edit has put in the cell.
   */
  typed(row, column) {
    const [id, { key }] = [this.ids[row], this.columns[column]];
    const layer = this.layers.findLast(
      ({ rows, columns }) => rows.has(id) && columns.includes(key),
    );
    return layer && (layer.rows.get(id)?.[layer.columns.indexOf(key)] ?? "");
  }

  /**
   * @param {number} row
   * @param {number} column
   * @param {Tile} [tile] The tile to read, in place of the cached ones.
   * @returns {string | undefined} It is undefined while the cell is being fetched.
   */
  text(row, column, tile) {
    const [typed, place] = [this.typed(row, column), this.places.get(this.ids[row])];
    if (typed !== undefined || place === undefined) return typed ?? "";
    tile ??= this.tileAt(place, column);
    return tile?.rows[place - tile.top][column - tile.left];
  }

  /**
   * One tile is fetched at a time, so that a fast scroll asks only for where it ends.
   * @param {number} place
   * @param {number} column
   */
  tileAt(place, column) {
    const [top, left] = [place - (place % TILE_HEIGHT), column - (column % TILE_WIDTH)];
    const name = `${top} ${left}`;
    if (this.tiles.has(name) || this.fetching) return this.tiles.get(name);
    this.fetching = true;
    this.fetch({ top, bottom: top + TILE_HEIGHT, left, right: left + TILE_WIDTH }).then((tile) => {
      // A refusal is not asked for again.
      if (!tile) return;
      this.fetching = false;
      this.tiles.set(name, tile);
      if (this.tiles.size > MOST_TILES) this.tiles.delete([...this.tiles.keys()][0]);
      this.onTile();
    });
  }

  /**
   * @param {Range} range Of the table, without the edits.
   * @returns {Promise<Tile | undefined>}
   */
  async fetch({ top, bottom, left, right }) {
    const table = /** @type {Table} */ (this.basis);
    /** @type {ReadCells} */
    const request = { kind: "ReadCells", table, rows: [top, bottom], columns: [left, right] };
    const reply = await this.activity.ask(request, "Fetching cells");
    return reply && { top, left, rows: reply.rows };
  }

  /** @param {Range} range Of the rows in view. */
  fetchUnder(range) {
    const held = this.ids.slice(range.top, range.bottom).flatMap((id) => this.places.get(id) ?? []);
    return this.fetch({ ...range, top: held[0], bottom: held[held.length - 1] + 1 });
  }

  /**
   * @param {Range} range
   * @param {Tile} [tile]
   * @returns {string | undefined} The text for the clipboard, if every cell has been fetched.
   */
  copy({ top, bottom, left, right }, tile) {
    const lines = [];
    for (let row = top; row < bottom; row++) {
      const cells = [];
      for (let column = left; column < right; column++) {
        const text = this.text(row, column, tile);
        if (text === undefined) return;
        cells.push(/^"|[\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
      }
      lines.push(cells.join("\t"));
    }
    // A last line that is empty counts only if it is ended.
    return lines.join("\n") + (lines.at(-1) ? "" : "\n");
  }

  /**
   * Returns a function that makes this cell's edit. A spare row gets its id now, as do those above
   * it.
   * @param {number} row
   * @param {number} column
   * @returns {(text: string) => Edit}
   */
  writer(row, column) {
    const added = Array.from({ length: Math.max(0, row + 1 - this.ids.length) }, timestamp);
    const [id, columns] = [added.pop() ?? this.ids[row], [this.columns[column].key]];
    return (text) => ({ kind: "Edit", columns, rows: [...blank(added), [id, [text]]] });
  }

  /**
   * @param {Range} range
   * @returns {Edit}
   */
  cleared({ top, bottom, left, right }) {
    const columns = this.columns.slice(left, right).map(({ key }) => key);
    return { kind: "Edit", columns, rows: blank(this.ids.slice(top, bottom)) };
  }

  /**
   * @param {Range} range
   * @returns {Edit}
   */
  withoutRows({ top, bottom }) {
    return { kind: "Edit", columns: [], rows: [], erased: this.ids.slice(top, bottom) };
  }

  /**
   * @param {number} id
   * @param {string} key
   * @returns {[number, number]} −1 for what is not in view.
   */
  placeOf(id, key) {
    return [this.ids.indexOf(id), this.columns.findIndex((column) => column.key === key)];
  }

  /** @param {Edit | Content} edit */
  startOf(edit) {
    const { columns, rows, erased } = layerOf(edit);
    const [id = erased[0]] = rows.keys();
    return this.placeOf(id, columns[0]);
  }
}

/**
 * @param {number[]} ids
 * @returns {Edit["rows"]}
 */
function blank(ids) {
  return ids.map((id) => [id, []]);
}
