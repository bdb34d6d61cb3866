/** Present's pointer and chalk. They lie over the whole screen, and know nothing of the data. */

/** @import {Needs} from "../services.js" */
/** @import {Tools} from "../stage/tools.js" */

import { el, iconButton, setPressed, svg } from "../base/dom.js";

export class Chalk {
  /**
   * @param {Needs<"root" | "playhead">} services
   * @param {Tools} tools
   */
  constructor({ root, playhead }, tools) {
    this.root = root;
    this.playhead = playhead;
    this.tools = tools;
    this.surface = svg("svg", { class: "cs-slate", "aria-hidden": "true", "data-testid": "chalk" });
    /** @type {Element[]} */
    this.undone = [];
    this.spot = el("div", { class: "cs-spot", hidden: true });
    this.buttons = {
      pointer: iconButton("pointer", "Pointer", () => this.tools.choose({ tool: "pointer" })),
      chalk: iconButton("chalk", "Chalk (C)", () => this.toggle()),
      wipe: iconButton("erase", "Wipe the chalk (W)", () => this.wipe()),
    };
    tools.onRefresh.add(() => this.refresh());
    this.surface.onpointerdown = (down) => this.draw(down);
    this.root.addEventListener("pointermove", (event) => this.point(event));
    this.root.addEventListener("pointerleave", () => this.point(null));
  }

  toggle() {
    const { tools } = this;
    const { modes } = this.playhead;
    if (modes.has("present")) tools.choose({ tool: tools.tool === "chalk" ? "pointer" : "chalk" });
  }

  wipe() {
    this.surface.replaceChildren();
    this.undone = [];
  }

  /**
   * Whether undo applies to the chalk, because the presenter has been writing and not changing the
   * data.
   */
  get hasUndo() {
    const { tool } = this.tools;
    const hasLines = this.surface.hasChildNodes() || this.undone.length > 0;
    return tool === "chalk" || (tool === "pointer" && hasLines);
  }

  /**
   * @param {number} direction −1 removes the last line, and 1 restores it.
   * @returns {boolean} Whether this undo or redo was for the chalk.
   */
  takeUndo(direction) {
    if (!this.hasUndo) return false;
    const line = direction < 0 ? this.surface.lastElementChild : this.undone.pop();
    if (line && direction < 0) this.undone.push(this.surface.removeChild(line));
    else if (line) this.surface.append(line);
    return true;
  }

  refresh() {
    const { tool } = this.tools;
    setPressed(this.buttons.pointer, tool === "pointer");
    setPressed(this.buttons.chalk, tool === "chalk");
    this.surface.classList.toggle("cs-chalking", tool === "chalk");
    if (tool !== "pointer") this.point(null);
  }

  /** @param {PointerEvent | null} event */
  point(event) {
    const { tools } = this;
    const { modes } = this.playhead;
    const isPointing = tools.tool === "pointer" && modes.has("present");
    const isShown = event && event.pointerType !== "touch" && isPointing;
    if (this.spot.hidden === Boolean(isShown)) this.spot.hidden = !isShown;
    if (isShown) this.spot.style.translate = `${event.clientX}px ${event.clientY}px`;
  }

  /** @param {PointerEvent} down */
  draw(down) {
    const [line, stop] = [svg("polyline"), new AbortController()];
    let points = `${down.clientX},${down.clientY}`;
    const extend = (/** @type {PointerEvent} */ { pointerId, clientX, clientY }) => {
      if (pointerId !== down.pointerId) return;
      points += ` ${clientX},${clientY}`;
      line.setAttribute("points", points);
    };
    extend(down);
    this.surface.append(line);
    this.surface.setPointerCapture(down.pointerId);
    this.surface.addEventListener("pointermove", extend, stop);
    this.surface.addEventListener("lostpointercapture", () => stop.abort(), stop);
  }
}
