/** The way in, beside the sentence: one button that steps through the run, and a hint to draw. */

/** @import {Player} from "./player.js" */

import { el, setText, textButton } from "./base/dom.js";

export class Start {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const onward = () => player.seek(player.atEnd ? 0 : player.wanted + 1);
    this.button = textButton("", onward, { class: "cs-text-button cs-primary" });
    this.invitation = el("p");
    this.element = el("div", { class: "cs-start" }, this.button, this.invitation);
  }

  show() {
    const { step, last, sidebar, changeable, drawing, session } = this.player;
    const isResult = step === last;
    this.button.hidden = !last;
    setText(this.button, isResult ? "Step through it" : "Continue");
    const canDraw = drawing.plane && !drawing.plane.locked;
    const otherwise = session.held?.table ? "pick a shape to draw on" : "change the numbers";
    const offer = canDraw ? "click the plot to draw points" : otherwise;
    const isOffered = sidebar && changeable && last;
    setText(this.invitation, !isResult ? "or use the ← → keys" : isOffered ? `or ${offer}` : "");
  }
}
