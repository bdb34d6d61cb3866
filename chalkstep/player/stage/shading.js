/** Paints the marks that cover the plane: shaded regions, their borders, and curves. */

/** @import {Score} from "../vocabulary.js" */
/** @import {Blend, Brush, Painters} from "./drawable.js" */

import { el } from "../base/dom.js";
import { paintAreas } from "./areas.js";
import { contours } from "./contours.js";
import { paintMosaic } from "./mosaic.js";
import { blended, evaluate, spread } from "./scores.js";
import { regionInks } from "./tints.js";

const MOST_NODES = 81;
const PIXELS_PER_NODE = 2.5;
const FAINTEST = 0.07;
const DEEPEST = 0.33;
/** A score this far behind the best changes no digit of its softmax share. */
const NEGLIGIBLE_GAP = 37;

/** Only the latest scores' grids are kept: a long run has thousands. */
const grids = /** @type {Map<Score, {window: string, values: Float64Array}>} */ (new Map());
const scratchCanvas = el("canvas");

/**
 * @param {Score | Blend} score
 * @param {Brush} brush
 * @returns {Float64Array}
 */
function gridOf(score, brush) {
  if (score.kind === "Blend") return blended(score, (one) => gridOf(one, brush));
  const { plot } = brush;
  const nodes = Math.min(MOST_NODES, Math.ceil(plot.box.width / PIXELS_PER_NODE) + 1);
  const window = String([plot.window, nodes]);
  let grid = grids.get(score);
  if (grid?.window !== window) {
    const [xs, ys] = plot.window.map((ends) => spread(ends, nodes));
    grid = { window, values: evaluate(score, xs, ys) };
    if (grids.size > 40) grids.clear();
    grids.set(score, grid);
  }
  return grid.values;
}

/** @param {number} depth From 0 to 1. */
export function opacity(depth) {
  return FAINTEST + (DEEPEST - FAINTEST) * depth;
}

/**
 * @param {Brush} brush
 * @param {ArrayLike<number>} colours
 * @param {(node: number) => number} alphaAt
 */
function shade({ context, plot, theme }, colours, alphaAt) {
  const size = Math.round(Math.sqrt(colours.length));
  const [image, palette] = [new ImageData(size, size), regionInks(theme)];
  for (let node = 0; node < colours.length; node++) {
    const at = 4 * ((size - 1 - Math.floor(node / size)) * size + (node % size));
    const colour = palette[Math.min(colours[node], palette.length - 1)];
    image.data[at] = colour[0];
    image.data[at + 1] = colour[1];
    image.data[at + 2] = colour[2];
    image.data[at + 3] = 255 * alphaAt(node);
  }
  if (scratchCanvas.width !== size) scratchCanvas.width = scratchCanvas.height = size;
  scratchCanvas.getContext("2d")?.putImageData(image, 0, 0);
  // Nodes are the centres of the image's pixels, so half a pixel is trimmed all round.
  const { left, top, width, height } = plot.box;
  context.drawImage(scratchCanvas, 0.5, 0.5, size - 1, size - 1, left, top, width, height);
}

/**
 * @param {Brush} brush
 * @param {ArrayLike<number>} values
 * @param {number} level
 */
function trace({ context, plot: { box } }, values, level) {
  const cells = Math.sqrt(values.length) - 1;
  context.beginPath();
  for (const line of contours(values, level)) {
    line.forEach(([column, row], place) => {
      const [x, y] = [
        box.left + (column / cells) * box.width,
        box.top + (1 - row / cells) * box.height,
      ];
      place ? context.lineTo(x, y) : context.moveTo(x, y);
    });
  }
  context.stroke();
}

/**
 * Which of several grids is highest at each node, and its softmax share.
 * @param {ArrayLike<number>[]} scores
 * @param {number} steepness
 */
export function softmaxWinners(scores, steepness) {
  const [winners, shares] = [new Uint8Array(scores[0].length), new Float64Array(scores[0].length)];
  for (let node = 0; node < winners.length; node++) {
    let best = 0;
    for (let other = 1; other < scores.length; other++) {
      if (scores[other][node] > scores[best][node]) best = other;
    }
    let total = 1;
    for (let other = 0; other < scores.length; other++) {
      const behind = steepness * (scores[best][node] - scores[other][node]);
      if (other !== best && behind < NEGLIGIBLE_GAP) total += Math.exp(-behind);
    }
    winners[node] = best;
    shares[node] = 1 / total;
  }
  return { winners, shares };
}

/** @type {Pick<Painters, "Areas" | "Mosaic" | "Regions" | "Raster" | "Contour" | "Curve">} */
export const FIELDS = {
  Areas(mark, brush) {
    paintAreas(mark, mark.depths.map(opacity), brush);
  },

  Mosaic(mark, brush) {
    paintMosaic(mark, mark.depths.map(opacity), brush);
  },

  Regions({ scores, colours, steepness, level, depth: deepest }, brush) {
    const values = scores.map((score) => gridOf(score, brush));
    const candidates =
      values.length > 1 ? values : [new Float64Array(values[0].length).fill(level), values[0]];
    const [{ winners, shares }, chance] = [
      softmaxWinners(candidates, steepness),
      1 / candidates.length,
    ];
    shade(
      brush,
      winners.map((winner) => colours[winner]),
      (node) => {
        const depth = (shares[node] - chance) / (1 - chance);
        return depth > 1e-12 ? opacity(depth * deepest) : 0;
      },
    );
    if (values.length === 1) return;
    brush.theme.apply(brush.context, "model");
    for (const own of values) {
      const lead = new Float64Array(own.length).fill(Number.POSITIVE_INFINITY);
      for (const other of values.filter((grid) => grid !== own)) {
        for (let node = 0; node < own.length; node++)
          lead[node] = Math.min(lead[node], own[node] - other[node]);
      }
      trace(brush, lead, 0);
    }
  },

  Raster({ colours, depths }, whole) {
    const brush = whole.extent ? { ...whole, plot: whole.plot.part(whole.extent) } : whole;
    shade(brush, colours, (node) => opacity(depths[node] / 255));
    brush.theme.apply(brush.context, "guide");
    const size = Math.round(Math.sqrt(colours.length));
    for (const colour of new Set(colours)) {
      // Mixing in a little of each neighbour smooths the grid's steps without moving the border.
      const inside = (/** @type {number} */ node, /** @type {number} */ own) =>
        Number((colours[node] ?? colours[own]) === colour);
      const soft = new Float32Array(colours.length).map((_, node) => {
        const [left, right] = [node % size ? node - 1 : node, (node + 1) % size ? node + 1 : node];
        const around =
          inside(left, node) +
          inside(right, node) +
          inside(node - size, node) +
          inside(node + size, node);
        return 0.4 * inside(node, node) + 0.15 * around;
      });
      trace(brush, soft, 0.5);
    }
  },

  Contour({ score, level }, brush) {
    trace(brush, gridOf(score, brush), level);
  },

  Curve({ score, residuals, sigmoid }, { context, plot, theme, training }) {
    const heights = (/** @type {number[]} */ xs) =>
      evaluate(score, xs, [0]).map((value) => {
        // Canvases mishandle coordinates far off screen.
        const py = plot.py(sigmoid ? 1 / (1 + Math.exp(-value)) : value);
        return Math.max(-1e5, Math.min(1e5, py));
      });
    const xs = spread(plot.window[0], 300);
    context.beginPath();
    for (const [place, py] of heights(xs).entries()) context.lineTo(plot.px(xs[place]), py);
    context.stroke();
    if (!residuals) return;
    const points = training();
    theme.apply(context, "change");
    context.globalAlpha = 0.6;
    // Whole-pixel rectangles paint many times faster than smoothed lines.
    const width = Math.round(theme.weight * 1.2);
    for (const [place, py] of heights(points.map(({ x }) => x)).entries()) {
      const [x, y] = plot.pixel([points[place].x, points[place].y]).map(Math.round);
      context.fillRect(x, y, width, Math.round(py) - y);
    }
  },
};
