/**
 * Migrates the tables that format 1 stored. They are packed, in a database of their own, and only
 * Python can read their names.
 */

/** @import {Engine} from "../engine/engine.js" */
/** @import {TableLibrary} from "./library.js" */

import { refusalTo } from "../engine/engine.js";
import { finished } from "./store.js";

/**
 * Moves the old tables to the library, under the keys that old addresses name.
 * @param {TableLibrary} library
 */
export async function migrateOldTables({ store }) {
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
 * @param {TableLibrary} library
 * @param {Engine} engine
 */
export async function describeOldTables(library, engine) {
  for (const key of library.keys.filter((key) => !library.store.get(key, "source").hash)) {
    const asked = engine.ask({ kind: "Describe", table: await library.stored(key) });
    const facts = await asked.catch(refusalTo(() => {}));
    const about = library.store.get(key, "source");
    if (!facts || !about) continue;
    library.store.put(key, "source", { ...about, hash: facts.source?.hash, label: facts.label });
    if (!library.facts(key)) library.learn(facts, 0);
  }
}
