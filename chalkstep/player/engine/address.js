/**
 * Writes the scene to the host's address, and remembers which of the user's tables each address
 * showed.
 */

/** @import {Playhead} from "../playhead.js" */
/** @import {Host} from "../types.js" */

import { Signal } from "../base/signal.js";
import { STATE_PARAMS } from "../constants.js";
import { recall, remember } from "../work/web_storage.js";

/** Safari refuses more than a hundred history writes in thirty seconds. */
const INTERVAL = 400;
const BURST = 20;
/** This is longer than a display frame, because a write costs the browser more than a step does. */
const PAUSE = 40;

export class Address {
  /**
   * @param {Host} host
   * @param {Pick<Playhead, "modes" | "linkedStep" | "atEnd" | "predicting">} playhead
   */
  constructor(host, playhead) {
    this.host = host;
    this.playhead = playhead;
    /** @type {() => string[]} Returns the link parameters for the panel, the zoom and the parts. */
    this.viewParams = () => [];
    this.onWrite = new Signal();
    /**
     * The query, with {state} in place of the step and the modes. It is empty if there is none to
     * write.
     */
    this.template = "";
    this.key = "";
    this.timer = 0;
    this.throttledUntil = 0;
    for (const type of ["click", "beforeunload", "pagehide"])
      addEventListener(type, () => this.timer && this.write(), { capture: true });
  }

  /**
   * @param {Iterable<string>} modes
   * @param {number | "end"} step
   */
  state(modes, step) {
    const parts = [...modes].sort().map((mode) => `${mode}=1`);
    return [...parts, ...this.viewParams(), `step=${step}`].filter(Boolean).join("&");
  }

  /**
   * Stops writing the old scene, because the user has changed the address. An address that they
   * return to may be older than their table, while a link that they follow means just what it
   * holds.
   * @param {boolean} returning Whether they came by a reload, Back or Forward.
   * @returns {string} The key of the user's table that the address stands for, if there is one.
   */
  follow(returning) {
    const { link } = this.host;
    clearTimeout(this.timer);
    this.template = "";
    this.timer = 0;
    const named = new URLSearchParams(link.split("?")[1]).get("stored");
    return (named ?? (returning && recall("sessionStorage", this.storageKey))) || "";
  }

  /** The key under which this tab remembers things about the current address. */
  get storageKey() {
    return storageKeyOf(this.host.link);
  }

  /**
   * Waits until the host is on this page, taking it there if need be.
   * @param {string} page
   */
  reach(page) {
    if (page !== this.host.link.split("?")[0]) {
      if (this.timer) this.write();
      this.template = "";
    }
    return this.host.reach(page);
  }

  /**
   * @param {string} template
   * @param {string} key
   * @param {boolean} passing Whether another address is about to follow, so that this write can
   *   wait.
   */
  setTemplate(template, key, passing) {
    this.template = template.replace("{table}", key);
    this.key = key;
    this.update(passing ? INTERVAL : 0);
  }

  /** @param {string} key */
  linkToTable(key) {
    this.key = key;
    if (this.template) remember("sessionStorage", this.storageKey, key);
  }

  /** Writes the address after this pause, or after a longer one if there have been many writes. */
  update(pause = PAUSE) {
    const wait = Math.max(pause, this.throttledUntil - performance.now() - BURST * INTERVAL);
    clearTimeout(this.timer);
    if (wait <= 0) this.write();
    else this.timer = setTimeout(() => this.write(), wait);
  }

  write() {
    const { modes, linkedStep, atEnd, predicting } = this.playhead;
    clearTimeout(this.timer);
    this.timer = 0;
    if (!this.template) return;
    // The table may change before the user comes back, and the result then has another number.
    const step = atEnd && !predicting ? "end" : linkedStep;
    const query = this.template.replace("{state}", this.state(modes, step));
    if (query !== this.host.link.split("?")[1]) {
      this.throttledUntil = Math.max(this.throttledUntil, performance.now()) + INTERVAL;
      if (!this.host.write(query)) this.update(INTERVAL);
    }
    this.linkToTable(this.key);
    this.onWrite.emit();
  }
}

/**
 * Returns a short key for an address. It ignores the step and the modes.
 * @param {string} link
 */
function storageKeyOf(link) {
  const [page, query] = link.split("?");
  const params = new URLSearchParams(query);
  for (const name of STATE_PARAMS) params.delete(name);
  let hash = 0;
  for (const letter of String(params)) hash = (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0;
  return `chalkstep-trail ${page} ${hash}`;
}
