/** Works out where a mark stands on its way from one step to the next. */

/** @import {Drawable} from "./drawable.js" */

/**
 * @param {Drawable | undefined} from A mark of the same kind, or nothing.
 * @param {Drawable} to
 * @param {number} share How far it has come, from 0 to 1.
 * @returns {Drawable} This is `to` itself if nothing moves, so a cached layer stays valid.
 */
export function between(from, to, share) {
  if (!from || from === to) return to;
  /**
   * @template Value
   * @param {Value} a
   * @param {Value} b
   */
  const mix = (a, b) => (typeof a === "number" && typeof b === "number" ? a + share * (b - a) : b);
  /**
   * @template {ArrayLike<unknown>} List
   * @param {List} a
   * @param {List} b
   * @returns {List | (List[number] | number)[]}
   */
  const mixAll = (a, b) => {
    if (a === b || a.length !== b.length) return b;
    const moves = Array.from(b).some((value, place) => value !== a[place]);
    return moves ? Array.from(b, (value, place) => mix(a[place], value)) : b;
  };

  if ("at" in from && "at" in to) return changed(to, { at: mixAll(from.at, to.at) });
  if ("hub" in from && "hub" in to) return changed(to, { hub: mixAll(from.hub, to.hub) });
  if ("edges" in from && "edges" in to) return changed(to, { edges: mixAll(from.edges, to.edges) });
  if ("points" in from && "points" in to)
    return changed(to, { points: mixAll(from.points, to.points) });
  if (from.kind === "Arrow" && to.kind === "Arrow")
    return changed(to, { start: mixAll(from.start, to.start), end: mixAll(from.end, to.end) });
  if (from.kind === "AxisLine" && to.kind === "AxisLine")
    return changed(to, { x: mix(from.x, to.x), y: mix(from.y, to.y) });
  if (from.kind === "Handle" && to.kind === "Handle") {
    const values = mixAll(from.values, to.values);
    return changed(to, { values, height: mix(from.height, to.height) });
  }
  if ("score" in from && "score" in to && from.score !== to.score)
    return { ...to, score: { kind: "Blend", from: from.score, to: to.score, share } };
  return to;
}

/**
 * Returns a copy of the mark with these fields, or the mark itself if it has them already.
 * @template {Drawable} One
 * @param {One} mark
 * @param {Partial<One>} fields
 */
function changed(mark, fields) {
  const isSame = Object.entries(fields).every(([name, value]) => Reflect.get(mark, name) === value);
  return isSame ? mark : { ...mark, ...fields };
}
