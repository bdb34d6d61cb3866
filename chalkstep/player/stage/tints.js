/** The colours of regions, and of the outlines that set points off from them. */

/** @import {Theme} from "../base/theme.js" */

import { channels } from "../base/theme.js";

/** An outline of this luminance has a contrast of 3 to 1 with the deepest shade of any region. */
const [LIGHTEST_ON_LIGHT, DARKEST_ON_DARK] = [0.13, 0.46];

/**
 * Returns the red, green and blue of each region's colour, with the neutral one last.
 * @param {Theme} theme
 */
export function regionInks(theme) {
  return [...theme.classes, theme.colours.ghost].map(channels);
}

/**
 * The relative luminance, as WCAG defines it.
 * @param {number[]} colour
 */
function luminance(colour) {
  const [red, green, blue] = colour.map((byte) =>
    byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * Returns the ink's own hue, made dark or light enough to stand out from any region.
 * @param {number[]} ink
 * @param {Theme} theme
 */
export function outlineFor(ink, theme) {
  const isLight = luminance(channels(theme.colours.paper)) > 0.5;
  for (let strength = 0.66; strength > 0; strength -= 0.02) {
    const colour = ink.map((byte) =>
      Math.round(strength * byte + (isLight ? 0 : 255 - strength * 255)),
    );
    const own = luminance(colour);
    if (isLight ? own <= LIGHTEST_ON_LIGHT : own >= DARKEST_ON_DARK) return colour;
  }
  return channels(theme.colours.ink);
}
