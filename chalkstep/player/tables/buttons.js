/** @import {Player} from "../player.js" */

import { el } from "../base/dom.js";

/** @param {Player} _player */
export function tableButtons(_player) {
  return el("div", { class: "cs-button-row" });
}
