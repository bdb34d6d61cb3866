/** A Plotly figure, drawn once, under a canvas that takes each step's marks. */

/** @import {Frame, Part} from "./types.js" */
/** @import {Player} from "./player.js" */

import { el } from "./dom.js";
import { flatten, paint } from "./marks.js";
import { freshContext, Plot } from "./plot.js";

/** @type {Promise<any> | null} */
let library = null;

/** @param {string} src */
function loadPlotly(src) {
  library ??= new Promise((resolve, reject) => {
    const onload = () => resolve(/** @type {any} */ (window).Plotly);
    const onerror = () => {
      library = null;
      reject(new Error("Plotly did not load"));
    };
    document.head.append(el("script", { src, onload, onerror }));
  });
  return library;
}

export class Chart {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.figure = el("div", { "aria-hidden": "true" });
    this.canvas = el("canvas", { role: "img" });
    this.element = el("div", { class: "cs-chart" }, this.figure, this.canvas);
    /** @type {Part} */
    this.panel = { kind: "Chart" };
    /** @type {Frame | null} */
    this.frame = null;
    /** @type {Plot | null} */
    this.plot = null;
    /** @type {Part[]} */
    this.handles = [];
    /** @type {unknown[]} What Plotly last drew from. */
    this.drawn = [];
    this.size = { width: 0, height: 0 };
    new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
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
    this.draw();
  }

  draw() {
    const {
      panel,
      frame,
      player,
      size: { width, height },
    } = this;
    if (!width || !height || !panel.layout) return;
    const { theme } = player;
    const flat = "xaxis" in panel.layout;
    const legend = panel.traces.some((/** @type {any} */ trace) => trace.showlegend);
    const [l, r, t, b] = (flat ? [4.4, 0.8, legend ? 2 : 0.6, 3.1] : [0, 0, 0, 0]).map((ems) =>
      Math.round(ems * theme.textSize),
    );
    const from = [panel, theme, width, height];
    if (from.some((item, place) => item !== this.drawn[place])) {
      this.drawn = from;
      this.canvas.hidden = !flat;
      this.canvas.setAttribute(
        "aria-label",
        flat
          ? `${panel.layout.yaxis.title.text} against ${panel.layout.xaxis.title.text}`
          : panel.tab,
      );
      this.canvas.style.cursor = panel.picks || panel.follows || panel.stops ? "pointer" : "";
      // After the stage has been painted: Plotly takes far longer than everything else.
      requestAnimationFrame(() =>
        setTimeout(() => this.drawn === from && this.drawFigure({ l, r, t, b }), 30),
      );
    }
    if (!flat) return;
    const box = { left: l, top: t, width: width - l - r, height: height - t - b };
    this.plot = new Plot([panel.layout.xaxis.range, panel.layout.yaxis.range], box);
    this.canvas.dataset.plot = this.plot.key;
    const cursor = panel.follows ? [{ kind: "Rule", x: player.step, y: null, style: "focus" }] : [];
    const marks = flatten([...panel.marks, ...cursor, ...(frame?.over?.[panel.name] ?? [])]).map(
      (mark) => player.handles.current(mark),
    );
    this.handles = marks.filter(({ kind }) => kind === "Handle");
    const context = freshContext(this.canvas, width, height);
    paint(marks, { context, plot: this.plot, theme, locate: () => null, training: () => [] });
  }

  /** @param {Record<string, number>} margin */
  async drawFigure(margin) {
    const plotly = await loadPlotly(this.player.plotlyUrl).catch(() => null);
    if (!plotly) {
      this.drawn = [];
      return;
    }
    const {
      panel,
      player: { theme },
      size: { width, height },
    } = this;
    const { grid, muted } = theme.colours;
    const themed = (/** @type {any} */ value) =>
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
    const config = {
      staticPlot: "xaxis" in panel.layout,
      displayModeBar: false,
      typesetMath: false,
    };
    await plotly.react(this.figure, themed(panel.traces), layout, config);
  }

  /** @param {PointerEvent} down */
  begin(down) {
    const { plot, panel, player, canvas } = this;
    if (!plot) return;
    const handle =
      player.handles.at(this.handles, plot, [down.offsetX, down.offsetY]) ?? this.handles[0];
    const act = (/** @type {PointerEvent} */ event) => {
      const point = plot.point(event.offsetX, event.offsetY);
      const x = Math.round(point[0]);
      if (handle && player.changeable) {
        player.handles.move(
          /** @type {any} */ (handle),
          plot.rounded(
            point,
            plot.spacing.map((step) => step / 20),
          ),
        );
        this.draw();
      } else if (panel.picks) {
        if (event === down)
          player.apply({
            [panel.picks]: String(
              Math.max(Math.ceil(plot.window[0][0]), Math.min(Math.floor(plot.window[0][1]), x)),
            ),
          });
      } else if (panel.follows || panel.stops)
        player.scrub(panel.stops?.[x] ?? (panel.follows ? x : player.step));
    };
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = act;
    canvas.onlostpointercapture = () => {
      canvas.onpointermove = null;
    };
    act(down);
  }
}
