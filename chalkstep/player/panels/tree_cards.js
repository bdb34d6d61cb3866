/** The text of a tree's nodes, wrapped and measured, so that none is cut or shrunk. */

/** @import {Theme} from "../base/theme.js" */

import { el } from "../base/dom.js";

/**
 * @typedef {{lines: string[], width: number, height: number}} Paragraph
 * @typedef {object} Card A node's box, and the label of the edge that leads to it.
 * @property {Paragraph} title
 * @property {Paragraph} subtitle
 * @property {Paragraph} more What is folded into it.
 * @property {Paragraph} edge
 * @property {number} width
 * @property {number} height
 */

/** These are in ems. */
export const LINE = 1.2;
export const PADDING = { across: 0.35, top: 0.2, bottom: 0.5 };
const WIDEST_WORD = 11;
const BOLD = 650;
const MOST_REMEMBERED = 5000;

export class Cards {
  constructor() {
    this.context = /** @type {CanvasRenderingContext2D} */ (el("canvas").getContext("2d"));
    // Without hinting, a measured width is right at any zoom.
    this.context.textRendering = "geometricPrecision";
    /** @type {Map<string, Paragraph>} */
    this.known = new Map();
    this.em = 0;
    this.font = "";
    /** Changes whenever the same text would measure differently, as when a font arrives. */
    this.key = "";
  }

  /** @param {Theme} theme */
  use({ textSize, font }) {
    this.em = textSize;
    this.font = font;
    const key = `${textSize} ${this.widthOf("Sample 0", BOLD)}`;
    if (key !== this.key || this.known.size > MOST_REMEMBERED) this.known.clear();
    this.key = key;
  }

  /**
   * @param {{title: string, subtitle: string, more: string, edge: string}} texts
   * @param {number} widest In ems: where lines wrap.
   * @returns {Card}
   */
  of(texts, widest) {
    const title = this.paragraph(texts.title, widest, BOLD);
    const subtitle = this.paragraph(texts.subtitle, widest);
    const more = this.paragraph(texts.more, widest, BOLD);
    const [width, height] = [
      Math.max(title.width, subtitle.width, more.width, this.em) + 2 * PADDING.across * this.em,
      title.height + subtitle.height + more.height + (PADDING.top + PADDING.bottom) * this.em,
    ];
    return { title, subtitle, more, edge: this.paragraph(texts.edge, widest), width, height };
  }

  /**
   * @param {string} text
   * @param {number} widest
   */
  paragraph(text, widest, weight = 400) {
    const key = `${widest} ${weight} ${text}`;
    let paragraph = this.known.get(key);
    if (!paragraph) {
      const lines = text ? this.wrapped(text, widest, weight) : [];
      const width = Math.max(0, ...lines.map((line) => this.widthOf(line, weight)));
      paragraph = { lines, width, height: lines.length * LINE * this.em };
      this.known.set(key, paragraph);
    }
    return paragraph;
  }

  /**
   * @param {string} text
   * @param {number} widest
   * @param {number} weight
   */
  wrapped(text, widest, weight) {
    const ems = (/** @type {string} */ piece) => this.widthOf(piece.trim(), weight) / this.em;
    const splitIfLong = (/** @type {RegExp} */ at) => (/** @type {string} */ piece) =>
      ems(piece) > WIDEST_WORD ? piece.split(at) : [piece];
    // A sign such as ≤ stays with what follows it.
    const pieces = text
      .split(/(?<=[^\p{Sm}] )/u)
      .flatMap(splitIfLong(/(?<=[_/-])/))
      .flatMap(splitIfLong(/(?=\P{M})/u));
    const lines = [pieces[0]];
    for (const piece of pieces.slice(1)) {
      if (ems(lines.at(-1) + piece) > widest) lines.push(piece);
      else lines[lines.length - 1] += piece;
    }
    return lines.map((line) => line.trim());
  }

  /**
   * @param {string} text
   * @param {number} weight
   */
  widthOf(text, weight) {
    this.context.font = `${weight} ${this.em}px ${this.font}`;
    return this.context.measureText(text).width;
  }
}
