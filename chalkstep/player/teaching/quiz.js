/** Predict mode: the player stops short of a step that has a question, and asks it. */

/** @import {Frame} from "../types.js" */
/** @import {Numbers, Question, QuantitySlip, Wording} from "../vocabulary.js" */
/** @import {Needs} from "../services.js" */
/** @import {Tools} from "../stage/tools.js" */

import { coloured, el, textButton } from "../base/dom.js";
import { prose } from "../base/prose.js";
import { rings } from "../stage/marks.js";
import { recall, remember } from "../work/web_storage.js";
import {
  answerForm,
  checkButton,
  choiceButtons,
  NOT_A_NUMBER,
  NumberFields,
  offerFocus,
  PointPicker,
} from "./answer_fields.js";
import { isAccepted } from "./marking.js";

/**
 * @typedef {[step: number, place: number] | null} Asked
 * @typedef {{done: number[], posed: Asked, solved: Asked, tried?: boolean}} Progress
 */

const SCORE = "chalkstep-score";
const PROMPT = "cs-prompt";

const NONE = "This run has no questions. A new exercise is small enough to work by hand.";

export class Quiz {
  /**
   * @param {Needs<"host" | "playhead" | "session" | "address">} services
   * @param {Tools} tools
   */
  constructor({ host, playhead, session, address }, tools) {
    this.host = host;
    this.playhead = playhead;
    this.session = session;
    this.tools = tools;
    this.body = el("div", { class: "cs-blocks" });
    this.verdict = el("p", { role: "status", class: "cs-verdict" });
    this.scoreboard = textButton("", () => this.tally(null), {
      title: "Practice only. Click to reset.",
    });
    this.fresh = textButton("New exercise", () => {
      const seed = Math.floor(Math.random() * 2 ** 31);
      this.session.order({ command: { kind: "NewExercise", seed } });
    });
    const footer = el("footer", {}, this.verdict, this.scoreboard, this.fresh);
    this.element = el(
      "section",
      { class: "cs-question", "data-testid": "question", hidden: true },
      this.body,
      footer,
    );
    /** @type {Set<number>} The steps that have been answered or given up. */
    this.done = new Set();
    playhead.gate = (from, target) => this.gate(from, target);
    /** @type {PointPicker | null} */
    this.picker = null;
    this.film = "";
    /** @type {Asked} The question whose answer is in view. */
    this.solved = null;
    const stored = () => `${address.storageKey} quiz`;
    /** @type {Progress | null} How far the user had got before a reload. */
    this.saved = host.returning ? recall("sessionStorage", stored()) : null;
    addEventListener("pagehide", () =>
      remember("sessionStorage", stored(), this.saved ?? (this.film ? this.progress : null)),
    );
  }

  /** The steps that have questions. */
  get steps() {
    return this.playhead.predicting ? Array.from(this.playhead.film?.about.asking ?? []) : [];
  }

  /**
   * Called for new films or modes. If the quiz starts again, it returns the step of the next
   * question.
   */
  load(/** @type {boolean} */ arriving) {
    const { steps, saved } = this;
    const key = this.playhead.predicting && this.playhead.film?.whole ? this.playhead.film.key : "";
    this.element.hidden = !this.playhead.predicting;
    this.fresh.hidden = !this.host.send;
    if (key === this.film && !arriving) return undefined;
    this.film = key;
    this.saved = null;
    this.tally();
    this.resume(saved ?? { done: [], posed: null, solved: null });
    if (!key || saved) return this.playhead.question?.frame.step;
    return steps.find((step) => step >= this.playhead.wanted) ?? steps[0];
  }

  /**
   * Returns the step to show on the way to `target`, which is the one before the first open
   * question.
   * @param {number} from
   * @param {number} target
   */
  gate(from, target) {
    const posed = this.playhead.question;
    if (posed && target >= from) return Math.max(0, posed.frame.step - 1);
    const next = this.steps.find((step) => step > from && step <= target && !this.done.has(step));
    const frame = next === undefined ? null : this.playhead.film?.frame(next);
    if (frame) this.pose(frame, 0);
    else if (this.playhead.predicting && (posed || target !== from)) this.showIdle();
    return frame ? Math.max(0, frame.step - 1) : target;
  }

  /**
   * Returns the frame without anything that would give away the open question's answer.
   * @param {Frame | null} frame
   * @returns {Frame | null}
   */
  masked(frame) {
    if (!this.playhead.question || !frame) return frame;
    const { step, cue, focus, columns, questions, subject, over, moves_on } =
      this.playhead.question.frame;
    const before =
      step > 0
        ? frame
        : {
            ...frame,
            step: -1,
            line: -1,
            pythonLine: -1,
            sentence: "Answer the question to begin.",
            working: [],
            marks: [],
            over: null,
            sizes: null,
          };
    const picks = rings(this.picker?.rows ?? [], "change");
    // A table's question is about the rows and columns of the step that is coming.
    // A lit column would seem to be the answer to a choice.
    const isChoice = questions[this.playhead.question.place].kind === "Choice";
    const isTable = this.playhead.film?.stage.kind === "table";
    const lit = isTable ? { focus, columns: isChoice ? [] : columns } : {};
    const unsaid = { sentence: "Answer the question to go on.", working: [] };
    const next = moves_on && step > 0 ? { ...unsaid, line: -1, pythonLine: -1, focus, over } : {};
    const marks = [...(cue ?? before.marks), picks];
    const asked = questions[this.playhead.question.place].prompt;
    const shown = { ...before, ...lit, ...next };
    return { ...shown, marks, roles: [], asked, subject: subject || before.subject };
  }

  /** @returns {Progress} */
  get progress() {
    const { done, solved } = this;
    const posed = this.playhead.question;
    const tried = posed?.tried;
    return { done: [...done], posed: posed && [posed.frame.step, posed.place], solved, tried };
  }

  /** @param {Progress} progress */
  resume({ done, posed, solved, tried }) {
    this.done = new Set(done);
    this.verdict.textContent = "";
    const [step, place] = posed ?? [-1, 0];
    const frame = this.playhead.predicting ? this.playhead.film?.frame(step) : null;
    if (frame?.questions[place]) this.pose(frame, place, tried);
    else this.showIdle(solved);
  }

  /** @param {number} row */
  pick = (row) => this.picker?.toggle(row);

  /** A lesson's own question may have taken the stage since, and then keeps it. */
  stopPicking() {
    if (this.tools.picker === this.pick) this.tools.picker = null;
  }

  /** @param {Asked} solved */
  showIdle(solved = null) {
    const question = solved && this.playhead.film?.frame(solved[0])?.questions[solved[1]];
    this.solved = solved;
    this.playhead.question = null;
    this.stopPicking();
    const open = this.steps.filter((step) => !this.done.has(step));
    // An answer that is worked out further on leaves questions behind it.
    const more = open.find((step) => step > this.playhead.step) ?? open[0];
    const next = () => {
      this.playhead.step = Math.min(this.playhead.step, more - 1);
      this.playhead.seek(more);
    };
    this.body.replaceChildren(
      question ? this.answered(question) : "",
      open.length
        ? textButton("Next question", next, { "data-offer": true })
        : el("p", {}, this.steps.length ? "There are no more questions in this run." : NONE),
    );
  }

  /**
   * @param {Frame} frame
   * @param {number} place
   * @param {boolean} tried Whether an attempt has been scored already.
   */
  pose(frame, place, tried = false) {
    const question = frame.questions[place];
    this.playhead.play(false);
    this.playhead.question = { frame, place, tried };
    if (!place) this.verdict.textContent = "";
    const giveUp = textButton("Show me", () => this.reveal(), { class: "cs-text-button cs-quiet" });
    const { elements, check } = this.answers(question);
    const form = answerForm(PROMPT, check);
    form.append(...elements, giveUp);
    // The working appears only after the step's last question, so the previous answer is shown
    // here.
    const earlier = frame.questions[place - 1];
    const told = earlier
      ? this.answered({ ...earlier, prompt: earlier.recap || earlier.prompt })
      : "";
    const prompt = el("p", { class: "cs-prompt", id: PROMPT, tabindex: -1 });
    prompt.append(...prose(question.prompt));
    this.body.replaceChildren(el("div", {}, told, prompt), form);
    offerFocus(prompt);
  }

  /**
   * @param {Question} question
   * @returns {{elements: Element[], check?: () => void}}
   */
  answers(question) {
    this.stopPicking();
    this.picker = null;
    if (question.kind === "Choice") {
      const choose = (/** @type {number} */ place) => {
        const slip = question.slips.find(({ values }) => values[0] === place);
        this.mark(question.right.includes(place), slip?.remark);
      };
      return { elements: choiceButtons(question.options.map(coloured), choose) };
    }
    if (question.kind === "Selection") {
      const picker = new PointPicker(this.playhead);
      const allowed = [...question.rows, ...question.allowed];
      this.picker = picker;
      this.tools.picker = this.pick;
      const check = () => {
        const { rows } = picker;
        const hasAll = [...question.rows].every((row) => rows.includes(row));
        this.mark(hasAll && rows.every((row) => allowed.includes(row)));
      };
      return { elements: [picker.label, checkButton()], check };
    }
    const numbers = new NumberFields(question.names, PROMPT);
    const check = () => {
      const { typed } = numbers;
      this.verdict.dataset.right = "false";
      if (!typed) return this.verdict.replaceChildren(NOT_A_NUMBER);
      const fits = (/** @type {Pick<QuantitySlip, "accepted">} */ { accepted }) =>
        isAccepted(typed, accepted);
      this.mark(fits(question), question.slips.find(fits)?.remark);
    };
    return { elements: [...numbers.labels, checkButton()], check };
  }

  /**
   * @param {boolean} right
   * @param {string} slip What may have led to a wrong answer.
   */
  mark(right, slip = "") {
    if (!this.playhead.question) return;
    if (!this.playhead.question.tried) this.tally(right);
    this.playhead.question.tried = true;
    if (right) this.reveal();
    this.verdict.dataset.right = String(right);
    this.verdict.textContent = right
      ? `Right.${this.playhead.question ? "" : " Here is the working."}`
      : `Not quite. ${slip || "Try again, or press Show me."}`;
    this.element.scrollIntoView({ block: "nearest" });
  }

  reveal() {
    if (!this.playhead.question) return;
    const { frame, place } = this.playhead.question;
    this.verdict.textContent = "";
    if (place + 1 < frame.questions.length) return this.pose(frame, place + 1);
    this.done.add(frame.step);
    this.playhead.question = null;
    const worked = frame.questions[place].answered_at ?? frame.step;
    this.playhead.step = worked;
    this.showIdle([frame.step, place]);
    this.playhead.seek(worked);
    this.body.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {Question} question */
  answered(question) {
    const numbers = this.playhead.film?.rowNumbers ?? [];
    const answer =
      question.kind === "Selection" ? namingPoints(question.rows, numbers) : question.answer;
    const said = el("strong", {}, ...prose(answer));
    return el("p", { class: "cs-answered" }, ...prose(question.prompt), " ", said);
  }

  /** @param {boolean | null} [right] A first attempt to count; null resets the score. */
  tally(right) {
    const key = SCORE + (this.host.course ?? "");
    const [wins, tries] = right === null ? [0, 0] : (recall("localStorage", key) ?? [0, 0]);
    const score = [wins + Number(right === true), tries + Number(typeof right === "boolean")];
    if (right !== undefined) remember("localStorage", key, score);
    this.scoreboard.textContent = `Score ${score[0]} of ${score[1]}`;
  }
}

/**
 * Returns "Point 3" or "Points 3, 5", in which each point can be pointed at.
 * @param {number[]} rows
 * @param {Numbers} numbers
 * @returns {Wording}
 */
function namingPoints(rows, numbers) {
  const noun = rows.length > 1 ? "Points" : "Point";
  return rows.flatMap((row, place) => {
    const point = numbers[row];
    return place ? [", ", { text: String(point), point }] : [{ text: `${noun} ${point}`, point }];
  });
}
