/** A pinned run beside the current one. */

/** @import {Summary} from "../types.js" */
/** @import {Film} from "../engine/film.js" */
/** @import {Needs} from "../services.js" */
/** @import {RunView} from "../run_view.js" */

import { coloured, el, iconButton, setChildren, setText, textButton } from "../base/dom.js";
import { Signal } from "../base/signal.js";

export class Comparison {
  /**
   * @param {Needs<"root" | "playhead" | "commands">} services
   * @param {RunView} current
   * @param {RunView} pinned
   */
  constructor({ root, playhead, commands }, current, pinned) {
    this.root = root;
    this.playhead = playhead;
    this.current = current;
    this.pinned = pinned;
    /** The run views that are shown, in the order of the films. */
    this.runViews = [current];
    /** The user has switched between the data and the diagrams. */
    this.onSwitch = new Signal();
    const { heading, stageArea, workingArea } = this.pinned;
    this.outcome = el("p", { class: "cs-outcome" });
    this.element = el(
      "div",
      { class: "cs-pinned", hidden: true },
      heading,
      stageArea,
      this.outcome,
    );
    this.working = Object.assign(workingArea, { hidden: true });
    workingArea.classList.add("cs-pinned-room");
    this.difference = el("p", { class: "cs-difference", "data-testid": "difference" });
    /** @type {Summary | null} */
    this.summary = null;
    /**
     * Whether to show diagrams. Until the user chooses, the runs decide.
     * @type {boolean | undefined}
     */
    this.wantsDiagrams = undefined;
    this.titles = [el("strong"), el("strong")];
    this.stop = iconButton("close", "Stop comparing", () => commands.apply({ vs: "none" }));
    this.switch = textButton("", () => {
      this.wantsDiagrams = !this.showsDiagrams;
      this.onSwitch.emit();
    });
  }

  /** Two planes are the better comparison, unless both models are diagrams. */
  get showsDiagrams() {
    const { films } = this.playhead;
    return this.wantsDiagrams ?? (films.every(diagramIn) || films[0].stage.kind === "table");
  }

  /**
   * Returns the diagram that a run shows in place of its data, if there is one.
   * @param {Film} film
   */
  modelOf(film) {
    return this.playhead.films[1] && this.showsDiagrams ? diagramIn(film) : undefined;
  }

  /** Switches to the data, so that the user can see the change that they are making. */
  showData() {
    if (this.playhead.films[1]) this.wantsDiagrams = false;
  }

  load() {
    const { summary } = this;
    const pinned = this.playhead.films[1];
    for (const part of [this.element, this.difference, this.working]) part.hidden = !pinned;
    this.runViews = pinned ? [this.current, this.pinned] : [this.current];
    this.current.chart.rival = (pinned && summary?.rival) || [];
    this.root.classList.toggle("cs-comparing", Boolean(pinned));
    if (!pinned) {
      this.wantsDiagrams = undefined;
      return;
    }
    const ids = Array.from(pinned.rowNumbers, (_, row) => row);
    this.pinned.plane.drawing.receive(pinned.stage, ids);
    const [before, now] = summary?.names ?? ["", ""];
    const diagram = this.playhead.films.map(diagramIn).find(Boolean);
    setText(this.switch, `Show the ${this.showsDiagrams ? "data" : diagram?.tab.toLowerCase()}`);
    setText(this.titles[0], `Pinned: ${before}`);
    setText(this.titles[1], `Now: ${now}`);
    setChildren(this.pinned.name, [this.titles[0], this.stop]);
    this.stop.hidden = !this.playhead.changeable;
    setChildren(this.current.name, diagram ? [this.titles[1], this.switch] : [this.titles[1]]);
    this.outcome.replaceChildren(
      ...coloured(this.playhead.predicting ? "" : (pinned.about.outcome ?? "")),
    );
    this.difference.textContent = summary?.difference ?? "";
  }
}

/** @param {Film} film */
function diagramIn({ panels }) {
  return panels?.find((panel) => panel.kind === "Diagram");
}
