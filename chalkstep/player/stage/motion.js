/** Animates marks from one step to the next. Text is not animated, and changes at once. */

/** @import {Drawable} from "./drawable.js" */

import { between } from "./interpolation.js";

const DURATION = 200;
/** Steps that follow each other within this many milliseconds are not animated. */
const SHORTEST_ANIMATED_GAP = 110;
const FIRST_FRAME = 16;
/** With more paths of one style than this, there is no telling which became which. */
const MOST_PATHS = 3;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Motion {
  /** @param {() => void} draw */
  constructor(draw) {
    this.draw = draw;
    /** @type {Drawable[]} */
    this.marks = [];
    /** @type {Map<Drawable, Drawable> | null} The starting state of each mark that is moving. */
    this.origins = null;
    /** @type {unknown} */
    this.picture = null;
    this.step = 0;
    this.since = 0;
    this.request = 0;
  }

  /**
   * @param {Drawable[]} marks
   * @param {unknown} picture Marks are animated only while this stays the same.
   * @param {number} step
   */
  aim(marks, picture, step) {
    const [now, isSame] = [performance.now(), picture === this.picture];
    if (!isSame || step !== this.step) {
      const glides = isSame && now - this.since > SHORTEST_ANIMATED_GAP && !reducedMotion.matches;
      this.origins = glides ? paired(this.current, marks) : null;
      this.since = now;
    }
    this.marks = marks;
    this.picture = picture;
    this.step = step;
  }

  /** The animation's progress, from 0 to 1. Reading it before the end requests another frame. */
  get share() {
    const time = (performance.now() - this.since + FIRST_FRAME) / DURATION;
    if (time >= 1 || !this.origins) return 1;
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(this.draw);
    return 1 - (1 - time) ** 2;
  }

  /** The marks as they stand now. */
  get current() {
    const { origins, marks } = this;
    const share = origins?.size ? this.share : 1;
    return share < 1 ? marks.map((mark) => between(origins?.get(mark), mark, share)) : marks;
  }
}

/**
 * Pairs each mark with its earlier self. Marks of one kind and style are paired in order, if their
 * number is unchanged.
 * @param {Drawable[]} before
 * @param {Drawable[]} after
 */
function paired(before, after) {
  const [olds, news] = [before, after].map(grouped);
  /** @type {Map<Drawable, Drawable>} */
  const origins = new Map();
  for (const [key, marks] of news) {
    const origin = olds.get(key);
    if (origin?.length !== marks.length) continue;
    if (marks[0].kind === "Path" && marks.length > MOST_PATHS) continue;
    for (const [place, mark] of marks.entries())
      if (between(origin[place], mark, 0) !== mark) origins.set(mark, origin[place]);
  }
  return origins;
}

/** @param {Drawable[]} marks */
function grouped(marks) {
  /** @type {Map<string, Drawable[]>} */
  const groups = new Map();
  for (const mark of marks) {
    const key = [
      mark.kind,
      "style" in mark ? mark.style : "",
      "setting" in mark ? mark.setting : "",
      "colour" in mark ? mark.colour : "",
      "text" in mark ? mark.text : "",
    ].join();
    if (!groups.get(key)?.push(mark)) groups.set(key, [mark]);
  }
  return groups;
}
