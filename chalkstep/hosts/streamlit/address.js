/** Reads and changes the app's address. A link is a page's name and its query: "svm?data=moons". */

import { announceAddress } from "./internals.js";

/**
 * Returns whether a parameter is Streamlit's `embed` or `embed_options`, which every address keeps.
 * @param {string} parameter
 */
function isEmbedding(parameter) {
  return parameter.startsWith("embed");
}

export function linkInAddress() {
  const given = location.search.slice(1).split("&");
  const query = given.filter((one) => !isEmbedding(one)).join("&");
  return location.pathname.replace(/.*\//, "") + (query && `?${query}`);
}

/** @param {string} link */
export function addressOf(link) {
  const address = new URL(link || "./", location.href);
  const kept = location.search.slice(1).split("&").filter(isEmbedding);
  address.search = [address.search.slice(1), ...kept].filter(Boolean).join("&");
  return address;
}

/**
 * Goes to another of the app's pages, without a reload.
 * @param {string} link
 * @param {string} [state] The state of the history event.
 */
export function visit(link, state) {
  history.pushState(null, "", addressOf(link));
  announceAddress(state);
}
