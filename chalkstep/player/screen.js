/** Chooses the page's layout for the window. The stylesheets follow it, by `data-layout`. */

/** @import {Framing} from "./framing.js" */
/** @import {Playhead} from "./playhead.js" */

/** @typedef {"wide" | "tall" | "low" | "phone" | "present" | "parts"} Layout */

export class Screen {
  /**
   * @param {HTMLElement} root
   * @param {Pick<Playhead, "modes">} playhead
   * @param {Framing} framing
   */
  constructor(root, playhead, framing) {
    this.framing = framing;
    this.root = root;
    this.playhead = playhead;
    /** @type {Layout} */
    this.layout = "wide";
    this.refresh();
  }

  refresh() {
    const isProjected = this.playhead.modes.has("present") && innerWidth > innerHeight;
    const { isPartial, show } = this.framing;
    const ofTheWholePage = isProjected ? "present" : layoutFor(innerWidth, innerHeight);
    this.layout = isPartial ? "parts" : ofTheWholePage;
    this.root.dataset.parts = show.join(" ");
    this.root.dataset.layout = this.layout;
  }

  /** Whether the player fills the window, with no drawers and no bar of buttons. */
  get isBare() {
    return this.playhead.modes.has("present") || this.framing.isPartial;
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
