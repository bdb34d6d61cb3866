/** Packs a tree: each subtree is pushed against the outline of those before it. */

/** @import {Card} from "./tree_cards.js" */

/**
 * @typedef {{id: number, card: Card, children: Subtree[]}} Subtree
 * @typedef {object} Place `x` is the middle of a node's box, and `y` its top.
 * @property {number} id
 * @property {Card} card
 * @property {number} x
 * @property {number} y
 * @property {[number, number]} label The middle and top of the edge's label, from `x` and `y`.
 * @property {[number, number][]} line The corners of the way to its parent, from `x` and `y`.
 * @property {Place | null} parent
 * @typedef {{places: Place[], width: number, height: number}} Layout
 */

/** In ems: between neighbours, from a level to the fork after it, and on each side of a label. */
const GAP = { beside: 0.4, fork: 0.45, label: 0.22 };

/**
 * Levels follow one another "along" the tree, and siblings stand "across" it.
 * @param {Subtree} top
 * @param {boolean} sideways
 * @param {number} em
 * @returns {Layout}
 */
export function layOut(top, sideways, em) {
  const [along, across] = /** @type {("width" | "height")[]} */ (
    sideways ? ["width", "height"] : ["height", "width"]
  );
  /** @type {{label: number, box: number, start: number}[]} */
  const levels = [];
  /** @type {Map<Subtree, number>} How far across each stands from its parent. */
  const offsets = new Map();

  /** @type {(subtree: Subtree, depth: number) => number[][]} The two ends of each of its levels. */
  const pack = ({ card, children }, depth) => {
    levels[depth] ??= { label: 0, box: 0, start: 0 };
    levels[depth].label = Math.max(levels[depth].label, card.edge[along]);
    levels[depth].box = Math.max(levels[depth].box, card[along]);
    /** @type {number[][]} */
    const outline = [];
    const shifts = children.map((child) => {
      const own = pack(child, depth + 1);
      const clear = own.map(([low], level) => (outline[level]?.[1] ?? -Infinity) - low);
      const shift = outline.length ? Math.max(...clear) + GAP.beside * em : 0;
      for (const [level, [low, high]] of own.entries())
        outline[level] = [outline[level]?.[0] ?? low + shift, high + shift];
      return shift;
    });
    const middle = (shifts.at(-1) ?? 0) / 2;
    for (const [n, child] of children.entries()) offsets.set(child, shifts[n] - middle);
    const half = Math.max(card[across], card.edge[across]) / 2;
    return [[-half, half], ...outline.map(([low, high]) => [low - middle, high - middle])];
  };
  const outline = pack(top, 0);

  const clearance = (sideways ? 2 : 1) * GAP.label * em;
  const lead = (/** @type {number} */ label) => label && label + 2 * clearance;
  let length = 0;
  for (const [depth, level] of levels.entries()) {
    level.start = length + (depth && GAP.fork * em) + lead(level.label);
    length = level.start + level.box;
  }

  /** @type {Place[]} */
  const places = [];
  /** @type {(subtree: Subtree, depth: number, at: number, parent: Place | null) => void} */
  const put = (subtree, depth, at, parent) => {
    const { id, card } = subtree;
    const { start, label } = levels[depth];
    /** @type {(forward: number, aside: number) => [number, number]} From where its line enters. */
    const point = (forward, aside) =>
      sideways ? [forward - card.width / 2, aside + card.height / 2] : [aside, forward];
    const [enterX, enterY] = point(0, 0);
    const [x, y] = sideways ? [start - enterX, at - enterY] : [at, start];
    const [fork, aside] = [-lead(label), -(offsets.get(subtree) ?? 0)];
    const [labelX, labelY] = point(fork / 2, 0);
    const exit = parent ? levels[depth - 1].start + parent.card[along] - start : 0;
    const corners = [point(0, 0), point(fork, 0), point(fork, aside), point(exit, aside)];
    /** @type {Place} */
    const place = {
      ...{ id, card, x, y, parent },
      label: [labelX, labelY - card.edge.height / 2],
      line: parent ? corners : [],
    };
    places.push(place);
    for (const child of subtree.children)
      put(child, depth + 1, at + (offsets.get(child) ?? 0), place);
  };
  const low = Math.min(...outline.map(([low]) => low));
  const breadth = Math.max(...outline.map(([, high]) => high)) - low;
  put(top, 0, -low, null);
  return { places, width: sideways ? length : breadth, height: sideways ? breadth : length };
}
