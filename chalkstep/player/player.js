/** Holds the films and the current step, and keeps every part of the page showing that step. */

/** @import {Envelope, Numbers, Part, Patch} from "./types.js" */

import { Actions } from "./actions.js";
import { Address } from "./address.js";
import { Comparison } from "./compare.js";
import { el, reveal } from "./dom.js";
import { Drawing } from "./drawing.js";
import { contentOf, Film, openMessage } from "./film.js";
import { Handles } from "./handles.js";
import { visit } from "./history.js";
import { listenForKeys } from "./keys.js";
import { Lesson } from "./lesson.js";
import { Listing } from "./listing.js";
import { Panels } from "./panels.js";
import { followFullScreen, raise } from "./present.js";
import { Quiz } from "./quiz.js";
import { Screen } from "./screen.js";
import { Server } from "./server.js";
import { loadTable, saveTable } from "./storage.js";
import { isDark, Theme } from "./theme.js";
import { Tools } from "./tools.js";
import { Transport } from "./transport.js";

/** Where the last player stood, in case Streamlit mounts the same scene again. */
let parting = { arrival: "", href: "", template: "", session: "", place: {}, patches: new Map() };

export class Player {
  /**
   * @param {HTMLElement} parent
   * @param {((request: object) => void) | null} post
   */
  constructor(parent, post) {
    this.lifetime = new AbortController();
    const { signal } = this.lifetime;
    this.root = el("div", { class: "cs-player", "data-testid": "player" });
    parent.append(this.root);
    this.theme = new Theme(this.root);
    /** @type {Film[]} */
    this.films = [];
    /** @type {Envelope | null} */
    this.envelope = null;
    /** @type {Set<string>} */
    this.modes = new Set();
    /** The step in view, and the one asked for; they differ while a gap is being replayed. */
    this.step = 0;
    this.wanted = 0;
    /** Someone at the last step stays there when the run changes. */
    this.atEnd = false;
    /** Until the user has chosen a step, an edit shows the finished fit. */
    this.browsing = false;
    this.inbox = Promise.resolve();
    this.toastTimer = 0;
    /** The server's session that is known to hold this scene. */
    this.session = "";

    this.drawing = new Drawing();
    this.server = new Server(this, post, signal);
    this.address = new Address(this, signal);
    this.handles = new Handles(this);
    this.tools = new Tools(this);
    this.screens = [new Screen(this, this.drawing)];
    this.panels = new Panels(this);
    this.listing = new Listing();
    this.transport = new Transport(this);
    this.quiz = new Quiz(this);
    this.comparison = new Comparison(this);
    this.lesson = new Lesson(this);
    this.actions = new Actions(this);
    this.toast = el("p", { class: "cs-toast", role: "status" });
    const [{ name, narration, stage, notes, room }] = this.screens;
    const { quiz, comparison, panels, listing } = this;
    this.transport.element.append(this.actions.whilePresenting);
    this.root.append(
      this.actions.element,
      this.lesson.element,
      comparison.element,
      el("div", { class: "cs-main" }, name, narration, this.tools.element, stage, this.toast),
      comparison.working,
      el(
        "div",
        { class: "cs-side" },
        notes,
        comparison.difference,
        quiz.element,
        room,
        panels.element,
        listing.element,
      ),
      this.transport.element,
    );
    if (parting.href === location.href) {
      Object.assign(this, parting.place, { session: parting.session });
      this.address.template = parting.template;
      this.server.adopt(parting.patches);
    }
    followFullScreen(this, signal);
    listenForKeys(this, signal);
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

  /** The step that a link should name: an open question's own, so that it is asked again. */
  get linkedStep() {
    return this.quiz.posed?.frame.step ?? this.step;
  }

  get changeable() {
    return Boolean(this.server.post) && !this.modes.has("lock");
  }

  get applier() {
    return this.changeable ? (/** @type {Patch} */ patch) => this.apply(patch) : null;
  }

  get plotlyUrl() {
    return this.envelope?.plotly ?? "";
  }

  /** @param {Uint8Array} message */
  receive(message) {
    const { envelope, reels } = openMessage(message);
    // Unpacking is asynchronous, and messages must be taken in order.
    this.inbox = this.inbox.then(() => this.take(envelope, reels)).catch(reportError);
  }

  /**
   * @param {Envelope} envelope
   * @param {Uint8Array<ArrayBuffer>[]} reels
   */
  async take(envelope, reels) {
    const { server, address, envelope: before } = this;
    if (this.lifetime.signal.aborted) return;
    const forgotten = envelope.session !== this.session && address.template;
    this.session = envelope.session;
    // A server that has forgotten us may have started from a stale link.
    if (forgotten) return server.ask({ link: address.query });
    const films = await Promise.all(
      envelope.films.slice(0, 2).map(async ({ key }, place) => {
        const known = this.films.find((film) => film.key === key);
        const film = await Film.read(key, reels[place]);
        return known?.merged(film) ?? film;
      }),
    );
    if (reels[2]) this.comparison.summary = await contentOf(reels[2]);
    server.confirm(envelope);
    if (envelope.onward && !address.left) return visit(envelope.onward);
    if (envelope.fetch) {
      const stored = await loadTable(envelope.fetch).catch(() => undefined);
      if (!server.inFlight) server.ask({ stored: stored?.data ?? "" });
      return;
    }
    if (server.unconfirmed.has("link") || !films.length) return;
    Object.assign(this, { envelope, films });
    if (server.idle) this.handles.ahead.clear();
    this.drawing.receive(films[0].stage, envelope);
    const arriving = envelope.arrival !== before?.arrival;
    if (arriving) this.arrive(envelope);
    this.load(arriving);
    if (envelope.message) this.say(envelope.message);
    if (envelope.replies.begin) this.lesson.begin(envelope.replies.begin.slides);
    await this.keepAddress(envelope);
    if (!before && server.idle && server.unconfirmed.size) server.ask();
    server.proceed();
  }

  /** @param {Envelope} envelope */
  arrive({ step, modes, arrival }) {
    this.transport.play(false);
    this.modes = new Set(modes);
    this.wanted = step === "end" ? this.last : (step ?? this.film?.opening ?? 0);
    this.atEnd = this.wanted >= this.last;
    this.browsing = step !== null;
    if (arrival === parting.arrival) Object.assign(this, parting.place);
  }

  /** Shows new films, or the same ones in a new theme or mode. */
  load(arriving = false) {
    const { film, root, quiz, panels } = this;
    if (!film) return;
    root.dataset.theme = isDark(root) ? "dark" : "light";
    root.dataset.modes = [...this.modes].join(" ");
    raise(root, this.modes.has("present"));
    this.comparison.load();
    const theme = new Theme(root);
    if (JSON.stringify(theme) !== JSON.stringify(this.theme)) this.theme = theme;
    this.wanted = this.atEnd ? this.last : Math.min(this.wanted, this.last);
    const question = quiz.load(arriving);
    if (question !== undefined) this.wanted = quiz.gate(question - 1, question);
    this.atEnd = this.wanted === this.last;
    this.actions.refresh(film);
    this.tools.refresh();
    this.transport.load(film);
    panels.element.classList.toggle("cs-stale", !film.whole);
    panels.frame = null;
    const offered = this.films[1] ? (this.comparison.summary?.panels ?? []) : film.panels;
    // Charts and sheets tell of the whole run, so they would give answers away.
    const harmless = offered.filter(({ kind }) => ["Diagram", "Board"].includes(kind));
    if (film.whole) {
      panels.load(this.hiding ? harmless : offered);
      this.screens[0].makeRoom(film);
    }
    this.show(this.nearest(this.wanted));
    if (this.step !== this.wanted && this.server.idle) this.seek(this.wanted);
  }

  /**
   * @param {"present" | "predict"} mode
   * @returns {boolean} Whether it is now on.
   */
  toggleMode(mode) {
    if (!this.modes.delete(mode)) this.modes.add(mode);
    this.load();
    this.address.update(true);
    return this.modes.has(mode);
  }

  /**
   * An uploaded table is stored in this browser first, and the address only names it.
   * @param {Envelope} envelope
   */
  async keepAddress({ address, store }) {
    if (!address) return;
    try {
      if (store?.data) await saveTable({ ...store, data: store.data });
      else if (store && (await loadTable(store.key))?.version !== store.version)
        this.server.ask({ store: true });
    } catch {
      this.say("This browser would not store the table, so a reload will lose it.");
    }
    this.address.template = address;
    this.address.update(true);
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
    if (this.nearest(target) === target || !this.server.connected || this.hiding)
      return this.jump(target, Math.sign(target - this.step));
    this.server.ask(this.films.every(({ whole }) => whole) ? { open: true } : {});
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
    this.browsing = true;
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
    Object.assign(this, { wanted: step, atEnd: step === this.last, browsing: true });
    this.show(step, direction && step !== target && !this.quiz.posed ? Math.abs(step - target) : 0);
    this.address.update();
  }

  /** @param {number} step */
  show(step, skipped = 0) {
    const { film } = this;
    if (!film) return;
    this.step = step;
    const frames = this.films.map((film) => film.frame(film.nearest(Math.min(step, film.last))));
    frames[0] = this.quiz.masked(frames[0]);
    for (const [place, screen] of this.screens.entries())
      screen.show(this.films[place], frames[place]);
    this.listing.show(film, frames[0]);
    // While a step recolours the points, the palette's colours would mean something else.
    this.tools.element.classList.toggle("cs-recoloured", Boolean(frames[0]?.colours));
    if (film.whole) this.panels.show(frames[0]);
    this.transport.show(skipped);
    this.root.dataset.points = String(film.about.points);
    if (step === this.wanted) this.root.dataset.step = String(step);
    // Last, as these lay the page out. Doing that now uses the wait for the next display frame.
    for (const { working } of this.screens) reveal(working, working.querySelector(".cs-lit"));
    reveal(this.listing.lines, this.listing.lines.querySelector("[aria-current]"));
  }

  /** The drawing has changed. */
  edited() {
    this.atEnd ||= !this.browsing;
    this.tools.refresh();
    for (const { picture } of this.screens) picture.draw();
    this.server.ask({ quick: true });
  }

  /** @param {Patch} patch */
  apply(patch) {
    if (this.changeable) this.server.ask({ patch });
  }

  /**
   * Lights rows and marks on the stage, for a view that is linked to it.
   * @param {{marks: Part[], rows: Numbers | null} | null} lit
   */
  light(lit) {
    const [{ picture }] = this.screens;
    picture.lit = lit;
    picture.draw();
  }

  /** @param {string} text */
  say(text) {
    this.toast.textContent = text;
    clearTimeout(this.toastTimer);
    this.toastTimer = setTimeout(() => this.toast.replaceChildren(), 3000 + 50 * text.length);
  }

  close() {
    const { step, wanted, atEnd, browsing, modes, envelope, address } = this;
    if (envelope)
      parting = {
        arrival: envelope.arrival,
        href: address.left ? "" : location.href,
        template: address.template,
        session: envelope.session,
        place: { step, wanted, atEnd, browsing, modes },
        patches: this.server.patches,
      };
    this.transport.play(false);
    this.lifetime.abort();
    this.root.remove();
  }
}
