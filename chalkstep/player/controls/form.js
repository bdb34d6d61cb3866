/** Draws the controls that Python describes, and keeps them while their descriptions change. */

/** @import {Counter, Group, Select, Switch, Ticks} from "../protocol.js" */
/** @import {Control} from "../types.js" */

import { el, iconButton, setChildren, textButton } from "../base/dom.js";
import { FieldWidget } from "./field.js";
import { Widget } from "./widget.js";

/**
 * @typedef {object} Listener
 * @property {(name: string, text: string, moving?: boolean) => void} set
 * @property {(name: string, by: number) => void} [nudge]
 * @property {(name: string) => boolean} [awaits] Whether a later value is on its way to Python.
 */

/**
 * Fills a list, with each group of options under its name.
 * @param {HTMLSelectElement} select
 * @param {{value: string, label: string, group?: string}[]} options
 */
export function setOptions(select, options) {
  const described = JSON.stringify(options.map(({ value, label }) => [value, label]));
  if (select.dataset.options === described) return;
  select.dataset.options = described;
  const groups = [...new Set(options.map(({ group }) => group))].flatMap((name) => {
    const items = options
      .filter(({ group }) => group === name)
      .map(({ value, label }) => el("option", { value }, label));
    return name ? [el("optgroup", { label: name }, ...items)] : /** @type {Element[]} */ (items);
  });
  select.replaceChildren(...groups);
}

class SelectWidget extends Widget {
  select = el("select", { id: this.id, onchange: () => this.set(this.select.value) });

  /** @param {Select} control */
  fill({ options, value }) {
    setChildren(this.body, [this.select]);
    setOptions(this.select, options);
    this.select.value = value;
    this.select.title = this.select.selectedOptions[0]?.label ?? "";
  }
}

class SwitchWidget extends Widget {
  box = el("input", {
    type: "checkbox",
    id: this.id,
    onchange: () => this.set(this.box.checked ? "1" : "0"),
  });

  /** @param {Switch} control */
  fill({ on }) {
    setChildren(this.beside, [this.box]);
    this.box.checked = on;
  }
}

const FEW_TICKS = 6;

/** Sends its values as a JSON list. */
class TicksWidget extends Widget {
  /** @param {Ticks} control */
  fill({ options, values }) {
    this.nameAsGroup();
    const boxes = () => [...this.body.querySelectorAll("input")];
    const onchange = () =>
      this.set(JSON.stringify(boxes().flatMap(({ checked, value }) => (checked ? [value] : []))));
    if (this.body.dataset.options !== JSON.stringify(options)) {
      this.body.dataset.options = JSON.stringify(options);
      const tickAll = (/** @type {boolean} */ checked) => () => {
        for (const box of boxes()) box.checked = checked;
        onchange();
      };
      const shortcuts = [textButton("All", tickAll(true)), textButton("None", tickAll(false))];
      this.beside.replaceChildren(...(options.length > FEW_TICKS ? shortcuts : []));
      this.body.replaceChildren(
        ...options.map(({ value, label }) =>
          el("label", {}, el("input", { type: "checkbox", value, onchange }), label),
        ),
      );
    }
    for (const box of boxes()) box.checked = values.includes(box.value);
  }
}

class CounterWidget extends Widget {
  fewer = iconButton("minus", "", () => this.listener.nudge?.(this.name, -1));
  more = iconButton("plus", "", () => this.listener.nudge?.(this.name, 1));
  count = el("output", { id: this.id });

  /** @param {Counter} control */
  fill({ count, least, most, fewer, more }) {
    setChildren(this.beside, [this.fewer, this.count, this.more]);
    this.count.value = String(count);
    Object.assign(this.fewer, { ariaLabel: fewer, title: fewer, disabled: count <= least });
    Object.assign(this.more, { ariaLabel: more, title: more, disabled: count >= most });
  }
}

class GroupWidget extends Widget {
  form = new Form(this.listener);

  /** @param {Group} control */
  fill({ controls }) {
    this.nameAsGroup();
    setChildren(this.body, [this.form.element]);
    this.form.show(controls, this.faults, this.clearsErrors);
  }
}

/** @type {Record<string, new (control: any, listener: Listener) => Widget>} */
const WIDGETS = {
  Field: FieldWidget,
  Select: SelectWidget,
  Switch: SwitchWidget,
  Ticks: TicksWidget,
  Counter: CounterWidget,
  Group: GroupWidget,
};

export class Form {
  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
    this.element = el("div", { class: "cs-form" });
    /** @type {Map<string, Widget>} */
    this.widgets = new Map();
  }

  /**
   * @param {Control[]} controls
   * @param {Record<string, string>} faults What is wrong with what has just been typed, by name.
   * @param {boolean} clearsErrors Whether to clear older errors, and the text that caused them.
   */
  show(controls, faults = {}, clearsErrors = false) {
    this.widgets = new Map(
      controls.map((control) => {
        const key = `${control.kind} ${control.name}`;
        const widget = this.widgets.get(key) ?? new WIDGETS[control.kind](control, this.listener);
        widget.show(control, faults, clearsErrors);
        return [key, widget];
      }),
    );
    setChildren(
      this.element,
      [...this.widgets.values()].map(({ element }) => element),
    );
  }
}
