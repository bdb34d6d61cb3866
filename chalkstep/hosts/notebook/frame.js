/** Makes a cell's iframe at home in its notebook: the same theme, and the width that there is. */

/** @import {Player} from "../../player/player.js" */

import { el } from "../../player/base/dom.js";

/** Below this, shrinking would make the text too small, so the player lays out as on a phone. */
const LEAST_SCALE = 0.62;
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
  if (frame?.parentElement) fit(frame, frame.parentElement, leastWidth);
  return main;
}

/** Notebooks name their themes in many ways, but light text always means a dark one. */
function takeTheme() {
  if (!frame) return;
  const [, green] = getComputedStyle(frame).color.match(/[\d.]+/g) ?? [];
  document.documentElement.style.colorScheme = Number(green) > 128 ? "dark" : "light";
}

/** @param {Player} player */
export function followTheme(player) {
  if (!frame) return;
  // A transition is the only event that a change of an inherited colour sends.
  frame.style.transition = "color 1ms";
  frame.ontransitionend = () => {
    takeTheme();
    player.load();
  };
  takeTheme();
  player.load();
}

/**
 * @param {HTMLElement} frame
 * @param {HTMLElement} holder
 * @param {number} leastWidth
 */
function fit(frame, holder, leastWidth) {
  const resize = () => {
    const wanted = holder.clientWidth / leastWidth;
    const scale = wanted < 1 && wanted >= LEAST_SCALE ? wanted : 1;
    Object.assign(frame.style, {
      width: `${100 / scale}%`,
      maxWidth: "none",
      transform: scale < 1 ? `scale(${scale})` : "",
      transformOrigin: "0 0",
      marginBottom: `${(scale - 1) * frame.offsetHeight}px`,
    });
  };
  holder.style.overflow = "clip";
  const observer = new /** @type {typeof window} */ (parent).ResizeObserver(() =>
    parent.requestAnimationFrame(resize),
  );
  observer.observe(holder);
  addEventListener("pagehide", () => observer.disconnect());
  resize();
}
