/** A pinned run beside the current one. */

/** @import {Part} from "../types.js" */
/** @import {Player} from "../player.js" */

import { coloured, el } from "../base/dom.js";
import { Screen } from "../screen.js";
import { Drawing } from "../stage/drawing.js";

export class Comparison {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /** The pinned run may use other rows or columns, so it has points of its own. */
    this.drawing = new Drawing(player);
    this.screen = new Screen(player, this.drawing, "pinned-");
    const { name, narration, stage, working } = this.screen;
    this.element = el("div", { class: "cs-pinned", hidden: true }, name, narration, stage);
    this.working = working;
    working.classList.add("cs-pinned-working");
    this.difference = el("p", { class: "cs-difference", "data-testid": "difference" });
    /** @type {{difference: string, names: string[], panels: Part[]} | null} */
    this.summary = null;
  }

  load() {
    const { player, summary } = this;
    const pinned = player.films[1];
    this.element.hidden = this.working.hidden = this.difference.hidden = !pinned;
    player.screens.length = 1;
    player.root.classList.toggle("cs-comparing", Boolean(pinned));
    if (!pinned) return;
    player.screens.push(this.screen);
    const ids = Array.from(pinned.stage.numbers ?? [], (_, row) => row);
    this.drawing.receive(pinned.stage, ids);
    const [before, now] = summary?.names ?? ["", ""];
    const outcome = player.hiding ? "" : (pinned.about.outcome ?? "");
    this.screen.name.replaceChildren(
      el("strong", {}, `Pinned: ${before}`),
      el("span", {}, ...coloured(outcome)),
    );
    player.screens[0].name.replaceChildren(el("strong", {}, `Now: ${now}`));
    this.difference.textContent = summary?.difference ?? "";
  }
}
