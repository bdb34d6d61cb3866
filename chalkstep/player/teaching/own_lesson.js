/** The lesson that the user is building, and those that it has replaced. They are in the store. */

/** @import {Lesson, Slide} from "../protocol.js" */
/** @import {Store} from "../work/store.js" */

import { timestamp } from "../base/timestamps.js";

const EARLIER = "earlier ";

/** @typedef {{title: string, slides: Slide[], draft?: string}} Own */

export class OwnLesson {
  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    /** @type {Slide[][]} The scenes before each edit. */
    this.undoable = [];
    /** @type {Slide[][]} */
    this.redoable = [];
    /** @type {unknown} The field of the last edit. Further typing there is undone with it. */
    this.typingIn = null;
    // An undo here would wipe out what another tab has written.
    store.listen((group, _, elsewhere) => group === "lesson" && elsewhere && this.forgetEdits());
  }

  /** @returns {Own} */
  get current() {
    return this.store.get("lesson", "own") ?? { title: "", slides: [] };
  }

  get slides() {
    return this.current.slides;
  }

  /** @returns {Lesson} */
  get message() {
    return { kind: "Lesson", title: this.current.title, slides: this.slides };
  }

  /** @param {Partial<Own>} changes */
  rewrite(changes) {
    this.store.put("lesson", "own", { ...this.current, ...changes });
  }

  /**
   * @param {Slide[]} slides
   * @param {unknown} typingIn
   */
  edit(slides, typingIn = null) {
    if (!typingIn || typingIn !== this.typingIn) this.undoable.push(this.slides);
    this.typingIn = typingIn;
    this.redoable = [];
    this.rewrite({ slides });
  }

  /** @param {number} direction −1 undoes an edit, and 1 does it again. */
  undoOrRedo(direction) {
    const { undoable, redoable } = this;
    const [from, to] = direction < 0 ? [undoable, redoable] : [redoable, undoable];
    const slides = from.pop();
    if (!slides) return;
    to.push(this.slides);
    this.typingIn = null;
    this.rewrite({ slides });
  }

  forgetEdits() {
    Object.assign(this, { undoable: [], redoable: [], typingIn: null });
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
    const { title, slides } = this.current;
    const content = (/** @type {Own} */ one) => JSON.stringify([one.title, one.slides]);
    const others = [lesson, ...this.earlier.map(([, one]) => one)];
    if (slides.length && !others.map(content).includes(content(this.current)))
      this.store.put("lesson", EARLIER + timestamp(), { title, slides });
    this.rewrite({ title: lesson.title, slides: lesson.slides });
    for (const [name, one] of this.earlier) if (content(one) === content(lesson)) this.forget(name);
    this.forgetEdits();
  }

  /** @param {string} name Of one of the earlier lessons. */
  forget(name) {
    this.store.put("lesson", name, undefined);
  }
}
