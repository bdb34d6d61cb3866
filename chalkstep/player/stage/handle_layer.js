/** Makes one picture's handles workable: by a pointer, by the keyboard and by a screen reader. */

/** @import {Handle} from "../vocabulary.js" */
/** @import {Brush, Drawable} from "./drawable.js" */
/** @import {Handles, Movable} from "./handles.js" */
/** @import {Needs} from "../services.js" */
/** @import {Plot} from "./plot.js" */
/** @import {Gesture} from "./pointer.js" */

import { el, setChildren } from "../base/dom.js";
import { HANDLE_RADIUS, handleAxes, handlePixel, handlePoint } from "./marks.js";
import { brief } from "./plot.js";

const REACH = 18;
/** A handle may lie deep among points, so its label may stand this many lines away. */
const LABEL_RINGS = 8;
/** An arrow key moves a handle by this share of the grid's spacing. With Shift, by all of it. */
const FINE_STEP = 0.1;
/** @type {Record<string, {axis: number, sign: number}>} */
export const ARROWS = {
  ArrowLeft: { axis: 0, sign: -1 },
  ArrowRight: { axis: 0, sign: 1 },
  ArrowDown: { axis: 1, sign: -1 },
  ArrowUp: { axis: 1, sign: 1 },
};

/**
 * @typedef {object} Picture
 * @property {Plot} plot
 * @property {string[]} axisNames
 * @property {() => void} draw
 */

export class HandleLayer {
  element = el("div", { class: "cs-handles", "data-own-keys": "^Arrow" });

  /**
   * @param {Needs<"playhead" | "appearance"> & {handles: Handles}} needs
   * @param {Picture} picture
   */
  constructor({ playhead, appearance, handles }, picture) {
    this.playhead = playhead;
    this.appearance = appearance;
    this.handles = handles;
    this.picture = picture;
    /** @type {Handle[]} The handles that can be moved now. */
    this.marks = [];
    /**
     * An unseen slider lies over each handle. It outlasts the run, so that it keeps the focus.
     * @type {Map<string, HTMLElement>}
     */
    this.sliders = new Map();
    this.placed = "";
    this.isDragging = false;
  }

  /**
   * Labels the handles among the marks that have just been painted, and moves their sliders.
   * @param {Drawable[]} painted
   * @param {Brush} brush
   */
  show(painted, brush) {
    const { changeable, freeSettings } = this.playhead;
    const isFree = (/** @type {Handle} */ { setting }) => freeSettings?.includes(setting) ?? true;
    this.marks = painted
      .filter((mark) => mark.kind === "Handle")
      .filter((one) => changeable && isFree(one) && handlePoint(one).every(Number.isFinite));
    if (this.marks.length && !this.isDragging) this.label(painted, brush);
    const places = this.marks.map((one) => [keyOf(one), one.name, handlePoint(one)]);
    const placed = JSON.stringify([
      places,
      brush.plot.key,
      brush.theme.weight,
      this.picture.axisNames,
    ]);
    if (placed === this.placed) return;
    this.placed = placed;
    this.sliders = new Map(this.marks.map((one) => [keyOf(one), this.sliderOver(one)]));
    setChildren(this.element, [...this.sliders.values()]);
  }

  /**
   * Writes each prompt once, beside one of the handles that have it.
   * @param {Drawable[]} painted
   * @param {Brush} brush
   */
  label(painted, brush) {
    const { context, plot, theme, labels } = brush;
    labels.keepClearOf(painted, brush);
    const clearance = (HANDLE_RADIUS + 5) * theme.weight;
    context.save();
    theme.apply(context, "focus");
    for (const prompt of new Set(this.marks.map((handle) => handle.prompt))) {
      const handles = this.marks.filter((handle) => handle.prompt === prompt);
      const pixels = handles.map((handle) => handlePixel(handle, plot, theme));
      labels.besideAny(brush, prompt, pixels, clearance, { rings: LABEL_RINGS, optional: true });
    }
    context.restore();
  }

  /** @param {Handle} handle */
  sliderOver(handle) {
    const { plot, axisNames } = this.picture;
    const { theme } = this.appearance;
    const slider = this.sliders.get(keyOf(handle)) ?? this.newSlider(keyOf(handle));
    const [point, axes] = [handlePoint(handle), handleAxes(handle)];
    const [value, [low, high]] = [point[axes[0]], plot.window[axes[0]]];
    const said = axes.map((axis) => [axisNames[axis], brief(point[axis])].filter(Boolean));
    Object.assign(slider, {
      ariaLabel: handle.name,
      ariaRoleDescription: axes.length > 1 ? "two-way slider" : null,
      ariaOrientation: axes[0] ? "vertical" : "horizontal",
      ariaValueNow: String(value),
      ariaValueMin: String(Math.min(low, value)),
      ariaValueMax: String(Math.max(high, value)),
      ariaValueText: said.map((parts) => parts.join(" = ")).join(", "),
    });
    const [x, y] = handlePixel(handle, plot, theme);
    const side = 2 * REACH * theme.weight;
    slider.style.cssText = `width:${side}px;translate:${x - side / 2}px ${y - side / 2}px`;
    return slider;
  }

  /** @param {string} key */
  newSlider(key) {
    const onkeydown = (/** @type {KeyboardEvent} */ event) => this.pressKey(key, event);
    const onblur = () => {
      this.handles.letGo("keys");
      // A slider also loses the focus when it is removed, in the middle of a drawing.
      requestAnimationFrame(() => this.picture.draw());
    };
    return el("div", { role: "slider", tabindex: 0, onkeydown, onblur });
  }

  /**
   * The keys hold the handle until it loses the focus, as a finger would. Otherwise a run that
   * moves it back, as k-means does a centre, would undo each small step.
   * @param {string} key
   * @param {KeyboardEvent} event
   */
  pressKey(key, event) {
    const [handle, arrow] = [this.marks.find((one) => keyOf(one) === key), ARROWS[event.key]];
    if (!handle || !arrow || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const { plot } = this.picture;
    const [point, axes] = [handlePoint(handle), handleAxes(handle)];
    // A handle that moves only one way answers to all four arrows, as any slider does.
    const axis = axes.length > 1 ? arrow.axis : axes[0];
    const steps = plot.spacing.map((step) => step * (event.shiftKey ? 1 : FINE_STEP));
    const moved = point.map((value, along) => value + arrow.sign * steps[along]);
    point[axis] = plot.rounded(moved, steps)[axis];
    this.handles.hold("keys", this.marks);
    this.handles.move(handle, point);
    this.picture.draw();
  }

  /**
   * Returns the nearest handle that is within reach of a pixel.
   * @param {number[]} pixel
   * @returns {Handle | undefined}
   */
  at([px, py]) {
    const { theme } = this.appearance;
    const distance = (/** @type {Handle} */ handle) => {
      const [x, y] = handlePixel(handle, this.picture.plot, theme);
      return Math.hypot(x - px, y - py);
    };
    const near = this.marks.filter((handle) => distance(handle) <= REACH * theme.weight);
    return near.sort((a, b) => distance(a) - distance(b))[0];
  }

  /**
   * @param {Movable} handle
   * @param {(pixel: number[]) => number[]} placeOf Returns the place for a pixel, suitably rounded.
   * @param {number[] | null} atOnce If given, the handle jumps to this pixel before any drag.
   * @returns {Gesture}
   */
  drag(handle, placeOf, atOnce) {
    const { handles, picture } = this;
    const move = (/** @type {number[]} */ pixel) => {
      handles.move(handle, placeOf(pixel));
      picture.draw();
    };
    const end = () => {
      this.isDragging = false;
      handles.letGo("pointer");
      picture.draw();
    };
    this.isDragging = true;
    handles.hold("pointer", this.marks);
    if (atOnce) move(atOnce);
    return { move, end };
  }
}

/**
 * Returns what tells a handle from the others, from one run to the next.
 * @param {Handle} handle
 */
function keyOf({ setting, slots, pull, name }) {
  return `${setting} ${pull ? name : slots}`;
}
