/**
 * Plays lessons. The user's own lesson is in the store, and the position in a lesson belongs to
 * this tab.
 */

/** @import {Lesson as LessonMessage, Slide} from "../protocol.js" */
/** @import {Needs} from "../services.js" */
/** @import {OwnQuestion} from "./own_question.js" */
/** @import {Progress} from "./quiz.js" */

import { el, iconButton, textButton } from "../base/dom.js";
import { rich } from "../base/rich.js";
import { Signal } from "../base/signal.js";
import { recall, remember } from "../work/web_storage.js";
import { Captions } from "./captions.js";
import { OwnLesson } from "./own_lesson.js";

const PLACE = "chalkstep-lesson";
const SETS_CHALLENGE = /[?&]challenge=/;

/**
 * @typedef {{at: number, clicked: number, isRevealed: boolean, step: number, quiz: Progress}} Moment
 *
 * @typedef {object} Place
 * @property {Slide[] | null} shipped A lesson that plays instead of the user's own.
 * @property {string} [shippedTitle]
 * @property {number | null} at
 * @property {number} clicked
 * @property {boolean} isRevealed Whether the answer to the scene's question is in view.
 * @property {boolean} ended
 * @property {Record<number, boolean>} marks Whether the first attempt was right, by scene.
 * @property {Moment[]} trail The state before each press of the clicker, so that it can go back.
 * @property {{link: string, key: string} | null} [before] The scene from which a tour was started.
 */

export class Lesson {
  /**
   * @param {Needs<"root" | "engine" | "store" | "playhead" | "session" | "address" | "notices" | "framing">} services
   * @param {OwnQuestion} question
   */
  constructor(services, question) {
    const { root, engine, store, playhead, session, address, framing } = services;
    this.root = root;
    this.engine = engine;
    this.store = store;
    this.playhead = playhead;
    this.session = session;
    this.address = address;
    this.framing = framing;
    this.question = question;
    this.own = new OwnLesson(store);
    /** @type {Place} */
    this.place = {
      shipped: null,
      at: null,
      clicked: 0,
      isRevealed: false,
      ended: false,
      marks: {},
      trail: [],
    };
    this.again = textButton("Start again", () => this.start(this.place.shipped));
    this.caption = el("div", {
      class: "cs-caption cs-rich",
      "data-testid": "caption",
      "aria-live": "polite",
    });
    /** @type {unknown} What the caption was last made from. */
    this.shown = null;
    /** @type {number[]} The stage numbers these points. */
    this.pointsInCaption = [];
    /** The caption or the question has changed, and the page must make room for them. */
    this.onChange = new Signal();
    /** A scene is about to start. */
    this.onEnter = new Signal();
    address.onWrite.add(() => this.rememberScene());
    this.captions = new Captions(services, () => this.show());
    question.onAttempt.add((isRight) => this.record(isRight));
    question.onGivingUp.add(() => this.change({ isRevealed: true, marks: this.marksWith(false) }));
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
    if (slides.length && !this.own.slides.length) this.own.rewrite({ title, slides });
    this.change(place);
    store.listen((group) => group === "lesson" && this.show());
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
      this.playing && shipped ? { title: shippedTitle, slides: shipped } : this.own.current;
    return slides.length ? { kind: "Lesson", title, slides } : undefined;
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
    this.enter(0, { shipped: slides, shippedTitle: title, marks: {} });
  }

  /** @param {Slide[] | null} shipped If there is none, the user's own lesson starts. */
  start(shipped = null) {
    this.change({ marks: {} });
    this.go(0, shipped);
  }

  /** Called when the scenes are rearranged, after which their marks would be of other scenes. */
  stop() {
    this.change({ at: null, marks: {} });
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
    else this.framing.change({ show: [], controls: null, theme: null });
  }

  /**
   * Moves to the start of a scene.
   * @param {number} at
   * @param {Partial<Place>} changes
   */
  enter(at, changes = {}) {
    this.onEnter.emit();
    this.change({ at, clicked: 0, isRevealed: false, ended: false, trail: [], ...changes });
  }

  /** @param {Partial<Place>} changes */
  change(changes) {
    remember("sessionStorage", PLACE, Object.assign(this.place, changes));
    this.show();
  }

  show() {
    const { slide, question } = this;
    const [{ at, ended, isRevealed }, { length }] = [this.place, this.slides];
    this.element.hidden = !slide;
    this.element.classList.toggle("cs-ended", ended);
    this.root.classList.toggle("cs-in-lesson", this.playing);
    this.again.hidden = !ended;
    this.counter.textContent = `scene ${(at ?? 0) + 1} of ${length}`;
    const { remark } = this;
    const isOpening = this.session.awaits("slide");
    const film = (!isOpening && this.playhead.film?.key) || "";
    const rendered = slide && !remark ? this.captions.of(slide, film) : undefined;
    const posed = (!isOpening && rendered?.question) || null;
    question.show(posed, { at, isRevealed, score: this.score && `Score ${this.score}` });
    question.film = this.engine.online ? (rendered?.film ?? "") : "";
    if (posed?.is_met && rendered?.film === film && !this.place.marks[at ?? 0]) question.mark(true);
    // Until Python has set a caption, the text that was typed stands in for it.
    const caption = remark ? [remark] : (rendered?.caption ?? [slide?.caption ?? ""]);
    const shown = JSON.stringify([caption, question.built, Boolean(rendered)]);
    if (shown === this.shown) return;
    this.shown = shown;
    this.caption.classList.toggle("cs-unset", !remark && !rendered);
    this.caption.replaceChildren(...rich(caption));
    const named = [this.caption, question.element].flatMap((one) => [
      ...one.querySelectorAll("[data-from]"),
    ]);
    this.pointsInCaption = named.map((one) => Number(one.getAttribute("data-from")));
    this.onChange.emit();
  }

  /** What is said in place of the scene's caption, if anything. */
  get remark() {
    if (!this.playing) return "";
    if (this.isOnOtherPage) return "The lesson is on another page. These arrows lead back to it.";
    if (!this.place.ended) return "";
    return `That is the end of the lesson.${this.score && ` Your score: ${this.score}.`}`;
  }

  /** Such as "2 of 3", or "" until something has been attempted. */
  get score() {
    const marks = Object.values(this.place.marks);
    const marked = this.slides.filter(
      ({ question, link }) => question || SETS_CHALLENGE.test(link),
    );
    return marks.length ? `${marks.filter(Boolean).length} of ${marked.length}` : "";
  }

  /**
   * Only the first attempt at a question counts, but a goal counts whenever it is met.
   * @param {boolean} isRight
   */
  marksWith(isRight) {
    const { marks, at } = this.place;
    const isGoal = isRight && this.question.posed?.form === "goal";
    return isGoal ? { ...marks, [at ?? 0]: true } : { [at ?? 0]: isRight, ...marks };
  }

  /** @param {boolean} isRight */
  record(isRight) {
    this.change({ isRevealed: isRight, marks: this.marksWith(isRight) });
  }

  /** Called when a challenge has been won. */
  recordWin() {
    const { slide, place } = this;
    if (slide && !slide.question && SETS_CHALLENGE.test(slide.link))
      this.change({ marks: { ...place.marks, [place.at ?? 0]: true } });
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
    const marks = shipped === this.place.shipped ? this.place.marks : {};
    this.enter(at, { shipped, trail, marks });
  }
}
