/** Present mode: the player alone, over everything, on the full screen where that is allowed. */

/** @import {Player} from "../player.js" */

/** @param {Player} player */
export function togglePresenting(player) {
  const presenting = player.toggleMode("present");
  // The whole document, so that a lesson can change page without leaving the full screen.
  const request = presenting
    ? document.documentElement.requestFullscreen?.()
    : document.fullscreenElement && document.exitFullscreen();
  // A browser that refuses still shows the player filling its window.
  request?.catch(() => {});
}

/**
 * Puts the player in the browser's top layer, where no ancestor can clip or cover it.
 * @param {Player} player
 * @param {boolean} presenting
 */
export function present({ root, chalk }, presenting) {
  if (presenting ? root.matches(":popover-open") : !root.popover) return;
  root.popover = presenting ? "manual" : null;
  if (presenting) root.showPopover();
  else chalk.wipe();
}

/** @param {Player} player */
export function followFullScreen(player) {
  const onChange = () =>
    !document.fullscreenElement && player.modes.has("present") && player.toggleMode("present");
  document.addEventListener("fullscreenchange", onChange);
  addEventListener("resize", () => player.load());
}
