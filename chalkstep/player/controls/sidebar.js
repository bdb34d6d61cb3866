/** The controls beside the stage: the data, the settings and the presets. */

/** @import {Preset, Shown} from "../protocol.js" */
/** @import {Needs} from "../services.js" */
/** @import {TableNeeds} from "../tables/dialog.js" */
/** @import {Listener} from "./form.js" */

import { el, icon, scrollBackTo, setPressed, setText } from "../base/dom.js";
import { tableButtons } from "../tables/buttons.js";
import { Datasets } from "./datasets.js";
import { Form } from "./form.js";

export class Sidebar {
  /** @param {TableNeeds & Needs<"playhead">} services */
  constructor(services) {
    const { root, session, commands, notices } = services;
    this.root = root;
    this.session = session;
    this.notices = notices;
    /** @type {Listener} */
    const listener = {
      set: (name, text, moving) =>
        commands.adjust({ command: { kind: "SetControl", name, text }, slot: name }, moving),
      nudge: (name, by) => commands.adjust({ command: { kind: "Nudge", name, by } }),
      awaits: (name) => session.awaits(name),
    };
    this.datasets = new Datasets(services);
    this.tables = tableButtons(services, () => this.datasets.refresh());
    this.forms = { data: new Form(listener), main: new Form(listener), more: new Form(listener) };
    this.data = el(
      "section",
      { "aria-label": "Data" },
      this.datasets.element,
      this.forms.data.element,
      this.tables.element,
    );
    this.presets = el("div", { class: "cs-presets", role: "group", "aria-label": "Things to try" });
    /** @type {Preset | null} The one that has been clicked, until its scene arrives. */
    this.awaited = null;
    this.moreLabel = el("span");
    this.sections = [
      this.section(this.moreLabel, this.forms.more.element),
      this.section("Presets", this.presets),
    ];
    this.buttons = el("div", { class: "cs-button-row" }, ...this.sections.map((one) => one.button));
    this.element = el(
      "fieldset",
      { class: "cs-controls", "aria-label": "Controls", "data-testid": "controls" },
      this.data,
      this.forms.main.element,
      this.buttons,
      this.forms.more.element,
      this.presets,
    );
    this.page = "";
    this.unfold(this.presets);
  }

  /**
   * @param {string | Node} label
   * @param {HTMLElement} part
   */
  section(label, part) {
    const onclick = () => this.scrollTo(this.unfold(part.hidden ? part : this.presets));
    const button = el(
      "button",
      { type: "button", class: "cs-text-button", onclick },
      label,
      icon("up"),
    );
    return { button, part };
  }

  /** @param {HTMLElement} shown */
  unfold(shown) {
    for (const { button, part } of this.sections) {
      part.hidden = part !== shown;
      button.ariaExpanded = String(part === shown);
    }
    return shown;
  }

  /**
   * Scrolls to show as much of a section as fits under its button.
   * @param {HTMLElement} shown
   */
  scrollTo(shown) {
    const { offsetTop, offsetHeight } = this.buttons;
    const lowest = shown.offsetTop + shown.offsetHeight - this.element.clientHeight;
    this.element.scrollTop = Math.min(lowest, offsetTop - offsetHeight);
  }

  /** @param {Shown} shown */
  show({ setup, table, controls, faults, menu, arrival }) {
    if (setup.page !== this.page) {
      this.page = setup.page;
      this.unfold(this.presets);
      this.presets.replaceChildren();
      this.element.scrollTop = 0;
    }
    if (menu) {
      this.datasets.offer(menu.samples);
      this.offer(menu.presets);
    }
    this.data.hidden = !table;
    this.datasets.explain(controls.about_data);
    this.datasets.refresh();
    this.tables.refresh();
    for (const part of /** @type {const} */ (["data", "main", "more"]))
      this.forms[part].show(controls[part], faults, Boolean(arrival));
    setText(this.moreLabel, controls.changed ? `More (${controls.changed})` : "More");
    this.sections[0].button.hidden = !controls.more.length;
    // The section is opened if it has an error, so that the user sees it.
    const { element: more } = this.forms.more;
    if (more.hidden && Object.keys(faults).length && more.querySelector("[role=alert]"))
      this.scrollTo(this.unfold(more));
  }

  /** @param {Preset[]} presets */
  offer(presets) {
    const { awaited } = this;
    if (!this.presets.children.length)
      this.presets.append(...presets.map((one) => this.preset(one)));
    for (const [place, button] of this.presets.querySelectorAll("button").entries())
      setPressed(button, presets[place].name === awaited?.name);
    this.awaited = null;
    // A menu comes with each new scene.
    if (scrollBackTo(this.root) && awaited) this.notices.say(awaited.to_notice);
  }

  /** @param {Preset} preset */
  preset(preset) {
    const { name, to_notice: line } = preset;
    const onclick = () => {
      this.awaited = preset;
      this.session.order({ command: { kind: "UsePreset", name }, slot: "preset" });
    };
    const button = el("button", { type: "button", "aria-description": line, onclick }, name);
    return el("div", {}, button, el("p", {}, line));
  }
}
