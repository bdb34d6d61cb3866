/** Keeps the host's address on the scene, and knows which of the user's tables each stood for. */

/** @import {Playhead} from "../playhead.js" */
/** @import {Host} from "../types.js" */

import { Signal } from "../base/signal.js";
import { recall, remember } from "../work/jottings.js";

/** Safari refuses more than a hundred history writes in thirty seconds. */
const INTERVAL = 400;
const BURST = 20;
/** Longer than a display frame, as a write costs the browser more than a step does. */
const PAUSE = 40;
const STATE = ["step", "present", "predict", "lock", "panel", "large", "zoom", "numbers"];

export class Address {
  /**
   * @param {Host} host
   * @param {Pick<Playhead, "modes" | "linkedStep">} playhead
   */
  constructor(host, playhead) {
    this.host = host;
    this.playhead = playhead;
    /** @type {() => string[]} Returns the link parameters for the open panel and the zoom. */
    this.viewParams = () => [];
    this.onWrite = new Signal();
    /** The query, with {state} for the step and the modes. Empty where there is none to write. */
    this.template = "";
    this.key = "";
    this.timer = 0;
    this.debtUntil = 0;
    for (const type of ["click", "beforeunload", "pagehide"])
      addEventListener(type, () => this.timer && this.write(), { capture: true });
  }

  /**
   * @param {Iterable<string>} modes
   * @param {number} step
   */
  state(modes, step) {
    const parts = [...modes].sort().map((mode) => `${mode}=1`);
    return [...parts, ...this.viewParams(), `step=${step}`].filter(Boolean).join("&");
  }

  /**
   * Stops writing the old scene, because the user has changed the address. An address that they
   * return to may be older than their table, while a link that they follow means just what it holds.
   * @param {boolean} returning Whether they came by a reload, Back or Forward.
   * @returns {string} The key of the user's table that the address stands for, if there is one.
   */
  follow(returning) {
    const { link } = this.host;
    clearTimeout(this.timer);
    Object.assign(this, { template: "", timer: 0 });
    const named = new URLSearchParams(link.split("?")[1]).get("stored");
    return (named ?? (returning && recall("sessionStorage", this.storageKey))) || "";
  }

  /** The key under which this tab remembers things about the current address. */
  get storageKey() {
    return trailOf(this.host.link);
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
   * @param {boolean} passing Whether another is about to follow.
   */
  take(template, key, passing) {
    Object.assign(this, { template: template.replace("{table}", key), key });
    this.update(passing ? INTERVAL : 0);
  }

  /** @param {string} key */
  standFor(key) {
    this.key = key;
    if (this.template) remember("sessionStorage", this.storageKey, key);
  }

  /** Writes once there has been this long a pause, unless there has been a rush of writes. */
  update(pause = PAUSE) {
    const wait = Math.max(pause, this.debtUntil - performance.now() - BURST * INTERVAL);
    clearTimeout(this.timer);
    if (wait <= 0) this.write();
    else this.timer = setTimeout(() => this.write(), wait);
  }

  write() {
    const { modes, linkedStep } = this.playhead;
    clearTimeout(this.timer);
    this.timer = 0;
    if (!this.template) return;
    const query = this.template.replace("{state}", this.state(modes, linkedStep));
    if (query !== this.host.link.split("?")[1]) {
      this.debtUntil = Math.max(this.debtUntil, performance.now()) + INTERVAL;
      if (!this.host.write(query)) this.update(INTERVAL);
    }
    this.standFor(this.key);
    this.onWrite.emit();
  }
}

/**
 * A short name for an address, whatever its step and modes.
 * @param {string} link
 */
function trailOf(link) {
  const [page, query] = link.split("?");
  const params = new URLSearchParams(query);
  for (const name of STATE) params.delete(name);
  let hash = 0;
  for (const letter of String(params)) hash = (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0;
  return `chalkstep-trail ${page} ${hash}`;
}
