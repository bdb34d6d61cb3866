/** @import {Content, Stroke} from "../protocol.js" */

/**
 * Returns the same changes, with consecutive strokes on the same columns merged into one.
 * @param {(Stroke | Content)[]} changes
 */
export function mergeStrokes(changes) {
  /** @type {(Content | Stroke[])[]} */
  const runs = [];
  for (const change of changes) {
    const run = runs.at(-1);
    if (change.kind === "Content") runs.push(change);
    else if (Array.isArray(run) && String(run[0].columns) === String(change.columns))
      run.push(change);
    else runs.push([change]);
  }
  return runs.map((run) => (Array.isArray(run) ? merged(run) : run));
}

/**
 * @param {Stroke[]} strokes
 * @returns {Stroke}
 */
function merged(strokes) {
  return {
    ...strokes[0],
    rows: [...new Map(strokes.flatMap(({ rows }) => rows))],
    erased: strokes.flatMap(({ erased = [] }) => erased),
    words: [...new Set(strokes.flatMap(({ words = [] }) => words))],
    labels: [...new Set(strokes.flatMap(({ labels = [] }) => labels))],
  };
}
