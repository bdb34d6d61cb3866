/**
 * The scene that this tab is on, and the commands that Python has yet to carry out on it.
 *
 * One request is in flight at a time. It names the scene as last answered, and every command
 * since, so it can be dropped for a newer one or repeated. A change is first answered with the
 * frame in view, and the rest is asked for once the hand has stopped.
 */

/** @import {SceneState, Setup, Show, Shown} from "../protocol.js" */
/** @import {Command, Detail, HeldTable, Host} from "../types.js" */
/** @import {Notices} from "../notices.js" */
/** @import {Playhead} from "../playhead.js" */
/** @import {Shelf, Visit} from "../work/shelf.js" */
/** @import {Address} from "./address.js" */
/** @import {Engine} from "./engine.js" */
/** @import {Decoded} from "./film.js" */

import { Signal } from "../base/signal.js";
import { stamp } from "../base/stamps.js";
import { recall, remember } from "../work/jottings.js";
import { snapshotOf, Undo } from "../work/undo.js";
import { refusalTo } from "./engine.js";
import { decode } from "./film.js";

const BOOK = "chalkstep-conventions";
const SETTLE_AFTER = 200;
const LEAST_PATIENCE = 100;
/** These go to another page, link or table of the user's own, whose undo is its own. */
const FRESH_STARTS = ["Open", "GoTo", "UseTable", "Keep"];

/**
 * @typedef {{setup: Setup, table: HeldTable | null}} Held
 * @typedef {object} Order
 * @property {Command} command
 * @property {string} [key] The user's table that the command is to carry.
 * @property {string} [slot] A later order for the same slot takes this one's place.
 * @property {{id: number, gesture: number}} [when] When it was given, for undo.
 */

export class Session {
  /**
   * @param {object} services
   * @param {Host} services.host
   * @param {Engine} services.engine
   * @param {Shelf} services.shelf
   * @param {Playhead} services.playhead
   * @param {Address} services.address
   * @param {Notices} services.notices
   */
  constructor({ host, engine, shelf, playhead, address, notices }) {
    this.engine = engine;
    this.shelf = shelf;
    this.playhead = playhead;
    this.address = address;
    this.notices = notices;
    /** @type {Signal<[shown: Shown, decoded: Decoded, table: HeldTable | null, sent: number]>} */
    this.onReply = new Signal();
    this.onTableChange = new Signal();
    /** @type {Signal<[reason: string]>} Python refused the link, so there is no scene to show. */
    this.onBadLink = new Signal();
    playhead.onMissingStep.add(() => this.need(playhead.hasAllFrames ? "around" : "whole"));
    /** @type {string[]} The names of all the pages. */
    this.pages = [];
    this.bookKey = BOOK + (host.course ?? "");
    this.undo = new Undo(this.shelf);
    /** @type {Held | null} */
    this.held = null;
    /** Whether the table has columns that the run does not use, and so that Share leaves out. */
    this.hasUnusedColumns = false;
    /** @type {Held | null} The latest scene with data, once the user has chosen any. */
    this.carried = null;
    /** @type {Map<string, Visit>} How each page was left. */
    this.earlier = new Map();
    /** @type {Order[]} */
    this.orders = [];
    /** @type {{stop: AbortController, detail: Detail, since: number} | null} */
    this.flight = null;
    /** Whether something has changed since the request in flight was sent. */
    this.behind = false;
    this.moving = false;
    this.timer = 0;
    /**
     * How long a moving hand waits for a picture of where it was, before it asks for where it is.
     * It is twice the latest wait, so pictures come even where every run is slow.
     */
    this.patience = LEAST_PATIENCE;
    /** @type {Shown | null} A reply that opened a scene, but could not be shown as it was. */
    this.unshown = null;
    /** @type {(() => void)[]} */
    this.waiting = [];
  }

  /** Whether the picture has yet to catch up with a change. */
  get changing() {
    return this.orders.length > 0 || this.behind || this.flight?.detail === "frame";
  }

  /**
   * The address has changed, but not by the player.
   * @param {string} link
   * @param {string} key The user's table that the address stands for, if any.
   */
  arriveAt(link, key) {
    const [page, query] = link.split(/\?(.*)/s);
    this.rest();
    this.orders = [];
    if (query) this.order({ command: { kind: "Open", link }, key });
    else if (page) this.goTo(page);
  }

  /**
   * @param {string} page
   * @param {boolean} bringing Whether even an example's data goes along.
   */
  goTo(page, bringing = false) {
    if (bringing) this.carried = this.held;
    if (this.carried?.table?.key && !this.shelf.has(this.carried.table.key)) this.carried = null;
    const { table } = this.carried ?? {};
    const visit = this.shelf.visit(table?.key ?? "", page) ?? this.earlier.get(page);
    const same_table = visit?.data === this.dataOf(table);
    this.orders = [];
    const book = recall("localStorage", this.bookKey) ?? {};
    this.order({ command: { kind: "GoTo", page, earlier: visit?.setup, same_table, book } });
  }

  /** @param {string} key One of the user's own, which brings back the settings that it had. */
  useTable(key) {
    const [visit, facts] = [this.shelf.visit(key, this.playhead.page), this.shelf.facts(key)];
    const earlier = facts && visit?.data === this.dataOf({ key, facts }) ? visit.setup : null;
    const command = /** @type {Command} */ ({ kind: "UseTable", earlier });
    this.order({ command, key, slot: "dataset" });
  }

  /**
   * Settings such as starting weights carry over while this stays the same.
   * @param {HeldTable | null} [table]
   */
  dataOf(table) {
    const source = table?.key ? this.shelf.store.get(table.key, "source") : table?.facts.source;
    return JSON.stringify([source?.hash, { ...table?.facts.choices, columns: null }]);
  }

  /**
   * @param {Order} order
   * @param {boolean} moving Whether more like it are likely to follow at once.
   */
  order(order, moving = false) {
    if (order.slot && order.slot === this.orders.at(-1)?.slot) this.orders.pop();
    this.orders.push({ ...order, when: { id: stamp(), gesture: this.undo.gesture } });
    this.changed(moving);
  }

  /** @param {number} direction −1 undoes the last thing that the user did, and 1 redoes it. */
  async travel(direction) {
    if (this.orders.length) await this.state();
    const key = this.held?.table?.key ?? "";
    if (!this.undo.canTravel(key, direction)) return;
    const scene = this.undo.travel(key, direction);
    if (scene) {
      // A reply that is on its way would put its own scene back.
      this.endFlight();
      const { setup, table, facts } = scene;
      if (table && facts) table.facts = facts;
      this.held = { setup, table };
    }
    this.tableChanged(true);
  }

  /**
   * @param {Order[]} orders Those that have just been carried out.
   * @param {import("../work/undo.js").Snapshot | null} before
   */
  noteForUndo(orders, before) {
    const when = orders.at(-1)?.when;
    if (orders.some(({ command }) => FRESH_STARTS.includes(command.kind))) this.undo.forget();
    else if (when && before && this.held)
      this.undo.note({ ...when, before, after: snapshotOf(this.held) });
  }

  /** @param {string} slot */
  awaits(slot) {
    return this.orders.some((order) => order.slot === slot);
  }

  /**
   * The table, about to be changed, and so one of the user's own.
   * @param {HeldTable} table
   */
  own(table) {
    table.key ||= this.shelf.add(table.facts);
    if (table === this.held?.table) {
      this.carried = this.held;
      this.address.standFor(table.key);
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

  /** The scene or its table has changed. */
  changed(moving = false) {
    const { flight } = this;
    Object.assign(this, { moving, behind: true });
    const patience =
      flight?.detail === "frame" ? flight.since + this.patience - performance.now() : 0;
    this.sendAfter(patience, "frame");
  }

  /**
   * Asks for more of the same film. With a request in flight, its reply leads to this again.
   * @param {Detail} detail
   */
  need(detail) {
    if (!this.flight) this.sendAfter(0, detail);
  }

  /** The scene for a request of another kind, once every command has been carried out. */
  async state() {
    while (this.orders.length) await new Promise((resolve) => this.waiting.push(() => resolve(0)));
    return /** @type {SceneState} */ (await this.stateOf(this.held));
  }

  /**
   * @param {Held | null} held
   * @returns {Promise<SceneState | null>}
   */
  async stateOf(held) {
    if (!held) return null;
    const { setup, table } = held;
    return { kind: "SceneState", setup, table: table && (await this.shelf.message(table)) };
  }

  rest() {
    clearTimeout(this.timer);
    this.endFlight();
    this.behind = false;
    this.notices.showWaiting(false);
  }

  endFlight() {
    const { flight } = this;
    if (flight?.detail === "frame")
      this.patience = Math.max(LEAST_PATIENCE, 2 * (performance.now() - flight.since));
    flight?.stop.abort();
    this.flight = null;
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
    this.endFlight();
    const [stop, orders, sent] = [new AbortController(), [...this.orders], stamp()];
    Object.assign(this, { flight: { stop, detail, since: performance.now() }, behind: false });
    const first = orders[0]?.command;
    const isLink = first?.kind === "Open" && !first.from_file;
    const from = isLink ? null : first?.kind === "GoTo" ? this.carried : this.held;
    const [scene, ...commands] = await Promise.all([
      this.stateOf(from),
      ...orders.map((order) => this.commandOf(order)),
    ]);
    const modes = [...this.playhead.modes];
    /** @type {Show} */
    const request = {
      kind: "Show",
      scene,
      commands,
      modes,
      step: this.playhead.atEnd ? "end" : this.playhead.wanted,
      detail,
    };
    const reply = await this.engine.ask(request, {
      signal: stop.signal,
      onProgress: (progress) => this.notices.showWaiting(true, progress),
    });
    const decoded = await decode(reply);
    stop.signal.throwIfAborted();
    await this.address.reach(reply.setup.page);
    stop.signal.throwIfAborted();

    this.endFlight();
    this.orders = this.orders.filter((order) => !orders.includes(order));
    if (reply.arrival)
      reply.arrival.modes = withToggles(reply.arrival.modes, modes, this.playhead.modes);
    const shown = this.unshown && !reply.arrival ? withOpening(reply, this.unshown) : reply;
    const before = from && snapshotOf(from);
    const table = this.hold(shown, from?.table ?? null, sent);
    this.noteForUndo(orders, before);
    // A link to one of the user's own tables knows nothing of the ids of its rows.
    this.unshown = shown.table?.source && this.shelf.isChanged(table?.key ?? "") ? shown : null;
    if (this.unshown) return this.sendAfter(0, "whole");
    this.pages = shown.menu?.pages ?? this.pages;
    this.onReply.emit(shown, decoded, table, sent);
    this.proceed(detail === "frame" && !shown.arrival);
  }

  /**
   * @param {Order} order
   * @returns {Promise<Command>}
   */
  async commandOf({ command, key }) {
    if (!key || !this.shelf.has(key)) return command;
    return /** @type {Command} */ ({ ...command, table: await this.shelf.stored(key) });
  }

  /**
   * @param {Shown} shown
   * @param {HeldTable | null} sentTable
   * @param {number} sent
   */
  hold({ setup, table: facts, example, book, has_unused_columns }, sentTable, sent) {
    this.hasUnusedColumns = has_unused_columns;
    if (Object.keys(book).length)
      remember("localStorage", this.bookKey, { ...recall("localStorage", this.bookKey), ...book });
    let table = null;
    if (facts?.source) {
      const isOwn = !facts.sample && !facts.exercise;
      table = { key: isOwn ? this.shelf.keep(facts) : "", facts };
    } else if (facts) {
      table = sentTable && [sentTable.key, ""].includes(facts.key) ? sentTable : null;
      table ??= { key: facts.key, facts };
      table.facts = { ...facts, source: table.facts.source };
      if (facts.key) this.shelf.learn(facts, sent);
    }
    this.held = { setup, table };
    const visit = { setup, data: this.dataOf(table) };
    this.earlier.set(setup.page, visit);
    if (table) this.shelf.noteVisit(table.key, visit);
    if (table && (this.carried || table.key || !example)) this.carried = this.held;
    return table;
  }

  /** @param {boolean} partial Whether the reply just shown had only the frame in view. */
  proceed(partial) {
    for (const resume of this.waiting.splice(0)) resume();
    if (this.flight) return;
    const rest = this.playhead.hiding ? "whole" : "settled";
    if (this.behind) this.sendAfter(0, "frame");
    else if (partial) this.sendAfter(this.moving ? SETTLE_AFTER : 0, rest);
    else this.rest();
  }

  /** @param {string} reason */
  refused(reason) {
    const first = this.orders[0]?.command;
    const isLost = !this.held || (first?.kind === "Open" && !first.from_file);
    this.orders = [];
    this.rest();
    this.proceed(false);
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
 * A mode that was switched while the request was away stays as the user left it.
 * @param {string[]} arriving
 * @param {string[]} sent
 * @param {Set<string>} now
 */
function withToggles(arriving, sent, now) {
  const isOn = (/** @type {string} */ mode) =>
    sent.includes(mode) === now.has(mode) ? arriving.includes(mode) : now.has(mode);
  return [...new Set([...arriving, ...now])].filter(isOn);
}
