/** The base of every control. It has a label, help on request, and a place for an error. */

/** @import {Control} from "../types.js" */
/** @import {Listener} from "./form.js" */

import { el, iconButton, setText } from "../base/dom.js";

/** In a group, a label of this many characters leaves room for a slider on its line. */
const BRIEF = 8;
let made = 0;

export class Widget {
  /**
   * @param {{kind: string, name: string}} control
   * @param {Listener} listener
   */
  constructor({ kind, name }, listener) {
    this.name = name;
    this.listener = listener;
    this.id = `cs-control-${made++}`;
    this.label = el("label", { for: this.id, id: `${this.id}-label` });
    this.help = el("p", { class: "cs-note", hidden: true });
    this.explain = iconButton("probe", "Explain", () => {
      this.help.hidden = !this.help.hidden;
      this.explain.ariaExpanded = String(!this.help.hidden);
    });
    this.explain.classList.add("cs-explain");
    this.explain.setAttribute("aria-describedby", this.label.id);
    this.beside = el("span", { class: "cs-beside" });
    this.body = el("div", { class: "cs-control-body" });
    this.fault = el("p", { class: "cs-fault", id: `${this.id}-fault` });
    this.element = el(
      "div",
      { class: "cs-control", "data-kind": kind },
      el("div", { class: "cs-control-head" }, this.label, this.explain, this.beside),
      this.body,
      this.fault,
      this.help,
    );
    /** @type {Record<string, string>} */
    this.faults = {};
    this.clearsErrors = false;
  }

  /**
   * @param {Pick<Control, "label" | "help" | "narrow">} control
   * @param {Record<string, string>} faults
   * @param {boolean} clearsErrors
   */
  show(control, faults, clearsErrors) {
    const { label, help = "", narrow } = control;
    this.faults = faults;
    this.clearsErrors = clearsErrors;
    setText(this.label, label);
    setText(this.help, help);
    Object.assign(this.explain, { hidden: !help, title: help });
    this.element.classList.toggle("cs-narrow", Boolean(narrow));
    this.element.classList.toggle("cs-brief", label.length <= BRIEF);
    if (this.listener.awaits?.(this.name)) return;
    if (clearsErrors || this.name in faults) this.showError(faults[this.name] ?? "");
    this.fill(control);
  }

  /** @param {any} _control */
  fill(_control) {}

  /** @param {string} fault */
  showError(fault) {
    this.fault.role = fault ? "alert" : null;
    setText(this.fault, fault);
  }

  /**
   * @param {string} text
   * @param {boolean} moving
   */
  set(text, moving = false) {
    this.showError("");
    this.listener.set(this.name, text, moving);
  }

  nameAsGroup() {
    this.element.role = "group";
    this.element.setAttribute("aria-labelledby", this.label.id);
    this.label.removeAttribute("for");
  }
}
