/**
 * Undoes and redoes the user's last change. Changes to a table are in the library, and survive the
 * tab. Changes to the scene's settings and handles are remembered here, for one page.
 */

/** @import {Setup, TableFacts} from "../protocol.js" */
/** @import {OpenTable} from "../types.js" */
/** @import {TableLibrary} from "./library.js" */

/**
 * @typedef {{setup: Setup, table: OpenTable | null, facts?: TableFacts}} Snapshot
 * @typedef {{id: number, gesture: number, before: Snapshot, after: Snapshot}} Adjustment
 */

const MOST_REMEMBERED = 200;

export class Undo {
  /** @param {TableLibrary} library */
  constructor(library) {
    this.library = library;
    /** @type {Adjustment[]} */
    this.done = [];
    /** @type {Adjustment[]} */
    this.undone = [];
    /** Counts presses of keys and pointers, so that all of one drag is undone together. */
    this.gesture = 0;
    for (const type of ["pointerdown", "keydown"])
      addEventListener(type, () => this.gesture++, { capture: true });
  }

  /**
   * @param {Adjustment} adjustment Its `id` is a timestamp, so it can be ordered among a table's
   *   changes.
   */
  note(adjustment) {
    const latest = this.done.at(-1);
    if (isSame(adjustment.before, adjustment.after)) return;
    if (latest?.gesture === adjustment.gesture) latest.after = adjustment.after;
    else this.done = [...this.done, adjustment].slice(-MOST_REMEMBERED);
    this.undone = [];
  }

  forget() {
    this.done = [];
    this.undone = [];
  }

  /**
   * @param {string} key The table in use.
   * @param {number} direction −1 for undo, and 1 for redo.
   */
  canUndoOrRedo(key, direction) {
    return Boolean(this.nextAdjustment(direction) ?? this.library.next(key, direction));
  }

  /**
   * @param {string} key
   * @param {number} direction
   * @returns {Snapshot | null} The scene to go to, unless it was the table that changed.
   */
  undoOrRedo(key, direction) {
    const [adjustment, change] = [
      this.nextAdjustment(direction),
      this.library.next(key, direction),
    ];
    // Undo takes the later of the two, and redo the earlier.
    if (!adjustment || (change && direction * (adjustment.id - change.id) > 0)) {
      this.library.undoOrRedo(key, direction);
      return null;
    }
    const [from, to] = direction < 0 ? [this.done, this.undone] : [this.undone, this.done];
    to.push(...from.splice(-1));
    return direction < 0 ? adjustment.before : adjustment.after;
  }

  /** @param {number} direction */
  nextAdjustment(direction) {
    const next = (direction < 0 ? this.done : this.undone).at(-1);
    const key = (direction < 0 ? next?.before : next?.after)?.table?.key;
    return key && !this.library.has(key) ? undefined : next;
  }
}

/** @param {{setup: Setup, table: OpenTable | null}} scene */
export function snapshotOf({ setup, table }) {
  return { setup, table, facts: table?.facts };
}

/**
 * @param {Snapshot} a
 * @param {Snapshot} b
 */
function isSame(a, b) {
  const [first, second] = [a, b].map(({ setup, facts }) => JSON.stringify([setup, facts?.choices]));
  return a.table === b.table && first === second;
}
