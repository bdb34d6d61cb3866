/** Rasterises the SVG figures that Python draws. */

import { el } from "../base/dom.js";

export const SLIDE_HEIGHT = 1440;
/** Safari's canvases hold no more than 4,096 × 4,096 pixels. */
const WIDEST = 8192;

/**
 * Returns a data URL for an SVG. As an image, it can run no script and fetch nothing.
 * @param {string} svg
 */
export function addressOf(svg) {
  return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
}

/**
 * @param {string} svg
 * @param {number} height
 */
export async function rasterised(svg, height) {
  const image = el("img", { src: addressOf(svg) });
  await image.decode();
  const scale = Math.min(height / image.naturalHeight, WIDEST / image.naturalWidth);
  const canvas = el("canvas", {
    width: Math.round(image.naturalWidth * scale),
    height: Math.round(image.naturalHeight * scale),
  });
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return context;
}
