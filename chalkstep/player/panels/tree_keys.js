/** Makes a tree one Tab stop, in which the arrow keys move from node to node. */

/** @import {Branch} from "../vocabulary.js" */

/**
 * @typedef {object} Tree What the keys act on.
 * @property {() => number[]} shown Returns the nodes in view, each before those under it.
 * @property {(id: number) => Branch["parent"]} parentOf
 * @property {(id: number) => boolean | null} isOpen Returns null for a leaf.
 * @property {(id: number, folds: boolean) => void} setFolded
 * @property {(id: number) => void} goTo The id is −1 when the keys leave the tree.
 */

export class TreeKeys {
  /**
   * @param {HTMLElement} element
   * @param {Tree} tree
   */
  constructor(element, tree) {
    this.element = element;
    this.tree = tree;
    /** The node that the keys are on, or −1. */
    this.active = -1;
    // After a click the arrow keys still step through the run, as they do on the rest of the page.
    element.onfocus = () => element.matches(":focus-visible") && this.goTo(tree.shown()[0]);
    element.onblur = element.onpointerdown = () => this.active >= 0 && this.goTo(-1);
    element.onkeydown = (event) => {
      const isPlain = !(event.altKey || event.ctrlKey || event.metaKey);
      if (isPlain && this.press(event.key)) event.preventDefault();
    };
  }

  /** @param {number} id */
  goTo(id = -1) {
    this.active = id;
    if (id >= 0) this.element.dataset.ownKeys = "^(Arrow|Home|End| )";
    else delete this.element.dataset.ownKeys;
    this.tree.goTo(id);
  }

  /**
   * Returns whether the key is one of the tree's.
   * @param {string} key
   */
  press(key) {
    const { tree } = this;
    const shown = tree.shown();
    const place = Math.max(0, shown.indexOf(this.active));
    const id = shown[place];
    const [isOpen, parent] = [tree.isOpen(id), tree.parentOf(id)];
    const moveBy = (/** @type {number} */ step) => this.goTo(shown[place + step] ?? id);
    const toggle = () => isOpen !== null && tree.setFolded(id, isOpen);
    const climb = () => {
      if (parent < 0) return;
      if (!shown.includes(parent)) tree.setFolded(parent, false);
      this.goTo(parent);
    };
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowDown: () => moveBy(1),
      ArrowUp: () => moveBy(-1),
      ArrowRight: () => (isOpen ? moveBy(1) : toggle()),
      ArrowLeft: () => (isOpen ? toggle() : climb()),
      Home: () => this.goTo(shown[0]),
      End: () => this.goTo(shown.at(-1)),
      Enter: toggle,
      " ": toggle,
    };
    actions[key]?.();
    return key in actions;
  }
}
