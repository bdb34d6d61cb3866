/** A pinned run beside the current one. */

/** @import {Summary} from "../types.js" */
/** @import {Film} from "../engine/film.js" */
/** @import {Player} from "../player.js" */

import { coloured, el, setText, textButton } from "../base/dom.js";
import { Screen } from "../screen.js";
import { Drawing } from "../stage/drawing.js";

export class Comparison {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /** The pinned run may use other rows or columns, so it has points of its own. */
    this.drawing = new Drawing(player);
    this.screen = new Screen(player, this.drawing, "pinned-");
    const { story, easel, working } = this.screen;
    this.outcome = el("p", { class: "cs-outcome" });
    this.element = el(
      "div",
      { class: "cs-pinned", hidden: true },
      story,
      easel,
      this.outcome,
      working,
    );
    this.difference = el("p", { class: "cs-difference", "data-testid": "difference" });
    /** @type {Summary | null} */
    this.summary = null;
    /** @type {boolean | undefined} Until the user chooses, it is up to the runs. */
    this.wantsDiagrams = undefined;
    this.switch = textButton("", () => {
      this.wantsDiagrams = !this.showsDiagrams;
      player.load();
    });
  }

  /** Two planes are the better comparison, unless both models are diagrams. */
  get showsDiagrams() {
    const { films } = this.player;
    return this.wantsDiagrams ?? (films.every(diagramIn) || films[0].stage.kind === "table");
  }

  /**
   * What a run shows in place of its data, if anything.
   * @param {Film} film
   */
  modelOf(film) {
    return this.player.films[1] && this.showsDiagrams ? diagramIn(film) : undefined;
  }

  /** Someone who changes the data is to see it. */
  showData() {
    if (this.player.films[1]) this.wantsDiagrams = false;
  }

  load() {
    const { player, summary } = this;
    const pinned = player.films[1];
    this.element.hidden = this.difference.hidden = !pinned;
    player.screens.length = 1;
    player.root.classList.toggle("cs-comparing", Boolean(pinned));
    if (!pinned) {
      this.wantsDiagrams = undefined;
      return;
    }
    player.screens.push(this.screen);
    const ids = Array.from(pinned.rowNumbers, (_, row) => row);
    this.drawing.receive(pinned.stage, ids);
    const [before, now] = summary?.names ?? ["", ""];
    const diagram = player.films.map(diagramIn).find(Boolean);
    setText(this.switch, `Show the ${this.showsDiagrams ? "data" : diagram?.tab.toLowerCase()}`);
    this.screen.name.replaceChildren(el("strong", {}, `Pinned: ${before}`));
    player.screens[0].name.replaceChildren(
      el("strong", {}, `Now: ${now}`),
      diagram ? this.switch : "",
    );
    this.outcome.replaceChildren(...coloured(player.hiding ? "" : (pinned.about.outcome ?? "")));
    this.difference.textContent = summary?.difference ?? "";
  }
}

/** @param {Film} film */
function diagramIn({ panels }) {
  return panels?.find((panel) => panel.kind === "Diagram");
}
