/** The player's host in the app. It changes the page and the address, and calls the engine. */

/** @import {Host, Send} from "../../player/types.js" */

import { wasReturnedTo } from "../web/arrival.js";
import { addressOf, linkInAddress, visit } from "./address.js";
import {
  announceAddress,
  cloudWindow,
  FOR_STREAMLIT,
  isConnected,
  outerPath,
  sendQueryToCloud,
} from "./internals.js";

const BUSY_STATUSES = [408, 429];
export const BLOCKED =
  "A proxy or a sign-in page may be in the way: whoever hosts Chalkstep must pass that route on.";

/** @implements {Host} */
export class StreamlitHost {
  /**
   * @param {string} folder The address of the engine and the player's files.
   * @param {string} page
   */
  constructor(folder, page) {
    this.folder = new URL(folder, location.href);
    /** The name by which other computers reach this one, if the address has only `localhost`. */
    this.hostname = "";
    this.link = linkInAddress().replace(/^[^?]*/, page);
    /** The page that Streamlit has drawn around the player. */
    this.drawn = page;
    /** @type {(() => void)[]} */
    this.waiting = [];
    const cloud = cloudWindow();
    this.returning = [window, cloud ?? window].some(wasReturnedTo);
    /** @type {Host["onmove"]} */
    this.onmove = undefined;
    addEventListener("popstate", ({ isTrusted, state }) => {
      if (state === FOR_STREAMLIT) return;
      this.link = linkInAddress();
      this.onmove?.(isTrusted);
    });
    if (cloud === top) {
      // The app is the whole of Cloud's page, so it takes the keyboard without a click.
      focus();
      document.documentElement.classList.add("cs-under-badge");
    }
  }

  get page() {
    return this.link.split("?")[0];
  }

  get base() {
    const address = new URL(this.page, location.href);
    address.hostname = this.hostname || address.hostname;
    return address.origin + outerPath(address.pathname);
  }

  /** @type {Send} */
  send = async (body, onProgress, signal) => {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`${this.folder}engine`, { method: "POST", body, headers, signal });
    if (response.status === 413)
      return { kind: "Refusal", reason: "The server takes nothing so large." };
    const answer = `${this.folder.pathname}engine answered with status ${response.status}`;
    // A proxy gives these statuses while the server restarts, so the player will try again.
    if (response.status >= 500 || BUSY_STATUSES.includes(response.status))
      throw new Error(answer, { cause: answer });
    if (!response.ok || !response.body || response.headers.get("Content-Type")?.includes("html"))
      return { kind: "Refusal", reason: `${answer}, and no reply from Chalkstep. ${BLOCKED}` };
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let text = ""; ; ) {
      const { value, done } = await reader.read();
      if (done) throw new Error("The reply was cut off.");
      const lines = value.split("\n");
      lines[0] = text + lines[0];
      text = lines.pop() ?? "";
      for (const message of lines.map((line) => JSON.parse(line))) {
        // Asking again would only interrupt the reload.
        if (message.upgraded) return new Promise(() => location.reload());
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
    sendQueryToCloud();
    return true;
  }

  /** @param {string} page */
  async reach(page) {
    if (page !== this.page) {
      this.link = page;
      visit(page, FOR_STREAMLIT);
    }
    // After an outage, the engine answers long before Streamlit reconnects. Until it does, the
    // player stays in whichever page is drawn.
    while (this.drawn !== page && this.page === page && (isConnected() || !this.drawn))
      await new Promise((resolve) => this.waiting.push(() => resolve(0)));
  }

  /**
   * Notes that Streamlit has drawn a page or, for "", has removed one.
   * @param {string} page
   */
  pageDrawn(page) {
    this.drawn = page;
    for (const resume of this.waiting.splice(0)) resume();
    if (!page || (page === this.page && linkInAddress() === this.link)) return;
    // After a late rerun or a restart, Streamlit puts back an old address. This restores ours.
    history.replaceState(null, "", addressOf(this.link));
    sendQueryToCloud();
    if (page !== this.page) announceAddress(FOR_STREAMLIT);
  }
}
