/** The data's points: each class has a shape as well as a colour. */

/** @import {Theme} from "../base/theme.js" */

import { el } from "../base/dom.js";
import { freshContext } from "./plot.js";

/** Corners, the turn of the first, and a size that makes the shapes look alike in weight. */
const SHAPES = [
  { corners: 0, turn: 0, size: 1 },
  { corners: 3, turn: 0, size: 1.35 },
  { corners: 4, turn: 0.5, size: 1.25 },
  { corners: 4, turn: 0, size: 1.25 },
  { corners: 3, turn: 0.5, size: 1.35 },
  { corners: 10, turn: 0, size: 1.5 },
];

/** Stamping a small canvas is several times faster than filling and stroking a path. */
class Stamps {
  /**
   * @param {Theme} theme
   * @param {number} density Canvas pixels to a CSS pixel.
   */
  constructor(theme, density) {
    this.theme = theme;
    this.density = density;
    /** @type {Map<number, HTMLCanvasElement>} */
    this.made = new Map();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {[number, number]} at
   * @param {number | null} colour
   * @param {number} radius
   * @param {"solid" | "hollow" | "dotted"} look
   */
  press(context, [x, y], colour, radius, look) {
    const halves = Math.round(2 * radius);
    const key = (halves * 8 + (colour ?? 7)) * 3 + ["solid", "hollow", "dotted"].indexOf(look);
    const stamp = this.made.get(key) ?? this.make(colour, halves / 2, look);
    this.made.set(key, stamp);
    const side = stamp.width / this.density;
    const whole = (/** @type {number} */ at) =>
      Math.round((at - side / 2) * this.density) / this.density;
    context.drawImage(stamp, whole(x), whole(y), side, side);
  }

  /**
   * @param {number | null} colour
   * @param {number} radius
   * @param {string} look
   */
  make(colour, radius, look) {
    const { theme } = this;
    const [stamp, side] = [el("canvas"), 2 * Math.ceil(radius * 1.5 + 2 * theme.weight)];
    const context = freshContext(stamp, side, side, this.density);
    const { corners, turn, size } = SHAPES[colour ?? 0] ?? SHAPES[0];
    context.translate(side / 2, side / 2);
    if (!corners) context.arc(0, 0, radius, 0, 2 * Math.PI);
    for (let corner = 0; corner < corners; corner++) {
      const angle = (2 * Math.PI * (corner + turn)) / corners;
      const reach = radius * size * (corners === 10 && corner % 2 ? 0.5 : 1);
      context.lineTo(reach * Math.sin(angle), -reach * Math.cos(angle));
    }
    context.closePath();
    const ink = colour === null ? theme.classes[0] : theme.classColour(colour);
    const [fillStyle, strokeStyle] =
      look === "solid" ? [ink, theme.colours.paper] : [theme.colours.paper, ink];
    Object.assign(context, { fillStyle, strokeStyle, lineJoin: "round" });
    context.lineWidth = (look === "solid" ? 1.2 : 1.7) * theme.weight;
    context.fill();
    context.stroke();
    if (look === "dotted") {
      context.beginPath();
      context.arc(0, 0, radius * 0.35, 0, 2 * Math.PI);
      context.fillStyle = ink;
      context.fill();
    }
    return stamp;
  }
}

/** @type {Stamps | null} */
let latest = null;

/**
 * @param {Theme} theme
 * @param {number} density
 */
export function stampsFor(theme, density) {
  const rounded = Math.round(20 * density) / 20;
  if (latest?.theme !== theme || latest.density !== rounded) latest = new Stamps(theme, rounded);
  return latest;
}
