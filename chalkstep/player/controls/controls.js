/** The row of settings under the pictures, and the drawers Data and More. */

/** @import {Controls as Described, Shown} from "../protocol.js" */
/** @import {Control} from "../types.js" */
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
  /** @param {TableNeeds & Needs<"playhead" | "drawers" | "screen" | "framing">} services */
  constructor(services) {
    const { playhead, session, drawers, screen, framing } = services;
    this.framing = framing;
    this.playhead = playhead;
    this.drawers = drawers;
    this.screen = screen;
    /** @type {Listener} */
    const listener = {
      set: (name, text, moving) =>
        session.order({ command: { kind: "SetControl", name, text }, slot: name }, moving),
      nudge: (name, by) => session.order({ command: { kind: "Nudge", name, by } }),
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
    /** The names of the controls in the row. */
    this.inRow = "";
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
    const { playhead, framing, described } = this;
    for (const fields of this.inDrawers) fields.disabled = !playhead.changeable;
    // A link that locks its scene and names some controls means those to be used.
    this.row.disabled = !(playhead.changeable || framing.controls);
    if (described && this.inRow !== namesOf(this.forTheRow(described)))
      this.placeSettings(described);
  }

  /**
   * A link may choose the controls. Otherwise a small or bare screen has only the main slider.
   * @param {Described} described
   */
  forTheRow(described) {
    const { screen, framing, playhead } = this;
    const every = adjustable(described);
    if (framing.controls)
      return framing.controls.flatMap((name) => every.filter((one) => settingOf(one) === name));
    if (!screen.isCompact && !screen.isBare) return described.main;
    const main = mainSlider(described);
    const suitsPresent =
      playhead.modes.has("present") && playhead.changeable && main?.kind !== "Group";
    return main && (!screen.isBare || suitsPresent) ? [main] : [];
  }

  /**
   * Whatever is not in the row goes under More.
   * @param {Described} described
   * @param {Record<string, string>} faults
   */
  placeSettings(described, faults = {}, clearsErrors = false) {
    const { main, more, changed } = described;
    const inRow = this.forTheRow(described);
    const rest = [...main, ...more].filter((one) => !inRow.includes(one));
    this.inRow = namesOf(inRow);
    this.row.classList.toggle("cs-empty", !inRow.length);
    this.framing.offered = adjustable(described).map((one) => ({
      name: settingOf(one),
      label: one.label,
      isMain: one === mainSlider(described),
    }));
    this.forms.main.show(inRow, faults, clearsErrors);
    this.forms.more.show(rest, faults, clearsErrors);
    const count = changed.filter((name) => !inRow.map(settingOf).includes(name)).length;
    setText(this.moreLabel, count ? `More (${count})` : "More");
    this.drawers.offer(MORE, rest.length > 0);
  }
}

/** @param {Described} described */
function mainSlider({ main }) {
  return main.find((one) => one.kind === "Field" && one.stops?.length) ?? main.at(0);
}

/**
 * Returns the controls that a link can name. A group that is not one setting may hold some.
 * @param {Described} described
 * @returns {Control[]}
 */
function adjustable({ main, more, data, linkable }) {
  const isLinkable = (/** @type {Control} */ one) => linkable.includes(settingOf(one));
  return [...main, ...more, ...data]
    .flatMap((one) => (one.kind === "Group" && !isLinkable(one) ? one.controls : [one]))
    .filter(isLinkable);
}

/** @param {Control[]} controls */
function namesOf(controls) {
  return controls.map(({ name }) => name).join();
}

/**
 * The control for a list with one entry is named after its setting and that entry's place.
 * @param {Control} control
 */
function settingOf({ name }) {
  return name.split(" ")[0];
}
