/** All that the player needs of Streamlit: its pages, its address and a way to the engine. */

/** @import {Host, Send} from "../../player/types.js" */

import { addressOf, isEmbedding, visit } from "./history.js";

/** Community Cloud runs an app in an iframe, under this path. */
const CLOUD = "/~/+/";

/** @implements {Host} */
export class StreamlitHost {
  /**
   * @param {string} folder The address of the engine and the player's files.
   * @param {string} page
   * @param {string} hostname What other computers call this one, if its address does not say.
   */
  constructor(folder, page, hostname) {
    this.folder = new URL(folder, location.href);
    this.hostname = hostname;
    this.link = [
      page,
      ...linkInAddress()
        .split(/\?(.*)/s)
        .slice(1, 2),
    ].join("?");
    /** The page whose frame Streamlit has drawn. */
    this.drawn = page;
    /** @type {(() => void)[]} */
    this.waiting = [];
    this.leading = false;
    this.isOnCloud = parent !== window && location.pathname.includes(CLOUD);
    const [arrival] = (this.isOnCloud ? outermost() : window).performance.getEntriesByType(
      "navigation",
    );
    this.returning = /** @type {PerformanceNavigationTiming} */ (arrival)?.type !== "navigate";
    /** @type {Host["onmove"]} */
    this.onmove = undefined;
    addEventListener("popstate", ({ isTrusted }) => {
      if (this.leading) return;
      this.link = linkInAddress();
      this.onmove?.(isTrusted);
    });
    // The app is the whole of Cloud's page, so the keys are its own without a click.
    if (this.isOnCloud) focus();
    new MutationObserver(dismissNotice).observe(document.body, { childList: true });
  }

  get page() {
    return this.link.split("?")[0];
  }

  get base() {
    const address = new URL(this.page, location.href);
    address.hostname = this.hostname || address.hostname;
    return address.origin + address.pathname.replace(CLOUD, "/");
  }

  /** @type {Send} */
  send = async (body, onProgress, signal) => {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`${this.folder}engine`, { method: "POST", body, headers, signal });
    if (response.status === 409) location.reload();
    if (response.status === 413)
      return { kind: "Refusal", reason: "The server takes nothing so large." };
    if (!response.ok || !response.body) throw new Error(response.statusText);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let text = ""; ; ) {
      const { value, done } = await reader.read();
      if (done) throw new Error("The reply was cut off.");
      const lines = value.split("\n");
      lines[0] = text + lines[0];
      text = lines.pop() ?? "";
      for (const message of lines.map((line) => JSON.parse(line))) {
        if (message.kind !== "Progress") return message;
        onProgress(message);
      }
    }
  };

  async plotly() {
    return `${this.folder}plotly.js`;
  }

  /** @param {string} query */
  write(query) {
    const link = `${this.page}?${query}`;
    try {
      history.replaceState(history.state, "", addressOf(link));
    } catch {
      return false;
    }
    this.link = link;
    // The address bar is then Cloud's, which hears of the query only in this way.
    const news = { stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: `?${query}` };
    if (this.isOnCloud) parent.postMessage(news, "*");
    return true;
  }

  /** @param {string} page */
  async reach(page) {
    if (page !== this.page) {
      this.link = page;
      this.lead(() => visit(page));
    }
    while (this.drawn !== page && this.page === page)
      await new Promise((resolve) => this.waiting.push(() => resolve(0)));
  }

  /**
   * Streamlit has drawn a page, or ("") taken one away.
   * @param {string} page
   */
  hear(page) {
    this.drawn = page;
    for (const resume of this.waiting.splice(0)) resume();
    if (!page || (page === this.page && linkInAddress() === this.link)) return;
    // A late run, or a server that has restarted, puts back the address that it last knew.
    history.replaceState(null, "", addressOf(this.link));
    if (page !== this.page) this.lead(() => dispatchEvent(new PopStateEvent("popstate")));
  }

  /** @param {() => void} move A change of address that is news to Streamlit alone. */
  lead(move) {
    this.leading = true;
    move();
    this.leading = false;
  }
}

function linkInAddress() {
  const given = location.search.slice(1).split("&");
  const query = given.filter((one) => !isEmbedding(one)).join("&");
  return location.pathname.replace(/.*\//, "") + (query && `?${query}`);
}

/** @returns {Window} The page around this one, unless it is another site's. */
function outermost() {
  return frameElement ? parent : window;
}

/** Streamlit's notice of a lost connection would cover the stage, and take the next stroke. */
function dismissNotice() {
  const dialogs = [...document.querySelectorAll("[role=dialog]")];
  const notice = dialogs.find(({ textContent }) => textContent?.includes("Connection error"));
  notice?.querySelector("button")?.click();
}
