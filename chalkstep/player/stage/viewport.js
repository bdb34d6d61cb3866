/** Holds the plane's zoom and pan, and whether its points are numbered. */

/** @import {Address} from "../engine/address.js" */
/** @import {Stage} from "./stage.js" */

import { el, iconButton, setPressed } from "../base/dom.js";
import { listenForZoom } from "../base/gestures.js";
import { menuItem, zoomMenu } from "../base/menu.js";

const [LEAST_ZOOM, MOST_ZOOM, ZOOM_STEP] = [0.25, 200, 1.5];
const MOST_NUMBERED = 60;
const PANS = /** @type {const} */ ([
  ["back", "Pan left", 1, 0],
  ["up", "Pan up", 0, 1],
  ["down", "Pan down", 0, -1],
  ["next", "Pan right", -1, 0],
]);

export class Viewport {
  /**
   * @param {Stage} stage
   * @param {Address} address
   */
  constructor(stage, address) {
    this.address = address;
    this.stage = stage;
    /** @type {number[][] | null} The zoomed window, which replaces the stage's own. */
    this.window = null;
    this.wantsNumbers = false;
    const number = () => {
      this.wantsNumbers = !this.wantsNumbers;
      this.setWindow(this.window);
    };
    const digits = el("span", { class: "cs-digits" }, "123");
    this.numbers = el("button", { type: "button", onclick: number }, digits, " Number the points");
    this.whole = menuItem("fit", "Fit the whole plot", () => this.setWindow(null));
    this.pans = el(
      "div",
      { class: "cs-pans", hidden: true },
      ...PANS.map(([picture, label, across, down]) =>
        iconButton(picture, label, () => {
          const { width, height } = stage.plot.box;
          this.zoom(1, undefined, [(across * width) / 4, (down * height) / 4]);
        }),
      ),
    );
    const zooms = zoomMenu(
      "Zoom the plot, or number its points",
      menuItem("plus", "Zoom in on the plot", () => this.zoom(ZOOM_STEP)),
      menuItem("minus", "Zoom out of the plot", () => this.zoom(1 / ZOOM_STEP)),
      this.whole,
      this.numbers,
    );
    this.element = el("div", { class: "cs-over-plot" }, this.pans, zooms);
    this.placed = "";
    /** The names of the axes to which the window belongs. */
    this.axes = "";
    listenForZoom(stage.canvas, (factor, at, shift) => this.zoom(factor, at, shift));
  }

  get showsNumbers() {
    return this.wantsNumbers && this.stage.drawing.points.size <= MOST_NUMBERED;
  }

  /**
   * @param {number} factor
   * @param {number[]} [pixel] The pixel that stays still. By default it is the centre.
   * @param {number[]} shift In pixels.
   */
  zoom(factor, pixel, shift = [0, 0]) {
    const { plot, spec } = this.stage;
    const span = (/** @type {number[]} */ [low, high]) => high - low;
    const now = span(spec.window[0]) / span(plot.window[0]);
    const times = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, now * factor)) / now;
    const about = pixel && plot.point(pixel[0], pixel[1]);
    this.setWindow(
      plot.window.map((ends, axis) => {
        // With one input, a point's height is only its class.
        if (axis && spec.classRows) return ends;
        const centre = about?.[axis] ?? (ends[0] + ends[1]) / 2;
        const moved = (shift[axis] * span(ends)) / (axis ? plot.box.height : -plot.box.width);
        return ends.map((end) => centre + (end - centre + moved) / times);
      }),
    );
  }

  /** @param {number[][] | null} window */
  setWindow(window) {
    this.window = window;
    setPressed(this.numbers, this.wantsNumbers);
    this.stage.tooltip.show();
    this.stage.draw();
    this.address.update();
  }

  /**
   * @param {import("../protocol.js").Arrival} arrival
   * @param {boolean} isLinked Whether the scene's own settings replace the user's.
   */
  arrive({ zoom = [], numbers = false }, isLinked) {
    this.axes = "";
    this.window = zoom.length ? [zoom.slice(0, 2), zoom.slice(2)] : null;
    this.wantsNumbers = numbers || (this.wantsNumbers && !isLinked);
    setPressed(this.numbers, this.wantsNumbers);
  }

  /** @param {string[]} names The axes' names. New axes have other units, so they reset the zoom. */
  follow(names) {
    if (this.axes && this.axes !== String(names)) this.window = null;
    this.axes = String(names);
  }

  /** The link parameters that restore this view. */
  get params() {
    const edges = this.window?.flat().map((edge) => Number(edge.toPrecision(12)));
    return [
      edges ? `zoom=${String(edges).replaceAll("+", "")}` : "",
      this.wantsNumbers ? "numbers=1" : "",
    ];
  }

  /** Keeps the buttons at the plot's edges. */
  refresh() {
    const { plot, drawing } = this.stage;
    const placed = JSON.stringify([plot.box, !this.window, drawing.points.size > MOST_NUMBERED]);
    if (placed === this.placed) return;
    this.placed = placed;
    for (const [side, pixels] of Object.entries(plot.box))
      this.element.style.setProperty(side, `${pixels}px`);
    this.pans.hidden = this.whole.disabled = !this.window;
    this.numbers.hidden = drawing.points.size > MOST_NUMBERED;
  }
}
