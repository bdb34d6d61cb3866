/** The row of settings under the pictures, and the drawers Data and More. */

/** @import {Controls as Described, Shown} from "../protocol.js" */
/** @import {Needs} from "../services.js" */
/** @import {TableNeeds} from "../tables/dialog.js" */
/** @import {Listener} from "./form.js" */

import { el, setText } from "../base/dom.js";
import { chevron } from "../base/menu.js";
import { tableButtons } from "../tables/buttons.js";
import { Datasets } from "./datasets.js";
import { Form } from "./form.js";

const [DATA, MORE] = ["data", "more"];

export class Controls {
  /** @param {TableNeeds & Needs<"playhead" | "drawers" | "screen">} services */
  constructor(services) {
    const { playhead, session, commands, drawers, screen } = services;
    this.playhead = playhead;
    this.drawers = drawers;
    this.screen = screen;
    /** @type {Listener} */
    const listener = {
      set: (name, text, moving) =>
        commands.adjust({ command: { kind: "SetControl", name, text }, slot: name }, moving),
      nudge: (name, by) => commands.adjust({ command: { kind: "Nudge", name, by } }),
      awaits: (name) => session.awaits(name),
    };
    this.datasets = new Datasets(services);
    /** Says how many of the table's rows the run uses, if that is not all of them. */
    this.share = el("span", { class: "cs-in-use" });
    this.dataButton = drawers.opener(
      DATA,
      el("span", {}, "Data", this.datasets.inUse),
      this.share,
      chevron(),
    );
    this.dataButton.classList.add("cs-data-button");
    this.tables = tableButtons(services, () => this.datasets.refresh(), this.dataButton);
    this.forms = { data: new Form(listener), main: new Form(listener), more: new Form(listener) };
    this.row = el(
      "fieldset",
      { class: "cs-settings", "aria-label": "Main settings", "data-testid": "controls" },
      this.forms.main.element,
    );
    const data = [this.tables.element, this.datasets.element, this.forms.data.element];
    this.inDrawers = [el("fieldset", {}, ...data), el("fieldset", {}, this.forms.more.element)];
    drawers.add(DATA, "Data", this.inDrawers[0]);
    drawers.add(MORE, "More settings", this.inDrawers[1]);
    this.moreLabel = el("span");
    this.moreButton = drawers.opener(MORE, this.moreLabel, chevron());
    this.moreButton.classList.add("cs-more-button");
    /** @type {Described | null} */
    this.described = null;
    /** Whether the settings were last placed for a compact screen. */
    this.isCompact = false;
  }

  /** @param {Shown} shown */
  show({ table, controls, faults, menu, arrival }) {
    const { drawers } = this;
    this.described = controls;
    if (menu) this.datasets.offer(menu.samples);
    drawers.offer(DATA, Boolean(table));
    const [used, all] = [this.playhead.film?.about.points ?? 0, table?.rows ?? 0];
    const part = `(${used.toLocaleString("en")} of ${all.toLocaleString("en")} rows)`;
    setText(this.share, used && used < all ? part : "");
    this.datasets.explain(controls.about_data);
    this.datasets.refresh();
    this.tables.refresh();
    this.forms.data.show(controls.data, faults, Boolean(arrival));
    this.placeSettings(controls, faults, Boolean(arrival));
    // A drawer that has a new error is opened, so that the user sees it.
    for (const name of /** @type {const} */ (["data", "more"])) {
      const error =
        Object.keys(faults).length && this.forms[name].element.querySelector("[role=alert]");
      if (!error) continue;
      drawers.open(name);
      error.scrollIntoView({ block: "nearest" });
    }
  }

  /** Follows the screen's size and the modes. */
  refresh() {
    for (const fields of [this.row, ...this.inDrawers]) fields.disabled = !this.playhead.changeable;
    if (this.described && this.isCompact !== this.screen.isCompact)
      this.placeSettings(this.described);
  }

  /**
   * A compact screen has room for only the main slider, so the row's others go under More.
   * @param {Described} described
   * @param {Record<string, string>} faults
   */
  placeSettings({ main, more, changed }, faults = {}, clearsErrors = false) {
    this.isCompact = this.screen.isCompact;
    const slider = main.find((one) => one.kind === "Field" && one.stops?.length) ?? main[0];
    const inRow = main.filter((one) => !this.isCompact || one === slider);
    const rest = [...main.filter((one) => !inRow.includes(one)), ...more];
    this.forms.main.show(inRow, faults, clearsErrors);
    this.forms.more.show(rest, faults, clearsErrors);
    const count = changed.filter((name) => !inRow.some((one) => isFor(name, one))).length;
    setText(this.moreLabel, count ? `More (${count})` : "More");
    this.drawers.offer(MORE, rest.length > 0);
  }
}

/**
 * The control for a list with one entry is named after its setting and that entry's place.
 * @param {string} setting
 * @param {{name: string}} control
 */
function isFor(setting, { name }) {
  return name.split(" ")[0] === setting;
}
