/** Paints regions that are given as polygons. */

/** @import {Areas, Outline} from "../vocabulary.js" */
/** @import {Brush} from "./drawable.js" */
/** @import {Plot} from "./plot.js" */

/** Loops are cut this many pixels outside the plot, so the cut itself is never seen. */
const MARGIN = 8;

/**
 * Returns the part of a loop on one side of a line, by Sutherland and Hodgman's method.
 * @param {number[][]} loop
 * @param {(corner: number[]) => number} depthOf How far a corner is on the side that is kept.
 */
function cut(loop, depthOf) {
  if (loop.every((corner) => depthOf(corner) >= 0)) return loop;
  const kept = [];
  let before = loop[loop.length - 1];
  for (const corner of loop) {
    const [from, to] = [depthOf(before), depthOf(corner)];
    if (from < 0 !== to < 0) {
      const share = from / (from - to);
      kept.push(before.map((start, axis) => start + share * (corner[axis] - start)));
    }
    if (to >= 0) kept.push(corner);
    before = corner;
  }
  return kept;
}

/**
 * Returns an outline's path within a plot. Canvases mishandle coordinates far off screen.
 * @param {Outline} outline
 * @param {Plot["box"]} whole Where the window of the outline's mark lies.
 * @param {Plot["box"]} box
 */
function pathOf({ corners, ends }, whole, box) {
  const path = new Path2D();
  let next = 0;
  for (const end of ends) {
    let loop = [];
    for (; next < end; next++) {
      const [across, up] = [corners[2 * next], corners[2 * next + 1]];
      loop.push([whole.left + across * whole.width, whole.top + (1 - up) * whole.height]);
    }
    loop = cut(loop, (corner) => corner[0] - box.left + MARGIN);
    loop = cut(loop, (corner) => corner[1] - box.top + MARGIN);
    loop = cut(loop, (corner) => box.left + box.width + MARGIN - corner[0]);
    loop = cut(loop, (corner) => box.top + box.height + MARGIN - corner[1]);
    if (!loop.length) continue;
    path.moveTo(loop[0][0], loop[0][1]);
    for (const corner of loop) path.lineTo(corner[0], corner[1]);
    path.closePath();
  }
  return path;
}

/**
 * @param {Areas} mark
 * @param {number[]} opacities One for each of the mark's depths.
 * @param {Brush} brush
 */
export function paintAreas({ window, areas }, opacities, { context, plot, theme }) {
  const whole = plot.part(window).box;
  const borders = areas.map(({ outline }) => pathOf(outline, whole, plot.box));
  for (const [place, { colour, cores }] of areas.entries()) {
    context.fillStyle = theme.classes[colour] ?? theme.colours.ghost;
    const paths = [borders[place], ...cores.map((core) => pathOf(core, whole, plot.box))];
    let beneath = 0;
    for (const [tone, wanted] of opacities.entries()) {
      context.globalAlpha = (wanted - beneath) / (1 - beneath);
      context.fill(paths[tone], "evenodd");
      beneath = wanted;
    }
  }
  context.globalAlpha = 1;
  // The last region's border is all made of the others'.
  for (const border of borders.slice(0, -1)) context.stroke(border);
}
