/** Present's pointer and chalk. They lie over the whole screen, and know nothing of the data. */

/** @import {Player} from "../player.js" */

import { el, iconButton, press, svg } from "../base/dom.js";

export class Chalk {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.slate = svg("svg", { class: "cs-slate", "aria-hidden": "true", "data-testid": "chalk" });
    /** @type {Element[]} */
    this.undone = [];
    this.spot = el("div", { class: "cs-spot", hidden: true });
    this.buttons = {
      pointer: iconButton("pointer", "Pointer", () => player.tools.choose({ tool: "pointer" })),
      chalk: iconButton("chalk", "Chalk (C)", () => this.toggle()),
      wipe: iconButton("erase", "Wipe the chalk (W)", () => this.wipe()),
    };
    this.slate.onpointerdown = (down) => this.draw(down);
    player.root.addEventListener("pointermove", (event) => this.point(event));
    player.root.addEventListener("pointerleave", () => this.point(null));
  }

  toggle() {
    const { tools, modes } = this.player;
    if (modes.has("present")) tools.choose({ tool: tools.tool === "chalk" ? "pointer" : "chalk" });
  }

  wipe() {
    this.slate.replaceChildren();
    this.undone = [];
  }

  /** Whether undo is for the chalk: the presenter has been writing, and not changing the data. */
  get hasUndo() {
    const { tool } = this.player.tools;
    const hasLines = this.slate.hasChildNodes() || this.undone.length > 0;
    return tool === "chalk" || (tool === "pointer" && hasLines);
  }

  /** @param {number} direction −1 takes the last line back, and 1 brings it again. */
  travel(direction) {
    const line = direction < 0 ? this.slate.lastElementChild : this.undone.pop();
    if (line && direction < 0) this.undone.push(this.slate.removeChild(line));
    else if (line) this.slate.append(line);
  }

  refresh() {
    const { tool } = this.player.tools;
    press(this.buttons.pointer, tool === "pointer");
    press(this.buttons.chalk, tool === "chalk");
    this.slate.classList.toggle("cs-chalking", tool === "chalk");
    if (tool !== "pointer") this.point(null);
  }

  /** @param {PointerEvent | null} event */
  point(event) {
    const { tools, modes } = this.player;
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
    this.slate.append(line);
    this.slate.setPointerCapture(down.pointerId);
    this.slate.addEventListener("pointermove", extend, stop);
    this.slate.addEventListener("lostpointercapture", () => stop.abort(), stop);
  }
}
