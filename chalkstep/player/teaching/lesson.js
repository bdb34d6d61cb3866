/**
 * Plays lessons. The user's own lesson is in the store, and the position in a lesson belongs to
 * this tab.
 */

/** @import {Lesson as LessonMessage, Slide} from "../protocol.js" */
/** @import {Wording} from "../vocabulary.js" */
/** @import {Needs} from "../services.js" */
/** @import {Quiz} from "./quiz.js" */
/** @import {Chalk} from "./chalk.js" */

import { el, iconButton, textButton } from "../base/dom.js";
import { pointsNamedIn, prose } from "../base/prose.js";
import { Signal } from "../base/signal.js";
import { timestamp } from "../base/timestamps.js";
import { recall, remember } from "../work/web_storage.js";
import { CaptionReader } from "./captions.js";

const PLACE = "chalkstep-lesson";
const EARLIER = "earlier ";
const LONGEST_TRAIL = 300;

/**
 * @typedef {{title: string, slides: Slide[], draft?: string}} Own
 * @typedef {{at: number, clicked: number, step: number, quiz: import("./quiz.js").Progress}} Moment
 */

export class Lesson {
  /**
   * @param {Needs<"root" | "engine" | "store" | "playhead" | "session" | "address">} services
   * @param {Quiz} quiz
   * @param {Chalk} chalk
   */
  constructor({ root, engine, store, playhead, session, address }, quiz, chalk) {
    this.root = root;
    this.engine = engine;
    this.store = store;
    this.playhead = playhead;
    this.session = session;
    this.address = address;
    this.quiz = quiz;
    this.chalk = chalk;
    /**
     * A `shipped` lesson plays instead of the user's own, and does not change it. The `trail` has
     * the state before each press of the clicker, so that the other key can go back. `before` is the
     * scene from which a tour was started.
     * @type {{shipped: Slide[] | null, shippedTitle?: string, at: number | null, clicked: number, ended: boolean, trail: Moment[], before?: {link: string, key: string} | null}}
     */
    this.place = { shipped: null, at: null, clicked: 0, ended: false, trail: [] };
    /** @type {Moment | null} The state to restore once its scene has opened. */
    this.awaited = null;
    this.again = textButton("Start again", () => this.go(0, this.place.shipped));
    this.caption = el("p", { "data-testid": "caption", "aria-live": "polite" });
    /** @type {number[]} The stage numbers these points. */
    this.pointsInCaption = [];
    /** Python has said which points the caption names. */
    this.onPointsFound = new Signal();
    address.onWrite.add(() => this.rememberScene());
    this.captions = new CaptionReader(this.engine, () => {
      this.show();
      this.onPointsFound.emit();
    });
    this.counter = el("span", { class: "cs-counter" });
    this.element = el(
      "section",
      { class: "cs-lesson", "aria-label": "Lesson", hidden: true },
      this.caption,
      this.again,
      iconButton("back", "Previous scene", () => this.turn(-1)),
      this.counter,
      iconButton("next", "Next scene", () => this.turn(1)),
      // A saved lesson has nothing else to show.
      engine.online ? iconButton("close", "Leave the lesson", () => this.leave()) : "",
    );
  }

  restore() {
    const { store } = this;
    const { title = "", slides = [], ...place } = recall("sessionStorage", PLACE) ?? {};
    // Format 1 kept the lesson itself with the place.
    if (slides.length && !this.own.slides.length) this.rewrite({ title, slides });
    this.change(place);
    store.listeners.push((group) => group === "lesson" && this.show());
  }

  /** Remembers which scene the address shows, so that Back and Forward move through the lesson. */
  rememberScene() {
    if (this.session.awaits("slide")) return;
    const scene = this.playing && !this.isOnOtherPage && { at: this.place.at };
    remember("sessionStorage", `${this.address.storageKey} lesson`, scene);
  }

  /**
   * Called when the user has changed the address.
   * @param {string} link
   * @param {boolean} returning Whether they came by a reload, Back or Forward.
   */
  followLink(link, returning) {
    if (returning) {
      const at = recall("sessionStorage", `${this.address.storageKey} lesson`)?.at;
      if (this.playing && at !== undefined && at !== this.place.at) this.enter(at);
    } else if (link.includes("?")) {
      // The captions do not describe a scene that another link opens.
      this.change({ at: null, before: null });
    }
  }

  /** @returns {LessonMessage | undefined} The lesson that is playing, or else the user's own. */
  get inUse() {
    const { shipped, shippedTitle } = this.place;
    const { title = "", slides } =
      this.playing && shipped ? { title: shippedTitle, slides: shipped } : this.own;
    return slides.length ? { kind: "Lesson", title, slides } : undefined;
  }

  /** @returns {Own} */
  get own() {
    return this.store.get("lesson", "own") ?? { title: "", slides: [] };
  }

  /** @param {Partial<Own>} changes */
  rewrite(changes) {
    this.store.put("lesson", "own", { ...this.own, ...changes });
  }

  /** @returns {[name: string, lesson: Own][]} The replaced lessons, newest first. */
  get earlier() {
    const records = [...(this.store.groups.get("lesson") ?? [])];
    return records
      .filter(([name]) => name.startsWith(EARLIER))
      .sort(([a], [b]) => b.localeCompare(a));
  }

  /**
   * Makes another lesson the user's own. The one that it replaces is kept among the earlier ones.
   * @param {Own} lesson
   */
  replace(lesson) {
    const { own } = this;
    const content = (/** @type {Own} */ { title, slides }) => JSON.stringify([title, slides]);
    const others = [lesson, ...this.earlier.map(([, one]) => one)];
    if (own.slides.length && !others.map(content).includes(content(own)))
      this.store.put("lesson", EARLIER + timestamp(), { title: own.title, slides: own.slides });
    this.rewrite({ title: lesson.title, slides: lesson.slides });
    for (const [name, one] of this.earlier) if (content(one) === content(lesson)) this.forget(name);
    this.change({ at: null });
  }

  /** @param {string} name Of one of the earlier lessons. */
  forget(name) {
    this.store.put("lesson", name, undefined);
  }

  /** The scenes that play. */
  get slides() {
    return this.place.shipped ?? this.own.slides;
  }

  /** @returns {Slide | undefined} */
  get slide() {
    return this.slides[this.place.at ?? -1];
  }

  get playing() {
    return Boolean(this.slide);
  }

  /** Whether the user has left the scene for another page. */
  get isOnOtherPage() {
    const { page } = this.playhead;
    return this.slide?.link.split("?")[0] !== page && !this.session.awaits("slide");
  }

  /**
   * @param {{title: string, slides: Slide[]}} lesson A built-in lesson, which starts at its first
   *   scene.
   */
  begin({ title, slides }) {
    this.enter(0, { shipped: slides, shippedTitle: title });
  }

  /** Starts the lesson that comes with the page. */
  startTour() {
    const [{ page }, { host, key }] = [this.playhead, this.address];
    if (!this.playing) this.change({ before: { link: host.link, key } });
    this.session.order({ command: { kind: "Open", link: `${page}?lesson=${page}` } });
  }

  /** A tour ends on the scene from which it was started. Any other lesson leaves its own in view. */
  leave() {
    const { before, shipped } = this.place;
    const returns = before && shipped && !this.isOnOtherPage;
    this.change({ at: null, before: null });
    if (returns) this.session.arriveAt(before.link, before.key);
  }

  /**
   * Moves to the start of a scene.
   * @param {number} at
   * @param {Partial<Lesson["place"]>} changes
   */
  enter(at, changes = {}) {
    this.awaited = null;
    this.chalk.wipe();
    this.change({ at, clicked: 0, ended: false, trail: [], ...changes });
  }

  /** @param {Partial<Lesson["place"]>} changes */
  change(changes) {
    remember("sessionStorage", PLACE, Object.assign(this.place, changes));
    this.show();
  }

  show() {
    const [{ at, ended }, { length }] = [this.place, this.slides];
    this.element.hidden = !this.slide;
    this.element.classList.toggle("cs-ended", ended);
    this.root.classList.toggle("cs-in-lesson", this.playing);
    this.again.hidden = !ended;
    const { wording } = this;
    this.caption.replaceChildren(...prose(wording));
    this.pointsInCaption = pointsNamedIn(wording);
    this.counter.textContent = `scene ${(at ?? 0) + 1} of ${length}`;
  }

  /** @returns {Wording} What the caption says now. */
  get wording() {
    if (this.isOnOtherPage) return "The lesson is on another page. These arrows lead back to it.";
    if (this.place.ended) return "That is the end of the lesson.";
    return this.slide ? this.captions.wordingOf(this.slide) : "";
  }

  /**
   * @param {number} direction
   * @param {Moment[]} trail
   */
  turn(direction, trail = []) {
    const { at, shipped, ended } = this.place;
    const next = (at ?? 0) + (this.isOnOtherPage ? 0 : direction);
    if (next === this.slides.length || (ended && !this.isOnOtherPage))
      this.change({ ended: direction > 0, trail });
    else this.go(next, shipped, trail);
  }

  /**
   * @param {number} at
   * @param {Slide[] | null} shipped
   * @param {Moment[]} trail
   */
  go(at, shipped = null, trail = []) {
    const link = (shipped ?? this.own.slides)[at]?.link;
    if (!link) return;
    const published = Boolean(shipped);
    this.session.order({
      command: { kind: "Open", link, from_file: true, published },
      slot: "slide",
    });
    this.enter(at, { shipped, trail });
  }

  /**
   * Handles a clicker's two keys. The forward key reveals an answer, steps as often as the scene
   * asks, and then changes scene. The other key undoes that.
   * @param {number} direction
   */
  click(direction) {
    const { session, engine } = this;
    if (session.awaits("slide") && !engine.away) return;
    if (this.isOnOtherPage) this.turn(0);
    else if (direction < 0) this.back();
    else if (!this.place.ended) this.forward();
  }

  forward() {
    const { quiz, place } = this;
    const { wanted: step, question } = this.playhead;
    const moment = { at: place.at ?? 0, clicked: place.clicked, step, quiz: quiz.progress };
    const trail = [...place.trail, moment].slice(-LONGEST_TRAIL);
    const hasSteps = place.clicked < (this.slide?.clicks ?? 0) && step < this.playhead.last;
    if (!question && !hasSteps && !this.engine.away) return this.turn(1, trail);
    this.change({ trail, clicked: place.clicked + (question ? 0 : 1) });
    if (question) quiz.reveal();
    else this.playhead.seek(step + 1);
  }

  back() {
    const { at, shipped, trail } = this.place;
    const [moment, rest] = [trail.at(-1), trail.slice(0, -1)];
    if (!moment) return this.turn(-1);
    if (moment.at === at) this.change({ trail: rest, ended: false });
    else this.go(moment.at, shipped, rest);
    this.awaited = moment;
    this.resume();
  }

  /** Restores the awaited state, if its scene is in view. */
  resume() {
    const { awaited } = this;
    if (!awaited || this.session.awaits("slide")) return;
    this.awaited = null;
    this.change({ clicked: awaited.clicked });
    this.playhead.step = awaited.step;
    this.quiz.resume(awaited.quiz);
    this.playhead.seek(awaited.step);
  }
}
