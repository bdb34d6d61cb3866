/** Selecting and opening cells with a mouse or a finger. */

/** @import {Entry} from "./entry.js" */

/** @param {Entry} entry */
export function listenForPointing(entry) {
  const { grid } = entry;
  const { table } = grid;
  let isTouch = false;
  const roleOf = (/** @type {Event} */ { target }) => /** @type {Element} */ (target).role;

  /** @param {MouseEvent} event */
  const choose = (event) => {
    const [place, wholeRows] = [grid.placeAt(event), roleOf(event) === "rowheader"];
    const start = wholeRows ? /** @type {typeof place} */ ([place[0], 0]) : place;
    entry.close();
    entry.home = null;
    grid.select(event.shiftKey ? grid.active : start, place, wholeRows);
  };

  table.onpointerdown = (down) => {
    // A finger may be starting to scroll.
    isTouch = down.pointerType === "touch";
    if (isTouch || down.button || roleOf(down) === "columnheader") return;
    choose(down);
    entry.focus();
    table.setPointerCapture(down.pointerId);
  };
  table.onpointermove = (move) => {
    if (!isTouch && table.hasPointerCapture(move.pointerId))
      grid.select(grid.active, grid.placeAt(move), grid.wholeRows);
  };
  // The field keeps the focus.
  table.onmousedown = (event) => event.preventDefault();
  table.ondblclick = (event) => {
    if (!isTouch && !grid.wholeRows && roleOf(event) !== "columnheader") entry.open();
  };
  table.onclick = (event) => {
    if (!isTouch || roleOf(event) === "columnheader") return;
    choose(event);
    if (grid.wholeRows) entry.field.blur();
    else entry.open(true);
  };
}
