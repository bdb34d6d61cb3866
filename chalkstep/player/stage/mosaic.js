/** Paints layers of rectangles, added up at each pixel. */

/** @import {Mosaic} from "../vocabulary.js" */
/** @import {Theme} from "../base/theme.js" */
/** @import {Brush} from "./drawable.js" */
/** @import {Plot} from "./plot.js" */

import { el } from "../base/dom.js";
import { TIE_TOLERANCE } from "../constants.js";
import { regionInks } from "./tints.js";

const MOST_KEPT = 24;

/**
 * A board is painted again in every frame of an animation, so the latest pictures are kept.
 * @type {{mark: Mosaic, theme: Theme, key: string, image: HTMLCanvasElement, borders: Path2D}[]}
 */
const kept = [];

/**
 * Returns what changes at each row of pixels, as runs of a left column, a right column, a colour's
 * place and a weight. It also returns the columns at which any tile starts or stops.
 * @param {Mosaic} mark
 * @param {Plot} plot
 * @param {number} width
 * @param {number} height
 */
function edgesOf({ window, layers, colours }, plot, width, height) {
  const [whole, { box }] = [plot.part(window).box, plot];
  const pixel = (/** @type {number} */ share, /** @type {number} */ length) =>
    Math.round(length * Math.max(0, Math.min(1, share)));
  const column = (/** @type {number} */ across) =>
    pixel((whole.left + across * whole.width - box.left) / box.width, width);
  const row = (/** @type {number} */ up) =>
    pixel((whole.top + (1 - up) * whole.height - box.top) / box.height, height);
  /** @type {number[][]} */
  const changes = Array.from({ length: height + 1 }, () => []);
  const isUsed = new Uint8Array(width + 1);
  for (const { edges, colours: own, weight } of layers) {
    for (let tile = 0; tile < own.length; tile++) {
      const [left, right] = [column(edges[4 * tile]), column(edges[4 * tile + 1])];
      const [bottom, top] = [row(edges[4 * tile + 2]), row(edges[4 * tile + 3])];
      if (left === right || top === bottom) continue;
      const place = colours.indexOf(own[tile]);
      changes[top].push(left, right, place, weight);
      changes[bottom].push(left, right, place, -weight);
      isUsed[left] = isUsed[right] = 1;
    }
  }
  return { changes, columns: [...isUsed.keys()].filter((at) => isUsed[at]) };
}

/**
 * Sweeps down the picture. A row in which nothing changes is a copy of the one above.
 * @param {Mosaic} mark
 * @param {number[]} opacities
 * @param {Plot} plot
 * @param {Theme} theme
 * @param {number} width
 * @param {number} height
 */
function drawn(mark, [palest, deepest], plot, theme, width, height) {
  const { changes, columns } = edgesOf(mark, plot, width, height);
  const count = mark.colours.length;
  const allWeight = mark.layers.reduce((sum, { weight }) => sum + weight, 0);
  const palette = regionInks(theme);
  const inks = mark.colours.map((colour) => {
    const [red, green, blue] = palette[colour];
    return red | (green << 8) | (blue << 16);
  });
  const data = new ImageData(width, height);
  const pixels = new Int32Array(data.data.buffer);
  const [steps, totals] = [new Float64Array((width + 1) * count), new Float64Array(count)];
  const [winners, borders] = [new Uint8Array(columns.length), new Path2D()];
  for (let row = 0; row < height; ) {
    const [runs, start] = [changes[row], row * width];
    for (let at = 0; at < runs.length; at += 4) {
      steps[runs[at] * count + runs[at + 2]] += runs[at + 3];
      steps[runs[at + 1] * count + runs[at + 2]] -= runs[at + 3];
    }
    let below = row + 1;
    while (below < height && !changes[below].length) below++;
    totals.fill(0);
    for (let cell = 0; cell < columns.length - 1; cell++) {
      const left = columns[cell];
      const right = columns[cell + 1];
      let winner = 0;
      let second = 0;
      for (let place = 0; place < count; place++) {
        totals[place] += steps[left * count + place];
        if (!place) continue;
        second = Math.max(second, Math.min(totals[place], totals[winner]));
        if (totals[place] * (1 - TIE_TOLERANCE) > totals[winner]) winner = place;
      }
      const lead = (totals[winner] - second) / allWeight;
      const shade = inks[winner] | ((255 * (palest + (deepest - palest) * lead)) << 24);
      for (let at = start + left; at < start + right; at++) pixels[at] = shade;
      if (cell && winner !== winners[cell - 1]) line(borders, left, row, left, below);
      if (row && winner !== winners[cell]) line(borders, left, row, right, row);
      winners[cell] = winner;
    }
    while (++row < below) pixels.copyWithin(row * width, start, start + width);
  }
  const image = el("canvas", { width, height });
  image.getContext("2d")?.putImageData(data, 0, 0);
  return { image, borders };
}

/**
 * @param {Path2D} path
 * @param {number} x0
 * @param {number} y0
 * @param {number} x1
 * @param {number} y1
 */
function line(path, x0, y0, x1, y1) {
  path.moveTo(x0 + 0.5, y0 + 0.5);
  path.lineTo(x1 + 0.5, y1 + 0.5);
}

/**
 * @param {Mosaic} mark
 * @param {number[]} opacities One for each of the mark's depths.
 * @param {Brush} brush
 */
export function paintMosaic(mark, opacities, { context, plot, theme }) {
  const { box } = plot;
  const [width, height] = [box.width, box.height].map((length) => Math.max(1, Math.round(length)));
  const key = String([plot.window, width, height]);
  let picture = kept.find((one) => one.mark === mark && one.key === key && one.theme === theme);
  if (!picture) {
    picture = { mark, theme, key, ...drawn(mark, opacities, plot, theme, width, height) };
    if (kept.push(picture) > MOST_KEPT) kept.shift();
  }
  context.save();
  context.translate(Math.round(box.left), Math.round(box.top));
  context.imageSmoothingEnabled = false;
  context.drawImage(picture.image, 0, 0);
  theme.apply(context, "guide");
  context.lineCap = "square";
  // A line of whole pixels stays sharp.
  context.lineWidth = Math.max(1, Math.floor(context.lineWidth));
  context.stroke(picture.borders);
  context.restore();
}
