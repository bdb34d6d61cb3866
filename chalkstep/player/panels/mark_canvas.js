/** The base of boards and charts: a canvas that paints each step's marks, and drags handles. */

/** @import {Frame} from "../types.js" */
/** @import {Board, Chart, Handle, Mark} from "../vocabulary.js" */
/** @import {Plot} from "../stage/plot.js" */
/** @import {Needs} from "../services.js" */
/** @import {Handles} from "../stage/handles.js" */

import { el } from "../base/dom.js";
import { Labels } from "../stage/labels.js";
import { flatten, paint } from "../stage/marks.js";
import { Motion } from "../stage/motion.js";
import { marksOver } from "./overlays.js";

/** @typedef {Needs<"playhead" | "appearance"> & {handles: Handles}} CanvasNeeds */

/** @template {Board | Chart} Spec */
export class MarkCanvas {
  /** @param {CanvasNeeds} needs */
  constructor({ playhead, appearance, handles }) {
    this.playhead = playhead;
    this.appearance = appearance;
    this.handles = handles;
    this.canvas = el("canvas", { role: "img" });
    this.element = el("div", { class: "cs-chart" }, this.canvas);
    /** @type {Spec | null} */
    this.panel = null;
    /** @type {Frame | null} */
    this.frame = null;
    /** @type {Plot | null} */
    this.plot = null;
    /** @type {Handle[]} */
    this.handleMarks = [];
    this.size = { width: 0, height: 0 };
    this.motion = new Motion(() => this.draw());
    new ResizeObserver(([{ contentRect }]) => {
      this.size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
      this.draw();
    }).observe(this.element);
    this.canvas.onpointerdown = (event) => this.begin(event);
  }

  /**
   * @param {Spec} panel
   * @param {Frame | null} frame
   */
  show(panel, frame) {
    this.panel = panel;
    this.frame = frame;
    if (!this.size.width) this.size = this.element.getBoundingClientRect();
    const own = panel.name === "stage" ? frame?.marks : marksOver(frame, panel.name);
    const marks = flatten(own ?? [], this.playhead.showsAnswers);
    this.motion.aim(marks, panel, frame?.step ?? 0);
    this.draw();
  }

  /** Each subclass lays out its plot here, and then calls `paint`. */
  draw() {}

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Plot} plot
   * @param {Mark[]} fixed The marks that lie under those of the step.
   */
  paint(context, plot, fixed) {
    const { motion } = this;
    const marks = flatten([...fixed, ...motion.current], this.playhead.showsAnswers).map((mark) =>
      this.handles.current(mark),
    );
    this.plot = plot;
    this.handleMarks = marks.filter((mark) => mark.kind === "Handle");
    this.canvas.dataset.plot = plot.key;
    const [{ theme }, labels] = [this.appearance, new Labels(() => [])];
    paint(marks, { context, plot, theme, labels, locate: () => null, training: () => [] });
  }

  /** @param {PointerEvent} down */
  begin(down) {
    const { plot, canvas } = this;
    if (!plot) return;
    const lone = this.handleMarks.length === 1 ? this.handleMarks[0] : undefined;
    const handle = this.handles.at(this.handleMarks, plot, [down.offsetX, down.offsetY]) ?? lone;
    const act = (/** @type {PointerEvent} */ event) => {
      const point = plot.point(event.offsetX, event.offsetY);
      if (!handle || !this.playhead.changeable) return this.pointAt(point, event === down);
      this.handles.move(
        handle,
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
   * A subclass may override this, to respond to a press or a drag away from any handle.
   * @param {number[]} _point
   * @param {boolean} _pressed
   */
  pointAt(_point, _pressed) {}
}
