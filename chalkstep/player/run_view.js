/** Shows one run at the current step: its picture, sentence, notes and working. */

/** @import {Frame, Lit} from "./types.js" */
/** @import {Diagram as DiagramPanel, Stage as StageSpec} from "./vocabulary.js" */
/** @import {Drawing} from "./stage/drawing.js" */
/** @import {Film} from "./engine/film.js" */
/** @import {Needs} from "./services.js" */
/** @import {DiagramNeeds} from "./panels/diagram.js" */
/** @import {StageNeeds} from "./stage/stage.js" */

import { el } from "./base/dom.js";
import { plainText, prose } from "./base/prose.js";
import { setBlocks } from "./panels/blocks.js";
import { Board } from "./panels/board.js";
import { Chart } from "./panels/chart.js";
import { Diagram } from "./panels/diagram.js";
import { Sheet } from "./panels/sheet.js";
import { rings } from "./stage/marks.js";
import { Stage } from "./stage/stage.js";
import { TableStage } from "./stage/table_stage.js";

export class RunView {
  /**
   * @param {StageNeeds & DiagramNeeds & Needs<"commands" | "host">} needs
   * @param {Drawing} drawing
   * @param {{isPinned?: boolean}} options A pinned run's working cannot change the scene.
   */
  constructor(needs, drawing, { isPinned = false } = {}) {
    this.playhead = needs.playhead;
    this.commands = needs.commands;
    this.isPinned = isPinned;
    const prefix = isPinned ? "pinned-" : "";
    this.plane = new Stage(needs, drawing);
    this.table = new TableStage(needs);
    this.board = new Board(needs);
    this.chart = new Chart(needs);
    this.sheet = new Sheet(needs);
    this.diagram = new Diagram(needs);
    this.name = el("h2", { class: "cs-run-name" });
    this.narration = el("p", {
      class: "cs-narration",
      "data-testid": `${prefix}narration`,
      "aria-live": "polite",
    });
    /** An invisible copy of the run's longest sentence, which reserves the space for it. */
    this.longest = el("p", { class: "cs-narration cs-sizer", "aria-hidden": "true" });
    const sentences = el("div", { class: "cs-sentences" }, this.narration, this.longest);
    this.heading = el("div", { class: "cs-story" }, this.name, sentences);
    this.stage = el("div", { class: "cs-stage", "data-testid": `${prefix}stage` });
    /** Holds the stage and the toolbar above it. */
    this.stageArea = el("div", { class: "cs-easel" }, this.stage);
    /** Holds the notes on the run. Those on the table are in a drawer. */
    this.notes = el("div", { class: "cs-notes cs-blocks", "data-testid": `${prefix}notes` });
    this.working = el("section", {
      class: "cs-working cs-blocks",
      "data-testid": `${prefix}working`,
      tabindex: 0,
      "aria-label": `${prefix}working`,
    });
    /**
     * Holds the working, and invisible copies of the run's tallest ones so that its height is
     * steady.
     */
    this.workingArea = el("div", { class: "cs-room" }, this.working);
    /** @type {Film | null} */
    this.film = null;
  }

  /** The picture that shows the data, unless the stage is a panel. */
  get dataPicture() {
    const kind = this.film?.stage.kind ?? "plane";
    if (kind === "plane") return this.plane;
    return kind === "table" ? this.table : null;
  }

  redraw() {
    this.dataPicture?.draw();
  }

  /** @param {Film} film */
  reserveSpace({ about: { tallest, offers = [], longest = "" } }) {
    this.longest.replaceChildren(...prose(longest));
    const sizers = (tallest ?? [offers]).map((blocks) => {
      const sizer = el("div", { class: "cs-sizer cs-blocks", "aria-hidden": "true" });
      setBlocks(sizer, blocks, null);
      return sizer;
    });
    while (this.working.nextSibling) this.working.nextSibling.remove();
    this.workingArea.append(...sizers);
  }

  /** @param {Lit | null} lit */
  light(lit) {
    if (this.dataPicture) this.dataPicture.lit = lit;
    this.redraw();
  }

  /** @param {number} number The point's number in the user's table. */
  lightPoint(number) {
    const point = this.film?.rowNumbers.indexOf(number) ?? -1;
    const marks = [rings([point], "focus")];
    this.light(point < 0 ? null : { marks, rows: [point], point });
  }

  /**
   * @param {Film} film
   * @param {Frame | null} frame
   * @param {DiagramPanel} [diagram] If given, it is shown in place of the data.
   */
  show(film, frame, diagram) {
    const { refusal, offers = [] } = film.about;
    const ofTheRun = this.playhead.predicting ? [] : film.notes.slice(film.about.dataNotes);
    // A drag's frames have no notes. The last run's stay, so that the card holds still.
    if (film.panels || this.playhead.predicting)
      setBlocks(this.notes, ofTheRun, this.commands.applier);
    this.notes.inert = !film.panels;
    this.film = film;
    this.showPicture(diagram ?? film.stage, frame);
    const sentence = refusal ?? frame?.sentence ?? "";
    if (plainText(sentence) !== this.narration.textContent)
      this.narration.replaceChildren(...prose(sentence));
    const working = frame?.working ?? offers;
    const apply = this.isPinned ? null : this.commands.applier;
    const readOnly = working.filter((block) => !("screen_only" in block && block.screen_only));
    setBlocks(this.working, apply ? working : readOnly, apply);
  }

  /**
   * @param {StageSpec | DiagramPanel} spec
   * @param {Frame | null} frame
   */
  showPicture(spec, frame) {
    if (spec.kind === "plane") this.mount(this.plane).show(spec, frame);
    else if (spec.kind === "table") this.mount(this.table).show(spec, frame);
    else if (spec.kind === "Board") this.mount(this.board).show(spec, frame);
    else if (spec.kind === "Chart") this.mount(this.chart).show(spec, frame);
    else if (spec.kind === "Sheet") this.mount(this.sheet).show(spec, frame);
    else this.mount(this.diagram).show(spec, frame);
  }

  /**
   * @template {{element: HTMLElement}} Picture
   * @param {Picture} picture
   */
  mount(picture) {
    if (picture.element.parentElement !== this.stage) this.stage.replaceChildren(picture.element);
    return picture;
  }
}
