/** Finds contour lines by marching squares. */

/**
 * Returns the lines along which a square grid of values crosses a level, each as a list of [column,
 * row]. Segments are joined end to end, so that a dash pattern runs along the line.
 * @param {ArrayLike<number>} values
 * @param {number} level
 */
export function contours(values, level) {
  const size = Math.round(Math.sqrt(values.length));
  // Edge 2n runs right from node n, and edge 2n + 1 runs up from it.
  /** @type {Map<number, number[]>} */
  const links = new Map();
  const join = (/** @type {number} */ a, /** @type {number} */ b) => {
    links.set(a, [...(links.get(a) ?? []), b]);
    links.set(b, [...(links.get(b) ?? []), a]);
  };
  for (let row = 0; row < size - 1; row++) {
    for (let node = row * size; node < (row + 1) * size - 1; node++) {
      const a = values[node] > level;
      const b = values[node + 1] > level;
      const c = values[node + size + 1] > level;
      const d = values[node + size] > level;
      if (a === b && b === c && c === d) continue;
      const crossed = [];
      if (a !== b) crossed.push(2 * node);
      if (b !== c) crossed.push(2 * (node + 1) + 1);
      if (c !== d) crossed.push(2 * (node + size));
      if (d !== a) crossed.push(2 * node + 1);
      join(crossed[0], crossed[1]);
      if (crossed.length === 4) join(crossed[2], crossed[3]);
    }
  }

  const crossing = (/** @type {number} */ edge) => {
    const [node, upward] = [edge >> 1, edge & 1];
    const share = (level - values[node]) / (values[node + (upward ? size : 1)] - values[node]);
    return [(node % size) + (upward ? 0 : share), Math.floor(node / size) + (upward ? share : 0)];
  };
  const lines = [];
  const openEnds = [...links].filter(([, next]) => next.length === 1).map(([edge]) => edge);
  for (const start of [...openEnds, ...links.keys()]) {
    if (!links.has(start)) continue;
    const [line, closed] = [/** @type {number[][]} */ ([]), links.get(start)?.length === 2];
    for (let /** @type {number | undefined} */ edge = start; edge !== undefined; ) {
      /** @type {number[]} */
      const next = links.get(edge) ?? [];
      line.push(crossing(edge));
      links.delete(edge);
      edge = next.find((other) => links.has(other));
    }
    lines.push(closed ? [...line, line[0]] : line);
  }
  return lines;
}
