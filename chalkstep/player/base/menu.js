/** A button that opens a short list of other buttons beside it. */

import { el, icon } from "./dom.js";

const GAP = 4;

export class Menu {
  /**
   * @param {(Node | string)[]} label
   * @param {Record<string, any>} attributes Those of the button.
   */
  constructor(label, attributes = {}) {
    this.list = el("div", { class: "cs-menu", popover: "auto" });
    this.button = el(
      "button",
      { type: "button", class: "cs-text-button", "aria-expanded": "false", ...attributes },
      ...label,
    );
    if (!attributes["aria-label"]) this.button.append(chevron());
    this.button.popoverTargetElement = this.list;
    this.element = el("span", { class: "cs-menu-holder" }, this.button, this.list);
    this.list.addEventListener("beforetoggle", ({ newState }) => this.toggled(newState === "open"));
    // The menu closes first, so that a dialog which an item opens returns the focus to its button.
    this.list.addEventListener("click", (event) => this.closeAfterChoice(event), { capture: true });
  }

  /** @param {boolean} isOpen */
  toggled(isOpen) {
    this.button.ariaExpanded = String(isOpen);
    if (!isOpen) return;
    // The list opens towards the middle of the window, where there is most room.
    const { left, right, top, bottom } = this.button.getBoundingClientRect();
    const [isHigh, isLeft] = [top < innerHeight / 2, left < innerWidth / 2];
    const px = (/** @type {number} */ length) => `${length + GAP}px`;
    Object.assign(this.list.style, {
      top: isHigh ? px(bottom) : "auto",
      bottom: isHigh ? "auto" : px(innerHeight - top),
      left: isLeft ? `${left}px` : "auto",
      right: isLeft ? "auto" : `${innerWidth - right}px`,
      maxHeight: `${(isHigh ? innerHeight - bottom : top) - 2 * GAP}px`,
    });
  }

  /** @param {Event} event */
  closeAfterChoice({ target }) {
    const item = /** @type {Element} */ (target).closest("button");
    if (!item || item.closest("[data-keeps-menu]")) return;
    this.list.hidePopover();
    this.button.focus({ preventScroll: true });
  }
}

/**
 * @param {Element} root
 * @returns {HTMLElement | null}
 */
export function openMenuIn(root) {
  return root.querySelector(".cs-menu:popover-open");
}

/** Returns the arrow that marks a button which opens something. */
export function chevron() {
  const arrow = icon("down");
  arrow.classList.add("cs-chevron");
  return arrow;
}

/**
 * Returns a menu's item.
 * @param {Parameters<typeof icon>[0]} picture
 * @param {string} label
 * @param {(event: MouseEvent) => void} onclick
 */
export function menuItem(picture, label, onclick) {
  return el("button", { type: "button", onclick }, icon(picture), label);
}

/**
 * Returns a magnifying glass that opens a picture's zoom buttons, which may be pressed repeatedly.
 * @param {string} name
 * @param {HTMLElement[]} items
 */
export function zoomMenu(name, ...items) {
  const menu = new Menu([icon("zoom")], { "aria-label": name, title: name, class: null });
  menu.list.append(el("div", { "data-keeps-menu": true }, ...items));
  return el("div", { class: "cs-zoom" }, menu.element);
}
