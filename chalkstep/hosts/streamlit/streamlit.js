/** How to steer Streamlit's frontend, and keep it out of the user's way. */

/** Marks a change of address that is news to Streamlit alone. */
export const FOR_STREAMLIT = "for Streamlit";
const CONNECTION = "data-test-connection-state";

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
 * @param {string} [state]
 */
export function visit(link, state) {
  history.pushState(null, "", addressOf(link));
  dispatchEvent(new PopStateEvent("popstate", { state }));
}

/** Has Streamlit draw the page that the address names. */
export function remind() {
  dispatchEvent(new PopStateEvent("popstate", { state: FOR_STREAMLIT }));
}

export function isConnected() {
  return Boolean(document.querySelector(`[${CONNECTION}=CONNECTED]`));
}

/** Call it on any page; it acts once in a tab. */
export function tame() {
  const tab = /** @type {any} */ (window);
  if (tab.chalkstepTamed) return;
  tab.chalkstepTamed = true;
  // Streamlit posts each address, and so the user's drawing, to whichever site has framed it.
  if (parent !== window && !frameElement) tab.parent = { postMessage() {} };
  new MutationObserver(dismissNotice).observe(document.body, { childList: true });
  // Streamlit forgets a change of page that it could not send.
  const app = /** @type {Element} */ (document.querySelector(`[${CONNECTION}]`));
  new MutationObserver(() => isConnected() && remind()).observe(app, {
    attributeFilter: [CONNECTION],
  });
}

/** Streamlit's notice of a lost connection would cover the stage, and take the keys. */
function dismissNotice() {
  const dialogs = [...document.querySelectorAll("[role=dialog]")];
  const notice = dialogs.find(({ textContent }) => textContent?.includes("Connection error"));
  notice?.querySelector("button")?.click();
}
