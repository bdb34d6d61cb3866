/** Paints the marks of vocabulary/marks.py. */

/** @import {Group, Handle, Rings, Style} from "../vocabulary.js" */
/** @import {Theme} from "../base/theme.js" */
/** @import {Brush, Drawable, DrawableByKind, Painters} from "./drawable.js" */

import { paintPad, paintPixels } from "./pixels.js";
import { Plot } from "./plot.js";
import { spritesFor } from "./points.js";
import { FIELDS, opacity } from "./shading.js";

export const HANDLE_RADIUS = 10;
/** More rings than this are drawn finer, or they would hide the points. */
const MANY_RINGS = 50;
/** @type {Set<Drawable["kind"]>} */
const ABOVE_POINTS = new Set(["Rings", "Arrow", "Dot", "Label", "Caption", "Text", "Handle"]);

/** @type {Painters} */
const PAINTERS = {
  ...FIELDS,

  Path({ points, upto, filled, colour, weight }, { context, plot, theme }) {
    context.lineWidth *= weight;
    if (colour !== null) context.strokeStyle = context.fillStyle = theme.classColour(colour);
    const onCanvas = (/** @type {number} */ pixel) => Math.max(-1e6, Math.min(1e6, pixel));
    context.beginPath();
    for (let at = 0; at < 2 * (upto ?? points.length / 2); at += 2) {
      context.lineTo(onCanvas(plot.px(points[at])), onCanvas(plot.py(points[at + 1])));
    }
    context.stroke();
    context.globalAlpha = 0.1;
    if (filled) context.fill();
  },

  Arrow({ start, end, label }, brush) {
    const { context, plot, theme } = brush;
    const [[x0, y0], [x1, y1]] = [plot.pixel(start), plot.pixel(end)];
    const [angle, length] = [Math.atan2(y1 - y0, x1 - x0), Math.hypot(x1 - x0, y1 - y0)];
    if (length < 1) return;
    const head = Math.min(length, 12 * theme.weight);
    const back = (/** @type {number} */ turn, distance = head) =>
      /** @type {const} */ ([
        x1 - distance * Math.cos(angle + turn),
        y1 - distance * Math.sin(angle + turn),
      ]);
    context.beginPath();
    context.moveTo(x0, y0);
    context.lineTo(...back(0, 0.8 * head));
    context.stroke();
    context.beginPath();
    for (const corner of [back(0, 0), back(0.42), back(-0.42)]) context.lineTo(...corner);
    context.fill();
    const away = theme.textSize * 1.1;
    const sides = [1, -1, 2, -2].map((side) => [
      (x0 + x1) / 2 + side * away * Math.sin(angle),
      (y0 + y1) / 2 - side * away * Math.cos(angle),
    ]);
    if (label) brush.labels.write(brush, label, () => sides);
  },

  Spokes({ hub, rows }, { context, plot, locate }) {
    context.beginPath();
    for (const row of rows) {
      const point = locate(row);
      if (!point) continue;
      context.moveTo(...plot.pixel(hub));
      context.lineTo(...point.at);
    }
    context.stroke();
  },

  Box({ edges: [left, right, bottom, top], colour, depth, style }, { context, plot, theme }) {
    const [x, y] = plot.pixel([left, top]);
    const size = /** @type {const} */ ([plot.px(right) - x, plot.py(bottom) - y]);
    if (style) context.strokeRect(x, y, ...size);
    if (colour === null && style) return;
    context.fillStyle = theme.classColour(colour);
    context.globalAlpha = Math.min(1, opacity(depth));
    context.fillRect(x, y, ...size);
  },

  AxisLine({ x, y }, { context, plot }) {
    const [[left, right], [bottom, top]] = plot.window;
    context.beginPath();
    context.moveTo(...plot.pixel([x ?? left, y ?? bottom]));
    context.lineTo(...plot.pixel([x ?? right, y ?? top]));
    context.stroke();
  },

  Rings({ rows }, { context, theme, locate }) {
    const isCrowd = rows.length > MANY_RINGS;
    if (isCrowd) context.lineWidth = Math.min(context.lineWidth, 1.3 * theme.weight);
    context.beginPath();
    for (const row of rows) {
      const point = locate(row);
      if (!point) continue;
      const radius = point.radius * 1.25 + (isCrowd ? 2 : 3.5) * theme.weight;
      context.moveTo(point.at[0] + radius, point.at[1]);
      context.arc(...point.at, radius, 0, 2 * Math.PI);
    }
    context.stroke();
  },

  Dot({ at, colour }, brush) {
    if (colour !== null) brush.context.fillStyle = brush.theme.classColour(colour);
    disc(brush, brush.plot.pixel(at), 5.5);
  },

  Label({ at, text }, brush) {
    const pixel = brush.plot.pixel(at);
    if (!brush.extent || brush.plot.contains(...pixel))
      brush.labels.besideAny(brush, text, [pixel], 0.65 * brush.theme.textSize, { optional: true });
  },

  Caption({ text, style }, brush) {
    // A legend would cover most of a small plot.
    if (style === "focus" || brush.plot.box.width > 13 * brush.theme.textSize)
      brush.labels.atAnEdge(brush, text);
  },

  PointNumbers({ rows, numbers, style }, brush) {
    // A point in focus is likely to have a ring.
    const ring = style === "focus" ? 6 * brush.theme.weight : 1;
    for (const row of rows) {
      const point = brush.locate(row);
      if (point && brush.plot.contains(...point.at))
        brush.labels.beside(brush, String(numbers[row]), point.at, point.radius + ring);
    }
  },

  Scatter({ points, colours, look, size }, { context, plot, theme }) {
    const sprites = spritesFor(theme, context.getTransform().a);
    for (let at = 0; 2 * at < points.length; at++) {
      const pixel = plot.pixel([points[2 * at], points[2 * at + 1]]);
      sprites.draw(context, pixel, colours?.[at] ?? null, size * theme.weight, look);
    }
  },

  Pixels: paintPixels,

  Pad: paintPad,

  Text({ at, text, align, room }, { context, plot, theme }) {
    Object.assign(context, { textAlign: align, textBaseline: "middle" });
    context.font = `${plot.textSize || theme.labelSize}px ${theme.font}`;
    const fitting = room ? shortened(text, plot.px(room) - plot.px(0), context) : text;
    context.fillText(fitting, ...plot.pixel(at));
  },

  Inset({ edges: [left, right, bottom, top], window, marks, widest }, brush) {
    const { context, plot } = brush;
    const growth = Math.min(plot.stretch, Math.max(1, widest / (right - left)));
    const width = growth * (plot.px(right) - plot.px(left));
    const height = (growth * (plot.py(bottom) - plot.py(top))) / plot.stretch;
    const [middleX, middleY] = plot.pixel([(left + right) / 2, (bottom + top) / 2]);
    const [x, y] = [middleX - width / 2, middleY - height / 2];
    const box = { left: x, top: y, width, height };
    // In a wide place it is narrower than its edges, so stubs reach the lines that end on them.
    if (growth < 1) context.stroke(new Path2D(`M${plot.px(left)} ${middleY}H${plot.px(right)}`));
    context.fillStyle = brush.theme.colours.paper;
    context.fillRect(x, y, box.width, box.height);
    paint(flatten(marks), {
      ...brush,
      plot: new Plot(window, box),
      locate: () => null,
      extent: undefined,
    });
    context.strokeRect(x, y, box.width, box.height);
  },

  Described() {},

  Stepper() {},

  Handle(mark, brush) {
    const { context, plot, theme } = brush;
    const at = handlePixel(mark, plot, theme);
    theme.apply(context, "focus");
    const [x, y] = plot.pixel(handlePoint(mark));
    if (x !== at[0] || y !== at[1]) {
      // The handle is outside the plot, so an arrow points towards it.
      const [angle, radius] = [Math.atan2(y - at[1], x - at[0]), HANDLE_RADIUS * theme.weight];
      context.beginPath();
      for (const [turn, reach] of [
        [-0.6, 1.2],
        [0, 2.2],
        [0.6, 1.2],
      ])
        context.lineTo(
          at[0] + reach * radius * Math.cos(angle + turn),
          at[1] + reach * radius * Math.sin(angle + turn),
        );
      context.fill();
    }
    if (mark.colour !== null) context.fillStyle = theme.classColour(mark.colour);
    disc(brush, at, HANDLE_RADIUS);
    context.strokeStyle = theme.colours.focus;
    context.beginPath();
    context.arc(...at, (HANDLE_RADIUS + 2) * theme.weight, 0, 2 * Math.PI);
    context.stroke();
    Object.assign(context, {
      fillStyle: theme.colours.paper,
      textAlign: "center",
      textBaseline: "middle",
    });
    context.font = `700 ${Math.max(theme.textSize, 14 * theme.weight)}px ${theme.font}`;
    context.fillText(mark.label, at[0], at[1] + theme.weight);
  },
};

/**
 * @param {string} text
 * @param {number} room In pixels.
 * @param {CanvasRenderingContext2D} context
 */
function shortened(text, room, context) {
  const kept = Array.from(text);
  let fitting = text;
  while (kept.length > 1 && context.measureText(fitting).width > room) {
    kept.pop();
    fitting = `${kept.join("").trimEnd()}…`;
  }
  return fitting;
}

/**
 * @param {Brush} brush
 * @param {[number, number]} at
 * @param {number} radius
 */
function disc({ context, theme }, at, radius) {
  context.beginPath();
  context.arc(...at, radius * theme.weight, 0, 2 * Math.PI);
  context.fill();
  context.setLineDash([]);
  Object.assign(context, { strokeStyle: theme.colours.paper, lineWidth: 1.5 * theme.weight });
  context.stroke();
}

/** @param {Handle} handle */
export function handlePoint({ values, slots, height, pull }) {
  return [0, 1].map((axis) => pull?.at[axis] ?? Number(values[slots[axis]] ?? height));
}

/**
 * Returns the axes along which a handle can move.
 * @param {Handle} handle
 */
export function handleAxes({ slots, pull }) {
  return [0, 1].filter((axis) => (pull ? pull.rates[axis].length : slots[axis] >= 0));
}

/**
 * Returns where a handle is drawn. One that lies outside the plot is drawn just inside its edge.
 * @param {Handle} handle
 * @param {Plot} plot
 * @param {Theme} theme
 * @returns {[number, number]}
 */
export function handlePixel(handle, plot, theme) {
  const [[x, y], { left, top, width, height }] = [plot.pixel(handlePoint(handle)), plot.box];
  if (plot.contains(x, y)) return [x, y];
  const inset = 2.3 * HANDLE_RADIUS * theme.weight;
  return [
    Math.max(left + inset, Math.min(left + width - inset, x)),
    Math.max(top + inset, Math.min(top + height - inset, y)),
  ];
}

/**
 * @param {(Drawable | Group)[]} marks
 * @param {boolean} spoilers Whether to keep marks that would give an answer away.
 * @returns {Drawable[]}
 */
export function flatten(marks, spoilers = true) {
  return marks.flatMap((mark) => {
    if (mark.kind !== "Group") return [mark];
    return mark.spoiler && !spoilers ? [] : flatten(mark.marks, spoilers);
  });
}

/** @param {Drawable} mark */
export function isRegions({ kind }) {
  return ["Areas", "Mosaic", "Regions", "Raster"].includes(kind);
}

/**
 * Sorts marks into what lies under the points, shading first, and what lies over them.
 * @param {Drawable[]} marks
 */
export function layers(marks) {
  const shading = marks.filter((mark) => isRegions(mark) || (mark.kind === "Box" && !mark.style));
  /** @type {Set<Drawable>} */
  const shaded = new Set(shading);
  const lines = marks.filter((mark) => !ABOVE_POINTS.has(mark.kind) && !shaded.has(mark));
  // Captions are placed first, so that they stay still from step to step.
  const above = marks.filter(({ kind }) => ABOVE_POINTS.has(kind));
  above.sort((a, b) => Number(b.kind === "Caption") - Number(a.kind === "Caption"));
  return { shading, lines, above };
}

/**
 * @param {Drawable[]} marks
 * @param {Brush} brush
 */
export function paint(marks, brush) {
  const { context } = brush;
  context.save();
  brush.plot.clip(context);
  for (const mark of marks) {
    context.globalAlpha = 1;
    if ("style" in mark && mark.style) brush.theme.apply(context, mark.style);
    paintOne(mark.kind, mark, brush);
  }
  context.restore();
}

/**
 * The kind is passed beside the mark so that tsc can match the mark to its painter.
 * @template {keyof DrawableByKind} Kind
 * @param {Kind} kind
 * @param {DrawableByKind[Kind]} mark
 * @param {Brush} brush
 */
function paintOne(kind, mark, brush) {
  PAINTERS[kind](mark, brush);
}

/**
 * @param {number[]} rows
 * @param {Style} style
 * @returns {Rings}
 */
export function rings(rows, style) {
  return { kind: "Rings", rows, style, role: "" };
}
