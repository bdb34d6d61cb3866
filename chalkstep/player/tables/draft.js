/**
 * Edits that are not applied yet. Each is a record in the store from its first keystroke, so they
 * outlast the dialog and the tab, and two tabs never overwrite each other's.
 */

/** @import {Content, Edit} from "../protocol.js" */
/** @import {OpenTable} from "../types.js" */
/** @import {Needs} from "../services.js" */
/** @import {Store} from "../work/store.js" */

const EDIT = "unapplied ";

/**
 * @param {Store} store
 * @param {string} group
 */
export function hasEdits(store, group) {
  return new Draft(store, group).ids.length > 0;
}

/**
 * Returns the key under which a table's edits are stored. A sample's are in the copy that its first
 * edit made.
 * @param {Needs<"library" | "store">} services
 * @param {OpenTable} table
 */
export function keyOfEdits({ library, store }, { key, facts }) {
  const isCopy = (/** @type {string} */ other) =>
    store.get(other, "source").hash === facts.source?.hash &&
    hasEdits(store, other) &&
    !library.isChanged(other);
  return key || (library.keys.findLast(isCopy) ?? "");
}

export class Draft {
  /**
   * @param {Store} store
   * @param {string} group
   * @param {() => string} makeGroup For a sample, which has none until it is edited.
   */
  constructor(store, group, makeGroup = () => group) {
    this.store = store;
    this.group = group;
    this.makeGroup = makeGroup;
    /** @type {[number, Edit | Content][]} */
    this.undone = [];
  }

  /** Oldest first. */
  get ids() {
    const names = [...(this.store.groups.get(this.group)?.keys() ?? [])];
    const own = names.filter((name) => name.startsWith(EDIT));
    return own.map((name) => Number(name.slice(EDIT.length))).sort((a, b) => a - b);
  }

  /** @returns {(Edit | Content)[]} */
  get edits() {
    return this.ids.map((id) => this.store.get(this.group, EDIT + id));
  }

  /**
   * @param {number} id
   * @param {Edit | Content} edit Takes the place of any that has this id.
   */
  write(id, edit) {
    this.undone = [];
    this.group ||= this.makeGroup();
    this.store.put(this.group, EDIT + id, edit);
  }

  /** @param {number} id */
  remove(id) {
    if (this.store.get(this.group, EDIT + id)) this.store.put(this.group, EDIT + id, undefined);
  }

  /** @param {number[]} ids The edits to take back, which redo can then restore. */
  undo(ids = this.ids.slice(-1)) {
    for (const id of ids.toReversed()) {
      this.undone.push([id, this.store.get(this.group, EDIT + id)]);
      this.remove(id);
    }
    return ids.length ? this.undone.at(-1)?.[1] : undefined;
  }

  redo() {
    const [id, edit] = this.undone.pop() ?? [];
    if (edit) this.store.put(this.group, EDIT + id, edit);
    return edit;
  }
}
