/** A text field. For a number it also has a slider through the values that Python offers. */

/** @import {Field} from "../protocol.js" */
/** @import {Listener} from "./form.js" */

import { el, setChildren, slider } from "../base/dom.js";
import { Widget } from "./widget.js";

export class FieldWidget extends Widget {
  /**
   * @param {Field} control
   * @param {Listener} listener
   */
  constructor(control, listener) {
    super(control, listener);
    /** The text of the value in use. */
    this.text = "";
    /** Whether the field holds keystrokes that have not been sent. */
    this.typing = false;
    /** @type {string[]} */
    this.stops = [];
    this.isDragging = false;
    this.field = el((control.lines ?? 1) > 1 ? "textarea" : "input", {
      id: this.id,
      rows: (control.lines ?? 1) > 1 && control.lines,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      enterkeyhint: "done",
      "aria-describedby": this.fault.id,
      oninput: () => {
        this.typing = true;
      },
      onblur: () => this.commit(),
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.onKey(event),
    });
    const setDragging = (/** @type {boolean} */ isDragging) => () => {
      this.isDragging = isDragging;
    };
    this.slider = slider({
      "aria-labelledby": this.label.id,
      oninput: () => this.slide(),
      onpointerdown: setDragging(true),
      onpointerup: setDragging(false),
      onpointercancel: setDragging(false),
      onchange: setDragging(false),
    });
  }

  /** @param {Field} control */
  fill({ text, placeholder = "", stops = [], at = 0, short }) {
    setChildren(this.beside, short ? [this.field] : []);
    setChildren(this.body, [
      ...(short ? [] : [this.field]),
      ...(stops.length ? [this.slider] : []),
    ]);
    this.text = text;
    this.field.placeholder = placeholder;
    // A number that is cut short would read as another.
    this.field.style.setProperty("--cs-letters", String((text || placeholder).length));
    if (!this.typing && !this.fault.textContent) this.write(text);
    // Changing the stops during a drag would make the thumb jump.
    if (this.isDragging) return;
    this.stops = stops;
    Object.assign(this.slider, { max: stops.length - 1, value: at });
    this.slider.ariaValueText = text || placeholder;
  }

  /** @param {string} text */
  write(text) {
    if (this.field.value !== text) this.field.value = text;
    this.field.title = text;
  }

  slide() {
    const text = this.stops[this.slider.valueAsNumber];
    this.write(text);
    this.slider.ariaValueText = text;
    this.set(text, true);
  }

  /** Leaving the field gives the keys back to the player. */
  onKey(/** @type {KeyboardEvent} */ event) {
    if (event.isComposing || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") {
      this.typing = false;
      this.showError("");
      this.write(this.text);
    }
    this.field.blur();
  }

  commit() {
    // Going to another window, perhaps to copy the rest of a number, is not the end of typing.
    if (!this.typing || document.activeElement === this.field) return;
    this.typing = false;
    this.set(this.field.value);
  }

  /** @param {string} fault */
  showError(fault) {
    super.showError(fault);
    this.field.ariaInvalid = fault ? "true" : null;
  }
}
