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
    /** @type {Preset | null} The one that has been clicked, until its scene arrives. */
    this.awaited = null;
    /** The names of those in the list. */
    this.listed = "";
    drawers.add(PRESETS, "Presets", this.list);
  }

  /** @param {Menu} menu A menu comes with each new scene. */
  offer({ presets, teaches }) {
    const { awaited } = this;
    const names = JSON.stringify(presets.map(({ name }) => name));
    if (names !== this.listed) this.list.replaceChildren(...presets.map((one) => this.choice(one)));
    this.listed = names;
    for (const [place, button] of this.list.querySelectorAll("button").entries())
      setPressed(button, presets[place].name === awaited?.name);
    const said = awaited
      ? [el("strong", {}, awaited.name), ...prose(awaited.to_notice)]
      : [teaches];
    this.line.replaceChildren(...said);
    this.root.classList.toggle("cs-in-preset", Boolean(awaited));
    // A low screen has no room for the line.
    if (awaited && this.screen.layout === "low") this.notices.say(awaited.to_notice);
    this.awaited = null;
  }

  refresh() {
    this.button.hidden = !this.playhead.changeable || !this.list.hasChildNodes();
  }

  /** @param {Preset} preset */
  choice(preset) {
    return describedChoice(preset.name, preset.to_notice, () => {
      this.awaited = preset;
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
