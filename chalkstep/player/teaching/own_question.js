/** Asks the question that a lesson's scene holds, and marks it by the answer that Python gave. */

/** @import {Posed} from "../protocol.js" */
/** @import {Frame} from "../types.js" */
/** @import {Mark} from "../vocabulary.js" */
/** @import {Needs} from "../services.js" */
/** @import {Tools} from "../stage/tools.js" */

import { el, setText, textButton } from "../base/dom.js";
import { rich } from "../base/rich.js";
import { Signal } from "../base/signal.js";
import { rings } from "../stage/marks.js";
import {
  answerForm,
  checkButton,
  choiceButtons,
  NOT_A_NUMBER,
  NumberFields,
  offerFocus,
  PointPicker,
  rowsOf,
} from "./answer_fields.js";
import { isAccepted, readNumber } from "./marking.js";

const PROMPT = "cs-own-prompt";

export class OwnQuestion {
  /**
   * @param {Needs<"root" | "playhead">} services
   * @param {Tools} tools
   */
  constructor({ root, playhead }, tools) {
    this.root = root;
    this.playhead = playhead;
    this.tools = tools;
    /** @type {Signal<[isRight: boolean]>} */
    this.onAttempt = new Signal();
    this.onGivingUp = new Signal();
    /** @type {Posed | null} */
    this.posed = null;
    this.isRevealed = false;
    /** The key of the film that the answer was computed for. It is empty in a saved file. */
    this.film = "";
    /** What the body was built for. It is kept while that holds, with whatever has been typed. */
    this.built = "";
    /** @type {() => Mark[]} Returns the marks for the student's answer so far. */
    this.attempt = () => [];
    /** @type {Tools["picker"]} */
    this.picker = null;
    this.body = el("div", { class: "cs-blocks cs-rich" });
    this.status = el("p", { role: "status", class: "cs-answered" });
    this.verdict = el("p", { role: "status", class: "cs-verdict" });
    this.score = el("span");
    this.element = el(
      "section",
      {
        class: "cs-question",
        "data-testid": "own-question",
        "aria-label": "Question",
        hidden: true,
      },
      this.body,
      el("footer", {}, this.verdict, this.score),
    );
  }

  get isOpen() {
    return Boolean(this.posed) && !this.isRevealed;
  }

  /**
   * @param {Posed | null} posed
   * @param {{at: number | null, isRevealed: boolean, score: string}} place
   */
  show(posed, { at, isRevealed, score }) {
    const isGoal = posed?.form === "goal";
    this.posed = posed;
    this.isRevealed = isRevealed;
    this.element.hidden = !posed;
    this.root.classList.toggle("cs-with-question", Boolean(posed));
    this.root.classList.toggle("cs-asking", this.isOpen && !isGoal);
    this.playhead.asksOnStage = posed?.form === "points" || posed?.form === "place";
    this.status.classList.toggle("cs-unmet", isGoal && !posed.is_met);
    setText(this.score, score);
    const { prompt, form, fault, choices, names, because } = posed ?? {};
    const built = JSON.stringify([at, isRevealed, prompt, form, fault, choices, names, because]);
    if (built !== this.built) this.build();
    this.built = built;
    const isTold = posed && (isRevealed || isGoal) && !fault;
    this.status.replaceChildren(...(isTold ? [el("strong", {}, ...rich(posed.answer))] : []));
    this.status.hidden = !isTold;
  }

  build() {
    const { posed, tools } = this;
    if (tools.picker === this.picker) tools.picker = null;
    this.picker = null;
    this.attempt = () => [];
    this.verdict.textContent = "";
    if (!posed) return this.body.replaceChildren();
    const prompt = el(
      "div",
      { class: "cs-prompt", id: PROMPT, tabindex: -1 },
      ...rich(posed.prompt),
    );
    this.body.replaceChildren(prompt, this.status);
    if (posed.fault) this.body.append(el("p", { class: "cs-fault" }, posed.fault));
    if (this.isRevealed)
      this.body.append(el("div", { "data-testid": "because" }, ...rich(posed.because)));
    else if (!posed.fault) {
      const { elements, check } = this.answers(posed);
      const form = answerForm(PROMPT, check);
      const giveUp = () => this.onGivingUp.emit();
      form.append(...elements, textButton("Show me", giveUp, { class: "cs-text-button cs-quiet" }));
      this.body.append(form);
    }
    offerFocus(prompt);
  }

  /** Takes the stage's clicks, which must not change the data that the question is about. */
  takeStage() {
    if (this.picker) this.tools.picker = this.picker;
    if (this.isOpen && this.posed?.form !== "goal") this.tools.choose({ tool: "pointer" });
  }

  /**
   * The answer may change with the run, so each check reads it afresh.
   * @param {Posed} posed
   * @returns {{elements: Element[], check?: () => void}}
   */
  answers({ form, choices = [], names = [] }) {
    if (form === "goal") return { elements: [] };
    if (form === "choice") {
      const choose = (/** @type {number} */ place) => this.mark(this.posed?.right?.includes(place));
      return { elements: choiceButtons(choices.map(rich), choose) };
    }
    if (form === "points") return this.pickingPoints();
    if (form === "place") return this.pickingAPlace();
    const numbers = new NumberFields(names, PROMPT);
    const check = () => {
      const { typed } = numbers;
      if (typed) this.mark(isAccepted(typed, this.posed?.accepted ?? []));
      else this.say(NOT_A_NUMBER, false);
    };
    return { elements: [...numbers.labels, checkButton()], check };
  }

  pickingPoints() {
    const picker = new PointPicker(this.playhead);
    this.picker = (row) => picker.toggle(row);
    this.attempt = () => [rings(picker.rows, "change")];
    const check = () => {
      const [{ points = [], any_one } = {}, { picked }] = [this.posed ?? undefined, picker];
      if (!picked.length) return this.say("Click a point first.", false);
      const hasEnough = any_one || points.every((point) => picked.includes(point));
      this.mark(hasEnough && picked.every((point) => points.includes(point)));
    };
    const isOne = this.posed?.any_one || this.posed?.points?.length === 1;
    picker.label.firstChild?.replaceWith(
      isOne ? "Click a point, or type its number" : "Click all of them, or type their numbers",
    );
    return { elements: [picker.label, checkButton()], check };
  }

  pickingAPlace() {
    const { stage } = this.playhead.film ?? {};
    const numbers = new NumberFields(stage?.kind === "plane" ? stage.names : ["x", "y"], PROMPT);
    const chosen = () => numbers.typed?.map((text) => readNumber(text) ?? 0);
    for (const field of numbers.fields) field.oninput = () => this.playhead.redraw();
    this.picker = (_, place) => {
      for (const [axis, field] of numbers.fields.entries()) field.value = String(place[axis]);
      this.playhead.redraw();
    };
    this.attempt = () => [chosen()].flatMap((at) => (at ? dot(at, "change") : []));
    const check = () => {
      const [{ places = [], reach = [] } = {}, at] = [this.posed ?? undefined, chosen()];
      if (!at) return this.say("Click on the plot first.", false);
      const away = (/** @type {number[]} */ place) =>
        Math.hypot(
          ...at.map((value, axis) =>
            value - place[axis] ? (value - place[axis]) / reach[axis] : 0,
          ),
        );
      this.mark(places.some((place) => away(place) <= 1));
    };
    const hint = el("span", { class: "cs-note" }, "Click on the plot, or type");
    return { elements: [hint, ...numbers.labels, checkButton()], check };
  }

  mark(isRight = false) {
    if (this.film && this.film !== this.playhead.film?.key)
      return this.say("The run has just changed. Try again in a moment.", false);
    this.onAttempt.emit(isRight);
    this.say(isRight ? "Right." : "Not quite. Try again, or press Show me.", isRight);
  }

  /**
   * @param {string} verdict
   * @param {boolean} isRight
   */
  say(verdict, isRight) {
    this.verdict.dataset.right = String(isRight);
    this.verdict.textContent = verdict;
    this.verdict.scrollIntoView({ block: "nearest" });
  }

  /**
   * Returns the frame with the student's answer on it or, once that is revealed, the right one.
   * @param {Frame | null} frame
   */
  marked(frame) {
    if (!frame || !this.posed) return frame;
    const { points = [], places = [] } = this.posed;
    const right = [
      rings(rowsOf(points, this.playhead), "target"),
      ...places.map((at) => dot(at, "target")),
    ];
    return { ...frame, marks: [...frame.marks, ...(this.isRevealed ? right : this.attempt())] };
  }
}

/**
 * @param {number[]} at
 * @param {"change" | "target"} style
 * @returns {Mark}
 */
function dot(at, style) {
  return { kind: "Dot", at, style, colour: null };
}
