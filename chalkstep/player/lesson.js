/** The open lesson. It lives in this tab's storage, so it outlasts pages, reloads and the server. */

/** @import {Player} from "./player.js" */

import { Address } from "./address.js";
import { dataUrl, download, el, iconButton, openDialog, textButton } from "./dom.js";
import { recall, remember } from "./storage.js";

const STORED = "chalkstep-lesson";
const LARGEST_FILE = 20 * 2 ** 20;

/** @typedef {{link: string, caption: string, clicks: number}} Slide */

export class Lesson {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /**
     * `slides` are the user's own. A `shipped` lesson plays in their place, and leaves them alone.
     * @type {{title: string, slides: Slide[], shipped?: Slide[] | null, unsaved?: boolean,
     *   at: number | null, clicked: number}}
     */
    this.state = (player.server.post && recall("sessionStorage", STORED)) || {
      title: "",
      slides: [],
      at: null,
      clicked: 0,
    };
    const page = this.slides[this.state.at ?? -1]?.link.split("?")[0];
    /** Whether the user has left the scene for another page. */
    this.astray = Boolean(page) && !location.pathname.endsWith(`/${page}`);
    /** The button that has said what it would discard, and does so if pressed again. */
    this.warned = "";
    this.caption = el("p", { "data-testid": "caption", "aria-live": "polite" });
    this.counter = el("span", { class: "cs-counter" });
    this.element = el(
      "section",
      { class: "cs-lesson", "aria-label": "Lesson", hidden: true },
      this.caption,
      iconButton("back", "Previous scene", () => this.turn(-1)),
      this.counter,
      iconButton("next", "Next scene", () => this.turn(1)),
      iconButton("close", "Leave the lesson", () => this.change({ at: null })),
    );
    this.list = el("ol", { class: "cs-slides" });
    this.status = el("p", { role: "status", class: "cs-status" });
    this.show();
  }

  get playing() {
    return this.state.at !== null;
  }

  /** The scenes that play. */
  get slides() {
    return this.state.shipped ?? this.state.slides;
  }

  /** @param {Slide[]} shipped A built-in lesson, whose first scene is in view. */
  begin(shipped) {
    this.astray = false;
    this.change({ shipped, at: 0, clicked: 0 });
  }

  /** @param {Partial<Lesson["state"]>} changes */
  change(changes) {
    Object.assign(this.state, changes.slides && { unsaved: changes.slides.length > 0 }, changes);
    if (!remember("sessionStorage", STORED, this.state))
      this.player.say("This browser would not store the lesson. Save it before you change page.");
    this.show();
  }

  show() {
    const { slides, at } = this.state;
    this.element.hidden = at === null;
    this.caption.textContent = this.astray
      ? "The lesson is on another page. These arrows lead back to it."
      : (this.slides[at ?? -1]?.caption ?? "");
    this.counter.textContent = `scene ${(at ?? 0) + 1} of ${this.slides.length}`;
    this.list.replaceChildren(...slides.map((slide, place) => this.entry(slide, place)));
  }

  /** @param {number} direction */
  turn(direction) {
    this.go((this.state.at ?? 0) + (this.astray ? 0 : direction), this.state.shipped);
  }

  /**
   * @param {number} at
   * @param {Slide[] | null} shipped
   */
  go(at, shipped = null) {
    const slide = (shipped ?? this.state.slides)[at];
    if (!slide) return;
    this.astray = false;
    this.change({ shipped, at, clicked: 0 });
    this.player.server.ask({ patch: { slide: slide.link } });
  }

  /**
   * A clicker has two keys: they step as often as the scene asks, and then change scene.
   * @param {number} direction
   */
  click(direction) {
    const { player, state } = this;
    const clicked = state.clicked + direction;
    if (!player.server.idle && player.server.connected) return;
    if (player.quiz.posed && direction > 0) return player.quiz.reveal();
    const within = clicked >= 0 && clicked <= this.slides[state.at ?? 0].clicks;
    if (!within && player.server.connected) return this.turn(direction);
    if (within) this.change({ clicked });
    player.seek(player.wanted + direction);
  }

  openEditor() {
    const { player, state } = this;
    const title = el("input", {
      value: state.title,
      oninput: () => this.change({ title: title.value }),
    });
    const caption = el("textarea", { rows: 2 });
    const clicks = el("input", { type: "number", min: 0, max: 1000, value: 0 });
    const file = el("input", {
      type: "file",
      accept: ".txt,text/plain",
      hidden: true,
      onchange: () => this.open(file.files?.[0], dialog),
    });
    const add = async () => {
      const modes = [...player.modes].filter((mode) => mode !== "present");
      const { link } = await this.request({ state: Address.state(modes, player.linkedStep) });
      const count = Math.max(0, Math.min(1000, Math.round(clicks.valueAsNumber || 0)));
      if (link)
        this.change({ slides: [...state.slides, { link, caption: caption.value, clicks: count }] });
      caption.value = "";
    };
    const save = async () => {
      const { file } = await this.request({ save: { title: state.title, slides: state.slides } });
      if (!file) return;
      const name = state.title.replace(/[^\p{L}\d]+/gu, " ").trim() || "lesson";
      download(`${name}.txt`, new Blob([file]));
      this.change({ unsaved: false });
    };
    const clear = () => {
      title.value = "";
      this.change({ title: "", slides: [], at: null });
    };
    this.status.textContent = this.warned = "";
    const dialog = openDialog(
      player.root,
      "Build a lesson",
      el("label", {}, "Title", title),
      this.list,
      el("label", {}, "Caption for this scene", caption),
      el("label", { class: "cs-row" }, "Clicker steps before the next scene", clicks),
      el(
        "div",
        { class: "cs-row" },
        textButton("Add this scene", add, { class: "cs-text-button cs-primary" }),
        textButton("Start", () => {
          dialog.close();
          this.go(0);
        }),
        textButton("Save", () => state.slides.length && save()),
        this.discarding("Open", () => file.click()),
        this.discarding("New", clear),
        file,
      ),
      this.status,
      el("p", { class: "cs-note" }, "A saved lesson contains its scenes' data."),
    );
  }

  /**
   * A button that replaces the lesson, and so asks first if that has not been saved.
   * @param {string} name
   * @param {() => void} act
   */
  discarding(name, act) {
    return textButton(name, () => {
      const asking = this.state.unsaved && this.warned !== name;
      this.warned = asking ? name : "";
      this.status.textContent = asking
        ? `This lesson is not saved. Press ${name} again to discard it.`
        : "";
      if (!asking) act();
    });
  }

  /**
   * @param {Slide} slide
   * @param {number} place
   */
  entry(slide, place) {
    const others = this.state.slides.toSpliced(place, 1);
    const caption = el("input", { value: slide.caption, "aria-label": `Caption ${place + 1}` });
    caption.onchange = () =>
      this.change({ slides: others.toSpliced(place, 0, { ...slide, caption: caption.value }) });
    return el(
      "li",
      { class: "cs-row" },
      textButton(`${place + 1}. ${slide.link.split("?")[0].replaceAll("_", " ")}`, () =>
        this.go(place),
      ),
      caption,
      iconButton("up", "Move up", () =>
        this.change({ slides: others.toSpliced(Math.max(0, place - 1), 0, slide), at: null }),
      ),
      iconButton("clear", "Remove", () => this.change({ slides: others, at: null })),
    );
  }

  /** @param {object} wish */
  async request(wish) {
    const reply = await this.player.server.wish("lesson", wish);
    this.status.textContent = reply.error ?? "";
    return reply;
  }

  /**
   * @param {File | undefined} file
   * @param {HTMLDialogElement} dialog
   */
  async open(file, dialog) {
    if (!file) return;
    // One byte over is enough for Python to refuse it by name.
    const url = await dataUrl(file.slice(0, LARGEST_FILE + 1));
    const { opened } = await this.request({ open: url.split(",")[1] ?? "" });
    if (!opened) return;
    dialog.close();
    this.change({ ...opened, unsaved: false });
    this.go(0);
  }
}
