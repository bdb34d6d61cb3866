/** Draws the plane on one canvas: the axes, shading, lines, points and the marks over them. */

/** @import {Frame, Lit, Point} from "../types.js" */
/** @import {Handle, PlaneStage} from "../vocabulary.js" */
/** @import {Drawing} from "./drawing.js" */
/** @import {Brush, Drawable} from "./drawable.js" */
/** @import {HandleLayer} from "./handle_layer.js" */
/** @import {Handles} from "./handles.js" */
/** @import {Tools} from "./tools.js" */
/** @import {Needs} from "../services.js" */
/** @import {Theme} from "../base/theme.js" */

import { el } from "../base/dom.js";
import { pointsNamedIn } from "../base/prose.js";
import { Description, drawnOnPlane, wordsFor } from "./description.js";
import { Labels, MOST_AVOIDED } from "./labels.js";
import { Layer } from "./layer.js";
import { flatten, HANDLE_RADIUS, handlePixel, layers, paint, rings } from "./marks.js";
import { Motion } from "./motion.js";
import { freshContext, NO_PLOT, Plot } from "./plot.js";
import { spritesFor } from "./points.js";
import { Tooltip } from "./tooltip.js";
import { Viewport } from "./viewport.js";

const MANY_POINTS = 400;
const MOST_GLIDING = 1000;
/** The width of the zoom button, in ems. */
const ZOOM_BUTTON_WIDTH = 2.4;
/** A plot that need not be square is at most this many times as long one way as the other. */
const MOST_STRETCH = 1.7;

/** @type {PlaneStage} This stands in until a film with a plane arrives. It is never drawn. */
const NO_PLANE = {
  kind: "plane",
  names: [],
  describes: "",
  legend: {},
  window: NO_PLOT.window,
  square: true,
  ranges: [],
  grain: [],
  places: [],
  filled: [],
  colours: null,
  hollow: [],
  validation: [],
  numbers: [],
  columnsDrawn: 0,
  target: null,
  palette: [],
  classRows: null,
  lanes: [],
  gauge: null,
  filter: [],
  locked: null,
  mostPoints: 0,
  marks: [],
};

/**
 * @typedef {object} StageParts
 * @property {Tools} tools
 * @property {Handles} handles
 * @property {() => number[]} pointsInCaption Returns the points that a lesson's caption names.
 *
 * @typedef {Needs<"root" | "playhead" | "appearance" | "address"> & StageParts} StageNeeds
 */

export class Stage {
  /**
   * @param {StageNeeds} needs
   * @param {Drawing} drawing
   */
  constructor({ root, playhead, appearance, address, tools, handles, pointsInCaption }, drawing) {
    this.playhead = playhead;
    this.appearance = appearance;
    this.tools = tools;
    this.handles = handles;
    this.pointsInCaption = pointsInCaption;
    this.drawing = drawing;
    this.canvas = el("canvas", { role: "img", tabindex: 0 });
    this.tooltip = new Tooltip(this, root);
    this.viewport = new Viewport(this, address);
    this.motion = new Motion(() => this.drawNow());
    this.nextDrawing = 0;
    const parts = [this.canvas, this.viewport.element, this.tooltip.element];
    this.element = el("div", { class: "cs-plane" }, ...parts);
    this.size = { width: 0, height: 0 };
    this.spec = NO_PLANE;
    this.plot = NO_PLOT;
    this.description = new Description();
    /** @type {HandleLayer | null} A stage that takes no input has none. */
    this.handleLayer = null;
    /** @type {Frame | null} */
    this.frame = null;
    /** @type {Lit | null} What is pointed at in a linked view. */
    this.lit = null;
    /** @type {Handle[]} */
    this.handleMarks = [];
    /** @type {((brush: Brush) => void) | null} */
    this.overlay = null;
    this.layers = { axes: new Layer(), shading: new Layer(), points: new Layer() };
    new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      this.drawNow();
    }).observe(this.element);
  }

  /**
   * @param {PlaneStage} spec
   * @param {Frame | null} frame
   */
  show(spec, frame) {
    if (spec !== this.spec) {
      this.tooltip.show();
      this.viewport.follow(spec.names);
      const label = `${spec.numbers.length} points, by ${spec.names.join(" and ")}`;
      this.canvas.setAttribute(
        "aria-label",
        `${label}. Shift and the arrow keys aim; Enter uses the tool.`,
      );
    }
    this.spec = spec;
    this.frame = frame;
    if (frame?.readings && frame.readings !== this.drawing.readings)
      this.drawing.moveTo(frame.readings);
    if (!this.size.width) this.size = this.element.getBoundingClientRect();
    // With this many points, drawing an animation would delay the next key press.
    const picture = spec.numbers.length > MOST_GLIDING ? frame : spec;
    this.motion.aim(
      flatten(frame?.marks ?? [], this.playhead.showsAnswers),
      picture,
      frame?.step ?? 0,
    );
    this.draw();
    this.tooltip.show(this.tooltip.found);
    this.description.update(this.canvas, () => this.inWords());
  }

  get axisNames() {
    return this.spec.names;
  }

  /** Returns the sentences that describe the data, and the model as it stands. */
  inWords() {
    const { spec, frame, playhead } = this;
    const { marks } = this.motion;
    const film = playhead.films.find(({ stage }) => stage === spec);
    const isResult = frame?.step === film?.last && playhead.showsAnswers;
    return [
      spec.describes,
      ...drawnOnPlane(marks, spec.legend, spec.window),
      ...wordsFor([...flatten(spec.marks), ...marks]),
      (isResult && film?.about.outcome) || "",
    ];
  }

  /** During a drag, the pointer's moves and Python's replies share one drawing in each display frame. */
  draw() {
    cancelAnimationFrame(this.nextDrawing);
    if (this.tools.busy) this.nextDrawing = requestAnimationFrame(() => this.drawNow());
    else this.drawNow();
  }

  drawNow() {
    const [{ width, height }, { theme }] = [this.size, this.appearance];
    if (!width || !height || this.spec === NO_PLANE) return;
    // The axes must not move while the user is drawing.
    const window = this.tools.busy ? this.plot.window : this.spec.window;
    this.plot = layOut(this.viewport.window ?? window, this.spec.square, this.size, theme);
    this.canvas.dataset.plot = this.plot.key;
    this.viewport.refresh();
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
    this.render(
      canvas,
      layOut(this.viewport.window ?? this.spec.window, true, size, theme),
      theme,
      size,
      density,
    );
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
    const { spec } = this;
    const own = canvas === this.canvas ? this.motion.current : this.motion.marks;
    const marks = flatten(
      [...spec.marks, ...own, ...(this.lit?.marks ?? [])],
      this.playhead.showsAnswers,
    );
    const { shading, lines, above } = layers(marks.map((mark) => this.handles.current(mark)));
    this.handleMarks = above.filter((mark) => mark.kind === "Handle");
    const context = freshContext(canvas, width, height, density);
    const brush = this.brush(context, plot, theme);

    const [size, basis] = [{ width, height, density }, [plot.key, theme]];
    const spare = canvas === this.canvas ? ZOOM_BUTTON_WIDTH * theme.textSize : 0;
    const axes = [...basis, String([spec.names, spec.lanes]), !spec.classRows];
    this.layers.shading.onto(
      context,
      size,
      [...axes, ...shading],
      (behind) => {
        this.layers.axes.onto(behind, size, axes, (paper) => {
          paper.fillStyle = theme.colours.paper;
          paper.fillRect(0, 0, width, height);
          plot.drawAxes(paper, theme, spec.names, !spec.classRows && !spec.lanes.length, spare);
          plot.drawLanes(paper, theme, spec.lanes);
        });
        paint(shading, { ...brush, context: behind });
      },
      canvas === this.canvas ? this.motion : undefined,
    );
    paint(lines, brush);
    const looks = [
      this.drawing.version,
      this.frame?.sizes,
      this.frame?.colours,
      this.frame?.shares,
      this.frame?.hollow,
      this.lit?.rows ?? this.frame?.focus,
    ];
    const drawPoints = (/** @type {CanvasRenderingContext2D} */ context) =>
      this.drawPoints({ ...brush, context }, density);
    if (this.drawing.points.size < MANY_POINTS) drawPoints(context);
    else this.layers.points.onto(context, size, [...basis, ...looks], drawPoints);
    paint([...above, ...this.numbering()], brush);
    if (canvas !== this.canvas) return;
    // While a question asks for points, a press picks one and moves no handle.
    this.handleLayer?.show(this.tools.picker ? [] : [...lines, ...above], brush);
    this.overlay?.(brush);
  }

  /**
   * Numbers the points that are named or pointed at, and all the others if the user asked for that.
   * @returns {Drawable[]}
   */
  numbering() {
    const { numbers } = this.spec;
    const { frame } = this;
    const sentence = frame?.asked ?? frame?.sentence ?? "";
    const said = [...pointsNamedIn(sentence), ...this.pointsInCaption()];
    const named = new Set([...said.map((one) => numbers.indexOf(one)), this.lit?.point ?? -1]);
    const others = this.viewport.showsNumbers
      ? [...numbers.keys()].filter((row) => !named.has(row))
      : [];
    return [
      rings(frame?.asked ? [...named] : [], "focus"),
      { kind: "PointNumbers", style: "focus", numbers, rows: [...named] },
      { kind: "PointNumbers", style: "guide", numbers, rows: others },
    ];
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Plot} plot
   * @param {Theme} theme
   * @returns {Brush}
   */
  brush(context, plot, theme) {
    const { points, ids } = this.drawing;
    const locate = (/** @type {number} */ row) => {
      const point = points.get(ids[row]);
      return point ? { at: plot.pixel([point.x, point.y]), radius: this.radius(theme, row) } : null;
    };
    const stride = Math.ceil(ids.length / MOST_AVOIDED);
    const radius = (HANDLE_RADIUS + 3) * theme.weight;
    return {
      context,
      plot,
      theme,
      locate,
      extent: this.viewport.window ? this.spec.window : undefined,
      labels: new Labels(() => [
        ...ids.flatMap((_, row) => (row % stride ? [] : (locate(row) ?? []))),
        ...this.handleMarks.map((handle) => ({ at: handlePixel(handle, plot, theme), radius })),
      ]),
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
    const { width, height } = this.plot.box;
    // On a small plot, points of the usual size would hide each other.
    const scale = Math.min(theme.weight, Math.max(0.6, Math.min(width, height) / 280));
    const plain =
      scale * (count <= 20 ? 8 : count <= 120 ? 6 : count <= 500 ? 5 : count <= 2000 ? 3.5 : 2.5);
    const size = this.frame?.sizes?.[row];
    return size === undefined ? plain : plain * (0.7 + 0.85 * Math.sqrt(size / 255));
  }

  /**
   * The percentage of a point that belongs to each colour, if the step shares points out.
   * @param {number} row
   * @returns {number[] | undefined}
   */
  sharesOf(row) {
    const { shares, colours } = this.frame ?? {};
    if (!shares || !colours || row < 0 || row >= colours.length) return undefined;
    const width = shares.length / colours.length;
    return Array.from({ length: width }, (_, colour) => shares[row * width + colour]);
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
    const sprites = spritesFor(theme, density);
    const { points, ids } = this.drawing;
    const rowOf = new Map(ids.map((id, row) => [id, row]));
    const focus = this.lit?.rows ?? this.frame?.focus;
    const [bright, hollow, dotted] = [
      focus ?? [],
      this.frame?.hollow ?? this.spec.hollow,
      this.spec.validation,
    ].map((rows) => new Set(rows));
    for (const [id, { x, y, colour }] of points) {
      if (this.viewport.window && !plot.contains(plot.px(x), plot.py(y))) continue;
      const row = rowOf.get(id) ?? -1;
      context.globalAlpha = !focus || row < 0 || bright.has(row) ? 1 : 0.4;
      const look = hollow.has(row) ? "hollow" : dotted.has(row) ? "dotted" : "solid";
      sprites.draw(
        context,
        plot.pixel([x, y]),
        this.frame?.colours?.[row] ?? colour,
        this.radius(theme, row),
        look,
        this.sharesOf(row),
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
 * @param {number[][]} window
 * @param {boolean} square
 * @param {{width: number, height: number}} size
 * @param {Theme} theme
 */
function layOut(window, square, size, { textSize }) {
  const [left, bottom, edge] = [3.9, 3.2, 0.6].map((ems) => Math.round(ems * textSize));
  const room = [size.width - left - edge, size.height - bottom - edge];
  const longest = Math.min(...room) * (square ? 1 : MOST_STRETCH);
  const [width, height] = room.map((length) => Math.max(40, Math.floor(Math.min(length, longest))));
  return new Plot(window, {
    left: left + Math.floor((room[0] - width) / 2),
    top: edge,
    width,
    height,
  });
}
