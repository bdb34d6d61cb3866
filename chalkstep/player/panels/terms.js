/** Lists all the terms of a long sum, under the working. It stays open from step to step. */

/** @import {Frame} from "../types.js" */
/** @import {Needs} from "../services.js" */

import { el, iconButton } from "../base/dom.js";
import { Signal } from "../base/signal.js";
import { refusalTo } from "../engine/engine.js";
import { readBlocks } from "../engine/film.js";
import { setBlocks } from "./blocks.js";

export class Terms {
  /** @param {Needs<"root" | "playhead" | "session" | "engine" | "notices">} services */
  constructor({ root, playhead, session, engine, notices }) {
    this.root = root;
    this.playhead = playhead;
    this.session = session;
    this.engine = engine;
    this.notices = notices;
    this.title = el("h2");
    this.body = el("div", {
      class: "cs-blocks",
      tabindex: 0,
      role: "group",
      "aria-label": "Terms",
    });
    const close = iconButton("close", "Close the terms", () => {
      this.close();
      this.opener?.focus();
    });
    /** @type {HTMLElement | null} The working or the sheet that the sum was opened from. */
    this.opener = null;
    this.element = el(
      "section",
      { class: "cs-all-terms", "data-testid": "terms", hidden: true },
      el("header", {}, this.title, close),
      this.body,
    );
    /** @type {{label: string, panel: string} | null} */
    this.sum = null;
    /** The film and step whose terms are in view. */
    this.shown = "";
    /** @type {Frame | null} */
    this.frame = null;
    this.onOpen = new Signal();
    this.asking = new AbortController();
    root.addEventListener("click", ({ target }) => {
      const button = /** @type {Element} */ (target).closest(".cs-terms");
      const panel = button?.closest("[data-panel]")?.getAttribute("data-panel");
      if (!button) return;
      this.opener = button.closest(".cs-blocks[tabindex]");
      this.toggle(button.textContent, panel ?? "");
    });
  }

  /**
   * @param {string} label
   * @param {string} panel
   */
  toggle(label, panel) {
    const wasOpen = this.sum?.label === label && this.sum.panel === panel;
    this.close();
    if (wasOpen) return;
    this.sum = { label, panel };
    this.title.textContent = label;
    this.setShown(true);
    this.onOpen.emit();
    this.show(this.frame);
  }

  close() {
    this.asking.abort();
    this.sum = null;
    this.shown = "";
    this.body.replaceChildren();
    this.setShown(false);
  }

  /** @param {boolean} isShown */
  setShown(isShown) {
    this.element.hidden = !isShown;
    this.root.classList.toggle("cs-with-terms", isShown);
  }

  /** @param {Frame | null} frame */
  async show(frame) {
    this.frame = frame;
    const { sum } = this;
    const [step, shown] = [frame?.step ?? -1, `${this.playhead.film?.key} ${frame?.step}`];
    // The terms are not fetched until a drag has ended.
    if (!sum || shown === this.shown || !this.playhead.film?.panels) return;
    this.shown = shown;
    this.asking.abort();
    this.asking = new AbortController();
    const { signal } = this.asking;
    this.body.ariaBusy = "true";
    const scene = await this.session.state();
    const reply = await this.engine
      .ask({ kind: "OpenSum", scene, step, ...sum }, { signal })
      .catch(refusalTo((reason) => this.notices.say(reason)));
    const blocks = reply ? await readBlocks(reply.content) : [];
    if (signal.aborted) return;
    setBlocks(this.body, blocks, null);
    this.body.ariaBusy = null;
    // A step that has no such sum gives the room back, until one comes that has.
    this.setShown(blocks.length > 0);
  }
}
