/** The parameters by which a host has embedded the app, which every address must keep. */
export function embedding() {
  return [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith("embed"));
}

/**
 * Goes to another of the app's pages by a history event, which Streamlit follows in the same session.
 * @param {string} link
 */
export function visit(link) {
  const address = new URL(link, location.href);
  for (const [name, value] of embedding()) address.searchParams.append(name, value);
  history.pushState(null, "", address);
  // Streamlit sends a request on a timer. One that followed this event could break the next page.
  setTimeout(() => {
    // Meanwhile, a run of the old page may have put its own path back.
    history.replaceState(null, "", address);
    dispatchEvent(new PopStateEvent("popstate"));
  });
}
