/**
 * Requests to Python. Each carries everything that has not been acknowledged, and is repeated
 * until it is, so none is lost to a slow, busy or restarted server.
 *
 * While the user drags, requests are `quick`: Python sends only the frame in view. The whole
 * film is asked for once the hand has stopped.
 */

/** @import {Envelope, Patch} from "./types.js" */
/** @import {Player} from "./player.js" */

import { recall, remember } from "./storage.js";

const RESEND_AFTER = 1500;
const SETTLE_AFTER = 220;
const OUTBOX = "chalkstep-outbox";

/** @typedef {{patch?: Patch, quick?: boolean, [field: string]: unknown}} Request */

/** Streamlit's notice of a lost connection would cover the stage, and take the next stroke. */
function dismissNotice() {
  const dialogs = [...document.querySelectorAll("[role=dialog]")];
  const notice = dialogs.find(({ textContent }) => textContent?.includes("Connection error"));
  notice?.querySelector("button")?.click();
}

export class Server {
  /**
   * @param {Player} player
   * @param {((request: object) => void) | null} post Null in a file that plays on its own.
   * @param {AbortSignal} signal
   */
  constructor(player, post, signal) {
    this.player = player;
    this.post = post;
    /** @type {Map<string, {value: unknown, sent: number}>} By field, or by "patch." and a name. */
    this.unconfirmed = new Map();
    /** @type {Map<string, {ticket: number, resolve: (reply: any) => void}>} */
    this.wishes = new Map();
    this.latest = 0;
    this.sentAt = 0;
    this.inFlight = false;
    this.queued = false;
    this.quick = false;
    this.settling = 0;
    this.away = false;
    this.notices = new MutationObserver(dismissNotice);
    // What the page before this one drew, and never had confirmed.
    const edits = post && recall("sessionStorage", OUTBOX);
    if (edits) this.unconfirmed.set("edits", { value: edits, sent: Number.POSITIVE_INFINITY });
    const timer = setInterval(() => this.watch(), RESEND_AFTER / 3);
    signal.onabort = () => {
      clearInterval(timer);
      clearTimeout(this.settling);
      this.notices.disconnect();
    };
  }

  get connected() {
    return (
      Boolean(this.post) &&
      !document.querySelector(
        "[data-test-connection-state]:not([data-test-connection-state=CONNECTED])",
      )
    );
  }

  /** Whether a change to the scene is still on its way. */
  get changing() {
    const waiting = [...this.unconfirmed.keys()].filter((name) => !this.wishes.has(name));
    return waiting.length + this.player.drawing.unconfirmed.size > 0;
  }

  get idle() {
    return !this.inFlight && !this.queued;
  }

  /** The changes of setting that are still unconfirmed. */
  get patches() {
    return new Map([...this.unconfirmed].filter(([name]) => name.startsWith("patch.")));
  }

  /** @param {Server["unconfirmed"]} patches What the player before this one left unconfirmed. */
  adopt(patches) {
    for (const [name, entry] of patches) this.unconfirmed.set(name, entry);
  }

  /**
   * The latest request wins: while one is in flight, those behind it merge into one.
   * @param {Request} request
   */
  ask({ patch = {}, quick = false, ...fields } = {}) {
    if (!this.post) return;
    const named = Object.entries(patch).map(
      ([name, value]) => /** @type {const} */ ([`patch.${name}`, value]),
    );
    for (const [name, value] of [...named, ...Object.entries(fields)]) {
      this.unconfirmed.set(name, { value, sent: Number.POSITIVE_INFINITY });
    }
    Object.assign(this, { quick, queued: true });
    clearTimeout(this.settling);
    if (!this.inFlight || !quick) this.send();
  }

  /**
   * Asks for something that has an answer. Of two wishes with one name, only the later gets it.
   * @param {string} name
   * @param {object} wish
   * @returns {Promise<Record<string, any>>}
   */
  wish(name, wish) {
    const ticket = Math.random();
    this.ask({ [name]: { ...wish, ticket } });
    return new Promise((resolve) => this.wishes.set(name, { ticket, resolve }));
  }

  /** Sends what is waiting, without waiting its turn. */
  hurry() {
    if (this.queued) this.send();
  }

  send() {
    const { player } = this;
    // Clock time, so that a new player's requests follow those of the page before.
    const id = Math.max(Date.now(), this.latest + 1);
    Object.assign(this, { latest: id, sentAt: performance.now(), inFlight: true, queued: false });
    /** @type {Record<string, any>} */
    const request = {
      id,
      quick: this.quick,
      step: player.atEnd ? "end" : player.wanted,
      modes: [...player.modes],
      patch: {},
    };
    for (const [name, entry] of this.unconfirmed) {
      entry.sent = Math.min(entry.sent, id);
      if (name.startsWith("patch.")) request.patch[name.slice(6)] = entry.value;
      else request[name] = entry.value;
    }
    const edit = player.drawing.edit(id);
    if (edit) request.edits = [...(request.edits ?? []), edit];
    remember("sessionStorage", OUTBOX, request.edits);
    player.root.dataset.busy = "";
    // A request from the page that is being left would cut across the next one's run.
    if (this.connected && !player.address.left) this.post?.(request);
  }

  watch() {
    if (!this.post) return;
    if (!this.connected) {
      this.away = true;
      this.player.say("The server is away. You can step and draw; it will catch up on its return.");
      this.notices.observe(document.body, { childList: true, subtree: true });
      return dismissNotice();
    }
    this.notices.disconnect();
    if (document.querySelector("[data-test-script-state=running]")) return;
    if (this.inFlight && performance.now() - this.sentAt > RESEND_AFTER) {
      // A restarted server ignores the player until the whole page has run again, which Streamlit
      // does, from the address as it stands, on a history event.
      if (this.away) dispatchEvent(new PopStateEvent("popstate"));
      this.send();
    }
  }

  /** @param {Envelope} envelope */
  confirm({ ack, replies, fetch }) {
    for (const [name, { ticket, resolve }] of this.wishes)
      if (replies?.[name]?.ticket === ticket) resolve(replies[name]);
    // A server that is still waiting for the table has done nothing but open the link.
    for (const [name, { sent }] of this.unconfirmed)
      if (sent <= ack && (!fetch || name === "link")) this.unconfirmed.delete(name);
    if (this.away) this.player.say("");
    this.away = false;
    if (ack < this.latest) return;
    Object.assign(this, { inFlight: false, latest: ack });
  }

  /** After an answer has been shown: the next request, or the whole film. */
  proceed() {
    if (this.inFlight || !this.post) return;
    if (this.queued) return this.send();
    if (this.sentAt) remember("sessionStorage", OUTBOX, null);
    clearTimeout(this.settling);
    if (this.player.films.every(({ whole }) => whole) && !this.quick)
      delete this.player.root.dataset.busy;
    else
      this.settling = setTimeout(
        () => (this.player.tools.busy ? this.proceed() : this.ask()),
        SETTLE_AFTER,
      );
  }
}
