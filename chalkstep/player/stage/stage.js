/** The plane: axes, shading, lines, points and what lies over them, on one canvas. */

/** @import {Frame, Numbers, Part, Point} from "../types.js" */
/** @import {Drawing} from "./drawing.js" */
/** @import {Brush} from "./marks.js" */
/** @import {Player} from "../player.js" */
/** @import {Theme} from "../base/theme.js" */

import { el, sameItems } from "../base/dom.js";
import { flatten, layers, paint } from "./marks.js";
import { freshContext, Plot } from "./plot.js";
import { stampsFor } from "./points.js";
import { Tooltip } from "./tooltip.js";

const MANY_POINTS = 400;

/** Part of the picture that most steps leave as it was. */
class Layer {
  canvas = el("canvas");
  /** @type {unknown[]} */
  from = [];

  /**
   * Copies the layer onto a canvas, painting it afresh if what it is made `from` has changed.
   * @param {CanvasRenderingContext2D} context
   * @param {{width: number, height: number, density: number}} size
   * @param {unknown[]} from
   * @param {(context: CanvasRenderingContext2D) => void} repaint
   */
  onto(context, { width, height, density }, from, repaint) {
    const now = [width, height, density, ...from];
    if (!sameItems(now, this.from)) repaint(freshContext(this.canvas, width, height, density));
    this.from = now;
    context.save();
    context.resetTransform();
    context.drawImage(this.canvas, 0, 0);
    context.restore();
  }
}

export class Stage {
  /**
   * @param {Player} player
   * @param {Drawing} drawing
   */
  constructor(player, drawing) {
    this.player = player;
    this.drawing = drawing;
    this.canvas = el("canvas", { role: "img", tabindex: 0 });
    this.tooltip = new Tooltip(this);
    this.element = el("div", { class: "cs-plane" }, this.canvas, this.tooltip.element);
    this.size = { width: 0, height: 0 };
    this.plot = new Plot(
      [
        [0, 1],
        [0, 1],
      ],
      { left: 0, top: 0, width: 1, height: 1 },
    );
    /** @type {Part} */
    this.spec = { kind: "plane" };
    /** @type {Frame | null} */
    this.frame = null;
    /** @type {{marks: Part[], rows: Numbers | null} | null} What is pointed at in a linked view. */
    this.lit = null;
    /** @type {Part[]} */
    this.handles = [];
    /** @type {((brush: Brush) => void) | null} */
    this.overlay = null;
    this.layers = { axes: new Layer(), shading: new Layer(), points: new Layer() };
    new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      this.draw();
    }).observe(this.element);
  }

  /**
   * @param {Part} spec
   * @param {Frame | null} frame
   */
  show(spec, frame) {
    if (spec !== this.spec) {
      this.tooltip.show();
      const label = `${spec.numbers.length} points, by ${spec.names.join(" and ")}`;
      this.canvas.setAttribute(
        "aria-label",
        `${label}. Shift and the arrow keys aim; Enter uses the tool.`,
      );
    }
    Object.assign(this, { spec, frame });
    if (!this.size.width) this.size = this.element.getBoundingClientRect();
    this.draw();
  }

  draw() {
    const [{ width, height }, { theme }] = [this.size, this.player];
    if (!width || !height || !this.spec.window) return;
    // The axes hold still under the pen.
    const window = this.player.tools.busy ? this.plot.window : this.spec.window;
    this.plot = layOut(window, width, height, theme);
    this.canvas.dataset.plot = this.plot.key;
    this.render(this.canvas, this.plot, theme, this.size, devicePixelRatio);
  }

  /**
   * The current picture on a canvas of its own.
   * @param {Theme} theme
   * @param {number} side
   * @param {number} density
   */
  snapshot(theme, side, density) {
    const [canvas, size] = [el("canvas"), { width: side + theme.textSize, height: side }];
    this.render(canvas, layOut(this.spec.window, size.width, side, theme), theme, size, density);
    return canvas;
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Plot} plot
   * @param {Theme} theme
   * @param {{width: number, height: number}} size
   * @param {number} density
   */
  render(canvas, plot, theme, { width, height }, density) {
    const { player, spec } = this;
    const marks = flatten(
      [...spec.marks, ...(this.frame?.marks ?? []), ...(this.lit?.marks ?? [])],
      !player.hiding,
    );
    const { shading, lines, above } = layers(marks.map((mark) => player.handles.current(mark)));
    this.handles = above.filter(({ kind }) => kind === "Handle");
    const context = freshContext(canvas, width, height, density);
    const brush = this.brush(context, plot, theme);

    const [size, basis] = [{ width, height, density }, [plot.key, theme]];
    const axes = [...basis, String(spec.names), !spec.classRows];
    this.layers.shading.onto(context, size, [...axes, ...shading], (behind) => {
      this.layers.axes.onto(behind, size, axes, (paper) => {
        paper.fillStyle = theme.colours.paper;
        paper.fillRect(0, 0, width, height);
        plot.drawAxes(paper, theme, spec.names, !spec.classRows);
      });
      paint(shading, { ...brush, context: behind });
    });
    paint(lines, brush);
    const looks = [
      this.drawing.version,
      this.frame?.sizes,
      this.frame?.colours,
      this.frame?.hollow,
      this.lit?.rows ?? this.frame?.focus,
    ];
    const drawPoints = (/** @type {CanvasRenderingContext2D} */ context) =>
      this.drawPoints({ ...brush, context }, density);
    if (this.drawing.points.size < MANY_POINTS) drawPoints(context);
    else this.layers.points.onto(context, size, [...basis, ...looks], drawPoints);
    paint(above, brush);
    if (canvas === this.canvas) this.overlay?.(brush);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Plot} plot
   * @param {Theme} theme
   * @returns {Brush}
   */
  brush(context, plot, theme) {
    const { points, ids } = this.drawing;
    return {
      context,
      plot,
      theme,
      locate: (row) => {
        const point = points.get(ids[row]);
        return point
          ? { at: plot.pixel([point.x, point.y]), radius: this.radius(theme, row) }
          : null;
      },
      training: () => {
        const held = this.idsOf([...this.spec.hollow, ...this.spec.validation]);
        return [...points].filter(([id]) => !held.has(id)).map(([, point]) => point);
      },
    };
  }

  /**
   * @param {Theme} theme
   * @param {number} row
   */
  radius(theme, row) {
    const count = this.drawing.points.size;
    const plain = theme.weight * (count <= 20 ? 8 : count <= 120 ? 6 : count <= 500 ? 5 : 3.5);
    const size = this.frame?.sizes?.[row];
    return size === undefined ? plain : plain * (0.7 + 0.85 * Math.sqrt(size / 255));
  }

  /** @param {Iterable<number>} rows */
  idsOf(rows) {
    return new Set(Array.from(rows, (row) => this.drawing.ids[row]));
  }

  /**
   * @param {Brush} brush
   * @param {number} density
   */
  drawPoints({ context, plot, theme }, density) {
    const stamps = stampsFor(theme, density);
    const { points, ids } = this.drawing;
    const rowOf = new Map(ids.map((id, row) => [id, row]));
    const focus = this.lit?.rows ?? this.frame?.focus;
    const [bright, hollow, dotted] = [
      focus ?? [],
      this.frame?.hollow ?? this.spec.hollow,
      this.spec.validation,
    ].map((rows) => new Set(rows));
    for (const [id, { x, y, colour }] of points) {
      const row = rowOf.get(id) ?? -1;
      context.globalAlpha = !focus || row < 0 || bright.has(row) ? 1 : 0.4;
      const look = hollow.has(row) ? "hollow" : dotted.has(row) ? "dotted" : "solid";
      stamps.press(
        context,
        plot.pixel([x, y]),
        this.frame?.colours?.[row] ?? colour,
        this.radius(theme, row),
        look,
      );
    }
    context.globalAlpha = 1;
  }

  /**
   * The points within reach of a pixel, nearest first.
   * @param {number[]} pixel
   * @param {number} reach
   * @returns {[number, Point][]}
   */
  near([px, py], reach) {
    const distance = (/** @type {Point} */ { x, y }) =>
      Math.hypot(this.plot.px(x) - px, this.plot.py(y) - py);
    return [...this.drawing.points]
      .filter(([, point]) => distance(point) <= reach)
      .sort(([, a], [, b]) => distance(a) - distance(b));
  }
}

/**
 * The plot is always square, so that Python can give both axes the same scale.
 * @param {number[][]} window
 * @param {number} width
 * @param {number} height
 * @param {Theme} theme
 */
function layOut(window, width, height, { textSize }) {
  const [left, bottom, edge] = [
    Math.round(3.9 * textSize),
    Math.round(2.7 * textSize),
    Math.round(textSize * 0.6),
  ];
  const side = Math.max(40, Math.floor(Math.min(width - left - edge, height - bottom - edge)));
  return new Plot(window, {
    left: left + Math.floor((width - left - edge - side) / 2),
    top: edge,
    width: side,
    height: side,
  });
}
