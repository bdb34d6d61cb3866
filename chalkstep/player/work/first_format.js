/** Tables of format 1: packed, in a database of their own, with no name that the browser can read. */

/** @import {Engine} from "../engine/engine.js" */
/** @import {Shelf} from "./shelf.js" */

import { refusalTo } from "../engine/engine.js";
import { finished } from "./store.js";

/**
 * Moves them to the shelf, under the keys that old addresses name.
 * @param {Shelf} shelf
 */
export async function shelveOldTables({ store }) {
  if (!store.database) return;
  const opening = indexedDB.open("chalkstep");
  opening.onupgradeneeded = () => opening.transaction?.abort();
  const old = await finished(opening).catch(() => null);
  if (!old) return;
  const tables = () => old.transaction("tables", "readwrite").objectStore("tables");
  for (const { key, data, used } of await finished(tables().getAll())) {
    const about = { hash: "", label: "Table", private: true, made: 1000 * used };
    if (await store.put(key, "source", about, data)) tables().delete(key);
  }
  old.close();
}

/**
 * Asks Python for their names and sizes.
 * @param {Shelf} shelf
 * @param {Engine} engine
 */
export async function describeOldTables(shelf, engine) {
  for (const key of shelf.keys.filter((key) => !shelf.store.get(key, "source").hash)) {
    const asked = engine.ask({ kind: "Describe", table: await shelf.stored(key) });
    const facts = await asked.catch(refusalTo(() => {}));
    const about = shelf.store.get(key, "source");
    if (!facts || !about) continue;
    shelf.store.put(key, "source", { ...about, hash: facts.source?.hash, label: facts.label });
    if (!shelf.facts(key)) shelf.learn(facts, 0);
  }
}
