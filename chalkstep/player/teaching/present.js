/** Present mode shows only the player, on the full screen if the browser allows that. */

/** @import {Playhead} from "../playhead.js" */
/** @import {Chalk} from "./chalk.js" */

/** @param {Playhead} playhead */
export function togglePresenting(playhead) {
  const presenting = playhead.toggleMode("present");
  // The whole document goes full screen, so that a lesson can change page without leaving it.
  const request = presenting
    ? document.documentElement.requestFullscreen?.()
    : document.fullscreenElement && document.exitFullscreen();
  // A browser that refuses still shows the player filling its window.
  request?.catch(() => {});
}

/**
 * Puts the player in the browser's top layer, where no ancestor can clip or cover it.
 * @param {HTMLElement} root
 * @param {Chalk} chalk
 * @param {boolean} presenting
 */
export function present(root, chalk, presenting) {
  if (presenting ? root.matches(":popover-open") : !root.popover) return;
  root.popover = presenting ? "manual" : null;
  if (presenting) root.showPopover();
  else chalk.wipe();
}

/** @param {Playhead} playhead */
export function followFullScreen(playhead) {
  const onChange = () =>
    !document.fullscreenElement && playhead.modes.has("present") && playhead.toggleMode("present");
  document.addEventListener("fullscreenchange", onChange);
}
