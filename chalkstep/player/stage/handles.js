/** Handles move at once under the pointer, while Python is asked for what follows from them. */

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
    /** @type {Map<string, Handle["values"]>} Settings that Python has not caught up with. */
    this.ahead = new Map();
  }

  /** Once the hand has lifted and Python has caught up, handles stand where Python puts them. */
  letGo() {
    if (!this.session.changing && !this.tools.busy) this.ahead.clear();
  }

  /**
   * A mark as it should be drawn now.
   * @param {Drawable} mark
   * @returns {Drawable}
   */
  current(mark) {
    if (mark.kind !== "Handle") return mark;
    const values = this.ahead.get(mark.setting);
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
    this.ahead.set(setting, moved);
    this.commands.apply({ ...also, [setting]: listed(moved) }, true);
  }
}
