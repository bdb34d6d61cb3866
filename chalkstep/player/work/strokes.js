/** @import {Content, Stroke} from "../protocol.js" */

/**
 * The same changes, with each run of strokes on the same columns as one.
 * @param {(Stroke | Content)[]} changes
 */
export function squashed(changes) {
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
