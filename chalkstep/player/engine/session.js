/**
 * The scene that this tab is on, and the commands that Python has yet to carry out on it.
 *
 * One request is in flight at a time. It names the scene of the last reply and every command since,
 * so it can be repeated, or dropped for a newer one. A change is first answered with the frame in
 * view, and the other frames are requested once the user stops dragging. During a drag, Python
 * works on the next frame while the player draws the last.
 */

/** @import {SceneState, Setup, Show, Shown} from "../protocol.js" */
/** @import {Command, Detail, OpenTable, Host} from "../types.js" */
/** @import {Notices} from "../notices.js" */
/** @import {Playhead} from "../playhead.js" */
/** @import {TableLibrary, Visit} from "../work/library.js" */
/** @import {Address} from "./address.js" */
/** @import {Engine} from "./engine.js" */
/** @import {Decoded} from "./film.js" */

import { Signal } from "../base/signal.js";
import { timestamp } from "../base/timestamps.js";
import { snapshotOf, Undo } from "../work/undo.js";
import { recall, remember } from "../work/web_storage.js";
import { refusalTo } from "./engine.js";
import { decode } from "./film.js";

const CONVENTIONS = "chalkstep-conventions";
const DEBOUNCE = 200;
const LEAST_DRAG_TIMEOUT = 200;
/** These commands open another page, link or table, so they clear the undo history. */
const RESETS_UNDO = ["Open", "GoTo", "UseTable", "Keep"];

/**
 * @typedef {{setup: Setup, table: OpenTable | null}} OpenScene
 * @typedef {object} Order
 * @property {Command} command
 * @property {string} [key] The user's table that the command is to carry.
 * @property {string} [slot] A later order with the same slot replaces this one.
 * @property {{id: number, gesture: number}} [when] When it was given, for undo.
 *
 * @typedef {object} Asking A request that has left, with what it was made from.
 * @property {Show} request
 * @property {Promise<Shown>} answer
 * @property {AbortSignal} signal
 * @property {Order[]} orders
 * @property {OpenScene | null} from
 * @property {number} sent
 */

export class Session {
  /**
   * @param {object} services
   * @param {Host} services.host
   * @param {Engine} services.engine
   * @param {TableLibrary} services.library
   * @param {Playhead} services.playhead
   * @param {Address} services.address
   * @param {Notices} services.notices
   */
  constructor({ host, engine, library, playhead, address, notices }) {
    this.engine = engine;
    this.library = library;
    this.playhead = playhead;
    this.address = address;
    this.notices = notices;
    /** @type {Signal<[shown: Shown, decoded: Decoded, table: OpenTable | null, sent: number]>} */
    this.onReply = new Signal();
    this.onTableChange = new Signal();
    /** A setting, a handle or a preset has been taken back, or done again. */
    this.onUndo = new Signal();
    /** @type {Signal<[reason: string]>} Python refused the link, so there is no scene to show. */
    this.onBadLink = new Signal();
    playhead.onMissingStep.add(() => this.need(playhead.hasAllFrames ? "around" : "whole"));
    /** @type {string[]} The names of all the pages. */
    this.pages = [];
    this.conventionsKey = CONVENTIONS + (host.course ?? "");
    this.undo = new Undo(this.library);
    /** @type {OpenScene | null} */
    this.scene = null;
    /** Whether the table has columns that the run does not use, and so that Share leaves out. */
    this.hasUnusedColumns = false;
    /**
     * The latest scene with data that the user chose. Its data goes along to other pages.
     * @type {OpenScene | null}
     */
    this.sceneWithData = null;
    /** @type {Map<string, Visit>} The settings with which the user left each page. */
    this.earlier = new Map();
    /** @type {Order[]} */
    this.orders = [];
    /** @type {{stop: AbortController, detail: Detail, since: number} | null} */
    this.inFlight = null;
    /** Whether something has changed since the request in flight was sent. */
    this.isStale = false;
    this.moving = false;
    this.timer = 0;
    /**
     * During a drag, this is how long a request may take before a newer one replaces it. It is
     * twice the latest request's time, so frames still arrive when every run is slow.
     */
    this.dragTimeout = LEAST_DRAG_TIMEOUT;
    /**
     * A reply that opened a scene, but had to be requested again before it could be shown.
     * @type {Shown | null}
     */
    this.pendingOpening = null;
    /** @type {(() => void)[]} */
    this.waiting = [];
  }

  /** Whether the picture has yet to catch up with a change. */
  get changing() {
    return this.orders.length > 0 || this.isStale || this.inFlight?.detail === "frame";
  }

  /**
   * Opens an address that the user has gone to.
   * @param {string} link
   * @param {string} key The user's table that the address stands for, if any.
   */
  arriveAt(link, key) {
    const [page, query] = link.split(/\?(.*)/s);
    this.goIdle();
    this.orders = [];
    if (query) this.order({ command: { kind: "Open", link }, key });
    else if (page) this.goTo(page);
  }

  /**
   * @param {string} page
   * @param {boolean} withData Whether the data goes along even if it is the page's own example.
   */
  goTo(page, withData = false) {
    if (withData) this.sceneWithData = this.scene;
    if (this.sceneWithData?.table?.key && !this.library.has(this.sceneWithData.table.key))
      this.sceneWithData = null;
    const { table } = this.sceneWithData ?? {};
    const visit = this.library.visit(table?.key ?? "", page) ?? this.earlier.get(page);
    const same_table = visit?.data === this.dataOf(table);
    this.orders = [];
    const book = recall("localStorage", this.conventionsKey) ?? {};
    this.order({ command: { kind: "GoTo", page, earlier: visit?.setup, same_table, book } });
  }

  /** @param {string} key The key of one of the user's tables. Its earlier settings are restored. */
  useTable(key) {
    const [visit, facts] = [this.library.visit(key, this.playhead.page), this.library.facts(key)];
    const earlier = facts && visit?.data === this.dataOf({ key, facts }) ? visit.setup : null;
    const command = /** @type {Command} */ ({ kind: "UseTable", earlier });
    this.order({ command, key, slot: "dataset" });
  }

  /**
   * Returns a key for the data. Settings such as starting weights carry over while it is the same.
   * @param {OpenTable | null} [table]
   */
  dataOf(table) {
    const source = table?.key ? this.library.store.get(table.key, "source") : table?.facts.source;
    return JSON.stringify([source?.hash, { ...table?.facts.choices, columns: null }]);
  }

  /**
   * @param {Order} order
   * @param {boolean} moving Whether this is part of a drag, so that more will follow at once.
   */
  order(order, moving = false) {
    if (order.slot && order.slot === this.orders.at(-1)?.slot) this.orders.pop();
    this.orders.push({ ...order, when: { id: timestamp(), gesture: this.undo.gesture } });
    this.changed(moving);
  }

  /** @param {number} direction −1 undoes the last thing that the user did, and 1 redoes it. */
  async undoOrRedo(direction) {
    if (this.orders.length) await this.state();
    const key = this.scene?.table?.key ?? "";
    if (!this.undo.canUndoOrRedo(key, direction)) return;
    const snapshot = this.undo.undoOrRedo(key, direction);
    if (snapshot) {
      // A pending reply would overwrite the restored scene.
      this.abortRequest();
      const { setup, table, facts } = snapshot;
      if (table && facts) table.facts = facts;
      this.scene = { setup, table };
      this.onUndo.emit();
    }
    this.tableChanged(true);
  }

  /**
   * @param {Order[]} orders Those that have just been carried out.
   * @param {import("../work/undo.js").Snapshot | null} before
   */
  noteForUndo(orders, before) {
    const when = orders.at(-1)?.when;
    if (orders.some(({ command }) => RESETS_UNDO.includes(command.kind))) this.undo.forget();
    else if (when && before && this.scene)
      this.undo.note({ ...when, before, after: snapshotOf(this.scene) });
  }

  /** @param {string} slot */
  awaits(slot) {
    return this.orders.some((order) => order.slot === slot);
  }

  /**
   * Saves a table that is about to be changed as one of the user's own, and returns its key.
   * @param {OpenTable} table
   */
  own(table) {
    table.key ||= this.library.add(table.facts);
    if (table === this.scene?.table) {
      this.sceneWithData = this.scene;
      this.address.linkToTable(table.key);
    }
    return table.key;
  }

  /**
   * Tells the page and Python that the table in use has changed.
   * @param {boolean} moving Whether this is part of a drag.
   */
  tableChanged(moving = false) {
    this.onTableChange.emit();
    this.changed(moving);
  }

  /** Asks for the missing frames. A busy server sends them only once the user steps. */
  fetchTheRest() {
    if (!this.playhead.hasAllFrames && !this.changing) this.need("whole");
  }

  /** Schedules a request, because the scene or its table has changed. */
  changed(moving = false) {
    const { inFlight } = this;
    this.moving = moving;
    this.isStale = true;
    const dragTimeout =
      inFlight?.detail === "frame" ? inFlight.since + this.dragTimeout - performance.now() : 0;
    this.sendAfter(dragTimeout, "frame");
  }

  /**
   * Asks for more of the same film. If a request is in flight, this is called again after its
   * reply.
   * @param {Detail} detail
   */
  need(detail) {
    if (!this.inFlight) this.sendAfter(0, detail);
  }

  /**
   * Waits until every command has been carried out, and returns the scene for use in another
   * request.
   */
  async state() {
    while (this.orders.length) await new Promise((resolve) => this.waiting.push(() => resolve(0)));
    return /** @type {SceneState} */ (await this.stateOf(this.scene));
  }

  /**
   * @param {OpenScene | null} scene
   * @returns {Promise<SceneState | null>}
   */
  async stateOf(scene) {
    if (!scene) return null;
    const { setup, table } = scene;
    return { kind: "SceneState", setup, table: table && (await this.library.message(table)) };
  }

  goIdle() {
    clearTimeout(this.timer);
    this.abortRequest();
    this.isStale = false;
    this.notices.showWaiting(false);
  }

  abortRequest() {
    const { inFlight } = this;
    if (inFlight?.detail === "frame")
      this.dragTimeout = Math.max(LEAST_DRAG_TIMEOUT, 2 * (performance.now() - inFlight.since));
    inFlight?.stop.abort();
    this.inFlight = null;
  }

  /**
   * @param {number} delay
   * @param {Detail} detail
   */
  sendAfter(delay, detail) {
    clearTimeout(this.timer);
    this.notices.showWaiting(true);
    const send = () => this.send(detail).catch(refusalTo((reason) => this.refused(reason)));
    if (delay > 0) this.timer = setTimeout(send, delay);
    else send();
  }

  /** @param {Detail} detail */
  async send(detail) {
    /** @type {Asking | null} */
    let asking = await this.ask(detail);
    while (asking) asking = await this.receive(asking);
  }

  /**
   * @param {Detail} detail
   * @returns {Promise<Asking>}
   */
  async ask(detail) {
    clearTimeout(this.timer);
    this.abortRequest();
    const [stop, orders, sent] = [new AbortController(), [...this.orders], timestamp()];
    this.inFlight = { stop, detail, since: performance.now() };
    this.isStale = false;
    const first = orders[0]?.command;
    const isLink = first?.kind === "Open" && !first.from_file;
    const from = isLink ? null : first?.kind === "GoTo" ? this.sceneWithData : this.scene;
    const [scene, ...commands] = await Promise.all([
      this.stateOf(from),
      ...orders.map((order) => this.commandOf(order)),
    ]);
    /** @type {Show} */
    const request = {
      kind: "Show",
      scene,
      commands,
      modes: [...this.playhead.modes],
      step: this.playhead.atEnd ? "end" : this.playhead.wanted,
      detail,
    };
    const { signal } = stop;
    const answer = this.engine.ask(request, {
      signal,
      onProgress: (progress) => this.notices.showWaiting(true, progress),
    });
    return { request, answer, signal, orders, from, sent };
  }

  /**
   * Takes up the answer, and has it shown.
   * @param {Asking} asking
   * @returns {Promise<Asking | null>} The next request, if that has left already.
   */
  async receive({ request: { detail, modes = [] }, answer, signal, orders, from, sent }) {
    const reply = await answer;
    const decoded = await decode(reply);
    signal.throwIfAborted();
    await this.address.reach(reply.setup.page);
    signal.throwIfAborted();

    this.abortRequest();
    this.orders = this.orders.filter((order) => !orders.includes(order));
    if (reply.arrival)
      reply.arrival.modes = withToggles(reply.arrival.modes, modes, this.playhead.modes);
    const shown =
      this.pendingOpening && !reply.arrival ? withOpening(reply, this.pendingOpening) : reply;
    const before = from && snapshotOf(from);
    const table = this.adopt(shown, from?.table ?? null, sent);
    this.noteForUndo(orders, before);
    // A link lacks the row ids of a table that the user has edited, so the scene is requested
    // again.
    this.pendingOpening =
      shown.table?.source && this.library.isChanged(table?.key ?? "") ? shown : null;
    if (this.pendingOpening) return this.ask("whole");
    this.pages = shown.menu?.pages ?? this.pages;
    const isPartial = detail === "frame" && !shown.arrival;
    const next = isPartial && this.isStale && this.moving ? await this.ask("frame") : null;
    try {
      this.onReply.emit(shown, decoded, table, sent);
    } catch (error) {
      // A fault in drawing one reply must not keep the next from being received.
      reportError(error);
    }
    this.continueAfterReply(isPartial);
    return next;
  }

  /**
   * @param {Order} order
   * @returns {Promise<Command>}
   */
  async commandOf({ command, key }) {
    if (!key || !this.library.has(key)) return command;
    return /** @type {Command} */ ({ ...command, table: await this.library.stored(key) });
  }

  /**
   * @param {Shown} shown
   * @param {OpenTable | null} sentTable
   * @param {number} sent
   */
  adopt({ setup, table: facts, example, book, has_unused_columns }, sentTable, sent) {
    this.hasUnusedColumns = has_unused_columns;
    if (Object.keys(book).length)
      remember("localStorage", this.conventionsKey, {
        ...recall("localStorage", this.conventionsKey),
        ...book,
      });
    let table = null;
    if (facts?.source) {
      const isOwn = !facts.sample && !facts.exercise;
      table = { key: isOwn ? this.library.keep(facts) : "", facts };
    } else if (facts) {
      table = sentTable && [sentTable.key, ""].includes(facts.key) ? sentTable : null;
      table ??= { key: facts.key, facts };
      table.facts = { ...facts, source: table.facts.source };
      // A newer reply is about to follow, so these facts would not be worth storing.
      if (facts.key && !this.isStale) this.library.learn(facts, sent);
    }
    this.scene = { setup, table };
    const visit = { setup, data: this.dataOf(table) };
    this.earlier.set(setup.page, visit);
    if (table) this.library.noteVisit(table.key, visit);
    if (table && (this.sceneWithData || table.key || !example)) this.sceneWithData = this.scene;
    return table;
  }

  /** @param {boolean} partial Whether the reply just shown had only the frame in view. */
  continueAfterReply(partial) {
    for (const resume of this.waiting.splice(0)) resume();
    if (this.inFlight) return;
    const detail = this.playhead.predicting ? "whole" : "settled";
    if (this.isStale) this.sendAfter(0, "frame");
    else if (partial) this.sendAfter(this.moving ? DEBOUNCE : 0, detail);
    else this.goIdle();
  }

  /** @param {string} reason */
  refused(reason) {
    const first = this.orders[0]?.command;
    const isLost = !this.scene || (first?.kind === "Open" && !first.from_file);
    this.orders = [];
    this.goIdle();
    this.continueAfterReply(false);
    if (isLost) this.onBadLink.emit(reason);
    else this.notices.say(reason);
  }
}

/**
 * @param {Shown} reply
 * @param {Shown} opening
 */
function withOpening(reply, { arrival, menu, notice }) {
  return { ...reply, arrival, menu, notice };
}

/**
 * Returns the new scene's modes. One that the user switched during the request stays as they left
 * it.
 * @param {string[]} arriving
 * @param {string[]} sent
 * @param {Set<string>} now
 */
function withToggles(arriving, sent, now) {
  const isOn = (/** @type {string} */ mode) =>
    sent.includes(mode) === now.has(mode) ? arriving.includes(mode) : now.has(mode);
  return [...new Set([...arriving, ...now])].filter(isOn);
}
