/**
 * Draws flat Plotly figures as SVG: lines, dots, bars and contours. Plotly itself would add 2 MB to
 * every cell of a saved notebook.
 *
 * chalkstep/figures cannot draw these in advance. A chart's size, margins and theme are known only
 * in the browser, and can change, and the player lays each step's marks over those same margins.
 */

import { svg } from "../../player/base/dom.js";
import { contours } from "../../player/stage/contours.js";
import { Plot, written } from "../../player/stage/plot.js";

/** @typedef {(value: number) => number} Scale */

/**
 * Draws the traces into `figure`. It stands in for Plotly's function of the same name.
 * @param {HTMLElement} figure
 * @param {any[]} traces
 * @param {any} layout
 */
export function react(figure, traces, layout) {
  const { width, height, margin, xaxis, yaxis } = layout;
  const { font, xaxis: look } = layout.template.layout;
  const [left, top, right, bottom] = [margin.l, margin.t, width - margin.r, height - margin.b];
  const box = { left, top, width: right - left, height: bottom - top };
  const plot = new Plot([xaxis.range, yaxis.range], box);
  /** @type {Scale[]} */
  const [px, py] = [
    (x) => plot.px(xaxis.type === "log" ? Math.log10(x) : x),
    (y) => plot.py(yaxis.type === "log" ? Math.log10(y) : y),
  ];
  const rule = (/** @type {string} */ d) => svg("path", { d, stroke: look.gridcolor });
  const { size } = font;
  const drawn = [
    ...ticksOf(xaxis, box.width / (5 * size)).flatMap(([at, label]) => [
      rule(`M${plot.px(at)} ${top}V${bottom}`),
      text(label, { x: plot.px(at), y: bottom + 0.9 * size }),
    ]),
    ...ticksOf(yaxis, box.height / (2.2 * size)).flatMap(([at, label]) => [
      rule(`M${left} ${plot.py(at)}H${right}`),
      text(label, { x: left - 4, y: plot.py(at), "text-anchor": "end" }),
    ]),
    text(xaxis.title.text, { x: (left + right) / 2, y: height - 0.8 * size }),
    text(yaxis.title.text, {
      transform: `translate(${0.6 * size} ${(top + bottom) / 2}) rotate(-90)`,
    }),
    svg(
      "svg",
      { ...box, x: left, y: top, viewBox: `${left} ${top} ${box.width} ${box.height}` },
      ...traces.flatMap((trace) => SHAPES[trace.type](trace, px, py)),
    ),
  ];
  const legend = text("", { x: left, y: top / 2, "text-anchor": "start" });
  for (const { name, line, marker, mode } of traces.filter(({ showlegend }) => showlegend)) {
    const key = mode === "markers" ? "●" : line?.dash === "dash" ? "╍╍" : "━━";
    const dx = legend.firstChild ? size : 0;
    legend.append(svg("tspan", { dx, fill: marker?.color ?? line?.color }, key), ` ${plain(name)}`);
  }
  const style = `display: block; font: ${size}px ${font.family}`;
  const whole = { width, height, style, fill: font.color, "text-anchor": "middle" };
  figure.replaceChildren(svg("svg", whole, ...drawn, legend));
}

/**
 * @param {string} label
 * @param {object} attributes
 */
function text(label, attributes) {
  return svg("text", { "dominant-baseline": "central", ...attributes }, plain(label));
}

/** @param {string} label Escaped for Plotly, which reads a little HTML. */
function plain(label) {
  return label.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

/**
 * @param {any} axis
 * @param {number} room How many labels fit.
 * @returns {[number, string][]} On a log axis, each is placed by its logarithm.
 */
function ticksOf({ range: [low, high], type, dtick, tickvals, ticktext }, room) {
  const isLog = type === "log";
  const [place, value] = isLog
    ? [Math.log10, (/** @type {number} */ at) => 10 ** at]
    : [Number, Number];
  if (tickvals)
    return tickvals.map((/** @type {number} */ tick, /** @type {number} */ n) => [
      place(tick),
      ticktext?.[n] ?? written(tick),
    ]);
  const [from, to] = [value(low), value(high)];
  const least = (to - from) / Math.max(2, room);
  const decade = 10 ** Math.floor(Math.log10(least));
  const round = decade * ([1, 2, 5].find((times) => times * decade >= least) ?? 10);
  const step = dtick && !isLog ? dtick * Math.ceil(least / dtick / 2) : round;
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, n) => {
    const tick = (first + n) * step;
    return [place(tick), written(Number(tick.toPrecision(12)))];
  });
}

/** @param {number[][]} points A point that is not finite leaves a gap in the line. */
function path(points) {
  const isFinitePoint = (/** @type {number} */ n) => points[n]?.every(Number.isFinite);
  return points
    .map((at, n) => (isFinitePoint(n) ? `${isFinitePoint(n - 1) ? "L" : "M"}${at}` : ""))
    .join("");
}

/** @type {Record<string, (trace: any, px: Scale, py: Scale) => Element[]>} */
const SHAPES = {
  scatter({ x, y, mode, line = {}, marker = {} }, px, py) {
    const points = [...x.keys()].map((n) => [px(x[n] ?? Number.NaN), py(y[n] ?? Number.NaN)]);
    const curve = svg("path", {
      d: mode.includes("lines") && path(points),
      fill: "none",
      stroke: line.color,
      "stroke-width": line.width ?? 2,
      "stroke-linejoin": "round",
      "stroke-dasharray": line.dash === "dash" && "9 9",
    });
    const look = { r: marker.size / 2, fill: marker.color ?? line.color, opacity: marker.opacity };
    const dots = mode.includes("markers") ? points.filter((at) => at.every(Number.isFinite)) : [];
    return [curve, ...dots.map(([cx, cy]) => svg("circle", { cx, cy, ...look }))];
  },

  bar({ x, y, marker }, px, py) {
    const half = 0.4 * (x.length > 1 ? x[1] - x[0] : 1);
    const outline = (/** @type {number} */ n) =>
      `M${px(x[n] - half)} ${py(0)}V${py(y[n])}H${px(x[n] + half)}V${py(0)}z`;
    return [svg("path", { d: [...x.keys()].map(outline).join(""), fill: marker.color })];
  },

  /** Each level tints all that lies below it, so the deepest part is the darkest. */
  contour({ x, y, z, contours: { start, end, size }, colorscale, line }, px, py) {
    // A border of very high values, just outside the axes, makes every contour a closed loop.
    const withBorder = (/** @type {any[]} */ row) => [
      1e9,
      ...row.map((height) => height ?? 1e9),
      1e9,
    ];
    const heights = [x.map(() => null), ...z, x.map(() => null)].flatMap(withBorder);
    const along = (/** @type {number[]} */ nodes, /** @type {number} */ place) =>
      nodes[0] + (place - 1) * (nodes[1] - nodes[0]);
    return Array.from({ length: Math.floor((end - start) / size) + 1 }, (_, n) =>
      svg("path", {
        d: contours(heights, start + n * size)
          .map((loop) => path(loop.map(([i, j]) => [px(along(x, i)), py(along(y, j))])))
          .join(""),
        fill: colorscale[0][1],
        "fill-opacity": 0.05,
        "fill-rule": "evenodd",
        stroke: line.color,
        "stroke-opacity": 0.45,
        "stroke-width": line.width,
      }),
    );
  },
};
