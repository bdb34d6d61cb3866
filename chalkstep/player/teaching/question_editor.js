/** The fields in which a scene's question is written. */

/** @import {OwnQuestion} from "../protocol.js" */

import { el, labelled, select } from "../base/dom.js";
import { MOST_CHOICES } from "../constants.js";
import { FactField } from "./fact_field.js";

const FORMS = [
  { value: "choice", label: "a choice", hint: "Tick what is right, or name a fact" },
  { value: "answer", label: "a number", hint: "0.25, 3 ± 0.5, or a fact such as {cost}" },
  { value: "point", label: "a point on the plot", hint: "3, or 2 or 5, or {ringed}" },
  { value: "place", label: "a place on the plot", hint: "(1, 2), or a fact such as {centres_1}" },
  { value: "goal", label: "reaching a goal", hint: "{wrong} <= 2" },
];

export class QuestionEditor {
  /** @param {OwnQuestion | null | undefined} question */
  constructor(question) {
    const { prompt = "", answer, choices = [], right = [], because = "" } = question ?? {};
    this.prompt = el("textarea", { rows: 2 }, prompt);
    this.form = select(FORMS);
    this.form.value = !question || choices.length ? "choice" : question.form;
    this.choices = el("div", { class: "cs-options" });
    /** @type {{box: HTMLInputElement, text: HTMLInputElement}[]} */
    this.rows = [];
    for (const [place, choice] of choices.entries())
      this.addChoice(onOneLine(choice), right.includes(place));
    this.answer = new FactField(onOneLine(answer));
    this.because = el("textarea", { rows: 2 }, because);
    this.element = el(
      "div",
      { class: "cs-question-editor", oninput: () => this.refresh() },
      labelled("Question", this.prompt),
      labelled("It is answered by", this.form, "cs-row"),
      this.choices,
      labelled("Answer", this.answer.input),
      this.answer.list,
      labelled("Explanation", this.because),
    );
    this.refresh();
  }

  addChoice(value = "", checked = false) {
    const name = `Choice ${this.rows.length + 1}`;
    const box = el("input", { type: "checkbox", checked, "aria-label": `${name} is right` });
    const text = el("input", { value, placeholder: name, "aria-label": name });
    this.rows.push({ box, text });
    this.choices.append(el("div", { class: "cs-row" }, box, text));
  }

  /** There is always an empty row for one more choice. */
  refresh() {
    const { rows } = this;
    while (rows.length < 2 || (rows.at(-1)?.text.value && rows.length < MOST_CHOICES))
      this.addChoice();
    this.choices.hidden = this.form.value !== "choice";
    this.answer.input.placeholder = FORMS[this.form.selectedIndex].hint;
  }

  /** @returns {OwnQuestion | null} With every field empty, the scene has no question. */
  get question() {
    const isChoice = this.form.value === "choice";
    const rows = isChoice ? this.rows.filter(({ text }) => text.value.trim()) : [];
    const [prompt, answer, because] = [this.prompt, this.answer.input, this.because].map(
      ({ value }) => value,
    );
    if (!(prompt + answer + because).trim() && !rows.length) return null;
    return {
      prompt,
      form: /** @type {OwnQuestion["form"]} */ (isChoice ? "answer" : this.form.value),
      answer,
      choices: rows.map(({ text }) => text.value),
      right: rows.flatMap(({ box }, place) => (box.checked ? [place] : [])),
      because,
    };
  }
}

/** A field of one line would drop a line break, and so join two words. */
function onOneLine(text = "") {
  return text.replaceAll("\n", " ");
}
