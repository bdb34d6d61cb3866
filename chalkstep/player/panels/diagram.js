/** A tree that grows with the steps. Click a node to fold it, drag to pan, scroll to zoom. */

/** @import {Frame, Part} from "../types.js" */
/** @import {Player} from "../player.js" */

import { el, GLYPHS, iconButton, svg } from "../base/dom.js";

const NODE = { width: 104, height: 40 };
const PITCH = { x: 112, y: 68 };
const MOST_UNFOLDED = 160;
/** Below this zoom the text cannot be read, so the view follows the current node instead. */
const LEAST_READABLE = 0.72;

export class Diagram {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.scene = svg("g");
    this.picture = svg(
      "svg",
      { class: "cs-tree", role: "group", "aria-label": "The tree" },
      this.scene,
    );
    const buttons = el(
      "div",
      { class: "cs-zoom" },
      iconButton("plus", "Zoom in", () => this.zoom(1.3)),
      iconButton("minus", "Zoom out", () => this.zoom(1 / 1.3)),
      iconButton("fit", "Fit the whole tree", () => this.look(this.fitted(0))),
    );
    this.element = el("div", { class: "cs-diagram" }, this.picture, buttons);
    /** @type {Part[]} */
    this.branches = [];
    /** @type {number[][]} */
    this.children = [];
    /** @type {Set<number>} */
    this.folded = new Set();
    /** @type {Map<number, {x: number, y: number}>} */
    this.places = new Map();
    /** @type {Map<number, {from: string, element: SVGGElement}>} */
    this.nodes = new Map();
    this.lit = -1;
    this.step = 0;
    this.view = { x: 0, y: 0, zoom: 1 };
    /** Whether the user has taken over the view. */
    this.steered = false;
    this.size = { width: 0, height: 0 };
    new ResizeObserver(([{ contentRect }]) => {
      Object.assign(this, { size: contentRect, steered: false });
      this.draw();
    }).observe(this.element);
    this.listen();
  }

  /**
   * @param {Part} panel
   * @param {Frame | null} frame
   */
  show(panel, frame) {
    if (panel.branches !== this.branches) this.load(panel.branches);
    this.lit = /** @type {number[] | undefined} */ (frame?.over?.[panel.name])?.[0] ?? -1;
    this.step = frame?.step ?? 0;
    this.draw();
  }

  /** @param {Part[]} branches */
  load(branches) {
    Object.assign(this, {
      branches,
      children: branches.map(() => []),
      steered: false,
      folded: new Set(),
    });
    const depths = branches.map(() => 0);
    for (const [id, { parent }] of branches.entries()) {
      this.children[parent]?.push(id);
      depths[id] = parent < 0 ? 0 : depths[parent] + 1;
    }
    const tooDeep = [...depths].sort((a, b) => a - b)[MOST_UNFOLDED] ?? Number.POSITIVE_INFINITY;
    for (const [id, depth] of depths.entries())
      if (depth >= Math.max(1, tooDeep - 1)) this.folded.add(id);
    this.nodes.clear();
    this.scene.replaceChildren();
  }

  /** @param {number} id */
  living(id) {
    return this.children[id].filter((child) => {
      const { born, gone } = this.branches[child];
      return born <= this.step && (gone === null || this.step < gone);
    });
  }

  layOut() {
    const open = new Set();
    for (let id = this.branches[this.lit]?.parent ?? -1; id >= 0; id = this.branches[id].parent)
      open.add(id);
    let leaves = 0;
    this.places.clear();
    /** @type {(id: number, depth: number) => number} */
    const place = (id, depth) => {
      const shown = this.folded.has(id) && !open.has(id) ? [] : this.living(id);
      const xs = shown.map((child) => place(child, depth + 1));
      const x = xs.length ? (xs[0] + xs[xs.length - 1]) / 2 : PITCH.x * leaves++;
      this.places.set(id, { x, y: PITCH.y * depth });
      return x;
    };
    place(0, 0);
  }

  draw() {
    if (!this.branches.length || !this.size.width) return;
    this.layOut();
    for (const [id, { element }] of this.nodes) {
      if (this.places.has(id)) continue;
      element.remove();
      this.nodes.delete(id);
    }
    for (const [id, { x, y }] of this.places) {
      const branch = this.branches[id];
      const begun = (/** @type {any[]} */ [from]) => from <= this.step;
      const state = branch.states.findLast(begun) ?? branch.states[0];
      const parent = this.places.get(branch.parent);
      const folded = this.living(id).some((child) => !this.places.has(child));
      const rise = parent ? parent.x - x : null;
      const from = JSON.stringify([state, rise, folded, id === this.lit]);
      let node = this.nodes.get(id);
      if (node?.from !== from) {
        const element = this.node(id, state, rise, folded);
        const focused = node?.element.contains(document.activeElement);
        node ? node.element.replaceWith(element) : this.scene.append(element);
        if (focused) element.querySelector("g")?.focus();
        node = { from, element };
        this.nodes.set(id, node);
      }
      node.element.setAttribute("transform", `translate(${x} ${y})`);
    }
    const least = this.lit < 0 ? 0 : LEAST_READABLE * this.player.theme.weight;
    if (!this.steered) this.look(this.fitted(least), false);
  }

  /**
   * @param {number} id
   * @param {[number, string, string, number | null]} state
   * @param {number | null} rise How far to the right the parent stands.
   * @param {boolean} folded
   */
  node(id, [, title, subtitle, colour], rise, folded) {
    const { edge, shares, rows, marks } = this.branches[id];
    const { width, height } = NODE;
    const gap = PITCH.y - height;
    let filled = 4 - width / 2;
    const bars = shares.map((/** @type {number[]} */ [colour, share]) => {
      filled += share * (width - 8);
      const length = share * (width - 8);
      return svg("rect", {
        x: filled - length,
        y: height - 6,
        width: length,
        height: 3.5,
        fill: `var(--cs-class-${colour}, gray)`,
      });
    });
    const glyph = GLYPHS.includes(title[0])
      ? svg("tspan", { fill: `var(--cs-class-${colour})` }, title[0])
      : "";
    const fold = () => {
      if (!this.folded.delete(id) && this.living(id).length) this.folded.add(id);
      this.draw();
    };
    const point = (/** @type {boolean} */ on) => () =>
      this.player.light(on ? { marks, rows } : null);
    const box = svg(
      "g",
      {
        class: `cs-node${id === this.lit ? " cs-lit" : ""}`,
        style: colour !== null && `--cs-tint: var(--cs-class-${colour})`,
        role: "button",
        tabindex: 0,
        onclick: fold,
        onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && fold(),
        onpointerenter: point(true),
        onpointerleave: point(false),
        onfocus: point(true),
        onblur: point(false),
      },
      svg("title", {}, `${edge && `${edge}: `}${title}, ${subtitle}`),
      svg("rect", { class: "cs-box", x: -width / 2, width, height, rx: 6 }),
      svg(
        "text",
        { y: 16, class: "cs-title" },
        glyph,
        shortened(glyph ? title.slice(1) : title, 16),
      ),
      svg("text", { y: 30 }, shortened(folded ? `${subtitle} · folded` : subtitle, 20)),
      ...bars,
    );
    if (rise === null) return svg("g", {}, box);
    const line = svg("path", { d: `M0 0V${-gap + 8}H${rise}V${-gap}` });
    return svg("g", {}, line, svg("text", { class: "cs-edge", y: -6 }, shortened(edge, 16)), box);
  }

  /**
   * The view that holds the whole tree or, if that needs a zoom below `least`, the current node.
   * @param {number} least
   */
  fitted(least) {
    const places = [...this.places.values()];
    const [right, bottom] = [
      Math.max(...places.map(({ x }) => x)),
      Math.max(...places.map(({ y }) => y)),
    ];
    const [width, height] = [right + PITCH.x, bottom + NODE.height + 10];
    const most = 1.15 * this.player.theme.weight;
    const zoom = Math.max(
      least,
      Math.min(most, this.size.width / width, this.size.height / height),
    );
    const focus = this.places.get(this.lit) ?? this.places.get(0) ?? { x: 0, y: 0 };
    const offset = (
      /** @type {number} */ room,
      /** @type {number} */ length,
      /** @type {number} */ at,
    ) => Math.min(0, Math.max(room - length * zoom, room / 2 - at * zoom));
    const slack = Math.max(0, this.size.width - width * zoom) / 2;
    const x = slack + offset(this.size.width, width, focus.x + PITCH.x / 2) + (PITCH.x / 2) * zoom;
    return { x, y: offset(this.size.height, height, focus.y + NODE.height) + 5 * zoom, zoom };
  }

  /** @param {{x: number, y: number, zoom: number}} view */
  look(view, steered = true) {
    Object.assign(this, { view, steered });
    this.scene.setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.zoom})`);
  }

  /** @param {number} factor */
  zoom(factor, x = this.size.width / 2, y = this.size.height / 2) {
    const { view } = this;
    const times = Math.min(4, Math.max(0.02, view.zoom * factor)) / view.zoom;
    this.look({
      x: x + (view.x - x) * times,
      y: y + (view.y - y) * times,
      zoom: view.zoom * times,
    });
  }

  listen() {
    const { picture } = this;
    picture.onwheel = (event) => {
      event.preventDefault();
      const { left, top } = picture.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / 500), event.clientX - left, event.clientY - top);
    };
    picture.onpointerdown = (down) => {
      const { view } = this;
      picture.onpointermove = (event) => {
        const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
        if (!event.buttons || Math.hypot(dx, dy) < 4) return;
        // Capturing only now leaves a plain click to the node under it.
        picture.setPointerCapture(down.pointerId);
        this.look({ ...view, x: view.x + dx, y: view.y + dy });
      };
    };
    picture.onpointerup = () => {
      picture.onpointermove = null;
    };
  }
}

/**
 * Cuts the middle, as a test's end holds its threshold. The tooltip has the whole text.
 * @param {string} text
 * @param {number} most
 */
function shortened(text, most) {
  return text.length <= most + 1 ? text : `${text.slice(0, most - 8)}…${text.slice(-8)}`;
}
