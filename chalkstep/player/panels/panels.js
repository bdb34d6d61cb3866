/** The model's picture, with a menu of the run's other charts, diagrams and sheets. */

/** @import {Frame} from "../types.js" */
/** @import {Panel} from "../vocabulary.js" */
/** @import {Needs} from "../services.js" */
/** @import {ChartNeeds} from "./chart.js" */
/** @import {DiagramNeeds} from "./diagram.js" */

import { el, sameItems, setPressed, setText, textButton } from "../base/dom.js";
import { Menu } from "../base/menu.js";
import { Board } from "./board.js";
import { Chart } from "./chart.js";
import { Diagram } from "./diagram.js";
import { Sheet } from "./sheet.js";

/** @typedef {{element: HTMLElement, show(panel: Panel, frame: Frame | null): void}} PanelView */

const VIEWS = { Board, Chart, Diagram, Sheet };

export class Panels {
  /** @param {ChartNeeds & DiagramNeeds & Needs<"address">} needs */
  constructor(needs) {
    this.needs = needs;
    this.tabs = el("div", { class: "cs-tabs", role: "group", "aria-label": "Panels" });
    this.title = el("h2");
    this.asideTitle = el("h2");
    this.menu = new Menu(["View"]);
    this.menu.list.append(this.tabs);
    this.body = el("div", { class: "cs-panel-body" });
    this.element = el(
      "section",
      { class: "cs-panels", "data-testid": "panels" },
      el("header", {}, this.title, this.menu.element),
      this.body,
    );
    /** @type {Panel[]} */
    this.panels = [];
    /** @type {Map<string, PanelView>} */
    this.views = new Map();
    /** @type {Frame | null} */
    this.frame = null;
    /** @type {Map<string, HTMLElement>} The button of each tab. */
    this.buttons = new Map();
    this.tab = "";
    /** The name of a panel that a link or the user has asked for. */
    this.asked = "";
    /** Whether that one is shown without the others of its tab. */
    this.alone = false;
    /** Whether the page has a place for a curve under the working. */
    this.hasAside = false;
  }

  /** Called when the user goes to another page. */
  reset() {
    for (const view of this.views.values()) if (view instanceof Chart) view.release();
    this.panels = [];
    this.views = new Map();
    this.tab = "";
    this.asked = "";
    this.alone = false;
    this.buttons.clear();
    this.tabs.replaceChildren();
  }

  /**
   * @param {string} name If it is empty, the run decides which tab is open.
   * @param {boolean} alone
   */
  ask(name, alone) {
    this.asked = name;
    this.alone = alone;
    this.tab = "";
    this.panels = [];
  }

  /** Shows all the panels of a tab. */
  widen(tab = this.tab) {
    this.alone = false;
    this.open(tab);
  }

  /** @param {string} tab */
  choose(tab) {
    this.widen(tab);
    this.asked = this.shown[0].name;
    this.needs.playhead.redraw();
    this.needs.address.update();
  }

  /** @param {Panel[]} panels */
  load(panels) {
    const tabs = [...new Set(panels.map(({ tab }) => tab))];
    // A tab that has just begun to lead is opened, because it shows the effect of the user's last
    // change.
    const led = this.panels.filter(({ leads }) => leads).map(({ tab }) => tab);
    const asked = this.tab ? undefined : panels.find(({ name }) => name === this.asked);
    const wanted = asked ?? panels.find(({ leads, tab }) => leads && !led.includes(tab));
    if (wanted && wanted !== asked) {
      this.asked = "";
      this.alone = false;
    }
    // Whoever is looking at the model's picture stays with it, if another panel becomes that.
    const stays = tabs.includes(this.tab) && this.tab !== this.panels[0]?.tab;
    this.panels = panels;
    this.menu.element.hidden = !panels.length;
    if (!sameItems([...this.buttons.keys()], tabs)) {
      this.buttons = new Map(tabs.map((tab) => [tab, textButton(tab, () => this.choose(tab))]));
      this.tabs.replaceChildren(...this.buttons.values());
    }
    this.open(wanted?.tab ?? (stays ? this.tab : (tabs[0] ?? "")));
  }

  /** @param {string} tab */
  open(tab) {
    this.tab = tab;
    setText(this.title, this.shown[0]?.title || tab);
    const [curve] = this.aside;
    setText(this.asideTitle, curve ? curve.title || curve.tab : "");
    for (const [name, button] of this.buttons) setPressed(button, name === tab);
    const elements = this.shown.map((panel) => this.viewOf(panel).element);
    if (!sameItems(this.body.children, elements)) this.body.replaceChildren(...elements);
    this.body.classList.toggle("cs-shared", elements.length > 1);
    this.show(this.frame);
  }

  /** @param {boolean} hasAside */
  setAside(hasAside) {
    if (hasAside === this.hasAside) return;
    this.hasAside = hasAside;
    this.open(this.tab);
  }

  /** The panels of the open tab. */
  get chosen() {
    const all = this.panels.filter(({ tab }) => tab === this.tab);
    const one = this.alone && all.find(({ name }) => name === this.asked);
    return one ? [one] : all;
  }

  /** The curve under the working. One that the user has opened is in the model's place instead. */
  get aside() {
    const curve = this.hasAside ? this.panels.find(({ stays }) => stays) : undefined;
    return curve && curve !== this.chosen[0] ? [curve] : [];
  }

  get asideElements() {
    return this.aside.flatMap((panel) => [this.asideTitle, this.viewOf(panel).element]);
  }

  /** The panels in the model's place. */
  get shown() {
    const { aside } = this;
    return this.chosen.filter((panel) => !aside.includes(panel));
  }

  /**
   * @param {Panel} panel
   * @returns {PanelView}
   */
  viewOf({ kind, name }) {
    const view = this.views.get(kind + name) ?? new VIEWS[kind](this.needs);
    this.views.set(kind + name, view);
    return view;
  }

  /** @param {Frame | null} frame */
  show(frame) {
    this.frame = frame;
    for (const panel of [...this.shown, ...this.aside]) this.viewOf(panel).show(panel, frame);
  }
}
