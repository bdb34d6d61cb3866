/**
 * All that Chalkstep's JavaScript relies on in Streamlit's frontend beyond its public API.
 * Each entry says why no supported route will do, and names the test that fails if Streamlit
 * changes. Tests that are named without a file are in tests/browser/test_streamlit_internals.py.
 */

/** The state of a history event that only Streamlit should act on. */
export const FOR_STREAMLIT = "for Streamlit";
const CONNECTION = "data-test-connection-state";
/** Community Cloud runs an app under this path, in an iframe of a page of the same origin. */
const CLOUD_PATH = "/~/+/";

/**
 * Makes Streamlit draw the page that the address names, by an event like that of the Back button.
 *
 * `st.switch_page` would change the address only after a trip to the server, so a click would be
 * lost during an outage, and a drawing in the query would have to travel with it.
 *
 * Test: test_streamlit_follows_a_link_without_a_reload
 * @param {string} [state]
 */
export function announceAddress(state) {
  dispatchEvent(new PopStateEvent("popstate", { state }));
}

/**
 * Returns whether Streamlit is connected to its server. It tells a component nothing of that, so
 * this reads an attribute that it keeps for its own tests.
 *
 * Test: test_a_lost_connection_opens_no_dialog_and_the_page_catches_up
 */
export function isConnected() {
  return Boolean(document.querySelector(`[${CONNECTION}=CONNECTED]`));
}

/** Applies the two workarounds below. Every page calls it, and it acts once in a tab. */
export function applyWorkarounds() {
  const tab = /** @type {any} */ (window);
  if (tab.chalkstepHasWorkarounds) return;
  tab.chalkstepHasWorkarounds = true;
  hideAddressFromOtherSites();
  announceAddressOnReconnection();
}

/**
 * Streamlit posts each address, and so the user's drawing, to whichever site has framed the app.
 * It has no option to stop that, so it is given a parent that ignores messages. A parent of the
 * same origin, such as Community Cloud's page, is left alone.
 *
 * Test: test_the_snippet_plays_in_a_course_page_which_hears_no_data, in test_framed.py
 */
function hideAddressFromOtherSites() {
  if (parent !== window && !frameElement) Object.assign(window, { parent: { postMessage() {} } });
}

/**
 * Streamlit forgets a change of page that it could not send, so it is told again.
 *
 * Test: test_a_lost_connection_opens_no_dialog_and_the_page_catches_up
 */
function announceAddressOnReconnection() {
  const app = /** @type {Element} */ (document.querySelector(`[${CONNECTION}]`));
  const observer = new MutationObserver(() => {
    if (isConnected()) announceAddress(FOR_STREAMLIT);
  });
  observer.observe(app, { attributeFilter: [CONNECTION] });
}

/**
 * Returns Community Cloud's outer window, or null on any other host. Cloud has no API for that.
 *
 * Test: test_the_outer_address_on_cloud_follows_the_scene, in test_framed.py, on a stand-in
 */
export function cloudWindow() {
  return frameElement && location.pathname.includes(CLOUD_PATH) ? parent : null;
}

/**
 * Returns a path as the address bar shows it, which on Cloud is without the iframe's prefix.
 * @param {string} path
 */
export function outerPath(path) {
  return path.replace(CLOUD_PATH, "/");
}

/**
 * Puts the query in Cloud's address bar, by the message that Streamlit itself sends.
 * `st.query_params` would need a rerun for every step, and would add to the history each time.
 *
 * Test: test_cloud_is_sent_the_message_that_streamlit_sends
 */
export function sendQueryToCloud() {
  const message = { stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: location.search };
  cloudWindow()?.postMessage(message, location.origin);
}
