/** A panel that has only marks, such as a diagram, some bars or a grid of small plots. */

/** @import {Board as BoardPanel} from "../vocabulary.js" */
/** @import {Theme} from "../base/theme.js" */

import { freshContext, Plot } from "../stage/plot.js";
import { MarkCanvas } from "./mark_canvas.js";

const MOST_STRETCH = 1.8;

/** @extends {MarkCanvas<BoardPanel>} */
export class Board extends MarkCanvas {
  draw() {
    const { panel, size } = this;
    if (!size.width || !size.height || !panel) return;
    const { textSize } = this.appearance.theme;
    const [left, bottom, edge] = (panel.axes.length ? [3.9, 2.7, 0.8] : [0.3, 0.3, 0.3]).map(
      (ems) => ems * textSize,
    );
    const box = {
      left,
      top: edge,
      width: size.width - left - edge,
      height: size.height - bottom - edge,
    };
    let stretch = 1;
    if (panel.equal) {
      const [across, up] = panel.window.map(([low, high]) => high - low);
      const toFill = box.height / up / (box.width / across);
      if (panel.grows) stretch = Math.max(1 / MOST_STRETCH, Math.min(MOST_STRETCH, toFill));
      const unit = Math.min(box.width / across, box.height / (stretch * up));
      Object.assign(box, {
        left: left + (box.width - unit * across) / 2,
        top: edge + (box.height - stretch * unit * up) / 2,
        width: unit * across,
        height: stretch * unit * up,
      });
    }
    const plot = Object.assign(new Plot(panel.window, box), { stretch });
    const context = freshContext(this.canvas, size.width, size.height);
    if (panel.lines) plot.textSize = fittingText(box, panel.lines, this.appearance.theme);
    if (panel.axes.length) plot.drawAxes(context, this.appearance.theme, panel.axes, true);
    this.canvas.ariaLabel = panel.tab;
    this.axisNames = panel.axes;
    this.paint(context, plot, panel.marks);
  }
}

/**
 * Returns a size of text that is a little larger than usual in a roomy place, and smaller in a place
 * too low for its lines.
 * @param {{width: number, height: number}} box
 * @param {number} lines
 * @param {Theme} theme
 */
function fittingText({ width, height }, lines, { labelSize }) {
  const [least, lineHeight, largest, emsAcross] = [12, 1.05, 1.2 * labelSize, 28];
  const wanted = Math.min(largest, Math.max(labelSize, width / emsAcross));
  return Math.max(least, Math.min(wanted, height / lines / lineHeight));
}
