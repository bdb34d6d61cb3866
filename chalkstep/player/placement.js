/**
 * Decides whether the stage or the panels have the large place, and whether Present shows the
 * panels.
 */

/** @import {Arrival} from "./protocol.js" */
/** @import {Frame} from "./types.js" */
/** @import {Needs} from "./services.js" */
/** @import {Panels} from "./panels/panels.js" */

import { el, iconButton, scrollBackTo, setPressed } from "./base/dom.js";

export class Placement {
  /**
   * @param {Needs<"root" | "playhead" | "address" | "notices">} services
   * @param {Panels} panels
   * @param {HTMLElement} stageArea
   */
  constructor({ root, playhead, address, notices }, panels, stageArea) {
    this.root = root;
    this.playhead = playhead;
    this.address = address;
    this.notices = notices;
    this.panels = panels;
    this.stageArea = stageArea;
    this.large = el("div", { class: "cs-large" });
    this.small = el("div", { class: "cs-small" });
    /**
     * Whether the panels are large. Until the user chooses, the step decides.
     * @type {boolean | undefined}
     */
    this.chosen = undefined;
    /**
     * Whether Present shows the panels. Until the presenter chooses, the run decides.
     * @type {boolean | undefined}
     */
    this.wantsPanels = undefined;
    /** Whether the choices came from a link. If so, they end with that link's scene. */
    this.linked = false;
    this.swapped = false;
    this.subject = "";
    this.swap = iconButton("swap", "Enlarge the panel", () => this.swapPlaces());
    panels.header.append(this.swap);
    /** This button appears where the other one was, so that a second click swaps back. */
    this.swapBack = iconButton("swap", "Enlarge the stage", () => this.swapPlaces());
    this.swapBack.className = "cs-swap-back";
    this.toggle = iconButton("panel", "Show the panels", () => {
      this.wantsPanels = !this.root.classList.contains("cs-with-panels");
      this.playhead.redraw();
    });
  }

  swapPlaces() {
    this.chosen = !this.swapped;
    this.linked = false;
    this.panels.widen();
    this.playhead.redraw();
    this.address.update();
    (this.swapped ? this.swapBack : this.swap).focus({ preventScroll: true });
    scrollBackTo(this.root);
  }

  /** Called when the user goes to another page. */
  reset() {
    this.chosen = undefined;
    this.subject = "";
  }

  /**
   * @param {Arrival} arrival
   * @param {boolean} inLesson A lesson's scene always replaces the user's choices.
   */
  arrive({ panel = "", large = "" }, inLesson) {
    const { panels } = this;
    const { film } = this.playhead;
    const alone = ["stage", "panels"].includes(large) ? "" : large;
    const [named, isLinked] = [alone || panel, Boolean(panel || large)];
    if (isLinked || this.linked || inLesson) {
      this.chosen = large ? large !== "stage" : undefined;
      this.subject = "";
      this.wantsPanels = undefined;
      panels.ask(named, Boolean(alone));
    }
    this.linked = isLinked;
    if (named && film?.count && !this.playhead.films[1] && !film.panels?.some(isCalled(named)))
      this.notices.say(`The link asks for a panel, “${named}”, that this run does not have.`);
  }

  /** Fixes the current arrangement, so that nothing moves while the user is drawing. */
  freeze() {
    this.chosen ??= this.swapped;
  }

  /** The link parameters that bring these choices back. */
  get params() {
    const { asked, alone, shown } = this.panels;
    const params = new URLSearchParams();
    const name = this.chosen ? shown[0]?.name : asked;
    if (name) params.set(alone ? "large" : "panel", name);
    if (name && this.chosen && !alone) params.set("large", "panels");
    if (this.chosen === false && this.subject) params.set("large", "stage");
    return String(params);
  }

  /** @param {Frame | null} frame */
  show(frame) {
    const { panels, root } = this;
    const { films } = this.playhead;
    const subject = panels.panels.find(isCalled(frame?.subject ?? ""));
    const isNew = subject && subject.name !== this.subject;
    if (isNew && this.chosen === undefined && !panels.asked) panels.open(subject.tab);
    this.subject = subject?.name ?? "";
    const canSwap = films.length === 1 && panels.panels.length > 0;
    this.swapped = canSwap && (this.chosen ?? Boolean(subject));
    const parts = [this.stageArea, panels.element];
    const [large, small] = this.swapped ? parts.reverse() : parts;
    if (large.parentElement !== this.large) {
      this.large.replaceChildren(large);
      this.small.replaceChildren(small, this.swapped ? this.swapBack : "");
      root.classList.toggle("cs-swapped", this.swapped);
      setPressed(this.swap, this.swapped);
    }
    // These are classes because a :has() selector on the root would restyle everything at each
    // step.
    const kind = this.swapped ? panels.shown[0]?.kind : films[0].stage.kind;
    root.classList.toggle("cs-wide-picture", kind === "table" || kind === "Diagram");
    this.small.classList.toggle("cs-vacant", !panels.panels.length);
    const isAsked = Boolean(panels.asked);
    const isWanted = isAsked || (canSwap && panels.panels.some(({ presents }) => presents));
    const withPanels = this.wantsPanels ?? (isWanted || this.swapped);
    root.classList.toggle("cs-panel-asked", Boolean(this.wantsPanels ?? isAsked) && !this.swapped);
    if (withPanels !== root.classList.contains("cs-with-panels"))
      setPressed(this.toggle, root.classList.toggle("cs-with-panels", withPanels));
  }
}

/** @param {string} name */
function isCalled(name) {
  return (/** @type {{name: string}} */ panel) => panel.name === name;
}
