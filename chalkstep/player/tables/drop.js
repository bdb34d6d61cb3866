/** A file may be dropped anywhere on the page. */

/** @import {Needs} from "../services.js" */

import { el } from "../base/dom.js";

/**
 * @param {Needs<"root" | "playhead" | "notices">} services
 * @param {(file: File) => void} take
 */
export function listenForDrops({ root, playhead, notices }, take) {
  const hint = el(
    "div",
    { class: "cs-drop-hint", popover: "manual" },
    el("p", {}, "Drop the file to open it"),
  );
  // How many elements the file is over. A picture dragged from the page itself is no upload.
  let [depth, isOwn] = [0, false];
  /** @param {number} to */
  const reach = (to) => {
    depth = Math.max(0, to);
    if (!depth || !playhead.changeable) return hint.remove();
    if (!hint.isConnected) root.appendChild(hint).showPopover();
  };
  /** @param {(transfer: DataTransfer, event: DragEvent) => void} act */
  const withFiles = (act) => (/** @type {DragEvent} */ event) => {
    const { dataTransfer } = event;
    if (isOwn || !root.isConnected || !dataTransfer?.types.includes("Files")) return;
    // Otherwise the browser would open the file in place of the page, even a locked one.
    event.preventDefault();
    act(dataTransfer, event);
  };
  const listeners = {
    dragenter: withFiles(() => reach(depth + 1)),
    dragleave: withFiles(() => reach(depth - 1)),
    dragover: withFiles((transfer) => {
      transfer.dropEffect = playhead.changeable ? "copy" : "none";
    }),
    drop: withFiles(({ files }) => {
      reach(0);
      if (!playhead.changeable) return;
      if (files.length > 1) notices.say("Drop one file at a time.");
      else if (files.length) take(files[0]);
    }),
    dragstart: () => {
      isOwn = true;
    },
    // No pointer events fire during a drag, so this one means that the drag has ended.
    pointermove: () => {
      isOwn = false;
      if (depth) reach(0);
    },
  };
  for (const [type, listener] of Object.entries(listeners))
    addEventListener(type, /** @type {EventListener} */ (listener), { capture: true });
}
