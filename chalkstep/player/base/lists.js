/** A setting that is a list is sent as one line of CSV. */

/** @param {Iterable<number | string>} entries */
export function listed(entries) {
  const quoted = (/** @type {string} */ text) =>
    /[",\r\n]|^$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  return Array.from(entries, (entry) => quoted(String(entry))).join(",");
}
