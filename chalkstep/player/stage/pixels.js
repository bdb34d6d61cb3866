/** Paints images of pixels, and the pad that is written on. */

/** @import {Pad, Pixels} from "../vocabulary.js" */
/** @import {Brush} from "./drawable.js" */
/** @import {Plot} from "./plot.js" */

import { bitmap } from "../base/images.js";
import { channels } from "../base/theme.js";
import { PAD_DIGITS } from "../constants.js";

const PEN_WIDTH = 1 / 18;

/**
 * Returns the left, top, width and height of the largest box of this shape within some edges.
 * @param {number[]} edges
 * @param {Plot} plot
 * @param {number} ratio The width over the height.
 * @returns {[number, number, number, number]}
 */
function boxWithin([left, right, bottom, top], plot, ratio) {
  const [[x0, y0], [x1, y1]] = [plot.pixel([left, top]), plot.pixel([right, bottom])];
  const width = Math.floor(Math.min(x1 - x0, (y1 - y0) * ratio)) - 2;
  return [Math.round((x0 + x1 - width) / 2), Math.ceil(y0) + 1, width, width / ratio];
}

/**
 * @param {Pixels} mark
 * @param {Brush} brush
 */
export function paintPixels({ edges, width, levels, colours }, { context, plot, theme }) {
  const inks = (
    colours.length ? colours.map((c) => theme.classColour(c)) : [theme.colours.ink]
  ).map(channels);
  const colourOf = (/** @type {number} */ level) =>
    colours.length
      ? [...inks[Number(level > 128)], 2 * Math.abs(level - 128)]
      : [...inks[0], level];
  const box = boxWithin(edges, plot, (width * width) / levels.length);
  context.imageSmoothingEnabled = false;
  context.drawImage(bitmap(levels, width, colourOf), ...box);
  context.strokeRect(...box);
}

/**
 * @param {Pad} mark
 * @param {Brush} brush
 */
export function paintPad({ edges, strokes }, { context, plot, theme }) {
  const [left, top, side] = boxWithin(edges, plot, 1);
  theme.apply(context, "focus");
  context.strokeRect(left, top, side, side);
  theme.apply(context, "model");
  context.save();
  Object.assign(context, { lineWidth: PEN_WIDTH * side, lineCap: "round", lineJoin: "round" });
  context.beginPath();
  for (const stroke of strokes.slice(strokes.indexOf("~") + 1).split(".")) {
    const along = Array.from(
      stroke,
      (digit) => ((PAD_DIGITS.indexOf(digit) + 0.5) * side) / PAD_DIGITS.length,
    );
    context.moveTo(left + along[0], top + along[1]);
    for (let at = 0; at < along.length; at += 2)
      context.lineTo(left + along[at], top + along[at + 1]);
  }
  context.stroke();
  context.restore();
}

/**
 * Returns the place on the pad that is nearest to a pixel, as a stroke writes it.
 * @param {Pad} pad
 * @param {Plot} plot
 * @param {number[]} pixel
 */
export function placeOnPad({ edges }, plot, [x, y]) {
  const [left, top, side] = boxWithin(edges, plot, 1);
  const shares = [(x - left) / side, (y - top) / side];
  const lines = shares.map((share) => Math.floor(share * PAD_DIGITS.length));
  return {
    isInside: shares.every((share) => share >= 0 && share <= 1),
    text: lines
      .map((line) => PAD_DIGITS[Math.max(0, Math.min(PAD_DIGITS.length - 1, line))])
      .join(""),
  };
}
