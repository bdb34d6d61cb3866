/** Makes a cell's iframe at home in its notebook: the same theme, and the width that there is. */

/** @import {Player} from "../../player/player.js" */

import { el } from "../../player/base/dom.js";

/** Below this, shrinking would make the text too small, so the player lays out as on a phone. */
const LEAST_SCALE = 0.6;
/** No event says that a notebook's theme has changed. */
const LOOK_EVERY = 400;
const frame = /** @type {HTMLElement | null} */ (frameElement);

/**
 * @param {Node | string} title
 * @param {number} leastWidth A narrower cell shows the frame smaller.
 * @returns {HTMLElement} Where the player goes.
 */
export function furnish(title, leastWidth) {
  // Every frame of a notebook shares this, so one player would take up another's lesson.
  Object.defineProperty(window, "sessionStorage", { value: null });
  const main = el("main");
  document.body.append(el("h1", {}, title), main);
  takeTheme();
  fit(leastWidth);
  addEventListener("resize", () => fit(leastWidth));
  return main;
}

/** @param {Player} player */
export function followTheme(player) {
  setInterval(() => takeTheme() && player.load(), LOOK_EVERY);
}

/**
 * Notebooks name their themes in many ways, but light text always means a dark one.
 * @returns {boolean} Whether it has changed.
 */
function takeTheme() {
  const [, green] = (frame && getComputedStyle(frame).color.match(/[\d.]+/g)) ?? [];
  const [{ style }, scheme] = [document.documentElement, Number(green) > 128 ? "dark" : "light"];
  if (!green || style.colorScheme === scheme) return false;
  style.colorScheme = scheme;
  return true;
}

/** @param {number} leastWidth */
function fit(leastWidth) {
  const holder = frame?.parentElement;
  if (!frame || !holder?.clientWidth) return;
  const wanted = holder.clientWidth / leastWidth;
  const scale = wanted < 1 && wanted >= LEAST_SCALE ? wanted : 1;
  holder.style.overflow = "clip";
  Object.assign(frame.style, {
    width: `${100 / scale}%`,
    maxWidth: "none",
    transform: scale < 1 ? `scale(${scale})` : "",
    transformOrigin: "0 0",
    marginBottom: `${(scale - 1) * frame.offsetHeight}px`,
  });
}
