/** Writes labels where they cover no point and no other label, as far as there is room. */

/** @import {Brush, Drawable} from "./drawable.js" */

import { HANDLE_RADIUS, handlePixel } from "./marks.js";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Rectangle */

const AROUND = [
  [0, -1],
  [1, -1],
  [-1, -1],
  [1, 0],
  [-1, 0],
  [0, 1],
  [1, 1],
  [-1, 1],
];
const MARGIN = 3;
const MOST_CORNERS = 40;
/** With more points than this, a sample is enough to keep labels clear of them. */
export const MOST_AVOIDED = 400;
/** Covering a label is as bad as covering this many points. */
const LABEL_IN_POINTS = 1000;

export class Labels {
  /**
   * @param {() => {at: number[], radius: number}[]} obstacles Returns the points and handles, in
   *   pixels.
   */
  constructor(obstacles) {
    this.findObstacles = obstacles;
    /** @type {ReturnType<typeof obstacles> | null} */
    this.obstacles = null;
    /** @type {Rectangle[]} */
    this.taken = [];
  }

  /**
   * @param {Brush} brush
   * @param {string} text
   * @param {number[]} pixel
   * @param {number} clearance How far from there the text must stay.
   */
  beside(brush, text, pixel, clearance) {
    this.besideAny(brush, text, [pixel], clearance);
  }

  /**
   * Writes one label for several places, beside whichever has clear room nearest to it.
   * @param {Brush} brush
   * @param {string} text
   * @param {number[][]} pixels
   * @param {number} clearance
   * @param {{rings?: number, optional?: boolean}} options It tries as many distances as `rings`,
   *   each a line farther away. An `optional` label is left out rather than cover another.
   */
  besideAny(brush, text, pixels, clearance, { rings = 3, optional = false } = {}) {
    const places = (/** @type {number} */ width, /** @type {number} */ height) =>
      [...Array(rings).keys()].flatMap((ring) =>
        pixels.flatMap(([x, y]) =>
          AROUND.map(([across, down]) => {
            const reach = (clearance + ring * height) * (across && down ? 0.72 : 1);
            return [x + across * (reach + width / 2), y + down * (reach + height / 2)];
          }),
        ),
      );
    const written = this.write(brush, text, places, optional);
    if (!written) return;
    const { left, top, right, bottom } = written;
    // A label that is far from its place gets a leader line.
    const leaders = pixels.map(([x, y]) => {
      const [nearX, nearY] = [
        Math.max(left, Math.min(right, x)),
        Math.max(top, Math.min(bottom, y)),
      ];
      return { x, y, nearX, nearY, length: Math.hypot(nearX - x, nearY - y) };
    });
    const { x, y, nearX, nearY, length } = leaders.sort((a, b) => a.length - b.length)[0];
    const share = clearance / length;
    if (share > 0.7 || !brush.plot.contains(x, y)) return;
    const [fromX, fromY] = [x + 0.6 * share * (nearX - x), y + 0.6 * share * (nearY - y)];
    brush.context.lineWidth = brush.theme.weight;
    brush.context.stroke(new Path2D(`M${fromX} ${fromY}L${nearX} ${nearY}`));
  }

  /**
   * Makes later labels avoid the plain texts, dots, trails and handles among these marks too.
   * @param {Drawable[]} marks
   * @param {Brush} brush
   */
  keepClearOf(marks, { context, plot, theme }) {
    this.obstacles ??= this.findObstacles();
    const { obstacles } = this;
    const avoid = (/** @type {number[]} */ at, /** @type {number} */ radius) =>
      obstacles.push({ at, radius: radius * theme.weight });
    context.font = `${theme.labelSize}px ${theme.font}`;
    for (const mark of marks) {
      if (mark.kind === "Handle") {
        const [[x, y], half] = [handlePixel(mark, plot, theme), HANDLE_RADIUS * theme.weight];
        this.taken.push({ left: x - half, right: x + half, top: y - half, bottom: y + half });
      } else if (mark.kind === "Dot") avoid(plot.pixel(mark.at), 7);
      else if (mark.kind === "Scatter") {
        const { points, size } = mark;
        const stride = 2 * Math.ceil(points.length / 2 / MOST_AVOIDED);
        for (let at = 0; at < points.length; at += stride)
          avoid(plot.pixel([points[at], points[at + 1]]), size);
      } else if (mark.kind === "Path" && mark.upto !== null) {
        // All of a growing trail is avoided, so that the label stays still as the trail grows.
        for (const pixel of along(mark.points, plot)) avoid(pixel, 2);
      } else if (mark.kind === "Text") {
        const [[x, y], { width }] = [plot.pixel(mark.at), context.measureText(mark.text)];
        const left = x - width * { left: 0, center: 0.5, right: 1 }[mark.align];
        const half = theme.labelSize / 2;
        this.taken.push({ left, right: left + width, top: y - half, bottom: y + half });
      }
    }
  }

  /**
   * Writes a caption for the whole picture along one of its edges.
   * @param {Brush} brush
   * @param {string} text
   */
  atAnEdge(brush, text) {
    const { left, top, width, height } = brush.plot.box;
    this.write(brush, text, (_, tall) =>
      [0, 1, 2].flatMap((line) =>
        [
          top + height - (line + 0.5) * (tall + MARGIN),
          top + (line + 0.5) * (tall + MARGIN),
        ].flatMap((y) => [left, left + width, left + width / 2].map((x) => [x, y])),
      ),
    );
  }

  /**
   * Writes text on a pale background, centred on the first of the places that covers least.
   * @param {Brush} brush
   * @param {string} text
   * @param {(width: number, height: number) => number[][]} places
   */
  write({ context, plot: { box }, theme }, text, places, optional = false) {
    context.font = `600 ${theme.labelSize}px ${theme.font}`;
    const lines = wrapped(context, text, box.width - 4 * MARGIN);
    const width = Math.max(...lines.map((line) => context.measureText(line).width)) + 2 * MARGIN;
    const height = lines.length * 1.15 * theme.labelSize;
    let best = { left: 0, top: 0, right: 0, bottom: 0, cost: Number.POSITIVE_INFINITY };
    for (const [x, y] of places(width, height)) {
      const left = Math.max(box.left + 1, Math.min(box.left + box.width - width, x - width / 2));
      const top = Math.max(box.top + 1, Math.min(box.top + box.height - height, y - height / 2));
      const place = { left, top, right: left + width, bottom: top + height };
      const cost = this.covered(place, best.cost);
      if (cost < best.cost) best = { ...place, cost };
      if (!cost) break;
    }
    if (optional && best.cost >= LABEL_IN_POINTS) return null;
    this.taken.push(best);
    const { fillStyle } = context;
    // If the label has to cover points, it is fainter so that they show through.
    Object.assign(context, {
      fillStyle: theme.colours.paper,
      globalAlpha: best.cost ? 0.45 : 0.75,
    });
    context.fillRect(best.left, best.top, width, height);
    Object.assign(context, {
      fillStyle,
      globalAlpha: 1,
      textAlign: "center",
      textBaseline: "middle",
    });
    for (const [place, line] of lines.entries())
      context.fillText(
        line,
        best.left + width / 2,
        best.top + ((place + 0.54) * height) / lines.length,
      );
    return best;
  }

  /**
   * @param {Rectangle} place
   * @param {number} enough The counting stops at this cost.
   */
  covered({ left, top, right, bottom }, enough) {
    this.obstacles ??= this.findObstacles();
    let cost = 0;
    for (const { at, radius } of this.obstacles) {
      const across = Math.max(0, left - at[0], at[0] - right);
      const down = Math.max(0, top - at[1], at[1] - bottom);
      if (across * across + down * down < radius * radius) cost++;
      if (cost >= enough) return cost;
    }
    for (const other of this.taken)
      if (other.left < right && left < other.right && other.top < bottom && top < other.bottom)
        cost += LABEL_IN_POINTS;
    return cost;
  }
}

/**
 * Returns pixels along the first part of a path, close enough that no label fits between them.
 * @param {ArrayLike<number>} points
 * @param {Brush["plot"]} plot
 */
function along(points, plot) {
  const pixels = [];
  for (let at = 2; at < Math.min(points.length, 2 * MOST_CORNERS); at += 2) {
    const [from, to] = [at - 2, at].map((place) => plot.pixel([points[place], points[place + 1]]));
    const pieces = Math.min(20, Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / 12));
    for (let piece = 1; piece <= pieces; piece++)
      pixels.push(from.map((start, axis) => start + ((to[axis] - start) * piece) / pieces));
  }
  return pixels;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} width
 */
function wrapped(context, text, width) {
  if (context.measureText(text).width <= width) return [text];
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && context.measureText(longer).width <= width)
      lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
