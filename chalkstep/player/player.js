/** Holds the films and the current step, and keeps every part of the page showing that step. */

/** @import {Progress, Shown} from "./protocol.js" */
/** @import {HeldTable, Host, Lit, Offered, Patch, Summary} from "./types.js" */
/** @import {Order} from "./engine/session.js" */

import { el, reveal, setChildren, textButton } from "./base/dom.js";
import { isDark, Theme } from "./base/theme.js";
import { Sidebar } from "./controls/sidebar.js";
import { Address } from "./engine/address.js";
import { Engine } from "./engine/engine.js";
import { Film, readSummary } from "./engine/film.js";
import { Session } from "./engine/session.js";
import { Hints } from "./hints.js";
import { listenForKeys } from "./keys.js";
import { Notices } from "./notices.js";
import { Drawer } from "./panels/drawer.js";
import { Listing } from "./panels/listing.js";
import { Panels } from "./panels/panels.js";
import { Places } from "./places.js";
import { Screen } from "./screen.js";
import { Drawing } from "./stage/drawing.js";
import { Hand } from "./stage/hand.js";
import { Handles } from "./stage/handles.js";
import { Tools } from "./stage/tools.js";
import { Start } from "./start.js";
import { Actions } from "./teaching/actions.js";
import { Chalk } from "./teaching/chalk.js";
import { Comparison } from "./teaching/compare.js";
import { Lesson } from "./teaching/lesson.js";
import { followFullScreen, present } from "./teaching/present.js";
import { Quiz } from "./teaching/quiz.js";
import { Transport } from "./transport.js";
import { describeOldTables, shelveOldTables } from "./work/first_format.js";
import { altersTable, Shelf } from "./work/shelf.js";
import { Store } from "./work/store.js";

const NOT_STORED =
  "This browser would not store your work, so a reload will lose it. " +
  "To keep it, use Share, or Download under Table.";

export class Player {
  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.root = el("div", {
      class: "cs-player",
      "data-testid": "player",
      "data-busy": !!host.send,
    });
    /** What the host puts on its page. */
    this.element = el("div", {}, this.root);
    this.theme = new Theme(this.root);
    /** @type {Film[]} */
    this.films = [];
    this.page = "";
    /** @type {string[]} */
    this.pages = [];
    /** @type {Set<string>} */
    this.modes = new Set();
    /** The step in view, and the one asked for; they differ while a gap is being replayed. */
    this.step = 0;
    this.wanted = 0;
    /** Someone at the last step stays there when the run changes. */
    this.atEnd = false;

    this.notices = new Notices();
    this.store = new Store(() => host.keepsWork || this.warnOfLoss());
    this.shelf = new Shelf(this.store);
    this.engine = new Engine(host, (said) => this.notices.keepSaying(said));
    this.session = new Session(this);
    this.address = new Address(this);
    this.drawing = new Drawing(this);
    this.handles = new Handles(this);
    this.tools = new Tools(this);
    this.screens = [new Screen(this, this.drawing)];
    this.hand = new Hand(this.screens[0].plane);
    this.hints = new Hints(this);
    this.chalk = new Chalk(this);
    this.wayIn = new Start(this);
    this.places = new Places(this);
    this.panels = new Panels(this);
    this.drawer = new Drawer(this);
    this.listing = new Listing();
    this.transport = new Transport(this);
    this.quiz = new Quiz(this);
    this.comparison = new Comparison(this);
    this.lesson = new Lesson(this);
    this.actions = new Actions(this);
    this.sidebar = host.send && new Sidebar(this);
    this.layOut();
    followFullScreen(this);
    listenForKeys(this);
  }

  layOut() {
    const [{ story, easel, notes, room }] = this.screens;
    const { quiz, comparison, places, drawer, listing, notices, chalk } = this;
    story.append(this.wayIn.element);
    easel.prepend(this.tools.element);
    this.transport.element.append(this.actions.whilePresenting);
    this.root.classList.toggle("cs-with-controls", Boolean(this.sidebar));
    this.root.append(
      this.actions.element,
      this.sidebar?.element ?? "",
      this.lesson.element,
      comparison.element,
      story,
      el("div", { class: "cs-main" }, places.large, notices.progress, notices.toast),
      el(
        "div",
        { class: "cs-side" },
        ...[notes, comparison.difference, quiz.element, room, places.small, drawer.element],
      ),
      listing.element,
      this.transport.element,
      ...[this.hints.element, chalk.slate, chalk.spot],
    );
  }

  /** Reads the user's work, and opens the host's address. */
  async start() {
    if (!this.host.keepsWork) await this.store.open();
    await shelveOldTables(this.shelf);
    this.store.listeners.push((key, name, elsewhere) => {
      if (key !== this.session.held?.table?.key || !this.element.isConnected) return;
      if (!this.shelf.has(key)) name === "source" && this.leaveDeleted();
      else if (altersTable(name) && (elsewhere || name === "name")) this.edited();
    });
    this.lesson.restore();
    this.address.follow(this.host.returning);
    await describeOldTables(this.shelf, this.engine);
  }

  leaveDeleted() {
    this.session.goTo(this.page);
    this.say("The table that was in use has been deleted.");
  }

  /** @returns {Film | undefined} */
  get film() {
    return this.films[0];
  }

  get last() {
    return Math.max(0, ...this.films.map(({ last }) => last));
  }

  /** Whether anything that gives an answer away must be hidden. */
  get hiding() {
    return this.modes.has("predict");
  }

  /** Whether marks that give an answer away may be drawn. */
  get spoiling() {
    return !this.hiding || (this.step === this.last && !this.quiz.posed);
  }

  /** The step that a link should name: an open question's own, so that it is asked again. */
  get linkedStep() {
    return this.quiz.posed?.frame.step ?? this.step;
  }

  get changeable() {
    return Boolean(this.host.send) && !this.modes.has("lock");
  }

  /** What a button or a cell in a block calls, or null where nothing may be changed. */
  get applier() {
    return this.changeable ? (/** @type {Offered} */ offer) => this.accept(offer) : null;
  }

  /** @param {Shown} shown */
  async unwind({ films, comparison }) {
    return {
      films: await Promise.all(films.map(({ key, content }) => Film.read(key, content))),
      summary: comparison ? await readSummary(comparison) : null,
    };
  }

  /**
   * @param {Shown} shown
   * @param {{films: Film[], summary: Summary | null}} unwound
   * @param {HeldTable | null} table
   * @param {number} sent When the request left.
   */
  take(shown, { films, summary }, table, sent) {
    const { setup, arrival, notice } = shown;
    setChildren(this.element, [this.root]);
    this.films = films.map(
      (film) => this.films.find(({ key }) => key === film.key)?.merged(film) ?? film,
    );
    this.pages = shown.menu?.pages ?? this.pages;
    if (summary) this.comparison.summary = summary;
    this.handles.letGo();
    this.drawing.receive(this.films[0].stage, shown.ids, table, sent);
    if (setup.page !== this.page) this.turnTo(setup.page);
    if (arrival) this.arrive(arrival);
    this.sidebar?.show(shown);
    this.load(Boolean(arrival));
    this.lesson.resume();
    if (notice) this.say(notice);
    this.address.take(shown.address, table?.key ?? "", !this.films[0].panels);
  }

  /** @param {string} page */
  turnTo(page) {
    this.page = page;
    this.panels.reset();
    this.places.reset();
    this.drawer.reset();
    this.tools.reset();
    for (const dialog of this.root.querySelectorAll("dialog")) dialog.close();
    this.lesson.show();
  }

  /** @param {import("./protocol.js").Arrival} arrival */
  arrive(arrival) {
    const { step, modes, lesson } = arrival;
    this.transport.play(false);
    this.modes = new Set(modes);
    this.wanted = typeof step === "number" ? step : this.hiding ? 0 : this.last;
    this.atEnd = this.wanted >= this.last;
    if (lesson) this.lesson.begin(lesson);
    this.places.arrive(arrival);
    this.screens[0].plane.lens.arrive(arrival, this.lesson.playing);
    this.comparison.screen.plane.lens.window = null;
  }

  /** @param {string} reason */
  refuseLink(reason) {
    const open = () => this.session.goTo(this.host.link.split("?")[0]);
    const said = [el("strong", {}, "This link cannot be opened."), el("p", {}, reason)];
    this.element.replaceChildren(
      el(
        "div",
        { class: "cs-player cs-bad-link", "data-theme": isDark(this.element) ? "dark" : "light" },
        el("div", { role: "alert" }, ...said),
        textButton("Open the page without it", open, { class: "cs-text-button cs-primary" }),
      ),
    );
  }

  /** Shows new films, or the same ones in a new theme or mode. */
  load(arriving = false) {
    const { film, root, quiz, panels } = this;
    if (!film || !root.isConnected) return;
    root.dataset.theme = isDark(root) ? "dark" : "light";
    root.dataset.modes = [...this.modes].join(" ");
    present(this, this.modes.has("present"));
    this.comparison.load();
    const theme = new Theme(root);
    if (JSON.stringify(theme) !== JSON.stringify(this.theme)) this.theme = theme;
    this.wanted = this.atEnd ? this.last : Math.min(this.wanted, this.last);
    const question = quiz.load(arriving);
    if (question !== undefined) this.wanted = quiz.gate(question - 1, question);
    this.atEnd = this.wanted === this.last;
    this.actions.refresh();
    this.tools.refresh();
    if (this.sidebar) this.sidebar.element.disabled = !this.changeable;
    this.transport.load(film);
    panels.element.classList.toggle("cs-stale", !film.panels);
    panels.frame = null;
    if (film.panels) {
      const offered = this.films[1] ? (this.comparison.summary?.panels ?? []) : film.panels;
      // Charts and sheets tell of the whole run, so they would give answers away.
      const harmless = offered.filter(({ kind }) => ["Diagram", "Board"].includes(kind));
      panels.load(this.hiding ? harmless : offered);
    }
    for (const [place, one] of this.films.entries())
      if (one.whole) this.screens[place].makeRoom(one);
    this.show(this.nearest(this.wanted));
    if (this.step !== this.wanted && !this.session.changing) this.seek(this.wanted);
    else if (this.hiding || this.transport.playing) this.fetchTheRest();
  }

  /**
   * @param {"present" | "predict"} mode
   * @returns {boolean} Whether it is now on.
   */
  toggleMode(mode) {
    if (!this.modes.delete(mode)) this.modes.add(mode);
    // From the result, the questions begin at the start.
    if (mode === "predict" && this.hiding && this.atEnd) this.aim(0);
    this.load();
    if (this.places.bringIntoView()) this.quiz.element.scrollIntoView({ block: "nearest" });
    this.address.update(0);
    return this.modes.has(mode);
  }

  /**
   * The nearest step that every film can show. A shorter run rests on its last step.
   * @param {number} step
   */
  nearest(step, direction = 0) {
    const missing =
      this.films.find((film) => step < film.last && !film.frames.has(step)) ??
      this.films.find((film) => film.last === this.last);
    return missing?.nearest(step, direction) ?? step;
  }

  /**
   * Goes to exactly this step, asking Python to replay it if it is not at hand.
   * @param {number} step
   */
  seek(step) {
    const target = this.aim(step);
    if (this.nearest(target) === target || !this.host.send || this.engine.away || this.hiding)
      return this.jump(target, Math.sign(target - this.step));
    this.session.need(this.films.every(({ whole }) => whole) ? "around" : "whole");
  }

  /** A busy server sends every frame only to those who step. */
  fetchTheRest() {
    if (!this.films.every(({ whole }) => whole) && !this.session.changing)
      this.session.need("whole");
  }

  /**
   * Goes to the step at hand that is nearest to this one.
   * @param {number} step
   */
  scrub(step) {
    this.jump(this.aim(step), 0);
  }

  /**
   * Moves on while playing, over any gaps.
   * @param {number} steps
   */
  advance(steps) {
    this.jump(Math.max(0, Math.min(this.last, this.step + steps)), Math.sign(steps));
  }

  /** @param {number} step */
  aim(step) {
    this.transport.play(false);
    this.wanted = Math.max(0, Math.min(this.last, step));
    this.atEnd = this.wanted === this.last;
    return this.wanted;
  }

  /**
   * @param {number} target
   * @param {number} direction
   */
  jump(target, direction) {
    const gated = this.quiz.gate(this.step, this.nearest(target, direction));
    const step = this.quiz.posed ? gated : this.nearest(target, direction);
    Object.assign(this, { wanted: step, atEnd: step === this.last });
    this.show(step, direction && step !== target && !this.quiz.posed ? Math.abs(step - target) : 0);
    this.address.update();
    this.fetchTheRest();
  }

  /** @param {number} step */
  show(step, skipped = 0) {
    const { film } = this;
    if (!film) return;
    this.step = step;
    const frames = this.films.map((film) => film.frame(film.nearest(Math.min(step, film.last))));
    frames[0] = this.quiz.masked(frames[0]);
    this.hints.pointAt(null);
    this.places.show(frames[0]);
    for (const [place, screen] of this.screens.entries())
      screen.show(this.films[place], frames[place], this.comparison.modelOf(this.films[place]));
    this.root.classList.toggle("cs-with-notes", this.screens[0].notes.hasChildNodes());
    this.listing.show(film, frames[0]);
    // While a step recolours the points, the palette's colours would mean something else.
    this.tools.element.classList.toggle("cs-recoloured", Boolean(frames[0]?.colours));
    if (film.panels) this.panels.show(frames[0]);
    this.transport.show(skipped);
    this.wayIn.show();
    this.drawer.show(frames[0]);
    this.root.classList.toggle("cs-midway", step < this.last && !this.hiding);
    this.root.dataset.points = String(film.about.points);
    if (step === this.wanted) this.root.dataset.step = String(step);
    // Last, as these lay the page out. Doing that now uses the wait for the next display frame.
    for (const { working } of this.screens) reveal(working, working.querySelector(".cs-lit"));
    reveal(this.listing.lines, this.listing.lines.querySelector("[aria-current]"));
  }

  /** The table has changed. */
  edited(moving = false) {
    this.places.hold();
    this.comparison.showData();
    this.drawing.gather();
    this.tools.refresh();
    for (const screen of this.screens) screen.redraw();
    this.session.changed(moving);
  }

  /**
   * Changes a setting of the scene in view.
   * @param {Order} order
   * @param {boolean} moving
   */
  adjust(order, moving = false) {
    if (this.changeable) this.session.order(order, moving);
  }

  /**
   * @param {Patch} patch
   * @param {boolean} moving
   */
  apply(patch, moving = false) {
    const slot = moving ? String(Object.keys(patch)) : undefined;
    this.adjust({ command: { kind: "Change", patch }, slot }, moving);
  }

  /** @param {Offered} offer */
  accept({ patch, page, keep }) {
    if (page) this.session.goTo(page, true);
    else if (keep) this.session.order({ command: { kind: "Keep", what: keep } });
    else this.apply(patch);
  }

  /**
   * Lights rows and marks on the stage, for a view that is linked to it.
   * @param {Lit | null} lit
   */
  light(lit) {
    this.screens[0].light(lit);
  }

  /** @param {string} text */
  say(text) {
    this.notices.say(text);
  }

  warnOfLoss() {
    if (!this.sidebar?.datasets.warning.textContent) this.say(NOT_STORED);
    this.sidebar?.datasets.warn(NOT_STORED);
  }

  /**
   * @param {boolean} waiting
   * @param {Progress} [progress]
   */
  showWaiting(waiting, progress) {
    this.root.toggleAttribute("data-busy", waiting);
    this.notices.showProgress(progress);
  }
}
