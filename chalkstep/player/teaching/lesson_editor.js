/** The dialog in which a lesson is built, saved and opened. */

/** @import {Slide} from "../protocol.js" */
/** @import {Needs} from "../services.js" */
/** @import {Lesson} from "./lesson.js" */
/** @import {Own} from "./own_lesson.js" */

import { base64Of, save } from "../base/bytes.js";
import { copyLink } from "../base/clipboard.js";
import {
  deleteForGood,
  el,
  iconButton,
  labelled,
  onOneClick,
  openDialog,
  textButton,
} from "../base/dom.js";
import { LARGEST_FILE } from "../constants.js";
import { refusalTo } from "../engine/engine.js";
import { Job } from "../export/job.js";
import { clicksField, clicksIn } from "./clicks_field.js";
import { FramingForm } from "./framing_form.js";
import { SceneEditor } from "./scene_editor.js";
import { baseForOthers, reachOf } from "./share.js";

const ABOUT =
  "Captions take Markdown, and LaTeX between dollar signs. A saved lesson or its link contains " +
  "the columns that its scenes use, and its answers.";

export class LessonEditor {
  /**
   * @param {Needs<"root" | "host" | "engine" | "playhead" | "session" | "address" | "framing" | "store">} services
   * @param {Lesson} lesson
   * @param {boolean} hasTour
   */
  constructor(services, lesson, hasTour) {
    const { root, engine, session, framing, store } = services;
    const { own } = lesson;
    this.services = services;
    this.engine = engine;
    this.lesson = lesson;
    this.own = own;
    this.isCapturing = false;
    this.list = el("ol", { class: "cs-slides" });
    this.earlier = el("ul", { class: "cs-own-tables", "aria-label": "Earlier lessons" });
    this.wholeTable = el("input", { type: "checkbox" });
    this.status = el("p", { role: "status", class: "cs-fault" });
    this.showError = refusalTo((reason) => this.say(reason));
    this.link = el("input", { readonly: true, hidden: true, "aria-label": "The lesson's link" });
    this.job = new Job(engine);
    const keepDraft = () => own.rewrite({ draft: this.caption.value });
    this.caption = el("textarea", { rows: 2, oninput: keepDraft }, own.current.draft ?? "");
    this.clicks = clicksField(0);
    this.title = el("input", { oninput: () => own.rewrite({ title: this.title.value }) });
    this.undo = iconButton("undo", "Undo the last edit", () => this.undoOrRedo(-1));
    this.redo = iconButton("redo", "Redo the edit", () => this.undoOrRedo(1));
    const parts = new FramingForm(services);
    const add = onOneClick(() => this.add());
    this.dialog = openDialog(
      root,
      "Build a lesson",
      el(
        "p",
        { class: "cs-note", hidden: !hasTour },
        "For this page's ready-made lesson, press Guided tour.",
      ),
      el(
        "div",
        { class: "cs-row cs-title-row" },
        labelled("Title", this.title),
        this.undo,
        this.redo,
      ),
      this.list,
      labelled("Caption for this scene", this.caption),
      labelled("Clicker steps before the next scene", this.clicks, "cs-row"),
      parts.element,
      el(
        "label",
        { class: "cs-tick", hidden: !session.hasUnusedColumns },
        this.wholeTable,
        "Put the whole table in this scene, unused columns too",
      ),
      el(
        "div",
        { class: "cs-flow" },
        textButton("Add this scene", add, { class: "cs-text-button cs-primary" }),
        this.needingScenes("Start", () => this.leaveFor(() => lesson.start())),
        this.needingScenes("Copy link", () => this.share()),
        this.needingScenes("Save", () => this.save()),
        this.needingScenes("Save as HTML", () =>
          this.job.save({ kind: "PackLesson", lesson: own.message }),
        ),
        ...this.opener(),
        textButton("New", () => this.replace({ title: "", slides: [] })),
      ),
      this.link,
      this.status,
      this.job.element,
      this.earlier,
      el("p", { class: "cs-note" }, ABOUT),
    );
    this.dialog.onkeydown = (event) => this.takeUndoKey(event);
    parts.endWith(this.dialog);
    // The list's fields and buttons name scenes by place, so it must follow another tab's edits.
    const stopFollowing = store.listen(
      (group, _, elsewhere) => group === "lesson" && elsewhere && this.show(),
    );
    this.dialog.addEventListener("close", stopFollowing);
    // The user had to leave the playing scene's chosen parts to reach this dialog. This restores them.
    const chosen = new URLSearchParams(lesson.slide?.link.split("?")[1]).get("show");
    if (chosen && !lesson.isOnOtherPage) {
      framing.take({ show: /** @type {typeof framing.show} */ (chosen.split(",")) });
      parts.suggest();
    }
    this.show();
  }

  opener() {
    const file = el("input", { type: "file", accept: ".txt,text/plain", hidden: true });
    file.onchange = () => {
      this.open(file.files?.[0]);
      // Otherwise the browser would ignore the same file after the user has corrected it.
      file.value = "";
    };
    return [textButton("Open", () => file.click()), file];
  }

  show() {
    const { own } = this;
    this.list.replaceChildren(...own.slides.map((one, at) => this.entry(one, at)));
    this.earlier.replaceChildren(...own.earlier.map((pair) => this.earlierEntry(...pair)));
    this.title.value = own.current.title;
    this.showEdit();
  }

  /** An edit makes any link that was copied out of date. */
  showEdit() {
    this.undo.disabled = !this.own.undoable.length;
    this.redo.disabled = !this.own.redoable.length;
    this.link.hidden = true;
    this.say("");
  }

  /** @param {string} text */
  say(text, isFault = true) {
    this.status.className = isFault ? "cs-fault" : "cs-status";
    this.status.textContent = text;
  }

  /** @param {() => void} play */
  leaveFor(play) {
    this.dialog.close();
    play();
  }

  /** @param {Own} lesson */
  replace(lesson) {
    this.own.replace(lesson);
    this.lesson.stop();
    this.show();
  }

  /**
   * @param {Slide[]} slides
   * @param {number} place The scene that the keyboard is to stay with.
   */
  rearrange(slides, place) {
    const pressed = document.activeElement?.ariaLabel;
    this.own.edit(slides);
    this.lesson.stop();
    this.show();
    const buttons = this.list.children[place]?.querySelectorAll("button") ?? [];
    ([...buttons].find((one) => one.ariaLabel === pressed && !one.disabled) ?? this.undo).focus();
  }

  /** @param {number} direction */
  undoOrRedo(direction) {
    this.own.undoOrRedo(direction);
    this.lesson.stop();
    this.show();
    if (!this.dialog.querySelector(":focus:enabled"))
      (direction < 0 ? this.redo : this.undo).focus();
  }

  /** @param {KeyboardEvent} event A field has an undo of its own. */
  takeUndoKey(event) {
    const isTyping = /** @type {Element} */ (event.target).matches("input, textarea");
    if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    this.undoOrRedo(event.shiftKey ? 1 : -1);
  }

  /** Returns the scene in view, or nothing if it is refused or is being taken already. */
  async capture() {
    if (this.isCapturing) return undefined;
    this.isCapturing = true;
    const { session, address, playhead } = this.services;
    const modes = [...playhead.modes].filter((mode) => mode !== "present");
    const state = address.state(modes, playhead.linkedStep);
    const [scene, whole_table] = [await session.state(), this.wholeTable.checked];
    const asked = this.engine.ask({ kind: "MakeSlide", scene, state, whole_table });
    const slide = await asked.catch(this.showError);
    this.isCapturing = false;
    return slide;
  }

  async add() {
    const [caption, clicks] = [this.caption.value.trim(), clicksIn(this.clicks)];
    this.caption.value = "";
    const slide = await this.capture();
    if (!slide) this.caption.value ||= caption;
    this.own.rewrite({ draft: this.caption.value });
    if (!slide) return;
    this.own.edit([...this.own.slides, { ...slide, caption, clicks }]);
    this.show();
    this.list.scrollTop = this.list.scrollHeight;
  }

  /** @param {number} place This scene keeps its words, and takes all else from the one in view. */
  async retake(place) {
    const { link, title } = (await this.capture()) ?? {};
    const { slides } = this.own;
    if (link && slides[place])
      this.rearrange(slides.with(place, { ...slides[place], link, title }), place);
  }

  async save() {
    const asked = this.engine.ask({ kind: "WriteLesson", lesson: this.own.message });
    const file = await asked.catch(this.showError);
    if (file) save(file);
  }

  async share() {
    const [lesson, base] = [this.own.message, baseForOthers(this.services)];
    const shared = await this.engine
      .ask({ kind: "ShareLesson", lesson, base })
      .catch(this.showError);
    if (!shared) return;
    Object.assign(this.link, { value: shared.link, hidden: false });
    const reach = reachOf(shared.link, this.services.host, "under Share");
    this.say(`${await copyLink(this.link)} ${reach}`, false);
  }

  /** @param {File | undefined} chosen */
  async open(chosen) {
    if (!chosen) return;
    // One byte over the limit is enough for Python to say that the file is too large.
    const file = await base64Of(chosen.slice(0, LARGEST_FILE + 1));
    const opened = await this.engine.ask({ kind: "ReadLesson", file }).catch(this.showError);
    if (!opened) return;
    this.replace(opened);
    if (opened.fault) this.say(opened.fault);
    else this.leaveFor(() => this.lesson.start());
  }

  /**
   * @param {string} name
   * @param {() => void} act
   */
  needingScenes(name, act) {
    return textButton(name, () => {
      const isEmpty = !this.own.slides.length;
      this.say(isEmpty ? "The lesson has no scene yet. Press Add this scene." : "");
      if (!isEmpty) act();
    });
  }

  /**
   * @param {string} name
   * @param {Own} lesson
   */
  earlierEntry(name, lesson) {
    const { length } = lesson.slides;
    const told = `${lesson.title || "Untitled lesson"}: ${length} scene${length === 1 ? "" : "s"}`;
    const sure = deleteForGood(() => {
      this.own.forget(name);
      this.show();
    });
    const ask = textButton("Delete", () => ask.replaceWith(sure));
    const bringBack = textButton(
      "Bring back",
      onOneClick(() => this.replace(lesson)),
    );
    return el("li", { class: "cs-row" }, el("span", {}, told), bringBack, ask);
  }

  /**
   * @param {Slide} slide
   * @param {number} place
   */
  entry(slide, place) {
    const { own } = this;
    const words = new SceneEditor(this.engine, slide, place + 1, (edited, field) => {
      own.edit(own.slides.with(place, edited), field);
      this.showEdit();
    });
    const others = () => own.slides.toSpliced(place, 1);
    const moveTo = (/** @type {number} */ to) => () =>
      this.rearrange(others().toSpliced(to, 0, words.slide), to);
    const [up, down] = [
      iconButton("up", "Move up", moveTo(place - 1)),
      iconButton("down", "Move down", moveTo(place + 1)),
    ];
    up.disabled = place === 0;
    down.disabled = place === own.slides.length - 1;
    const duplicate = () => this.rearrange(own.slides.toSpliced(place, 0, words.slide), place + 1);
    const name = `${place + 1}. ${slide.title || slide.link.split("?")[0]}`;
    const buttons = el(
      "div",
      { class: "cs-flow" },
      textButton(name, () => this.leaveFor(() => this.lesson.go(place))),
      el("label", { class: "cs-row" }, words.clicks, "clicks"),
      up,
      down,
      iconButton("copy", "Duplicate", onOneClick(duplicate)),
      iconButton("camera", "Replace with the scene in view", () => this.retake(place)),
      iconButton(
        "clear",
        "Remove",
        onOneClick(() => this.rearrange(others(), place)),
      ),
    );
    return el("li", { "aria-label": `Scene ${place + 1}` }, buttons, words.element);
  }
}
