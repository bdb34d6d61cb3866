/**
 * The user's tables. Each is a source and a history of changes, so that a stroke is kept without
 * Python's help, and undo only marks a change as undone.
 *
 * A table's group in the store has the records "source", "facts" and "name", one for each change,
 * and one for each page's settings.
 */

/** @import {Content, Setup, Stroke, Table, TableFacts} from "../protocol.js" */
/** @import {OpenTable} from "../types.js" */
/** @import {Store} from "./store.js" */

import { timestamp } from "../base/timestamps.js";
import { mergeStrokes } from "./strokes.js";

/** @typedef {{id: number, made: Stroke | Content, undone: boolean, touched: number}} Change */

/** @typedef {{setup: Setup, data: string}} Visit A page's settings, and what they were made for. */

const CHANGE = "change ";
const VISIT = "visit ";

export class TableLibrary {
  /** @param {Store} store */
  constructor(store) {
    this.store = store;
  }

  /** @param {string} key */
  has(key) {
    return Boolean(this.store.get(key, "source"));
  }

  /** Oldest first. */
  get keys() {
    const made = (/** @type {string} */ key) => this.store.get(key, "source").made;
    const keys = [...this.store.groups.keys()].filter((key) => this.has(key));
    return keys.sort((a, b) => made(a) - made(b));
  }

  /**
   * @param {string} key
   * @returns {(TableFacts & {measured: number}) | undefined} The facts as Python last sent them.
   */
  facts(key) {
    return this.store.get(key, "facts");
  }

  /**
   * @param {string} key
   * @returns {string}
   */
  name(key) {
    return this.store.get(key, "name") ?? this.store.get(key, "source")?.label ?? "";
  }

  /**
   * @param {string} key
   * @param {string} name An empty name restores the original one.
   */
  rename(key, name) {
    this.store.put(key, "name", name.trim() || undefined);
  }

  /**
   * @param {TableFacts} facts With their source.
   * @returns {string} The new table's key.
   */
  add(facts, key = timestamp().toString(36)) {
    const taken = new Set(this.keys.map((other) => this.name(other)));
    let label = facts.label;
    for (let copy = 2; taken.has(label); copy++) label = `${facts.label} ${copy}`;
    const about = { hash: facts.source?.hash, label, private: facts.private, made: timestamp() };
    this.store.put(key, "source", about, facts.source?.text ?? undefined);
    this.learn({ ...facts, key }, timestamp());
    return key;
  }

  /**
   * Returns the key of the table that has exactly these cells, and adds one if there is none. A
   * table whose cells have come from a file becomes private, so that later edits stay out of the
   * address bar.
   * @param {TableFacts} facts With their source.
   */
  keep(facts) {
    const isSame = (/** @type {string} */ key) => {
      const known = this.facts(key);
      if (known?.identity !== facts.identity) return false;
      return this.history(key).every(({ touched }) => touched < known.measured);
    };
    const key = this.keys.find(isSame) ?? this.add(facts);
    const about = this.store.get(key, "source");
    if (facts.private && !about.private) this.store.put(key, "source", { ...about, private: true });
    return key;
  }

  /**
   * @param {TableFacts} facts
   * @param {number} measured The timestamp at which the facts were true.
   */
  learn(facts, measured) {
    const [known, fresh] = [this.facts(facts.key), { ...facts, source: null, measured }];
    const isStale = this.history(facts.key).some(({ touched }) => touched > (known?.measured ?? 0));
    const differs = JSON.stringify({ ...known, measured }) !== JSON.stringify(fresh);
    if (this.has(facts.key) && (isStale || differs)) this.store.put(facts.key, "facts", fresh);
  }

  /**
   * @param {string} key
   * @param {string} page
   * @returns {Visit | undefined} The settings with which the user left the table on that page.
   */
  visit(key, page) {
    return this.store.get(key, VISIT + page);
  }

  /**
   * @param {string} key
   * @param {Visit} visit
   */
  noteVisit(key, visit) {
    const { page } = visit.setup;
    if (this.has(key) && JSON.stringify(visit) !== JSON.stringify(this.visit(key, page)))
      this.store.put(key, VISIT + page, visit);
  }

  /**
   * Deletes a table. The source is deleted first, so that no tab sees the table with only some of
   * its changes.
   * @param {string} key
   */
  remove(key) {
    for (const name of new Set(["source", ...(this.store.groups.get(key)?.keys() ?? [])]))
      this.store.put(key, name, undefined);
  }

  /**
   * @param {string} key
   * @returns {Change[]}
   */
  history(key) {
    const records = [...(this.store.groups.get(key) ?? [])];
    const changes = records.filter(([name]) => name.startsWith(CHANGE));
    return changes.map(([, change]) => change).sort((a, b) => a.id - b.id);
  }

  /** @param {string} key */
  isChanged(key) {
    return this.history(key).length > 0;
  }

  /**
   * Adds a change or, given the `id` of one that is still being made, replaces it.
   * @param {string} key
   * @param {Stroke | Content} made
   * @returns {number} Its id.
   */
  change(key, made, id = 0) {
    const history = this.history(key);
    for (const old of history) if (old.undone) this.store.put(key, CHANGE + old.id, undefined);
    id ||= Math.max(timestamp(), (history.at(-1)?.id ?? 0) + 1);
    const text = made.kind === "Content" ? (made.text ?? undefined) : undefined;
    const kept = text === undefined ? made : { ...made, text: null };
    this.store.put(key, CHANGE + id, { id, made: kept, undone: false, touched: timestamp() }, text);
    return id;
  }

  /**
   * The change that undo (−1) or redo (1) would take.
   * @param {string} key
   * @param {number} direction
   */
  next(key, direction) {
    const history = this.history(key);
    return direction < 0
      ? history.findLast((one) => !one.undone)
      : history.find((one) => one.undone);
  }

  /**
   * @param {string} key
   * @param {number} direction
   */
  undoOrRedo(key, direction) {
    const change = this.next(key, direction);
    if (change)
      this.store.put(key, CHANGE + change.id, {
        ...change,
        undone: direction < 0,
        touched: timestamp(),
      });
  }

  /**
   * @param {string} key
   * @param {number} id
   */
  isDone(key, id) {
    return this.store.get(key, CHANGE + id)?.undone === false;
  }

  /**
   * Returns the table in the form that a request takes.
   * @param {OpenTable} held
   * @returns {Promise<Table>}
   */
  async message({ key, facts: { source, choices } }) {
    if (key) return { ...(await this.stored(key)), choices };
    return { kind: "Table", source: /** @type {Content} */ (source), choices };
  }

  /**
   * @param {string} key
   * @returns {Promise<Table>}
   */
  async stored(key) {
    const { store } = this;
    const about = store.get(key, "source") ?? {};
    const changes = this.history(key)
      .filter(({ undone }) => !undone)
      .map(async ({ id, made }) =>
        made.kind === "Content" ? { ...made, text: await store.text(key, CHANGE + id) } : made,
      );
    return {
      kind: "Table",
      source: { kind: "Content", hash: about.hash, text: await store.text(key, "source") },
      changes: mergeStrokes(await Promise.all(changes)),
      choices: this.facts(key)?.choices,
      key,
      name: store.get(key, "name"),
      private: about.private,
    };
  }
}

/**
 * Whether a record with this name affects what a table holds.
 * @param {string} name
 */
export function altersTable(name) {
  return name === "name" || name.startsWith(CHANGE);
}
