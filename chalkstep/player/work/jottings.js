/** Small things that outlast a reload, and whose loss would cost the user no work. */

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
