/** The field for how many steps a clicker takes before it moves on. */

import { el } from "../base/dom.js";
import { MOST_CLICKS } from "../constants.js";

/** @param {number | null} value */
export function clicksField(value) {
  return el("input", { type: "number", min: 0, max: MOST_CLICKS, value });
}

/** @param {HTMLInputElement} field */
export function clicksIn({ valueAsNumber }) {
  return Math.max(0, Math.min(MOST_CLICKS, Math.round(valueAsNumber || 0)));
}
