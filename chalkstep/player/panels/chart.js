/** A Plotly figure, drawn once, under a canvas that takes each step's marks. */

/** @import {Host} from "../types.js" */
/** @import {Chart as ChartPanel, Mark, PlotlyTrace} from "../vocabulary.js" */
/** @import {Needs} from "../services.js" */
/** @import {CanvasNeeds} from "./mark_canvas.js" */

import { el, sameItems } from "../base/dom.js";
import { freshContext, Plot } from "../stage/plot.js";
import { MarkCanvas } from "./mark_canvas.js";
import { marksOver } from "./overlays.js";

/** The pixels that Plotly gives an entry of a legend, besides its name. */
const SWATCH = 48;

/**
 * @typedef {object} Plotly The functions of the library that the player calls.
 * @property {(figure: HTMLElement, traces: object, layout: object, config: object) => Promise<void>} react
 * @property {(figure: HTMLElement) => void} purge
 * @property {(figure: HTMLElement, update: object, trace: number) => Promise<void>} restyle
 */

/** @type {Promise<Plotly> | null} */
let loadingPlotly = null;

/** @param {Host} host */
function loadPlotly(host) {
  loadingPlotly ??= host.plotly().then(
    (src) =>
      new Promise((resolve, onerror) => {
        const onload = () => resolve(Reflect.get(window, "Plotly"));
        document.head.append(el("script", { src, onload, onerror }));
      }),
  );
  return loadingPlotly;
}

/** @typedef {CanvasNeeds & Needs<"host">} ChartNeeds */

/** @extends {MarkCanvas<ChartPanel>} */
export class Chart extends MarkCanvas {
  /** @param {ChartNeeds} needs */
  constructor(needs) {
    super(needs);
    this.host = needs.host;
    this.commands = needs.commands;
    /** @type {HTMLElement & {data?: object[]}} Plotly keeps its traces on the element. */
    this.figure = el("div", { role: "img", "aria-hidden": "true" });
    this.element.prepend(this.figure);
    /** @type {unknown[]} What Plotly last drew from. */
    this.drawn = [];
    this.moving = false;
    this.margins = { l: 0, r: 0, t: 0, b: 0 };
    /** @type {ChartPanel | null} The panel whose axes are in view. */
    this.steady = null;
  }

  /** A 3D figure holds a WebGL context, and a browser allows only a few of those. */
  async release() {
    this.drawn = [];
    this.panel = this.steady = null;
    if (this.figure.data) (await loadPlotly(this.host)).purge(this.figure);
  }

  /** A 3D chart has no canvas of marks. */
  get image() {
    return this.panel?.layout.xaxis ? this.canvas : this.figure;
  }

  draw() {
    // The axes must not move under a handle that is being dragged.
    if (!this.handleLayer.isDragging) this.steady = this.panel;
    const panel = this.steady;
    const { width, height } = this.size;
    if (!width || !height || !panel) return;
    const { theme } = this.appearance;
    const { xaxis, yaxis } = panel.layout;
    const flat = xaxis !== undefined && yaxis !== undefined;
    const from = [panel, theme, width, height];
    if (!sameItems(from, this.drawn)) {
      this.drawn = from;
      this.margins = this.marginsOf(panel);
      this.element.ariaBusy = "true";
      this.canvas.hidden = !flat;
      this.axisNames = flat ? [xaxis.title.text, yaxis.title.text] : [];
      Object.assign(this.figure, { ariaHidden: flat ? "true" : null, ariaLabel: panel.tab });
      this.canvas.ariaLabel = `${this.axisNames[1]} against ${this.axisNames[0]}`;
      this.cursor = panel.picks || panel.follows || panel.stops ? "pointer" : "";
      // Plotly takes far longer than everything else, so it waits until the stage has been painted.
      requestAnimationFrame(() =>
        setTimeout(() => this.drawn === from && this.drawFigure(this.margins), 30),
      );
    }
    if (!flat) return void this.moveDots();
    const { l, r, t, b } = this.margins;
    const box = { left: l, top: t, width: width - l - r, height: height - t - b };
    const plot = new Plot([xaxis.range, yaxis.range], box);
    /** @type {Mark[]} */
    const cursor = panel.follows
      ? [{ kind: "AxisLine", x: this.playhead.step, y: null, style: "focus" }]
      : [];
    this.paint(freshContext(this.canvas, width, height), plot, [...panel.marks, ...cursor]);
  }

  /**
   * Returns the pixels around the plot, under Plotly's names for the four sides.
   * @param {ChartPanel} panel
   */
  marginsOf({ layout: { xaxis, yaxis }, traces, equal }) {
    if (!xaxis || !yaxis) return { l: 0, r: 0, t: 0, b: 0 };
    const [{ width, height }, { textSize }] = [this.size, this.appearance.theme];
    const top = 0.6 + this.legendHeight(traces, width / textSize - 5.2);
    let [l, r, t, b] = [4.4, 0.8, top, 3.1].map((ems) => Math.round(ems * textSize));
    if (equal) {
      const [across, up] = [xaxis, yaxis].map(({ range: [low, high] }) => high - low);
      const unit = Math.min((width - l - r) / across, (height - t - b) / up);
      const [spareX, spareY] = [width - l - r - unit * across, height - t - b - unit * up];
      [l, r, t, b] = [l + spareX / 2, r + spareX / 2, t + spareY / 2, b + spareY / 2].map(
        Math.round,
      );
    }
    return { l, r, t, b };
  }

  /**
   * Marks are drawn over fixed margins, so Plotly cannot be left to make room for its legend.
   * @param {PlotlyTrace[]} traces
   * @param {number} width The width and the result are both in ems.
   */
  legendHeight(traces, width) {
    const { textSize, font } = this.appearance.theme;
    const context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    context.font = `${textSize}px ${font}`;
    const entries = traces
      .filter((trace) => trace.showlegend)
      .map(({ name = "" }) => (context.measureText(name).width + SWATCH) / textSize);
    const fits = entries.reduce((sum, entry) => sum + entry, 0) <= width;
    const across = fits ? entries.length : Math.floor(width / Math.max(...entries));
    return Math.ceil(entries.length / Math.max(1, across)) * (1.3 + 3 / textSize);
  }

  /** @param {Record<string, number>} margin */
  async drawFigure(margin) {
    const from = this.drawn;
    const plotly = await loadPlotly(this.host).catch(() => null);
    if (!plotly) {
      loadingPlotly = null;
      this.drawn = [];
      return;
    }
    const panel = this.steady;
    const { theme } = this.appearance;
    const { width, height } = this.size;
    if (!panel) return;
    const { grid, muted } = theme.colours;
    const themed = (/** @type {object} */ value) =>
      JSON.parse(JSON.stringify(value), (key, item) =>
        typeof item === "string" && item.startsWith("@") && /color$|^\d+$/.test(key)
          ? theme.named(item.slice(1))
          : item,
      );
    const axis = {
      gridcolor: grid,
      zerolinecolor: grid,
      linecolor: grid,
      automargin: false,
      title: { standoff: 4 },
    };
    const wall = { gridcolor: grid, zerolinecolor: grid, showbackground: false };
    const template = {
      layout: {
        font: { family: theme.font, size: theme.textSize, color: muted },
        paper_bgcolor: "rgba(0,0,0,0)",
        plot_bgcolor: "rgba(0,0,0,0)",
        legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
        xaxis: axis,
        yaxis: axis,
        scene: { xaxis: wall, yaxis: wall, zaxis: wall },
      },
    };
    const layout = {
      ...themed(panel.layout),
      template,
      width,
      height,
      margin: { ...margin, autoexpand: false },
      uirevision: panel.name,
    };
    // Plotly fits a 3D scene to the height alone, so a tall panel would crop its sides.
    const spare = Math.max(0, 1 - width / (1.4 * height)) / 2;
    if (layout.scene) layout.scene.domain = { y: [spare, 1 - spare] };
    const config = {
      staticPlot: "xaxis" in panel.layout,
      displayModeBar: false,
      typesetMath: false,
    };
    await plotly.react(this.figure, themed(panel.traces), layout, config);
    if (from === this.drawn) this.element.ariaBusy = null;
    if (layout.scene) this.moveDots();
  }

  /** Plotly redraws a whole 3D scene for this, so it is given only the latest of quick steps. */
  async moveDots() {
    if (this.moving || !this.figure.data) return;
    this.moving = true;
    await new Promise((resolve) => setTimeout(resolve, 80));
    this.moving = false;
    const { panel, frame, figure } = this;
    const dots = panel && marksOver(frame, panel.name)?.filter((mark) => "at" in mark);
    if (!dots || !figure.data) return;
    const [x, y, z] = [0, 1, 2].map((axis) => [dots.map(({ at }) => at[axis])]);
    (await loadingPlotly)?.restyle(figure, { x, y, z }, figure.data.length - 1);
  }

  /**
   * @param {number[]} point
   * @param {boolean} pressed
   */
  pointAt([x], pressed) {
    const { panel } = this;
    if (!panel?.layout.xaxis) return;
    const [low, high] = panel.layout.xaxis.range;
    const whole = Math.max(Math.ceil(low), Math.min(Math.floor(high), Math.round(x)));
    if (panel.picks && pressed) this.commands.apply({ [panel.picks]: String(whole) });
    else if (panel.follows) this.playhead.scrub(whole);
    else if (panel.stops) this.playhead.scrub(panel.stops[whole] ?? this.playhead.step);
  }
}
