/** What this browser keeps across a reload: uploaded tables in IndexedDB, and small things. */

const MOST_TABLES = 20;

/** @typedef {{key: string, version: string, data: string, used: number}} Stored */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function finished(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function tables() {
  const opening = indexedDB.open("chalkstep", 1);
  opening.onupgradeneeded = () =>
    opening.result.createObjectStore("tables", { keyPath: "key" }).createIndex("used", "used");
  return (await finished(opening)).transaction("tables", "readwrite").objectStore("tables");
}

/**
 * @param {string} key
 * @returns {Promise<Stored | undefined>}
 */
export async function loadTable(key) {
  return finished((await tables()).get(key));
}

/** @param {{key: string, version: string, data: string}} table */
export async function saveTable(table) {
  const store = await tables();
  await finished(store.put({ ...table, used: Date.now() }));
  const oldestFirst = await finished(store.index("used").getAllKeys());
  for (const key of oldestFirst.slice(0, -MOST_TABLES)) store.delete(key);
}

/**
 * A browser may deny storage to an iframe, or be full.
 * @param {"localStorage" | "sessionStorage"} store
 * @param {string} key
 * @param {unknown} value Nothing forgets the key.
 * @returns {boolean} Whether it worked.
 */
export function remember(store, key, value) {
  try {
    value ? window[store].setItem(key, JSON.stringify(value)) : window[store].removeItem(key);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} store
 * @param {string} key
 */
export function recall(store, key) {
  try {
    return JSON.parse(window[store].getItem(key) ?? "null");
  } catch {
    return null;
  }
}
