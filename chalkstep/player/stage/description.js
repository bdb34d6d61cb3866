/** Puts into words what a picture shows at this step, for a screen reader. */

/** @import {Drawable, MovingContour, MovingCurve} from "./drawable.js" */
/** @import {Plot} from "./plot.js" */

import { handleAxes, handlePoint, isRegions } from "./marks.js";
import { brief } from "./plot.js";
import { evaluate } from "./scores.js";

/** The description waits for a pause of this many milliseconds, so that it slows no step. */
const PAUSE = 120;
const MOST_READ_OUT = 40;

export class Description {
  timer = 0;

  /**
   * @param {Element} picture
   * @param {() => string[]} sentences
   */
  update(picture, sentences) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      picture.setAttribute("aria-description", sentences().filter(Boolean).join(" "));
    }, PAUSE);
  }
}

/**
 * Returns Python's words for a step's marks. Where it has none, any writing is read out instead.
 * @param {Drawable[]} marks
 */
export function wordsFor(marks) {
  const described = marks.flatMap((mark) => (mark.kind === "Described" ? mark.text : []));
  if (described.length) return described;
  const writing = marks.flatMap((mark) =>
    "text" in mark && mark.kind !== "Stepper" ? mark.text : [],
  );
  const more = writing.length > MOST_READ_OUT ? "; and more" : "";
  return writing.length
    ? [`It is labelled: ${writing.slice(0, MOST_READ_OUT).join("; ")}${more}.`]
    : [];
}

/**
 * Returns sentences that name what is drawn on the plane, and say where its lines and handles lie.
 * @param {Drawable[]} marks
 * @param {Record<string, string>} legend What marks mean, under keys such as "Contour.margin".
 * @param {Plot["window"]} window
 */
export function drawnOnPlane(marks, legend, window) {
  const drawn = marks.flatMap((mark) => {
    const name = nameOf(mark, legend);
    const hasCourse = mark.kind === "Contour" || mark.kind === "Curve";
    return name ? name + (hasCourse ? courseOf(mark, window) : "") : [];
  });
  const handles = marks.flatMap((mark) => {
    if (mark.kind !== "Handle" || mark.pull) return [];
    return `${mark.name} is at ${place(handleAxes(mark).map((axis) => handlePoint(mark)[axis]))}.`;
  });
  return [drawn.length ? `Drawn: ${[...new Set(drawn)].join("; ")}.` : "", ...handles];
}

/**
 * @param {Drawable} mark
 * @param {Record<string, string>} legend
 * @returns {string | undefined}
 */
function nameOf(mark, legend) {
  if (isRegions(mark)) return "shaded regions";
  if (mark.kind === "Rings") return mark.rows.length && mark.role ? `rings (${mark.role})` : "";
  if (mark.kind === "Scatter") return legend[`Scatter.${mark.look}`];
  const filling = mark.kind === "Path" && mark.filled ? legend["Path.filled"] : undefined;
  return filling ?? ("style" in mark ? legend[`${mark.kind}.${mark.style}`] : undefined);
}

/**
 * Says how a curve crosses the plot, or where a straight contour meets its edges.
 * @param {MovingContour | MovingCurve} mark
 * @param {Plot["window"]} window
 */
function courseOf(mark, [across, up]) {
  const { score } = mark;
  if (mark.kind === "Curve") {
    const xs = [across[0], (across[0] + across[1]) / 2, across[1]];
    const squash = (/** @type {number} */ y) => (mark.sigmoid ? 1 / (1 + Math.exp(-y)) : y);
    const ys = evaluate(score, xs, [0]).map(squash);
    return `, through ${xs.map((x, at) => place([x, ys[at]])).join(", ")}`;
  }
  if (score.kind !== "Polynomial" || score.powers.some(([p, q]) => p + q > 1)) return "";
  const heights = evaluate(score, across, up).map((value) => value - mark.level);
  const corners = up.flatMap((y) => across.map((x) => [x, y]));
  const edges = [
    [0, 2],
    [0, 1],
    [2, 3],
    [1, 3],
  ];
  const ends = edges
    .filter(([a, b]) => heights[a] < 0 !== heights[b] < 0)
    .map(([a, b]) => {
      const share = heights[a] / (heights[a] - heights[b]);
      return place(corners[a].map((value, axis) => value + share * (corners[b][axis] - value)));
    });
  return ends.length ? `, straight from ${ends.join(" to ")}` : ", out of view";
}

/** @param {number[]} coordinates */
function place(coordinates) {
  const texts = coordinates.map((value) => brief(value));
  return texts.length > 1 ? `(${texts.join(", ")})` : texts[0];
}
