/** A panel that is only marks: diagrams, bars and small multiples. */

/** @import {Frame, Part} from "../types.js" */
/** @import {Player} from "../player.js" */

import { el } from "../base/dom.js";
import { Labels } from "../stage/labels.js";
import { flatten, paint } from "../stage/marks.js";
import { Motion } from "../stage/motion.js";
import { freshContext, Plot } from "../stage/plot.js";

export class Board {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.canvas = el("canvas", { role: "img" });
    this.element = el("div", { class: "cs-chart" }, this.canvas);
    /** @type {Part} */
    this.panel = { kind: "Board" };
    /** @type {Frame | null} */
    this.frame = null;
    /** @type {{marks: Part[]} | null} */
    this.lit = null;
    /** @type {Plot | null} */
    this.plot = null;
    /** @type {Part[]} */
    this.handles = [];
    this.size = { width: 0, height: 0 };
    this.motion = new Motion(() => this.draw());
    new ResizeObserver(([{ contentRect }]) => {
      this.size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
      this.draw();
    }).observe(this.element);
    this.canvas.onpointerdown = (event) => this.begin(event);
  }

  /**
   * @param {Part} panel
   * @param {Frame | null} frame
   */
  show(panel, frame) {
    Object.assign(this, { panel, frame });
    if (!this.size.width) this.size = this.element.getBoundingClientRect();
    const own = panel.name === "stage" ? frame?.marks : frame?.over?.[panel.name];
    const marks = flatten(/** @type {Part[]} */ (own ?? []), this.player.spoiling);
    this.motion.aim(marks, panel, frame?.step ?? 0);
    this.draw();
  }

  draw() {
    const { panel, player, size } = this;
    if (!size.width || !size.height || !panel.window) return;
    const { textSize } = player.theme;
    const [left, bottom, edge] = (panel.axes.length ? [3.9, 2.7, 0.8] : [0.3, 0.3, 0.3]).map(
      (ems) => ems * textSize,
    );
    const box = {
      left,
      top: edge,
      width: size.width - left - edge,
      height: size.height - bottom - edge,
    };
    if (panel.equal) {
      const [across, up] = panel.window.map((/** @type {number[]} */ [low, high]) => high - low);
      const unit = Math.min(box.width / across, box.height / up);
      Object.assign(box, {
        left: left + (box.width - unit * across) / 2,
        top: edge + (box.height - unit * up) / 2,
        width: unit * across,
        height: unit * up,
      });
    }
    const plot = new Plot(panel.window, box);
    const context = freshContext(this.canvas, size.width, size.height);
    if (panel.axes.length) plot.drawAxes(context, player.theme, panel.axes, true);
    this.canvas.ariaLabel = panel.tab;
    this.paint(context, plot, []);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Plot} plot
   * @param {Part[]} extra
   */
  paint(context, plot, extra) {
    const { panel, motion, player } = this;
    const marks = flatten([...panel.marks, ...extra, ...motion.current], player.spoiling).map(
      (mark) => player.handles.current(mark),
    );
    Object.assign(this, { plot, handles: marks.filter(({ kind }) => kind === "Handle") });
    this.canvas.dataset.plot = plot.key;
    const [{ theme }, labels] = [player, new Labels(() => [])];
    paint(marks, { context, plot, theme, labels, locate: () => null, training: () => [] });
  }

  /** @param {PointerEvent} down */
  begin(down) {
    const { plot, player, canvas } = this;
    if (!plot) return;
    const lone = this.handles.length === 1 ? this.handles[0] : undefined;
    const handle = player.handles.at(this.handles, plot, [down.offsetX, down.offsetY]) ?? lone;
    const act = (/** @type {PointerEvent} */ event) => {
      const point = plot.point(event.offsetX, event.offsetY);
      if (!handle || !player.changeable) return this.pointAt(point, event === down);
      player.handles.move(
        /** @type {any} */ (handle),
        plot.rounded(
          point,
          plot.spacing.map((step) => step / 20),
        ),
      );
      return this.draw();
    };
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = act;
    canvas.onlostpointercapture = () => {
      canvas.onpointermove = null;
    };
    act(down);
  }

  /**
   * What a pointer does away from any handle.
   * @param {number[]} _point
   * @param {boolean} _pressed
   */
  pointAt(_point, _pressed) {}
}
