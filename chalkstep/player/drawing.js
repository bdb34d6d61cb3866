/**
 * The points on the stage. The browser owns them while it has changes that Python has not
 * acknowledged: a late echo from the server never overwrites a stroke.
 */

/** @import {Envelope, Numbers, Part, Point, Swatch} from "./types.js" */

const MOST_UNDOS = 200;

export class Drawing {
  constructor() {
    /** @type {Map<number, Point>} By the id of their row. */
    this.points = new Map();
    /** @type {Map<number, number>} The ids of changed rows, each with the request that sent it. */
    this.unconfirmed = new Map();
    /** @type {Map<number, Point>[]} */
    this.past = [];
    /** @type {Map<number, Point>[]} */
    this.future = [];
    /** @type {Envelope["table"]} */
    this.table = { lineage: "", basis: "", gone: [], next: 0, ids: [] };
    /** @type {Part} */
    this.stage = { kind: "none" };
    /** @type {Map<number, string>} */
    this.labels = new Map();
    this.subject = "";
    this.nextId = 0;
    this.version = 0;
    this.inStroke = false;
  }

  /**
   * Takes the server's points, but for those with changes that it has yet to confirm.
   * @param {Part} stage
   * @param {Pick<Envelope, "table" | "ack">} envelope
   */
  receive(stage, { table, ack }) {
    for (const [id, request] of this.unconfirmed) if (request <= ack) this.unconfirmed.delete(id);
    const subject = JSON.stringify([table.lineage, stage.names, stage.target, stage.filter]);
    if (subject !== this.subject) {
      Object.assign(this, { subject, past: [], future: [], nextId: 0 });
      this.unconfirmed.clear();
      this.labels.clear();
    }
    const { places = [], colours, palette = [], filled = [] } = stage;
    const gaps = filled.map((/** @type {Numbers} */ rows) => new Set(rows));
    const mine = this.points;
    this.points = new Map(
      table.ids.map((id, row) => [
        id,
        {
          x: places[2 * row],
          y: places[2 * row + 1],
          colour: colours?.[row] ?? null,
          standIns: [0, 1].map((axis) => (gaps[axis]?.has(row) ? places[2 * row + axis] : null)),
        },
      ]),
    );
    for (const id of this.unconfirmed.keys()) this.put(id, mine.get(id));
    for (const { colour, label } of /** @type {Swatch[]} */ (palette))
      this.labels.set(colour, label);
    Object.assign(this, { stage, table, nextId: Math.max(this.nextId, table.next) });
    this.version++;
  }

  /** The changes that follow, up to the next call, are undone together. */
  beginStroke() {
    this.inStroke = false;
  }

  /**
   * @param {Point} point
   * @returns {boolean} False if the stage is full.
   */
  add(point) {
    if (this.points.size >= this.stage.mostPoints) return false;
    this.change(this.nextId++, point);
    return true;
  }

  /**
   * @param {number} id
   * @param {Point | undefined} point Nothing erases the row.
   */
  change(id, point) {
    if (same(this.points.get(id), point)) return;
    if (!this.inStroke) {
      this.past = [...this.past.slice(1 - MOST_UNDOS), new Map(this.points)];
      Object.assign(this, { future: [], inStroke: true });
    }
    this.touch(id, point);
  }

  clear() {
    this.beginStroke();
    for (const id of [...this.points.keys()]) this.change(id, undefined);
  }

  undo() {
    this.travel(this.past, this.future);
  }

  redo() {
    this.travel(this.future, this.past);
  }

  /**
   * Every unconfirmed change, whole, so that a lost or repeated request does no harm.
   * @param {number} request
   */
  edit(request) {
    if (!this.unconfirmed.size) return null;
    const { names, inputs, target, ranges } = this.stage;
    const axes = target ? inputs : 2;
    const [rows, erased] = /** @type {[(number | string | null)[][], number[]]} */ ([[], []]);
    for (const [id, sent] of this.unconfirmed) {
      this.unconfirmed.set(id, Math.min(sent, request));
      const point = this.points.get(id);
      const label = target && point ? [this.labels.get(point.colour ?? 0) ?? ""] : [];
      if (point) rows.push([id, ...cellsOf(point).slice(0, axes), ...label]);
      else erased.push(id);
    }
    const { lineage, basis, gone } = this.table;
    const columns = [...names.slice(0, axes), ...(target ? [target] : [])];
    return { lineage, basis, gone, columns, ranges: ranges.slice(0, axes), rows, erased };
  }

  /**
   * @param {Map<number, Point>[]} from
   * @param {Map<number, Point>[]} to
   */
  travel(from, to) {
    const wanted = from.pop();
    if (!wanted) return;
    to.push(new Map(this.points));
    this.beginStroke();
    for (const id of new Set([...this.points.keys(), ...wanted.keys()])) {
      if (!same(this.points.get(id), wanted.get(id))) this.touch(id, wanted.get(id));
    }
  }

  /**
   * @param {number} id
   * @param {Point | undefined} point
   */
  touch(id, point) {
    this.put(id, point);
    this.unconfirmed.set(id, Number.POSITIVE_INFINITY);
    this.version++;
  }

  /**
   * @param {number} id
   * @param {Point | undefined} point
   */
  put(id, point) {
    if (point) this.points.set(id, point);
    else this.points.delete(id);
  }
}

/**
 * A coordinate that only fills a gap stays a gap, unless the user has moved it.
 * @param {Point} point
 */
function cellsOf({ x, y, standIns }) {
  return [x, y].map((value, axis) => (value === standIns?.[axis] ? null : value));
}

/**
 * @param {Point | undefined} a
 * @param {Point | undefined} b
 */
function same(a, b) {
  return a?.x === b?.x && a?.y === b?.y && a?.colour === b?.colour;
}
