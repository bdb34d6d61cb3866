/** Puts the player into a page, from the text of its script and of its styles. */

/**
 * Runs a script that engine/linker.py has joined, and returns its exports.
 * @param {string} script
 * @returns {Promise<any>}
 */
export function importScript(script) {
  // The comment gives the script a name in stack traces and in the browser's debugger.
  const file = new Blob([script, "\n//# sourceURL=chalkstep.js"], { type: "text/javascript" });
  return import(URL.createObjectURL(file));
}

/** @param {string} textContent */
export function addStyles(textContent) {
  document.head.append(Object.assign(document.createElement("style"), { textContent }));
}
