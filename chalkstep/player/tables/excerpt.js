/** @import {Excerpt} from "../protocol.js" */

import { el } from "../base/dom.js";

/**
 * Returns a read-only table of a few rows.
 * @param {Excerpt} excerpt
 * @param {string} label
 */
export function excerptTable({ columns, rows }, label) {
  /** @type {(tag: "th" | "td", texts: string[]) => HTMLElement} */
  const line = (tag, texts) =>
    el(
      "tr",
      {},
      ...texts.map((text, place) =>
        el(tag, { class: columns[place].numeric && "cs-number", title: text }, text),
      ),
    );
  const names = columns.map(({ name }) => name);
  return el(
    "div",
    { class: "cs-excerpt", role: "region", "aria-label": label, tabindex: 0 },
    el(
      "table",
      {},
      el("thead", {}, line("th", names)),
      el("tbody", {}, ...rows.map((row) => line("td", row))),
    ),
  );
}
