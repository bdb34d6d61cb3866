/** Caches a part of the picture that most steps do not change. */

/** @import {Motion} from "./motion.js" */

import { el, sameItems } from "../base/dom.js";
import { freshContext } from "./plot.js";

export class Layer {
  canvas = el("canvas");
  /** The previous picture, from which the new one fades in. */
  earlier = el("canvas");
  /** The start time of the step whose change is fading in. */
  fading = -1;
  /** @type {unknown[]} */
  from = [];

  /**
   * Copies the layer onto a canvas, painting it afresh if what it is made `from` has changed.
   * @param {CanvasRenderingContext2D} context
   * @param {{width: number, height: number, density: number}} size
   * @param {unknown[]} from
   * @param {(context: CanvasRenderingContext2D) => void} repaint
   * @param {Motion} [motion] A change fades in during this motion, because shading every display
   *   frame would be slow.
   */
  onto(context, { width, height, density }, from, repaint, motion) {
    const now = [width, height, density, ...from];
    if (!sameItems(now, this.from)) {
      const fades = motion?.origins && sameItems(now.slice(0, 4), this.from.slice(0, 4));
      this.fading = fades && this.fading !== motion.since ? motion.since : -1;
      if (fades) [this.canvas, this.earlier] = [this.earlier, this.canvas];
      repaint(freshContext(this.canvas, width, height, density));
    }
    this.from = now;
    context.save();
    context.resetTransform();
    context.drawImage(this.canvas, 0, 0);
    context.globalAlpha = this.fading === motion?.since ? 1 - motion.share : 0;
    if (context.globalAlpha) context.drawImage(this.earlier, 0, 0);
    context.restore();
  }
}
