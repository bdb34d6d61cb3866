/** Reads what a frame lays over one panel. That may be marks, blocks or branches of a tree. */

/** @import {Block, Mark} from "../vocabulary.js" */
/** @import {Frame} from "../types.js" */

/** @type {Record<Block["kind"], true>} */
const BLOCK_KINDS = { Formula: true, AllTerms: true, Table: true, Note: true, Offer: true };

/**
 * @param {Mark | Block} part
 * @returns {part is Block}
 */
function isBlock(part) {
  return part.kind in BLOCK_KINDS;
}

/**
 * @param {Frame | null} frame
 * @param {string} panel
 * @returns {(Mark | Block | number)[] | undefined}
 */
function overlayOf(frame, panel) {
  return frame?.over?.[panel];
}

/**
 * @param {Frame | null} frame
 * @param {string} panel
 */
export function marksOver(frame, panel) {
  return overlayOf(frame, panel)?.flatMap((one) =>
    typeof one === "number" || isBlock(one) ? [] : one,
  );
}

/**
 * @param {Frame | null} frame
 * @param {string} panel
 */
export function blocksOver(frame, panel) {
  return overlayOf(frame, panel)?.flatMap((one) =>
    typeof one !== "number" && isBlock(one) ? one : [],
  );
}

/**
 * Returns the branch in hand, and then those of any route down from the root.
 * @param {Frame | null} frame
 * @param {string} panel
 */
export function litBranches(frame, panel) {
  return overlayOf(frame, panel)?.filter((one) => typeof one === "number") ?? [];
}
