/**
 * Evaluates the only functions that the browser computes: polynomials, sums of kernels and dense
 * layers.
 */

/** @import {Dense, KernelSum, Network, Numbers, Polynomial, Score} from "../vocabulary.js" */
/** @import {Blend} from "./drawable.js" */

/**
 * Adds a score's terms to `values`, which is a grid stored row by row.
 * @template Terms
 * @typedef {(score: Terms, us: number[], vs: number[], values: Float64Array) => void} Adder
 */

/** @type {Adder<Pick<Polynomial, "powers" | "w">>} */
function addPolynomial({ powers, w }, us, vs, values) {
  for (const [term, [p, q]] of powers.entries()) {
    const across = us.map((u) => u ** p);
    const up = vs.map((v) => w[term] * v ** q);
    addProduct(values, across, up);
  }
}

/** @type {Adder<Dense>} */
function addUnit({ network, layer, unit }, us, vs, values) {
  const outputs = layersOf(network, us, vs)[layer][unit];
  for (let node = 0; node < values.length; node++) values[node] += outputs[node];
}

/** @type {Adder<KernelSum>} */
function addKernels({ centres, w, gamma, degree, coef0 }, us, vs, values) {
  for (let term = 0; term < w.length; term++) {
    if (w[term] === 0) continue;
    const [a, b] = [centres[2 * term], centres[2 * term + 1]];
    if (degree === 0) {
      // A Gaussian is the product of one along each axis, which saves an exp at every node.
      const across = us.map((u) => Math.exp(-gamma * (u - a) ** 2));
      const up = vs.map((v) => w[term] * Math.exp(-gamma * (v - b) ** 2));
      addProduct(values, across, up);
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
}

/**
 * Each works in place with a loop of its own, which is several times faster than `map`.
 * @type {Record<Network["activation"], (z: Float64Array) => void>}
 */
const ACTIVATIONS = {
  sigmoid(z) {
    for (let node = 0; node < z.length; node++) z[node] = 1 / (1 + Math.exp(-z[node]));
  },
  tanh(z) {
    for (let node = 0; node < z.length; node++) z[node] = 1 - 2 / (1 + Math.exp(2 * z[node]));
  },
  relu(z) {
    for (let node = 0; node < z.length; node++) z[node] = Math.max(0, z[node]);
  },
};

/** The units of a network are requested one after another, so the latest forward pass is cached. */
let latest = { network: {}, grid: "", layers: /** @type {Float64Array[][]} */ ([]) };

/**
 * Each unit's values over the grid, layer by layer from the inputs. The last layer is linear.
 * @param {Network} network
 * @param {number[]} us
 * @param {number[]} vs
 */
function layersOf(network, us, vs) {
  const [grid, size] = [String([us, vs]), us.length * vs.length];
  if (latest.network === network && latest.grid === grid) return latest.layers;
  /** @type {Float64Array[][]} */
  const layers = [
    network.powers.map((powers) => {
      const values = new Float64Array(size);
      addPolynomial({ powers: [powers], w: [1] }, us, vs, values);
      return values;
    }),
  ];
  let next = 0;
  for (const [place, width] of network.widths.entries()) {
    const inputs = layers[place];
    const layer = Array.from({ length: width }, () => {
      const z = new Float64Array(size).fill(network.weights[next++]);
      for (const input of inputs) {
        const weight = network.weights[next++];
        for (let node = 0; node < size; node++) z[node] += weight * input[node];
      }
      if (place < network.widths.length - 1) ACTIVATIONS[network.activation](z);
      return z;
    });
    layers.push(layer);
  }
  latest = { network, grid, layers };
  return layers;
}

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
 * @param {Score | Blend} score
 * @param {Numbers} xs
 * @param {Numbers} ys
 * @returns {Float64Array}
 */
export function evaluate(score, xs, ys) {
  if (score.kind === "Blend") return blended(score, (one) => evaluate(one, xs, ys));
  const [us, vs] = [xs, ys].map((values, axis) =>
    Array.from(values, (value) => (value - score.shift[axis]) / score.scale[axis]),
  );
  const values = new Float64Array(us.length * vs.length).fill(score.b);
  if (score.kind === "Polynomial") addPolynomial(score, us, vs, values);
  else if (score.kind === "Dense") addUnit(score, us, vs, values);
  else addKernels(score, us, vs, values);
  return values;
}

/**
 * Returns the values of a score that is between one step's and the next's.
 * @param {Blend} blend
 * @param {(score: Score | Blend) => Float64Array} valuesOf
 */
export function blended({ from, to, share }, valuesOf) {
  const [before, values] = [valuesOf(from), valuesOf(to).slice()];
  for (let node = 0; node < values.length; node++)
    values[node] += (1 - share) * (before[node] - values[node]);
  return values;
}

/**
 * @param {number[]} ends
 * @param {number} length
 */
export function spread([low, high], length) {
  return Array.from({ length }, (_, place) => low + ((high - low) * place) / (length - 1));
}
