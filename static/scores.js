/** The only functions that the browser computes: polynomials and weighted sums of kernels. */

/** @import {Numbers, Part} from "./types.js" */

/**
 * Each kind adds its terms to `values`, a grid stored row by row.
 * @type {Record<string, (score: Part, us: number[], vs: number[], values: Float64Array) => void>}
 */
const KINDS = {
  Polynomial({ powers, w }, us, vs, values) {
    powers.forEach((/** @type {number[]} */ [p, q], /** @type {number} */ term) => {
      addProduct(
        values,
        us.map((u) => u ** p),
        vs.map((v) => w[term] * v ** q),
      );
    });
  },

  KernelSum({ centres, w, gamma, degree, coef0 }, us, vs, values) {
    for (let term = 0; term < w.length; term++) {
      if (w[term] === 0) continue;
      const [a, b] = [centres[2 * term], centres[2 * term + 1]];
      if (degree === 0) {
        // A Gaussian is the product of one along each axis, which saves an exp at every node.
        const across = us.map((u) => Math.exp(-gamma * (u - a) ** 2));
        addProduct(
          values,
          across,
          vs.map((v) => w[term] * Math.exp(-gamma * (v - b) ** 2)),
        );
        continue;
      }
      let node = 0;
      for (const v of vs) {
        for (const u of us) {
          const base = gamma * (a * u + b * v) + coef0;
          let value = w[term];
          for (let power = 0; power < degree; power++) value *= base;
          values[node++] += value;
        }
      }
    }
  },
};

/**
 * @param {Float64Array} values
 * @param {number[]} across
 * @param {number[]} up
 */
function addProduct(values, across, up) {
  const width = across.length;
  for (let row = 0; row < up.length; row++) {
    const [factor, start] = [up[row], row * width];
    for (let column = 0; column < width; column++)
      values[start + column] += factor * across[column];
  }
}

/**
 * A score at every pairing of an x with a y, row by row.
 * @param {Part} score
 * @param {Numbers} xs
 * @param {Numbers} ys
 */
export function evaluate(score, xs, ys) {
  const [us, vs] = [xs, ys].map((values, axis) =>
    Array.from(values, (value) => (value - score.shift[axis]) / score.scale[axis]),
  );
  const values = new Float64Array(us.length * vs.length).fill(score.b);
  KINDS[score.kind](score, us, vs, values);
  return values;
}

/**
 * @param {number[]} ends
 * @param {number} length
 */
export function spread([low, high], length) {
  return Array.from({ length }, (_, place) => low + ((high - low) * place) / (length - 1));
}
