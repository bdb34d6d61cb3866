/**
 * Stores the user's work in IndexedDB. Small records are kept in groups; every tab has them in
 * memory and is told when they change. Long texts are read only when they are needed.
 *
 * A write never reads first. So it is under way before a reload can stop it, and a tab that is
 * behind cannot overwrite more than the one record that it means to change.
 */

/** @typedef {(group: string, name: string, elsewhere: boolean) => void} Listener */

import { Signal } from "../base/signal.js";

const NAME = "chalkstep-work";

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function finished(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Store {
  constructor() {
    /** The browser would not store a record, so it is only in memory. */
    this.onRefusal = new Signal();
    /** @type {Map<string, Map<string, any>>} */
    this.groups = new Map();
    /** @type {Map<string, string>} */
    this.texts = new Map();
    /** @type {Listener[]} */
    this.listeners = [];
    /** @type {IDBDatabase | null} */
    this.database = null;
    this.tabs = new BroadcastChannel(NAME);
    this.hasAskedToKeep = false;
  }

  /**
   * @param {Listener} listener
   * @returns {() => void} Removes the listener.
   */
  listen(listener) {
    this.listeners.push(listener);
    return () => {
      this.listeners = this.listeners.filter((one) => one !== listener);
    };
  }

  /**
   * Asks for persistent storage. Without it, a browser that is short of space may clear the site's
   * data.
   */
  askToKeep() {
    if (this.database && !this.hasAskedToKeep) navigator.storage?.persist?.().catch(() => {});
    this.hasAskedToKeep = true;
  }

  async open() {
    /** @type {MessageEvent[]} */
    const meanwhile = [];
    this.tabs.onmessage = (event) => meanwhile.push(event);
    try {
      const opening = indexedDB.open(NAME, 1);
      opening.onupgradeneeded = () => {
        for (const kind of ["records", "texts"])
          opening.result.createObjectStore(kind, { keyPath: ["group", "name"] });
      };
      this.database = await finished(opening);
      this.database.onversionchange = () => this.database?.close();
      const records = this.database.transaction("records").objectStore("records").getAll();
      for (const { group, name, value } of await finished(records)) this.note(group, name, value);
    } catch {
      this.database = null;
    }
    /** @param {MessageEvent} event */
    const hear = ({ data: [group, name, value] }) => {
      this.note(group, name, value);
      for (const listener of this.listeners) listener(group, name, true);
    };
    meanwhile.forEach(hear);
    this.tabs.onmessage = hear;
  }

  /**
   * @param {string} group
   * @param {string} name
   */
  get(group, name) {
    return this.groups.get(group)?.get(name);
  }

  /**
   * @param {string} group
   * @param {string} name
   * @param {unknown} value Undefined deletes the record.
   * @param {string} [text] A long text that goes with it.
   * @returns {Promise<boolean>} Whether it is safely stored.
   */
  async put(group, name, value, text) {
    this.note(group, name, value);
    this.askToKeep();
    if (text !== undefined) this.texts.set(`${group} ${name}`, text);
    const stored = new Promise((resolve, reject) => {
      const writing = /** @type {IDBDatabase} */ (this.database).transaction(
        ["records", "texts"],
        "readwrite",
      );
      const [records, texts] = ["records", "texts"].map((kind) => writing.objectStore(kind));
      if (value === undefined) for (const store of [records, texts]) store.delete([group, name]);
      else records.put({ group, name, value });
      if (text !== undefined) texts.put({ group, name, text });
      Object.assign(writing, { oncomplete: resolve, onabort: reject });
      writing.commit();
    }).then(
      () => true,
      () => false,
    );
    for (const listener of this.listeners) listener(group, name, false);
    if (await stored) this.tabs.postMessage([group, name, value]);
    else this.onRefusal.emit();
    return stored;
  }

  /**
   * @param {string} group
   * @param {string} name
   * @returns {Promise<string | null>}
   */
  async text(group, name) {
    if (!this.texts.has(`${group} ${name}`) && this.database) {
      const texts = this.database.transaction("texts").objectStore("texts");
      const found = await finished(texts.get([group, name]));
      if (found) this.texts.set(`${group} ${name}`, found.text);
    }
    return this.texts.get(`${group} ${name}`) ?? null;
  }

  /**
   * @param {string} group
   * @param {string} name
   * @param {unknown} value
   */
  note(group, name, value) {
    const records = this.groups.get(group) ?? new Map();
    this.groups.set(group, records);
    if (value !== undefined) records.set(name, value);
    else {
      records.delete(name);
      this.texts.delete(`${group} ${name}`);
    }
  }
}
