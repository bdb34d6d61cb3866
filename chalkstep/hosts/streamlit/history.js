/** The parameters by which another page has embedded the app, which every address must keep. */
export function isEmbedding(/** @type {string} */ parameter) {
  return parameter.startsWith("embed");
}

/** @param {string} link */
export function addressOf(link) {
  const address = new URL(link || "./", location.href);
  const kept = location.search.slice(1).split("&").filter(isEmbedding);
  address.search = [address.search.slice(1), ...kept].filter(Boolean).join("&");
  return address;
}

/**
 * Goes to another of the app's pages by a history event, which Streamlit follows without a reload.
 * @param {string} link
 */
export function visit(link) {
  history.pushState(null, "", addressOf(link));
  dispatchEvent(new PopStateEvent("popstate"));
}
