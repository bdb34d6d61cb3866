/** Chooses the page's layout for the window. The stylesheets follow it, by `data-layout`. */

/** @import {Playhead} from "./playhead.js" */

/** @typedef {"wide" | "tall" | "low" | "phone" | "present"} Layout */

export class Screen {
  /**
   * @param {HTMLElement} root
   * @param {Pick<Playhead, "modes">} playhead
   */
  constructor(root, playhead) {
    this.root = root;
    this.playhead = playhead;
    /** @type {Layout} */
    this.layout = "wide";
    this.refresh();
  }

  refresh() {
    const isProjected = this.playhead.modes.has("present") && innerWidth > innerHeight;
    this.layout = isProjected ? "present" : layoutFor(innerWidth, innerHeight);
    this.root.dataset.layout = this.layout;
  }

  /** Whether the working has no place of its own, and is opened as a drawer is. */
  get isCompact() {
    return this.layout === "low" || this.layout === "phone";
  }
}

/**
 * The navigation is outside the player, so web/markup.css repeats these limits.
 * @param {number} width
 * @param {number} height
 * @returns {Layout}
 */
function layoutFor(width, height) {
  if (width >= 480 && height < 520) return "low";
  if (width < 600) return "phone";
  if (width < 900 && height < 740) return "low";
  return width < 900 || width < 1.1 * height ? "tall" : "wide";
}
