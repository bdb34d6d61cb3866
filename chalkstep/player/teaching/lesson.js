/** Lessons: the user's own is in the store, and the place reached in one is this tab's. */

/** @import {Slide} from "../protocol.js" */
/** @import {Player} from "../player.js" */

import { el, iconButton } from "../base/dom.js";
import { recall, remember } from "../work/jottings.js";

const PLACE = "chalkstep-lesson";

/** @typedef {{title: string, slides: Slide[], unsaved: boolean}} Own */

export class Lesson {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /**
     * A `shipped` lesson plays in place of the user's own, and leaves that alone.
     * @type {{shipped: Slide[] | null, at: number | null, clicked: number}}
     */
    this.place = { shipped: null, at: null, clicked: 0 };
    this.caption = el("p", { "data-testid": "caption", "aria-live": "polite" });
    this.counter = el("span", { class: "cs-counter" });
    this.element = el(
      "section",
      { class: "cs-lesson", "aria-label": "Lesson", hidden: true },
      this.caption,
      iconButton("back", "Previous scene", () => this.turn(-1)),
      this.counter,
      iconButton("next", "Next scene", () => this.turn(1)),
      iconButton("close", "Leave the lesson", () => this.change({ at: null })),
    );
  }

  restore() {
    const { store } = this.player;
    const { title = "", slides = [], unsaved, ...place } = recall("sessionStorage", PLACE) ?? {};
    // Format 1 kept the lesson itself with the place.
    if (slides.length && !this.own.slides.length) this.rewrite({ title, slides, unsaved });
    this.change(place);
    store.listeners.push((group) => group === "lesson" && this.show());
  }

  /** @returns {Own} */
  get own() {
    return this.player.store.get("lesson", "own") ?? { title: "", slides: [], unsaved: false };
  }

  /** @param {Partial<Own>} changes */
  rewrite(changes) {
    const unsaved = changes.slides ? changes.slides.length > 0 : this.own.unsaved;
    this.player.store.put("lesson", "own", { ...this.own, unsaved, ...changes });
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
  get astray() {
    const { page, session } = this.player;
    return this.slide?.link.split("?")[0] !== page && !session.awaits("slide");
  }

  /** @param {Slide[]} shipped A built-in lesson, whose first scene is in view. */
  begin(shipped) {
    this.change({ shipped, at: 0, clicked: 0 });
  }

  /** @param {Partial<Lesson["place"]>} changes */
  change(changes) {
    remember("sessionStorage", PLACE, Object.assign(this.place, changes));
    this.show();
  }

  show() {
    this.element.hidden = !this.slide;
    this.caption.textContent = this.astray
      ? "The lesson is on another page. These arrows lead back to it."
      : (this.slide?.caption ?? "");
    this.counter.textContent = `scene ${(this.place.at ?? 0) + 1} of ${this.slides.length}`;
  }

  /** @param {number} direction */
  turn(direction) {
    this.go((this.place.at ?? 0) + (this.astray ? 0 : direction), this.place.shipped);
  }

  /**
   * @param {number} at
   * @param {Slide[] | null} shipped
   */
  go(at, shipped = null) {
    const link = (shipped ?? this.own.slides)[at]?.link;
    if (!link) return;
    const published = Boolean(shipped);
    this.player.session.order({
      command: { kind: "Open", link, from_file: true, published },
      slot: "slide",
    });
    this.change({ shipped, at, clicked: 0 });
  }

  /**
   * A clicker has two keys: they step as often as the scene asks, and then change scene.
   * @param {number} direction
   */
  click(direction) {
    const { player } = this;
    const [clicked, { away }] = [this.place.clicked + direction, player.engine];
    if (player.session.awaits("slide") && !away) return;
    if (player.quiz.posed && direction > 0) return player.quiz.reveal();
    const within = clicked >= 0 && clicked <= (this.slide?.clicks ?? 0);
    if (!within && !away) return this.turn(direction);
    if (within) this.change({ clicked });
    player.seek(player.wanted + direction);
  }
}
