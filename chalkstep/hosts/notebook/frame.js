/** Fits a cell's iframe to its notebook's theme and width. */

/** @import {Player} from "../../player/player.js" */

import { el } from "../../player/base/dom.js";

/** Below this, shrinking would make the text too small, so the player lays out as on a phone. */
const LEAST_SCALE = 0.6;
/** In milliseconds. The theme is polled, since no event says that it has changed. */
const THEME_POLL_INTERVAL = 400;
const frame = /** @type {HTMLElement | null} */ (frameElement);

/**
 * Gives the iframe its heading, theme and size.
 * @param {Node | string} title
 * @param {number} leastWidth In a narrower cell, the iframe is scaled down.
 * @returns {HTMLElement} Where the player goes.
 */
export function setUpFrame(title, leastWidth) {
  // All of a notebook's iframes share this storage, so one player would resume another's lesson.
  Object.defineProperty(window, "sessionStorage", { value: null });
  const main = el("main");
  document.body.append(el("h1", {}, title), main);
  copyTheme();
  fit(leastWidth);
  addEventListener("resize", () => fit(leastWidth));
  return main;
}

/** @param {Player} player */
export function followTheme(player) {
  setInterval(() => copyTheme() && player.load(), THEME_POLL_INTERVAL);
}

/**
 * Copies the notebook's theme. Themes have many names, but light text always means a dark one.
 * @returns {boolean} Whether it has changed.
 */
function copyTheme() {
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
