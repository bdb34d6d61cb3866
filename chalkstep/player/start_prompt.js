/**
 * The prompt beside the sentence. It has a button that steps through the run, and a hint to draw.
 */

/** @import {Needs} from "./services.js" */
/** @import {Tools} from "./stage/tools.js" */

import { el, setText, textButton } from "./base/dom.js";

const BY_KEYS = matchMedia("(hover: none)").matches ? "" : "or use the ← → keys";

export class StartPrompt {
  /**
   * @param {Needs<"playhead" | "session">} services
   * @param {Tools} tools
   */
  constructor({ playhead, session }, tools) {
    this.playhead = playhead;
    this.session = session;
    this.tools = tools;
    tools.onRefresh.add(() => this.show());
    const onward = () => playhead.seek(playhead.atEnd ? 0 : playhead.wanted + 1);
    this.button = textButton("", onward, { class: "cs-text-button cs-primary" });
    this.invitation = el("p");
    this.element = el("div", { class: "cs-start" }, this.button, this.invitation);
  }

  show() {
    const { session } = this;
    const { drawing, tool } = this.tools;
    const { step, last, changeable } = this.playhead;
    const isResult = step === last;
    this.button.hidden = !last;
    setText(this.button, isResult ? "Step through it" : "Continue");
    const canDraw = drawing.plane && !drawing.plane.locked;
    const otherwise = session.scene?.table ? "pick a shape to draw on" : "change the numbers";
    const offer = canDraw ? "click the plot to draw points" : otherwise;
    const isOffered = changeable && last && (tool === "add" || !canDraw);
    setText(this.invitation, !isResult ? BY_KEYS : isOffered ? `or ${offer}` : "");
  }
}
