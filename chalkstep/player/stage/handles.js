/** Moves a handle under the pointer at once, while Python works out the new run. */

/** @import {Handle, Probe} from "../vocabulary.js" */
/** @import {Drawable} from "./drawable.js" */
/** @import {Needs} from "../services.js" */
/** @import {Tools} from "./tools.js" */
/** @import {Plot} from "./plot.js" */

import { listed } from "../base/lists.js";
import { handlePixel } from "./marks.js";

const REACH = 18;

export class Handles {
  /**
   * @param {Needs<"session" | "commands" | "appearance">} services
   * @param {Tools} tools
   */
  constructor({ session, commands, appearance }, tools) {
    this.session = session;
    this.commands = commands;
    this.appearance = appearance;
    this.tools = tools;
    /**
     * The values of settings that Python has not yet answered for.
     * @type {Map<string, Handle["values"]>}
     */
    this.pendingValues = new Map();
  }

  /**
   * When the drag has ended and Python has answered, handles go back to the places that it gives.
   */
  release() {
    if (!this.session.changing && !this.tools.busy) this.pendingValues.clear();
  }

  /**
   * Returns the mark, with the pending values if it is a handle that is being dragged.
   * @param {Drawable} mark
   * @returns {Drawable}
   */
  current(mark) {
    if (mark.kind !== "Handle") return mark;
    const values = this.pendingValues.get(mark.setting);
    return values ? { ...mark, values } : mark;
  }

  /**
   * @param {Handle[]} handles
   * @param {Plot} plot
   * @param {number[]} pixel
   */
  at(handles, plot, [px, py]) {
    return handles.find((handle) => {
      const [x, y] = handlePixel(handle, plot, this.appearance.theme);
      return Math.hypot(x - px, y - py) <= REACH * this.appearance.theme.weight;
    });
  }

  /**
   * @param {Probe & Partial<Pick<Handle, "also">>} handle
   * @param {number[]} point
   */
  move({ setting, values, slots, also }, point) {
    const moved = Array.from(values);
    for (const [axis, slot] of slots.entries()) if (slot >= 0) moved[slot] = point[axis];
    this.pendingValues.set(setting, moved);
    this.commands.apply({ ...also, [setting]: listed(moved) }, true);
  }
}
