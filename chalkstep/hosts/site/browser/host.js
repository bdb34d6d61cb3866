/** The player's host on the site. It changes the page and the address, and calls the engine. */

/** @import {Host, Send} from "../../../player/types.js" */
/** @import {Core} from "./page.js" */

import { linkAt } from "../../../player/base/links.js";
import { wasReturnedTo } from "../../web/arrival.js";
import { download, unzipped } from "./download.js";
import { prebuiltReply } from "./prebuilt.js";
import { atStep, KeptReplies, openingIn } from "./reopening.js";

/** Marks the history entries that the site has made. A link that is pasted after a # has none. */
const VISITED = "chalkstep";
/** A longer request holds a file or a table, which is not worth reading here. */
const LONGEST_REQUEST = 100_000;

/** @implements {Host} */
export class SiteHost {
  published = true;

  /**
   * @param {string} root
   * @param {string} release
   * @param {Core} core
   * @param {Send} sendToEngine
   * @param {(page: string) => void} draw Draws what surrounds the player.
   */
  constructor(root, release, core, sendToEngine, draw) {
    this.root = root;
    this.course = ` ${new URL(root).pathname}`;
    this.core = core;
    this.draw = draw;
    this.returning = wasReturnedTo(window);
    /** @type {Host["onmove"]} */
    this.onmove = undefined;
    this.sendToEngine = sendToEngine;
    this.preparing = new AbortController();
    this.kept = new KeptReplies(root, release);
    addEventListener("popstate", ({ state }) => this.moved(state === VISITED));
    // This puts the address in the only form that works offline, in case it is bookmarked.
    history.replaceState(VISITED, "", this.addressOf(this.link));
  }

  /** @type {Send} Python does one thing at a time, and what the user waits for comes first. */
  send = (body, onProgress, signal) => {
    this.preparing.abort();
    return this.answer(body, onProgress, signal);
  };

  /** @param {string} body A request that the user may make later, by reloading. */
  prepare(body) {
    this.preparing.abort();
    this.preparing = new AbortController();
    return this.answer(body, () => {}, this.preparing.signal).catch(() => undefined);
  }

  /** @type {Send} Python is asked only if the reply is neither prebuilt nor kept. */
  answer = async (body, onProgress, signal) => {
    if (body.length > LONGEST_REQUEST) return this.sendToEngine(body, onProgress, signal);
    const request = JSON.parse(body);
    const prebuilt = (/** @type {object} */ asked) =>
      prebuiltReply(this.root, this.core.replies, asked, signal);
    const exact = await prebuilt(request);
    const opening = openingIn(request);
    if (exact || !opening) return exact ?? this.sendToEngine(body, onProgress, signal);
    const { command, step } = opening;
    const ready = (await prebuilt({ commands: [command] })) ?? (await this.kept.find(command));
    const moved = atStep(ready, step);
    if (moved) return moved;
    const reply = await this.sendToEngine(body, onProgress, signal);
    if (reply?.kind === "Shown") this.kept.keep(opening, reply).catch(() => {});
    return reply;
  };

  get page() {
    return this.linkOf(location.href).split("?")[0];
  }

  get link() {
    return this.linkOf(location.href);
  }

  /** The page's address. Its slash avoids a redirect, in which some servers drop the query. */
  get base() {
    return `${this.root}${this.page}/#`;
  }

  /** @param {string} address */
  linkOf(address) {
    const { pathname, search, hash } = new URL(address);
    const path = pathname.slice(new URL(this.root).pathname.length);
    const query = hash.includes("=") ? `?${hash.slice(1)}` : search;
    return path.replace(/\/?(index\.html)?$/, "") + query.replace(/&embed=true$/, "");
  }

  /** @param {string} link */
  addressOf(link) {
    const [page, query] = link.split(/\?(.*)/s);
    const address = page ? `${this.root}${page}/` : this.root;
    return query ? linkAt(`${address}#`, query) : address;
  }

  /** @param {string} address The address of a link that the user has clicked. */
  follow(address) {
    history.pushState(VISITED, "", this.addressOf(this.linkOf(address)));
    scrollTo(0, 0);
    this.moved(false);
  }

  /** @param {boolean} returning */
  moved(returning) {
    this.draw(this.page);
    this.onmove?.(returning);
  }

  /** @param {string} query */
  write(query) {
    try {
      history.replaceState(VISITED, "", linkAt(this.base, query));
      return true;
    } catch {
      return false;
    }
  }

  /** @param {string} page */
  async reach(page) {
    if (page === this.page) return;
    history.pushState(VISITED, "", this.addressOf(page));
    this.draw(page);
  }

  async plotly() {
    const script = unzipped(await download(this.root + this.core.plotly), "text/javascript");
    return URL.createObjectURL(await script.blob());
  }
}
