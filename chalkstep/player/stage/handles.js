/** Moves a handle at once, in every picture, while Python works out the new run. */

/** @import {Frame} from "../types.js" */
/** @import {Handle, Probe, Pull} from "../vocabulary.js" */
/** @import {Drawable} from "./drawable.js" */
/** @import {Film} from "../engine/film.js" */
/** @import {Needs} from "../services.js" */

import { listed } from "../base/lists.js";
import { marksOver } from "../panels/overlays.js";
import { flatten } from "./marks.js";
import { tidy } from "./plot.js";

/**
 * @typedef {Probe & Partial<Pick<Handle, "also" | "name" | "pull" | "rewinds">>} Movable
 * @typedef {{element: HTMLElement, follow(frame: Frame): void}} Follower
 */

export class Handles {
  /** @param {Needs<"session" | "commands" | "playhead">} services */
  constructor({ session, commands, playhead }) {
    this.session = session;
    this.commands = commands;
    this.playhead = playhead;
    /**
     * The values of settings that Python has not yet answered for.
     * @type {Map<string, Handle["values"]>}
     */
    this.pendingValues = new Map();
    /**
     * The pull of each of that setting's handles, by name. One stays put while another moves.
     * @type {Map<string, Pull>}
     */
    this.pendingPulls = new Map();
    /** @type {"pointer" | "keys" | null} What is holding a handle. */
    this.holder = null;
    /** @type {Set<Follower>} The panels that can show a drag before their new versions arrive. */
    this.followers = new Set();
    session.onReply.add((_, { films }) => this.showInPanels(films[0]));
    // A step or an undo must show where the handle really is.
    for (const signal of [playhead.onMove, session.onTableChange])
      signal.add(() => this.letGo("keys"));
  }

  /**
   * @param {"pointer" | "keys"} holder
   * @param {Handle[]} handles All those of the picture, as they are drawn.
   */
  hold(holder, handles) {
    this.holder = holder;
    this.pendingPulls.clear();
    for (const { name, pull } of handles) if (pull) this.pendingPulls.set(name, pull);
  }

  /** @param {"pointer" | "keys"} holder */
  letGo(holder) {
    if (this.holder === holder) this.holder = null;
    this.release();
  }

  /** When nothing is held and Python has answered, handles go to the places that it gives. */
  release() {
    if (this.session.changing || this.holder) return;
    this.pendingValues.clear();
    this.pendingPulls.clear();
  }

  /**
   * Returns the mark, with the pending values if it is a handle or a pad whose setting is being changed.
   * @param {Drawable} mark
   * @returns {Drawable}
   */
  current(mark) {
    const values = "setting" in mark && this.pendingValues.get(mark.setting);
    if (values && mark.kind === "Pad") return { ...mark, strokes: String(values[0]) };
    if (!values || mark.kind !== "Handle") return mark;
    return { ...mark, values, pull: this.pendingPulls.get(mark.name) ?? mark.pull };
  }

  /**
   * @param {string} setting
   * @param {string} strokes All that has been written on the setting's pad.
   */
  write(setting, strokes) {
    this.pendingValues.set(setting, [strokes]);
    this.commands.apply({ [setting]: strokes }, true);
  }

  /**
   * @param {Movable} handle As it was when it was taken hold of.
   * @param {number[]} point
   */
  move({ setting, values, slots, also, name = "", pull, rewinds }, point) {
    let moved = Array.from(values);
    if (pull) {
      const at = point.map((value, axis) => (pull.rates[axis].length ? value : pull.at[axis]));
      moved = pulled(values, pull, at);
      this.pendingPulls.set(name, { ...pull, at });
    } else for (const [axis, slot] of slots.entries()) if (slot >= 0) moved[slot] = point[axis];
    this.pendingValues.set(setting, moved);
    if (rewinds) this.playhead.aim(0);
    this.commands.apply({ ...also, [setting]: listed(moved) }, true);
  }

  /**
   * A quick film has no panels. If one of the old panels has a handle for the setting that is being
   * dragged, they all take this film's marks meanwhile.
   * @param {Film} film
   */
  showInPanels(film) {
    for (const one of this.followers) if (!one.element.isConnected) this.followers.delete(one);
    if (film.panels || !this.pendingValues.size || this.playhead.predicting) return;
    const frame = film.frame(film.steps[0]);
    const marks = Object.keys(frame?.over ?? {}).flatMap((name) => marksOver(frame, name) ?? []);
    const isDragged = (/** @type {Drawable} */ mark) =>
      "setting" in mark && this.pendingValues.has(mark.setting);
    if (frame && flatten(marks).some(isDragged))
      for (const follower of this.followers) follower.follow(frame);
  }
}

/**
 * Returns a setting's values after its handle has been pulled to a place.
 * @param {Handle["values"]} values
 * @param {Pull} pull
 * @param {number[]} place
 */
function pulled(values, { at, rates, grains }, place) {
  return values.map((value, entry) => {
    const [across, up] = rates.map((row, axis) => (row[entry] ?? 0) * (place[axis] - at[axis]));
    return tidy(Math.round((Number(value) + across + up) / grains[entry]) * grains[entry]);
  });
}
