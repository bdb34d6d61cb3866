/** Reads what vocabulary/serialiser.py wrote. Frames are unpacked when they are first shown. */

/** @import {Story} from "../protocol.js" */
/** @import {Frame, Part} from "../types.js" */

import { bytesOf, inflated } from "../base/bytes.js";

const ARRAYS = { u1: Uint8Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };

class Reel {
  /** @param {{content: any, parts: any[], templates: string[]}} json */
  constructor({ content, parts, templates }) {
    this.content = content;
    this.parts = parts;
    this.templates = templates;
    /** @type {any[]} */
    this.unpacked = [];
  }

  /**
   * @param {any} value
   * @returns {any} The value, with its references followed.
   */
  resolve(value) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map((item) => this.resolve(item));
    if ("$" in value) {
      this.unpacked[value.$] ??= this.unpack(this.parts[value.$]);
      return this.unpacked[value.$];
    }
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, this.resolve(item)]),
    );
  }

  /** @param {Part} part */
  unpack(part) {
    if (part.kind === "Array") {
      return new ARRAYS[/** @type {keyof typeof ARRAYS} */ (part.type)](bytesOf(part.data).buffer);
    }
    if (part.kind === "Formula") return { ...part, template: this.templates[part.template] };
    return this.resolve(part);
  }
}

/** @param {string} bytes In base64. */
async function unwind(bytes) {
  return new Reel(await inflated(bytes, "deflate").json());
}

/**
 * All that a small reel holds.
 * @param {string} bytes
 */
export async function contentOf(bytes) {
  const reel = await unwind(bytes);
  return reel.resolve(reel.content);
}

export class Film {
  /**
   * @param {string} key
   * @param {string} bytes
   */
  static async read(key, bytes) {
    return new Film(key, await unwind(bytes));
  }

  /**
   * @param {string} key
   * @param {Reel} reel
   */
  constructor(key, reel) {
    const { frames = [], ...rest } = reel.content;
    /** @type {Story} */
    const story = reel.resolve(rest);
    this.key = key;
    this.about = story;
    this.whole = story.whole;
    this.count = story.count;
    this.stage = story.stage;
    /** Null until they have come. */
    this.panels = story.panels;
    this.notes = story.notes;
    this.events = story.events ?? {};
    /** @type {Map<number, () => Frame>} */
    this.frames = new Map();
    for (const [step, line, pythonLine, frame] of frames) {
      this.frames.set(step, () => ({ ...reel.resolve(frame), step, line, pythonLine }));
    }
    this.steps = [...this.frames.keys()];
  }

  get last() {
    return Math.max(0, this.count - 1);
  }

  /**
   * More frames of the same run.
   * @param {Film} other
   */
  merged(other) {
    const isFuller = (other.whole && !this.whole) || (other.panels && !this.panels);
    const [base, extra] = isFuller ? [other, this] : [this, other];
    base.frames = new Map([...extra.frames, ...base.frames]);
    base.steps = [...base.frames.keys()].sort((a, b) => a - b);
    return base;
  }

  /** @param {number} step */
  frame(step) {
    return this.frames.get(step)?.() ?? null;
  }

  /**
   * The step at hand that is nearest to this one: on the side of `direction`, if there is one.
   * @param {number} step
   * @param {number} direction
   */
  nearest(step, direction = 0) {
    if (this.frames.has(step) || !this.steps.length) return step;
    const before = this.steps.findLast((kept) => kept < step);
    const after = this.steps.find((kept) => kept > step);
    if (before === undefined || after === undefined) return before ?? after ?? step;
    return (direction || Math.sign(2 * step - before - after)) > 0 ? after : before;
  }
}
