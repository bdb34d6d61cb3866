/** Finds out from Python which points a lesson's caption names. */

/** @import {Slide} from "../protocol.js" */
/** @import {Wording} from "../vocabulary.js" */
/** @import {Engine} from "../engine/engine.js" */

import { pointsNamedIn } from "../base/prose.js";
import { refusalTo } from "../engine/engine.js";

export class CaptionReader {
  /**
   * @param {Engine} engine
   * @param {() => void} onPointsFound Called when a caption turns out to name some points.
   */
  constructor(engine, onPointsFound) {
    this.engine = engine;
    this.onPointsFound = onPointsFound;
    /** @type {Map<string, Wording>} */
    this.known = new Map();
    this.asking = { text: "", stop: new AbortController() };
  }

  /**
   * The user's own captions are stored as plain text, and are shown so until Python answers.
   * @param {Slide} slide
   * @returns {Wording}
   */
  wordingOf({ caption, parts }) {
    const wording = parts ?? this.known.get(caption);
    if (!wording && caption && caption !== this.asking.text) this.ask(caption);
    return wording ?? caption;
  }

  /** @param {string} text */
  async ask(text) {
    this.asking.stop.abort();
    this.asking = { text, stop: new AbortController() };
    const reply = await this.engine
      .ask({ kind: "ReadCaption", text }, { signal: this.asking.stop.signal })
      .catch(refusalTo(() => {}));
    if (!reply) return;
    this.known.set(text, reply.parts);
    if (pointsNamedIn(reply.parts).length) this.onPointsFound();
  }
}
