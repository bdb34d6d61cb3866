/** The drawer beside the picture, which shows the page's idea or all the terms of a sum. */

/** @import {Frame} from "../types.js" */
/** @import {Note} from "../vocabulary.js" */
/** @import {Needs} from "../services.js" */

import { el, iconButton } from "../base/dom.js";
import { Signal } from "../base/signal.js";
import { refusalTo } from "../engine/engine.js";
import { readBlocks } from "../engine/film.js";
import { setBlocks } from "./blocks.js";

export class Drawer {
  /** @param {Needs<"root" | "playhead" | "session" | "engine" | "notices">} services */
  constructor({ root, playhead, session, engine, notices }) {
    this.root = root;
    this.playhead = playhead;
    this.session = session;
    this.engine = engine;
    this.notices = notices;
    this.title = el("h2");
    this.body = el("div", { class: "cs-blocks", tabindex: 0, role: "group", "aria-label": "Text" });
    this.element = el(
      "section",
      { class: "cs-drawer", "data-testid": "drawer", hidden: true },
      el(
        "header",
        {},
        this.title,
        iconButton("close", "Put it away", () => this.close()),
      ),
      this.body,
    );
    /** @type {{label: string, panel: string} | null} */
    this.sum = null;
    /** The film and step whose terms are in view. */
    this.shown = "";
    /** @type {Frame | null} */
    this.frame = null;
    /** It has opened or closed. */
    this.onChange = new Signal();
    this.asking = new AbortController();
    this.root.addEventListener("click", ({ target }) => {
      const button = /** @type {Element} */ (target).closest(".cs-terms");
      const panel = button?.closest("[data-panel]")?.getAttribute("data-panel");
      if (button) this.toggleSum(button.textContent, panel ?? "");
    });
  }

  get holds() {
    return this.element.hidden ? "" : this.sum ? "sum" : "idea";
  }

  /**
   * @param {string} title An empty title closes the drawer.
   * @param {Drawer["sum"]} sum
   */
  open(title, sum = null) {
    this.asking.abort();
    this.sum = sum;
    this.shown = "";
    this.title.textContent = title;
    this.body.replaceChildren();
    this.element.hidden = !title;
    this.root.dataset.drawer = this.holds;
    this.onChange.emit();
    // On a phone it may be out of sight.
    if (title) this.element.scrollIntoView({ block: "nearest" });
  }

  close() {
    this.open("");
  }

  /** Called when the user goes to another page, or chooses other letters. */
  reset() {
    if (this.holds === "idea") this.openIdea();
    else this.close();
  }

  async openIdea() {
    this.open("The idea");
    const { page, letters } = this.playhead;
    const idea = await this.ask({ kind: "ReadIdea", page, letters });
    if (!idea) return;
    // The product's own text, which holds nothing of the user's.
    this.body.append(
      Object.assign(el("article", { class: "cs-idea" }), { innerHTML: idea.markup }),
    );
  }

  /**
   * @param {string} label
   * @param {string} panel
   */
  toggleSum(label, panel) {
    if (this.sum?.label === label && this.sum.panel === panel) return this.close();
    this.open(label, { label, panel });
    this.show(this.frame);
  }

  /** @param {Frame | null} frame */
  async show(frame) {
    this.frame = frame;
    const { sum } = this;
    const [step, shown] = [frame?.step ?? -1, `${this.playhead.film?.key} ${frame?.step}`];
    if (!sum || shown === this.shown) return;
    this.shown = shown;
    this.asking.abort();
    this.body.ariaBusy = "true";
    const scene = await this.session.state();
    if (shown !== this.shown) return;
    const reply = await this.ask({ kind: "OpenSum", scene, step, ...sum });
    const blocks = reply && (await readBlocks(reply.content));
    if (!blocks || shown !== this.shown) return;
    /** @type {Note} */
    const none = { kind: "Note", text: "This step has no such sum.", screen_only: false };
    setBlocks(this.body, blocks.length ? blocks : [none], null);
    this.body.ariaBusy = null;
  }

  /**
   * @template {import("../protocol.js").Request} Asked
   * @param {Asked} request
   */
  ask(request) {
    this.asking = new AbortController();
    return this.engine
      .ask(request, { signal: this.asking.signal })
      .catch(refusalTo((reason) => this.notices.say(reason)));
  }
}
