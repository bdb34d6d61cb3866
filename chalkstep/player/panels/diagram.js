/** A tree that grows with the steps. What has no room is folded, and a click unfolds it. */

/** @import {Frame, Lit} from "../types.js" */
/** @import {Branch, Diagram as DiagramPanel} from "../vocabulary.js" */
/** @import {Needs} from "../services.js" */
/** @import {Layout} from "./tree_layout.js" */

import { el, svg } from "../base/dom.js";
import { listenForZoom } from "../base/gestures.js";
import { menuItem, zoomMenu } from "../base/menu.js";
import { litBranches } from "./overlays.js";
import { Cards } from "./tree_cards.js";
import { FORMS, Folding } from "./tree_folding.js";
import { TreeKeys } from "./tree_keys.js";
import { TreeNode } from "./tree_node.js";

const MARGIN = 4;
const ZOOM = { least: 0.02, most: 4, step: 1.3 };
/** A small tree is magnified by the first of these that fits, up to a size of text. */
const MAGNIFICATIONS = [1.5, 1.3, 1.15];
const LARGEST_TEXT = 32;
/** A later form is chosen only if it shows the whole tree, or this many times more of it. */
const WORTH_CHANGING = 1.5;

/**
 * `light` shows on the stage the rows and the region of the node that is pointed at.
 * @typedef {Needs<"appearance"> & {light: (lit: Lit | null) => void}} DiagramNeeds
 */

export class Diagram {
  /** @param {DiagramNeeds} needs */
  constructor({ appearance, light }) {
    this.appearance = appearance;
    this.light = light;
    /** Siblings' edges overlap, so the lit route is drawn again over them. */
    this.routeLine = svg("path", { class: "cs-route" });
    this.scene = svg("g", {}, this.routeLine);
    this.picture = svg("svg", { class: "cs-tree", role: "none" }, this.scene);
    this.tree = el("div", { role: "tree", tabindex: 0, "aria-label": "The tree" }, this.picture);
    this.keys = new TreeKeys(this.tree, {
      shown: () => this.layout.places.map(({ id }) => id),
      parentOf: (id) => this.branches[id].parent,
      isOpen: (id) => this.isOpen(id),
      setFolded: (id, folds) => this.setFolded(id, folds),
      goTo: (id) => {
        this.point(id);
        this.draw();
      },
    });
    this.buttons = zoomMenu(
      "Zoom the tree",
      menuItem("plus", "Zoom in", () => this.zoomBy(ZOOM.step)),
      menuItem("minus", "Zoom out", () => this.zoomBy(1 / ZOOM.step)),
      menuItem("fit", "Fit the whole tree, or go back", () => this.fit()),
    );
    this.element = el("div", { class: "cs-diagram" }, this.tree, this.buttons);
    this.cards = new Cards();
    /** @type {Branch[]} */
    this.branches = [];
    /** @type {Map<number, TreeNode>} */
    this.nodes = new Map();
    /** @type {Layout} */
    this.layout = { places: [], width: 0, height: 0 };
    /** @type {Set<number>} The nodes that the user has folded. */
    this.closed = new Set();
    /** The node that the user last pressed at this step, which is kept in view. */
    this.pressed = -1;
    this.lit = -1;
    /** @type {number[]} The nodes of the lit route. */
    this.route = [];
    this.step = 0;
    this.chosen = { key: "", form: FORMS[0] };
    /** The user's zoom. Under 1 it makes room for more nodes, and over 1 it magnifies. */
    this.zoom = 1;
    this.view = { x: 0, y: 0, scale: 1 };
    this.size = { width: 0, height: 0 };
    /** The size of the buttons in the top right corner. */
    this.corner = { width: 0, height: 0 };
    new ResizeObserver(([{ contentRect }]) => {
      const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = this.buttons;
      const width = offsetWidth && contentRect.width - offsetLeft;
      this.corner = { width, height: offsetTop + offsetHeight };
      this.size = contentRect;
      this.draw(false);
    }).observe(this.element);
    document.fonts.ready.then(() => this.draw(false));
    this.listen();
  }

  /**
   * @param {DiagramPanel} panel
   * @param {Frame | null} frame
   */
  show(panel, frame) {
    const step = frame?.step ?? 0;
    if (panel.branches !== this.branches) {
      this.branches = panel.branches;
      this.closed = new Set();
      this.pressed = -1;
      this.zoom = 1;
      this.chosen.key = "";
    }
    if (step !== this.step) {
      this.step = step;
      this.pressed = -1;
    }
    [this.lit = -1, ...this.route] = litBranches(frame, panel.name);
    this.tree.ariaDescription = panel.describes;
    this.draw();
  }

  draw(glides = true) {
    if (!this.branches.length || !this.size.width) return;
    this.cards.use(this.appearance.theme);
    const { em } = this.cards;
    const folding = this.folding();
    const focus = [this.pressed, this.lit].find((id) => this.branches[id]) ?? 0;
    const fits = (/** @type {Layout} */ layout) => this.placed(layout, Math.min(1, this.zoom)).fits;
    this.layout = folding.fitted(fits, focus, this.pressed >= 0);
    const { places } = this.layout;

    const shown = new Set(places.map(({ id }) => id));
    for (const [id, { element }] of this.nodes) {
      if (shown.has(id)) continue;
      if (element.matches(":hover")) this.light(null);
      element.remove();
      this.nodes.delete(id);
    }
    const movesSmoothly = glides && this.nodes.size > 0;
    this.drawNodes(folding);
    this.picture.style.fontSize = `${em}px`;

    const scale = this.zoom * (this.zoom < 1 ? 1 : this.magnification());
    const middle = shown.has(this.keys.active) ? this.keys.active : focus;
    const { x, y } = places.find(({ id }) => id === middle) ?? places[0];
    const { width, height } = this.size;
    this.look(width / 2 - x * scale, height / 2 - y * scale, scale, movesSmoothly);
  }

  /**
   * A screen reader follows the order of the elements, so each new node goes after the one before.
   * @param {Folding} folding
   */
  drawNodes(folding) {
    const { places } = this.layout;
    /** @type {TreeNode | null} */
    let previous = null;
    for (const place of places) {
      const { id } = place;
      const node = this.nodes.get(id) ?? new TreeNode(place, this.actionsOf(id));
      const siblings = folding.children[this.branches[id].parent] ?? [id];
      node.show(place, this.branches[id], folding.state(id), {
        em: this.cards.em,
        lit: id === this.lit,
        onRoute: this.route.includes(id),
        forks: folding.below[id] > 0,
        level: folding.path(id).length,
        among: [siblings.indexOf(id) + 1, siblings.length],
      });
      node.box.classList.toggle("cs-active", id === this.keys.active);
      if (!this.nodes.has(id)) {
        if (previous) previous.element.after(node.element);
        else this.scene.prepend(node.element);
      }
      this.nodes.set(id, node);
      previous = node;
    }
    this.tree.setAttribute("aria-activedescendant", this.nodes.get(this.keys.active)?.box.id ?? "");
    // An edge's last piece passes behind its label, so that piece is left to the node.
    const pieces = places
      .filter(({ id, parent }) => parent && this.route.includes(id))
      .map(({ x, y, line }) => line.slice(1).map(([across, down]) => [x + across, y + down]));
    this.routeLine.setAttribute("d", pieces.map((corners) => `M${corners.join("L")}`).join(""));
  }

  folding() {
    return new Folding(this.branches, this.step, this.cards, this.form(), this.closed);
  }

  /**
   * Returns the form that suits the tree at its largest, so that it does not turn as it grows. In
   * Present the working changes the panel's height at every step, so only the window's height counts.
   */
  form() {
    const key = `${this.cards.key} ${this.size.width} ${window.innerHeight}`;
    if (key !== this.chosen.key) {
      const step = this.branches.reduce((to, { gone }) => Math.min(to, gone ?? to), Infinity) - 1;
      let most = 0;
      for (const form of FORMS) {
        const folding = new Folding(this.branches, step, this.cards, form);
        const { length } = folding.fitted((layout) => this.placed(layout, 1).fits).places;
        const isWhole = length > folding.below[0];
        if (isWhole || length > WORTH_CHANGING * most)
          [most, this.chosen] = [length, { key, form }];
        if (isWhole) break;
      }
    }
    return this.chosen.form;
  }

  magnification() {
    const suits = (/** @type {number} */ scale) =>
      scale * this.cards.em <= LARGEST_TEXT && this.placed(this.layout, scale).fits;
    return MAGNIFICATIONS.find(suits) ?? 1;
  }

  /**
   * Returns the position that centres a layout in the picture, clear of the buttons.
   * @param {Layout} layout
   * @param {number} scale
   */
  placed({ places, width, height }, scale) {
    const { size, corner } = this;
    const x = (size.width - width * scale) / 2;
    let y = Math.max(MARGIN, (size.height - height * scale) / 2);
    for (const { card, label, ...at } of places) {
      const right = x + scale * (at.x + Math.max(card.width, 2 * label[0] + card.edge.width) / 2);
      const top = scale * (at.y + Math.min(0, label[1]));
      if (right > size.width - corner.width) y = Math.max(y, corner.height - top);
    }
    return { x, y, fits: x >= MARGIN && y + height * scale <= size.height - MARGIN };
  }

  /**
   * Moves the tree's corner to x and y, but not so far that it leaves space unused.
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  look(x, y, scale, glides = false) {
    const { size, layout, picture } = this;
    const home = this.placed(layout, scale);
    const [left, top] = [size.width - layout.width * scale, size.height - layout.height * scale];
    const view = {
      x: home.x >= MARGIN ? home.x : Math.max(left - MARGIN, Math.min(MARGIN, x)),
      y: home.y <= top - MARGIN ? home.y : Math.max(top - MARGIN, Math.min(home.y, y)),
      scale,
    };
    this.view = view;
    picture.classList.toggle("cs-gliding", glides);
    picture.classList.toggle("cs-pannable", !home.fits);
    this.scene.style.transform = `translate(${view.x}px, ${view.y}px) scale(${scale})`;
  }

  /** @param {number} id */
  actionsOf(id) {
    return {
      press: () => {
        const isOpen = this.isOpen(id);
        if (isOpen !== null) this.setFolded(id, isOpen);
      },
      climb: () => this.setFolded(this.branches[id].parent, false),
      point: (/** @type {boolean} */ on) => this.point(on ? id : -1),
    };
  }

  /**
   * Returns null for a leaf.
   * @param {number} id
   */
  isOpen(id) {
    const state = this.nodes.get(id)?.box.getAttribute("aria-expanded");
    return state ? state === "true" : null;
  }

  /**
   * @param {number} id
   * @param {boolean} folds
   */
  setFolded(id, folds) {
    if (folds) this.closed.add(id);
    else this.closed.delete(id);
    this.pressed = id;
    this.draw();
  }

  /**
   * Shows a node's rows and region on the stage, or nothing for −1.
   * @param {number} id
   */
  point(id) {
    const branch = this.branches[id];
    this.light(branch ? { marks: branch.marks, rows: branch.rows } : null);
  }

  /** Zooms out until nothing is folded, or else undoes all that the user has done. */
  fit() {
    const isUntouched = this.zoom === 1 && this.pressed < 0 && !this.closed.size;
    this.zoom = 1;
    this.pressed = -1;
    this.closed = new Set();
    if (isUntouched && this.layout.places.length <= this.folding().below[0]) {
      const whole = this.folding().whole();
      while (this.zoom > ZOOM.least && !this.placed(whole, this.zoom).fits) this.zoom *= 0.97;
    }
    this.draw();
  }

  /**
   * @param {number} factor
   * @param {number[]} [around] The pixel that stays still. A button has none, and glides.
   * @param {number[]} shift
   */
  zoomBy(factor, around, shift = [0, 0]) {
    const [dx, dy] = shift;
    const [x, y] = around ?? [this.size.width / 2, this.size.height / 2];
    const { view } = this;
    const zoom = Math.min(ZOOM.most, Math.max(ZOOM.least, this.zoom * factor));
    this.zoom = Math.abs(zoom - 1) < 1e-6 ? 1 : zoom;
    this.draw();
    const { scale } = this.view;
    const times = scale / view.scale;
    this.look(x + dx + (view.x - x) * times, y + dy + (view.y - y) * times, scale, !around);
  }

  listen() {
    const { picture } = this;
    const isPannable = () => picture.classList.contains("cs-pannable");
    const pan = (/** @type {number} */ dx, /** @type {number} */ dy) =>
      this.look(this.view.x + dx, this.view.y + dy, this.view.scale);
    listenForZoom(this.element, (factor, around, shift) => this.zoomBy(factor, around, shift));
    picture.onwheel = (event) => {
      if (event.ctrlKey || event.metaKey || !isPannable()) return;
      const { x, y } = this.view;
      pan(-event.deltaX, -event.deltaY);
      if (x !== this.view.x || y !== this.view.y) event.preventDefault();
    };
    picture.onpointerdown = (down) => {
      let last = down;
      picture.onpointermove = (event) => {
        const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
        // A second finger makes it a pinch.
        if (!(down.isPrimary && event.buttons && isPannable())) return;
        if (last === down && Math.hypot(dx, dy) < 4) return;
        // Capturing only now leaves a plain click to the node under it.
        picture.setPointerCapture(down.pointerId);
        pan(dx, dy);
        last = event;
      };
    };
    picture.onpointerup = () => {
      picture.onpointermove = null;
    };
  }
}
