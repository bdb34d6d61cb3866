/** One node of a tree on the screen, with the edge that leads to it. */

/** @import {Branch} from "../vocabulary.js" */
/** @import {Paragraph} from "./tree_cards.js" */
/** @import {Place} from "./tree_layout.js" */

import { GLYPHS, svg } from "../base/dom.js";
import { LINE, PADDING } from "./tree_cards.js";

/** In ems. */
const BAR = 0.25;

/** How many nodes there have been, in all the page's trees. Each needs an id of its own. */
let made = 0;

/**
 * @typedef {object} Look
 * @property {number} em
 * @property {boolean} lit Whether it is the node in hand.
 * @property {boolean} onRoute
 * @property {boolean} forks
 * @property {number} level The root is at level 1.
 * @property {[number, number]} among Its place among its siblings, from 1, and their number.
 */

export class TreeNode {
  /**
   * @param {Place} place Its first position. It is animated there from its parent.
   * @param {{press: () => void, climb: () => void, point: (on: boolean) => void}} actions
   */
  constructor({ x, y, parent }, { press, climb, point }) {
    this.line = svg("path");
    this.edge = svg("g", { class: "cs-edge", "aria-hidden": "true" });
    this.above = svg("g", { class: "cs-above", "aria-hidden": "true", onclick: climb });
    this.box = svg("g", {
      class: "cs-node",
      id: `cs-node-${made++}`,
      role: "treeitem",
      onclick: press,
      onpointerenter: () => point(true),
      onpointerleave: () => point(false),
    });
    const origin = parent && `--cs-origin: ${parent.x - x}px, ${parent.y - y}px`;
    this.element = svg("g", { class: "cs-twig", style: origin }, this.line, this.edge, this.box);
    /** @type {Record<string, string>} What each part was last drawn from. */
    this.drawn = {};
  }

  /**
   * @param {Place} place
   * @param {Branch} branch
   * @param {Branch["states"][number]} state
   * @param {Look} look
   */
  show({ card, x, y, label, line, parent }, branch, [, title, subtitle, colour], look) {
    const { box } = this;
    const { em, lit, onRoute, forks, level, among } = look;
    const name = `${branch.edge && `${branch.edge}: `}${title}, ${subtitle}`;
    if (this.changed("role", [name, lit, onRoute, level, among])) {
      box.classList.toggle("cs-lit", lit);
      this.element.classList.toggle("cs-on-route", onRoute);
      Object.assign(box, {
        ariaLabel: onRoute ? `${name}, on the lit path` : name,
        ariaCurrent: lit ? "true" : null,
        ariaLevel: level,
        ariaPosInSet: among[0],
        ariaSetSize: among[1],
      });
    }
    if (this.changed("place", [x, y])) this.element.style.translate = `${x}px ${y}px`;
    if (this.changed("line", line))
      this.line.setAttribute("d", line.length ? `M${line.join("L")}` : "");

    const isUnderOthers = !parent && branch.parent >= 0;
    if (this.changed("edge", [card.edge, label, isUnderOthers])) {
      const { width, height } = card.edge;
      const [shown, unused] = isUnderOthers ? [this.above, this.edge] : [this.edge, this.above];
      if (unused.parentNode) unused.replaceWith(shown);
      shown.replaceChildren(
        svg("rect", { x: label[0] - width / 2, y: label[1], width, height }),
        ...written(card.edge, "", label, em),
      );
    }

    const { width, height } = card;
    const from = [name, colour, forks, branch.shares, width, height, card.more.lines];
    if (!this.changed("box", from)) return;
    box.style.setProperty("--cs-tint", colour === null ? "" : `var(--cs-class-${colour})`);
    if (forks) box.setAttribute("aria-expanded", String(!card.more.height));
    else box.removeAttribute("aria-expanded");
    const top = PADDING.top * em;
    box.replaceChildren(
      svg("title", {}, name),
      svg("rect", { class: "cs-box", x: -width / 2, width, height, rx: 0.4 * em }),
      ...written(card.title, "cs-title", [0, top], em),
      ...written(card.subtitle, "cs-subtitle", [0, top + card.title.height], em),
      ...written(card.more, "cs-more", [0, top + card.title.height + card.subtitle.height], em),
      ...bars(branch.shares, width - 2 * PADDING.across * em, height - 1.7 * BAR * em, BAR * em),
    );
  }

  /**
   * @param {string} part
   * @param {unknown} source
   */
  changed(part, source) {
    const before = this.drawn[part];
    this.drawn[part] = JSON.stringify(source);
    return before !== this.drawn[part];
  }
}

/**
 * @param {Paragraph} paragraph
 * @param {string} kind
 * @param {number[]} at Its middle and top.
 * @param {number} em
 */
function written({ lines }, kind, [x, top], em) {
  return lines.map((line, n) => {
    const pieces = GLYPHS.includes(line[0]) ? [svg("tspan", {}, line[0]), line.slice(1)] : [line];
    return svg("text", { class: kind, x, y: top + (n + 0.5) * LINE * em }, ...pieces);
  });
}

/**
 * @param {number[][]} shares Each colour, and its share of the bar.
 * @param {number} length
 * @param {number} y
 * @param {number} height
 */
function bars(shares, length, y, height) {
  let end = -length / 2;
  return shares.map(([colour, share]) => {
    const width = share * length;
    end += width;
    const fill = `var(--cs-class-${colour}, gray)`;
    return svg("rect", { x: end - width, y, width, height, fill });
  });
}
