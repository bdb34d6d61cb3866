/**
 * The drawers, of which one is open at a time. It lies over the working, never over the stage, and
 * a pinned one has a column of its own.
 */

import { el, iconButton, setPressed } from "./base/dom.js";
import { Signal } from "./base/signal.js";
import { recall, remember } from "./work/web_storage.js";

const REMEMBERED = "chalkstep-drawer";
/** This one has no content of its own: it gives the working more room. */
export const WORKING = "working";

export class Drawers {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** The name of the open drawer, if there is one. */
    this.current = "";
    this.isPinned = false;
    /** @type {Map<string, {title: string, content: HTMLElement}>} */
    this.drawers = new Map();
    /** @type {[name: string, button: HTMLElement][]} */
    this.openers = [];
    this.onChange = new Signal();
    this.title = el("h2", { tabindex: -1, id: "cs-drawer-title" });
    this.pin = iconButton("pin", "Pin beside the working", () => {
      this.isPinned = !this.isPinned;
      this.choose(this.current);
    });
    this.pin.className = "cs-pin";
    this.body = el("div", { class: "cs-drawer-body" });
    const close = iconButton("close", "Put it away", () => this.close());
    this.element = el(
      "section",
      { class: "cs-drawer", "data-testid": "drawer", "aria-labelledby": this.title.id },
      el("header", {}, this.title, this.pin, close),
      this.body,
    );
    this.element.hidden = true;
  }

  /**
   * @param {string} name
   * @param {string} title
   * @param {HTMLElement} content
   */
  add(name, title, content) {
    Object.assign(content, { hidden: true, id: idOf(name) });
    this.drawers.set(name, { title, content });
    this.body.append(content);
  }

  /**
   * Returns a button that opens and closes a drawer.
   * @param {string} name
   * @param {(Node | string)[]} label
   */
  opener(name, ...label) {
    const onclick = () => {
      if (this.current === name) return this.close();
      this.choose(name);
      this.title.focus({ preventScroll: true });
    };
    const attributes = { type: "button", class: "cs-text-button", "aria-expanded": "false" };
    const button = el("button", { ...attributes, onclick }, ...label);
    if (name !== WORKING) button.setAttribute("aria-controls", idOf(name));
    this.openers.push([name, button]);
    return button;
  }

  /** Whether a drawer with content of its own is open. */
  get isOpen() {
    return this.drawers.has(this.current);
  }

  /** Opens the drawer that the user left open on an earlier visit. */
  restore() {
    const { name = "", isPinned = false } = recall("localStorage", REMEMBERED) ?? {};
    this.isPinned = isPinned;
    this.open(this.drawers.has(name) ? name : "");
  }

  /**
   * Opens a drawer at the user's wish, which is remembered.
   * @param {string} name
   */
  choose(name) {
    remember("localStorage", REMEMBERED, { name, isPinned: this.isPinned });
    this.open(name);
  }

  /** @param {string} name An empty name closes the drawer. */
  open(name) {
    if (name !== this.current) this.body.scrollTop = 0;
    this.current = name;
    this.element.hidden = !this.isOpen;
    this.title.textContent = this.drawers.get(name)?.title ?? "";
    for (const [other, { content }] of this.drawers) content.hidden = other !== name;
    for (const [other, button] of this.openers) button.ariaExpanded = String(other === name);
    setPressed(this.pin, this.isPinned);
    this.root.dataset.drawer = this.isOpen ? "open" : name;
    this.root.classList.toggle("cs-drawer-pinned", this.isOpen && this.isPinned);
    this.onChange.emit();
  }

  close() {
    const [closed, hadFocus] = [this.current, this.element.contains(document.activeElement)];
    this.choose("");
    if (hadFocus) this.focusOpener(closed);
  }

  /** @param {string} name */
  focusOpener(name) {
    const opener = this.openers.find(([other]) => other === name)?.[1];
    // An opener that is in a menu is out of sight, so the menu's button stands in for it.
    const visible = opener?.closest(".cs-menu-holder")?.querySelector("button") ?? opener;
    visible?.focus({ preventScroll: true });
  }

  /**
   * Offers a drawer, or closes it and hides its button.
   * @param {string} name
   * @param {boolean} isOffered
   */
  offer(name, isOffered) {
    for (const [other, button] of this.openers) if (other === name) button.hidden = !isOffered;
    if (!isOffered && this.current === name) this.open("");
  }

  /**
   * Closes a drawer that has done its work, unless the user has pinned it.
   * @param {string} [name] By default, whichever is open.
   */
  dismiss(name = this.current) {
    if (this.current === name && this.isOpen && !this.isPinned) this.close();
  }
}

/** @param {string} name */
function idOf(name) {
  return `cs-drawer-${name}`;
}
