/**
 * A presenter's two keys. In a slide deck, those that the scene has no use for go to the deck.
 * The deck's side of this is the script in snippets.js.
 */

/** @import {Needs} from "../services.js" */
/** @import {Lesson} from "./lesson.js" */
/** @import {Quiz} from "./quiz.js" */

import { LessonClicker } from "./lesson_clicker.js";

/** @type {Record<number, number>} The direction of each key that moves a deck, by its code. */
const DIRECTIONS = { 32: 1, 33: -1, 34: 1, 37: -1, 39: 1 };

export class Clicker {
  /**
   * @param {Needs<"playhead" | "session" | "engine" | "framing">} services
   * @param {Lesson} lesson
   * @param {Quiz} quiz
   */
  constructor({ playhead, session, engine, framing }, lesson, quiz) {
    this.playhead = playhead;
    this.session = session;
    this.engine = engine;
    this.framing = framing;
    this.lesson = lesson;
    this.inLesson = new LessonClicker({ playhead, session, engine }, lesson, quiz);
    this.quiz = quiz;
    this.isInDeck = false;
    /** The step on which the scene opened. For its result, this is beyond any step. */
    this.opening = 0;
    if (top === window) return;
    addEventListener("message", ({ source, data }) => {
      if (source !== top || typeof data?.chalkstep !== "number") return;
      this.isInDeck = true;
      if (data.chalkstep) this.takeKey(data.chalkstep);
      else this.present();
    });
    // A deck answers this greeting. It carries nothing of the scene.
    top?.postMessage({ chalkstep: 0 }, "*");
  }

  /** Called when a new scene has opened. */
  arrive() {
    const { atEnd, wanted } = this.playhead;
    this.opening = atEnd ? Number.POSITIVE_INFINITY : wanted;
    this.present();
  }

  /** The whole page would be too small to read in a slide. */
  present() {
    const { playhead } = this;
    const isWholePage = playhead.film && !this.framing.isPartial && !playhead.modes.has("present");
    if (this.isInDeck && isWholePage) playhead.toggleMode("present");
  }

  /** @param {number} code A key that was pressed in a deck, or in this frame of one. */
  takeKey(code) {
    const isUsed = code in DIRECTIONS && this.press(DIRECTIONS[code]);
    if (!isUsed) top?.postMessage({ chalkstep: code }, "*");
  }

  /**
   * @param {number} direction
   * @returns {boolean} Whether the scene had a use for it.
   */
  press(direction) {
    const { playhead, lesson, opening, isInDeck } = this;
    const { film, wanted, last, question, modes } = playhead;
    // Presses are ignored while the scene loads. If the server is away, they go to the deck.
    if (!film) return this.session.changing && !this.engine.away;
    if (lesson.playing) return this.inLesson.press(direction);
    const closing = Math.min(last, opening + (this.framing.clicks ?? last));
    if (question && direction > 0 && (isInDeck || modes.has("present"))) this.quiz.reveal();
    else if (isInDeck && (direction > 0 ? wanted >= closing : wanted <= opening)) return false;
    else playhead.seek(wanted + direction);
    return true;
  }
}
