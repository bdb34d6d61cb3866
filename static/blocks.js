/** Sets the blocks of views/core/working.py. */

/** @import {Part, Patch} from "./types.js" */

import { coloured, el, textButton } from "./dom.js";

/** @typedef {((patch: Patch) => void) | null} Apply Null where nothing may be changed. */

/** @type {Map<string, HTMLElement>} */
const templates = new Map();

/** @type {Record<string, (block: Part, apply: Apply) => Element>} */
const SETTERS = {
  Formula({ template, values }) {
    const blank = templates.get(template) ?? el("div", { class: "cs-formula" });
    // Templates are the product's own MathML. Users' text enters only below, as text.
    if (!templates.has(template)) blank.innerHTML = template;
    templates.set(template, blank);
    const formula = /** @type {HTMLElement} */ (blank.cloneNode(true));
    for (const slot of formula.querySelectorAll("[data-slot]")) {
      slot.append(el("span", {}, ...coloured(values[Number(slot.getAttribute("data-slot"))])));
    }
    return formula;
  },

  Table({ head, rows, lit, bars, patches }, apply) {
    const lines = rows.map((/** @type {string[]} */ row, /** @type {number} */ place) => {
      const cells = row.map((text) => el("td", {}, ...coloured(text)));
      const line = el("tr", { class: lit.includes(place) && "cs-lit" }, ...cells);
      if (place < bars.length)
        cells.at(-1)?.setAttribute("style", `--cs-bar: ${100 * bars[place]}%`);
      if (apply && patches[place]) {
        cells[0].replaceChildren(el("button", { type: "button" }, ...cells[0].childNodes));
        line.classList.add("cs-clickable");
        line.onclick = () => apply(patches[place]);
      }
      return line;
    });
    const titles = head.map((/** @type {string} */ text) =>
      el(text ? "th" : "td", {}, ...coloured(text)),
    );
    return el("table", {}, el("thead", {}, el("tr", {}, ...titles)), el("tbody", {}, ...lines));
  },

  Note: ({ text }) => el("p", { class: "cs-note" }, ...coloured(text)),

  Offer: ({ label, patch }, apply) =>
    textButton(label, () => apply?.(patch), { disabled: !apply, "data-offer": true }),
};

/**
 * @param {Part[]} blocks
 * @param {Apply} apply
 */
export function setBlocks(blocks, apply) {
  return blocks.map((block) => SETTERS[block.kind](block, apply));
}
