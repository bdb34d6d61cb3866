/** Stores small values that should survive a reload, but whose loss would cost the user no work. */

/**
 * Stores a value. That may fail, since a browser may be full or deny storage to an iframe.
 * @param {"localStorage" | "sessionStorage"} store
 * @param {string} key
 * @param {unknown} value A falsy value removes the key.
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
