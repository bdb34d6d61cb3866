/** Renders Python's sentences, so that pointing at the name of a point can light that point. */

/** @import {Wording} from "../vocabulary.js" */

import { coloured, el } from "./dom.js";
import { imageOfRow } from "./images.js";

const SHORT_MATHS = /(\([−\d][−\d., ]{0,22}\)|\S{1,4} [=≤≥<>] [−+]?\d[\d.]{0,9})/;

/**
 * Returns the parts of a wording, with each run of plain strings joined into one.
 * @param {Wording} wording
 */
function partsOf(wording) {
  /** @type {Exclude<Wording, string>} */
  const parts = [];
  for (const part of typeof wording === "string" ? [wording] : wording) {
    const previous = parts.at(-1);
    if (typeof part === "string" && typeof previous === "string")
      parts[parts.length - 1] = previous + part;
    else parts.push(part);
  }
  return parts;
}

/** @param {Wording} wording */
export function plainText(wording) {
  return partsOf(wording)
    .map((part) => (typeof part === "string" ? part : part.text))
    .join("");
}

/**
 * Returns the numbers of the points that a wording names.
 * @param {Wording} wording
 */
export function pointsNamedIn(wording) {
  return partsOf(wording).flatMap((part) => (typeof part === "string" ? [] : part.point));
}

/**
 * @param {Wording} wording
 * @returns {(Node | string)[]}
 */
export function prose(wording) {
  return partsOf(wording).flatMap((part) =>
    typeof part === "string"
      ? unbroken(part)
      : el("span", { "data-from": part.point }, ...coloured(part.text), ...imageOfRow(part.point)),
  );
}

/**
 * Highlights all the text that names a point or came from it, and no other text.
 * @param {Element} root
 * @param {number | undefined} point
 */
export function highlightMentions(root, point) {
  for (const one of root.querySelectorAll(".cs-sourced")) one.classList.remove("cs-sourced");
  for (const one of root.querySelectorAll(`[data-from="${point}"]`))
    one.classList.add("cs-sourced");
}

/**
 * Wraps short formulas such as "(2, 3)" and "k = 5", so that no line ends inside one.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
function unbroken(text) {
  return text
    .split(SHORT_MATHS)
    .flatMap((piece, place) =>
      place % 2 ? el("span", { class: "cs-unbroken" }, ...coloured(piece)) : coloured(piece),
    );
}
