/** Reads what vocabulary/serialiser.py wrote. Frames are unpacked when they are first shown. */

/** @import {Shown} from "../protocol.js" */
/** @import {Block, FilmContent} from "../vocabulary.js" */
/** @import {Frame, Summary} from "../types.js" */

import { bytesOf, inflated } from "../base/bytes.js";

const ARRAYS = { u1: Uint8Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };

/**
 * @typedef {{kind: "Array", type: keyof typeof ARRAYS, data: string}} PackedArray
 * @typedef {{kind: "Formula", template: number}} PackedFormula
 * @typedef {PackedArray | PackedFormula | {kind?: never}} PackedPart Other kinds are read alike.
 */

/**
 * Follows the references in a serialised object. Its JSON is untyped, as all parsed JSON is, and
 * the functions below give it the types that Python declares.
 */
class Unpacker {
  /** @param {{content: any, parts: PackedPart[], templates: string[]}} json */
  constructor({ content, parts, templates }) {
    this.content = content;
    this.parts = parts;
    this.templates = templates;
    /** @type {unknown[]} */
    this.unpacked = [];
  }

  /** @param {string} bytes Deflated JSON, in base64. */
  static async of(bytes) {
    return new Unpacker(await inflated(bytes, "deflate").json());
  }

  /**
   * @param {unknown} value
   * @returns {any} The value, with its references followed.
   */
  resolve(value) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map((item) => this.resolve(item));
    if ("$" in value && typeof value.$ === "number") {
      this.unpacked[value.$] ??= this.unpack(this.parts[value.$]);
      return this.unpacked[value.$];
    }
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, this.resolve(item)]),
    );
  }

  /** @param {PackedPart} part */
  unpack(part) {
    if (part.kind === "Array") return new ARRAYS[part.type](bytesOf(part.data).buffer);
    if (part.kind === "Formula") return { ...part, template: this.templates[part.template] };
    return this.resolve(part);
  }
}

/**
 * @param {string} bytes
 * @returns {Promise<Block[]>} The terms of a long sum.
 */
export async function readBlocks(bytes) {
  const unpacker = await Unpacker.of(bytes);
  return unpacker.resolve(unpacker.content.blocks);
}

/**
 * @param {string} bytes
 * @returns {Promise<Summary>}
 */
async function readSummary(bytes) {
  const unpacker = await Unpacker.of(bytes);
  return unpacker.resolve(unpacker.content);
}

/** @typedef {{films: Film[], summary: Summary | null}} Decoded */

/**
 * Decompresses the films of a reply, and the summary of their comparison.
 * @param {Shown} shown
 * @returns {Promise<Decoded>}
 */
export async function decode({ films, comparison }) {
  return {
    films: await Promise.all(films.map(({ key, content }) => Film.read(key, content))),
    summary: comparison ? await readSummary(comparison) : null,
  };
}

export class Film {
  /**
   * @param {string} key
   * @param {string} bytes
   */
  static async read(key, bytes) {
    return new Film(key, await Unpacker.of(bytes));
  }

  /**
   * @param {string} key
   * @param {Unpacker} unpacker
   */
  constructor(key, unpacker) {
    const { frames = [], ...rest } = unpacker.content;
    /** @type {FilmContent} */
    const story = unpacker.resolve(rest);
    this.key = key;
    this.about = story;
    this.whole = story.whole;
    this.count = story.count;
    this.stage = story.stage;
    /** This is null until the panels have arrived. */
    this.panels = story.panels;
    this.notes = story.notes;
    this.events = story.events ?? {};
    /** @type {Map<number, () => Frame>} */
    this.frames = new Map();
    for (const [step, line, pythonLine, frame] of frames) {
      this.frames.set(step, () => ({ ...unpacker.resolve(frame), step, line, pythonLine }));
    }
    this.steps = [...this.frames.keys()];
  }

  /** Each row's number in the user's table. It is empty where the stage is a panel. */
  get rowNumbers() {
    return "numbers" in this.stage ? this.stage.numbers : [];
  }

  get last() {
    return Math.max(0, this.count - 1);
  }

  /**
   * Returns one film with the frames of both, which must be of the same run.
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
   * Returns the nearest step that has a frame. A `direction` other than 0 says which side to take.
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
