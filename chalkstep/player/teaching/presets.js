/** The Presets drawer, and the line over the pictures that says what to notice. */

/** @import {Menu, Preset} from "../protocol.js" */
/** @import {Needs} from "../services.js" */

import { el, setPressed } from "../base/dom.js";
import { chevron } from "../base/menu.js";
import { prose } from "../base/prose.js";

const PRESETS = "presets";

export class Presets {
  /** @param {Needs<"root" | "playhead" | "session" | "drawers" | "screen" | "notices">} services */
  constructor({ root, playhead, session, drawers, screen, notices }) {
    this.screen = screen;
    this.notices = notices;
    this.playhead = playhead;
    this.root = root;
    this.session = session;
    this.drawers = drawers;
    this.list = el("div", { class: "cs-choices" });
    this.button = drawers.opener(PRESETS, "Presets", chevron());
    this.line = el("p", { class: "cs-to-notice", "data-testid": "to-notice", role: "status" });
    /** The names of those in the list. */
    this.listed = "";
    this.teaches = "";
    // After an undo the line may be untrue. A stroke leaves it, or a phone's plot would move.
    session.onUndo.add(() => this.showLine(null));
    drawers.add(PRESETS, "Presets", this.list);
  }

  /**
   * @param {Menu} menu A menu comes with each new scene.
   * @param {string} [opened] The name of the preset that the scene is, if it is one.
   */
  offer({ presets, teaches }, opened) {
    const preset = presets.find(({ name }) => name === opened) ?? null;
    const names = JSON.stringify(presets.map(({ name }) => name));
    if (names !== this.listed) this.list.replaceChildren(...presets.map((one) => this.choice(one)));
    this.listed = names;
    this.teaches = teaches;
    this.showLine(preset);
    // A low screen has no room for the line.
    if (preset && this.screen.layout === "low") this.notices.say(preset.to_notice);
  }

  /** @param {Preset | null} preset With none, the line says what the page teaches. */
  showLine(preset) {
    if (!preset && this.line.textContent === this.teaches) return;
    const said = preset && [el("strong", {}, preset.name), ...prose(preset.to_notice)];
    this.line.replaceChildren(...(said ?? [this.teaches]));
    this.root.classList.toggle("cs-in-preset", Boolean(preset));
    for (const button of this.list.querySelectorAll("button"))
      setPressed(button, button.textContent === preset?.name);
  }

  refresh() {
    const { changeable, predicting } = this.playhead;
    this.drawers.offer(PRESETS, changeable && this.list.hasChildNodes());
    // What there is to notice would give the answers away.
    if (predicting) this.showLine(null);
  }

  /** @param {Preset} preset */
  choice(preset) {
    return describedChoice(preset.name, preset.to_notice, () => {
      this.session.order({ command: { kind: "UsePreset", name: preset.name }, slot: "preset" });
      this.drawers.dismiss(PRESETS);
    });
  }
}

/**
 * Returns an entry of a drawer's list: a button, with a line under it.
 * @param {string} name
 * @param {string} line
 * @param {() => void} onclick
 */
export function describedChoice(name, line, onclick) {
  const button = el("button", { type: "button", "aria-description": line, onclick }, name);
  return el("div", {}, button, el("p", {}, line));
}
