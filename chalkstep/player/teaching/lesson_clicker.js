/**
 * A clicker's two keys, in a lesson. The forward key reveals an answer, steps as often as the scene
 * asks, and then changes scene. The other key undoes that.
 */

/** @import {Needs} from "../services.js" */
/** @import {Lesson, Moment} from "./lesson.js" */
/** @import {Quiz} from "./quiz.js" */

const LONGEST_TRAIL = 300;

export class LessonClicker {
  /**
   * @param {Needs<"playhead" | "session" | "engine">} services
   * @param {Lesson} lesson
   * @param {Quiz} quiz
   */
  constructor({ playhead, session, engine }, lesson, quiz) {
    this.playhead = playhead;
    this.session = session;
    this.engine = engine;
    this.lesson = lesson;
    this.quiz = quiz;
    /** @type {Moment | null} The state to restore once its scene has opened. */
    this.awaited = null;
    lesson.onEnter.add(() => {
      this.awaited = null;
    });
  }

  /**
   * @param {number} direction
   * @returns {boolean} Whether the lesson had a use for it.
   */
  press(direction) {
    const { session, engine, lesson } = this;
    const { at, ended, trail } = lesson.place;
    if (session.awaits("slide") && !engine.away) return true;
    if (lesson.isOnOtherPage) lesson.turn(0);
    else if (direction < 0 ? !at && !ended && !trail.length : ended) return false;
    else if (direction < 0) this.back();
    else this.forward();
    return true;
  }

  forward() {
    const { quiz, lesson, playhead } = this;
    const [{ place, slide }, { wanted: step, question }] = [lesson, playhead];
    const { clicked, isRevealed } = place;
    const moment = { at: place.at ?? 0, clicked, isRevealed, step, quiz: quiz.progress };
    const trail = [...place.trail, moment].slice(-LONGEST_TRAIL);
    if (slide?.question && !isRevealed) return lesson.change({ trail, isRevealed: true });
    const hasSteps = clicked < (slide?.clicks ?? 0) && step < playhead.last;
    if (!question && !hasSteps && !this.engine.away) return lesson.turn(1, trail);
    lesson.change({ trail, clicked: clicked + (question ? 0 : 1) });
    if (question) quiz.reveal();
    else playhead.seek(step + 1);
  }

  back() {
    const { lesson } = this;
    const { at, shipped, trail } = lesson.place;
    const [moment, rest] = [trail.at(-1), trail.slice(0, -1)];
    if (!moment) return lesson.turn(-1);
    if (moment.at === at) lesson.change({ trail: rest, ended: false });
    else lesson.go(moment.at, shipped, rest);
    this.awaited = moment;
    this.resume();
  }

  /** Restores the awaited state, if its scene is in view. */
  resume() {
    const { awaited } = this;
    if (!awaited || this.session.awaits("slide")) return;
    this.awaited = null;
    this.lesson.change({ clicked: awaited.clicked, isRevealed: awaited.isRevealed });
    this.playhead.step = awaited.step;
    this.quiz.resume(awaited.quiz);
    this.playhead.seek(awaited.step);
  }
}
