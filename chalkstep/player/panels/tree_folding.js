/**
 * Decides how much of a tree is shown. Subtitles are dropped first, and then the deepest nodes are
 * folded.
 */

/** @import {Branch} from "../vocabulary.js" */
/** @import {Card, Cards} from "./tree_cards.js" */
/** @import {Layout, Subtree} from "./tree_layout.js" */

import { layOut } from "./tree_layout.js";

/** @typedef {{sideways: boolean, widest: number}} Form `widest` is where lines wrap, in ems. */

/** @type {Form[]} Upright, as in books, comes first. The last is for a low, wide place. */
export const FORMS = [
  { sideways: false, widest: 8 },
  { sideways: true, widest: 8 },
  { sideways: true, widest: 16 },
];
const MOST_SHOWN = 400;
/** One step tries at most this many layouts, so that it stays quick. */
const MOST_TRIES = 40;

/** A tree as it stands at one step. */
export class Folding {
  /**
   * @param {Branch[]} branches
   * @param {number} step
   * @param {Cards} cards
   * @param {Form} form
   * @param {Set<number>} closed The nodes that the user has folded.
   */
  constructor(branches, step, cards, form, closed = new Set()) {
    this.branches = branches;
    this.step = step;
    this.cards = cards;
    this.form = form;
    this.closed = closed;
    /** @type {Map<string, Card>} A step tries many layouts of the same nodes. */
    this.known = new Map();
    /** @type {number[][]} */
    this.children = [];
    /** How many nodes lie under each. */
    this.below = new Int32Array(branches.length);
    for (let id = branches.length - 1; id > 0; id--) {
      const { parent, born, gone } = branches[id];
      if (born > step || (gone !== null && gone <= step)) continue;
      this.below[parent] += 1 + this.below[id];
      this.children[parent] ??= [];
      this.children[parent].push(id);
    }
    for (const ids of this.children) ids?.reverse();
  }

  /** @param {number} id */
  state(id) {
    const { states } = this.branches[id];
    return states.findLast(([from]) => from <= this.step) ?? states[0];
  }

  /**
   * Returns the nodes from this one up to the root.
   * @param {number} id
   */
  path(id) {
    const path = [];
    for (let at = id; at >= 0; at = this.branches[at].parent) path.push(at);
    return path;
  }

  /**
   * @param {number} id
   * @param {boolean} terse
   * @param {boolean} isOpen
   * @param {boolean} isTop
   */
  card(id, terse, isOpen, isTop) {
    const key = `${id} ${terse} ${isOpen} ${isTop}`;
    let card = this.known.get(key);
    if (!card) {
      const [, title, subtitle] = this.state(id);
      const texts = {
        title,
        subtitle: terse ? "" : subtitle,
        more: this.below[id] && !isOpen ? `+${this.below[id]} more` : "",
        edge: isTop && id ? `+${this.path(id).length - 1} above` : this.branches[id].edge,
      };
      card = this.cards.of(texts, this.form.widest);
      this.known.set(key, card);
    }
    return card;
  }

  /**
   * @param {number} top
   * @param {(id: number) => boolean} isOpen
   */
  layout(top, isOpen, terse = true) {
    /** @type {(id: number) => Subtree} */
    const subtree = (id) => {
      const children = isOpen(id) ? (this.children[id] ?? []) : [];
      const card = this.card(id, terse, children.length > 0, id === top);
      return { id, card, children: children.map(subtree) };
    };
    return layOut(subtree(top), this.form.sideways, this.cards.em);
  }

  /**
   * Returns the largest layout that `fits`, with the path to `focus` unfolded. If that path is too
   * long, its top is left out.
   * @param {(layout: Layout) => boolean} fits
   * @param {number} focus
   * @param {boolean} insists Whether the focus is unfolded even where it does not fit.
   */
  fitted(fits, focus = 0, insists = false) {
    const path = this.path(focus);
    const ancestors = new Set(path.slice(1));
    const mayOpen = (/** @type {number} */ id) => ancestors.has(id) || !this.closed.has(id);
    for (const terse of this.below[0] < MOST_SHOWN ? [false, true] : []) {
      const whole = this.layout(0, mayOpen, terse);
      if (fits(whole)) return whole;
    }

    const open = new Set(path.filter(mayOpen));
    const from = (/** @type {number} */ top) => this.layout(top, (id) => open.has(id));
    if (!insists && !fits(from(focus))) open.delete(focus);
    const tooHigh = path.findIndex((id, rise) => rise > 0 && !fits(from(id)));
    const top = tooHigh < 0 ? 0 : path[tooHigh - 1];

    let [best, tries] = [from(top), MOST_TRIES];
    const unfold = (/** @type {number[]} */ ids) => {
      const added = ids.reduce((sum, id) => sum + this.children[id].length, 0);
      if (best.places.length + added > MOST_SHOWN || tries-- <= 0) return false;
      const layout = this.layout(top, (id) => open.has(id) || ids.includes(id));
      if (!fits(layout)) return false;
      best = layout;
      for (const id of ids) open.add(id);
      return true;
    };
    const rows = (/** @type {number} */ id) => this.branches[id].rows.length;
    for (let level = [top]; level.length; ) {
      const folded = level.filter((id) => this.below[id] && !open.has(id) && mayOpen(id));
      if (folded.length < 2 || !unfold(folded))
        for (const id of folded.sort((a, b) => rows(b) - rows(a))) unfold([id]);
      level = level.flatMap((id) => (open.has(id) && this.children[id]) || []);
    }
    return best;
  }

  /** Returns a layout of the whole tree, or of as much as can be drawn quickly. */
  whole() {
    return this.fitted(() => true);
  }
}
