/** The dialog in which a lesson is built, saved and opened. */

/** @import {Slide} from "../protocol.js" */
/** @import {Lesson, Own} from "./lesson.js" */
/** @import {Needs} from "../services.js" */

import { base64Of, save } from "../base/bytes.js";
import { deleteForGood, el, iconButton, onOneClick, openDialog, textButton } from "../base/dom.js";
import { refusalTo } from "../engine/engine.js";
import { Job } from "../export/job.js";

const LARGEST_FILE = 20 * 2 ** 20;
const MOST_CLICKS = 1000;

export class LessonEditor {
  /**
   * @param {Needs<"root" | "engine" | "playhead" | "session" | "address">} services
   * @param {Lesson} lesson
   */
  constructor({ root, engine, playhead, session, address }, lesson) {
    this.root = root;
    this.engine = engine;
    this.playhead = playhead;
    this.session = session;
    this.address = address;
    this.lesson = lesson;
    this.isAdding = false;
    /** @type {{place: number, slide: Slide}[]} */
    this.removed = [];
    this.list = el("ol", { class: "cs-slides" });
    this.earlier = el("ul", { class: "cs-own-tables", "aria-label": "Earlier lessons" });
    this.wholeTable = el("input", { type: "checkbox" });
    this.status = el("p", { role: "status", class: "cs-fault" });
    this.showError = refusalTo((reason) => this.status.replaceChildren(reason));
    this.job = new Job(this.engine);
    const keepDraft = () => lesson.rewrite({ draft: this.caption.value });
    this.caption = el("textarea", { rows: 2, oninput: keepDraft }, lesson.own.draft ?? "");
    this.clicks = clicksField(0);
    this.title = el("input", { oninput: () => lesson.rewrite({ title: this.title.value }) });
    const file = el("input", {
      type: "file",
      accept: ".txt,text/plain",
      hidden: true,
      onchange: () => {
        this.open(file.files?.[0]);
        // Otherwise the browser would ignore the same file after the user has corrected it.
        file.value = "";
      },
    });
    const add = onOneClick(() => this.add());
    this.dialog = openDialog(
      this.root,
      "Build a lesson",
      el("p", { class: "cs-note" }, "For this page's ready-made lesson, press Guided tour."),
      el("label", {}, "Title", this.title),
      this.list,
      el("label", {}, "Caption for this scene", this.caption),
      el("label", { class: "cs-row" }, "Clicker steps before the next scene", this.clicks),
      el(
        "label",
        { class: "cs-tick", hidden: !this.session.hasUnusedColumns },
        this.wholeTable,
        "Put the whole table in this scene, unused columns too",
      ),
      el(
        "div",
        { class: "cs-flow" },
        textButton("Add this scene", add, { class: "cs-text-button cs-primary" }),
        this.needingScenes("Start", () => {
          this.dialog.close();
          lesson.go(0);
        }),
        this.needingScenes("Save", () => this.save()),
        this.needingScenes("Save as HTML", () => this.pack()),
        textButton("Open", () => file.click()),
        textButton("New", () => this.replace({ title: "", slides: [] })),
        file,
      ),
      this.status,
      this.job.element,
      this.earlier,
      el(
        "p",
        { class: "cs-note" },
        "A saved lesson contains the columns that its scenes use. As HTML it plays offline, but cannot be edited.",
      ),
    );
    this.show();
  }

  show() {
    this.list.replaceChildren(...this.lesson.own.slides.map((one, at) => this.entry(one, at)));
    this.earlier.replaceChildren(...this.lesson.earlier.map((pair) => this.earlierEntry(...pair)));
    this.title.value = this.lesson.own.title;
  }

  /** @param {Own} lesson */
  replace(lesson) {
    this.status.replaceChildren();
    this.removed = [];
    this.lesson.replace(lesson);
    this.show();
  }

  /** @param {Slide[]} slides */
  rearrange(slides) {
    this.status.replaceChildren();
    this.lesson.rewrite({ slides });
    this.lesson.change({ at: null });
    this.show();
    this.offerRemoved();
  }

  /**
   * @param {number} place
   * @param {Slide} slide
   */
  remove(place, slide) {
    this.removed.push({ place, slide });
    this.rearrange(this.lesson.own.slides.toSpliced(place, 1));
  }

  /** Offers the scene that was removed last, and after it each of the others. */
  offerRemoved() {
    const latest = this.removed.at(-1);
    if (!latest) return;
    const putBack = () => {
      this.removed.pop();
      this.rearrange(this.lesson.own.slides.toSpliced(latest.place, 0, latest.slide));
    };
    const said = `Scene ${latest.place + 1} is removed. `;
    this.status.replaceChildren(said, textButton("Put it back", putBack));
  }

  async add() {
    if (this.isAdding) return;
    this.isAdding = true;
    const { engine, session, address } = this;
    const { modes, linkedStep } = this.playhead;
    const state = address.state(
      [...modes].filter((mode) => mode !== "present"),
      linkedStep,
    );
    const [caption, clicks] = [
      this.caption.value.replace(/\s+/g, " ").trim(),
      clicksIn(this.clicks),
    ];
    this.caption.value = this.status.textContent = "";
    const [scene, whole_table] = [await session.state(), this.wholeTable.checked];
    const asked = engine.ask({ kind: "MakeSlide", scene, state, whole_table });
    const slide = await asked.catch(this.showError);
    this.isAdding = false;
    if (slide)
      this.lesson.rewrite({ slides: [...this.lesson.own.slides, { ...slide, caption, clicks }] });
    else this.caption.value ||= caption;
    this.lesson.rewrite({ draft: this.caption.value });
    this.show();
  }

  async save() {
    const { title, slides } = this.lesson.own;
    const file = await this.engine
      .ask({ kind: "WriteLesson", lesson: { kind: "Lesson", title, slides } })
      .catch(this.showError);
    if (file) save(file);
  }

  async pack() {
    const { title, slides } = this.lesson.own;
    await this.job.save({ kind: "PackLesson", lesson: { kind: "Lesson", title, slides } });
  }

  /** @param {File | undefined} chosen */
  async open(chosen) {
    if (!chosen) return;
    // One byte over the limit is enough for Python to say that the file is too large.
    const file = await base64Of(chosen.slice(0, LARGEST_FILE + 1));
    const opened = await this.engine.ask({ kind: "ReadLesson", file }).catch(this.showError);
    if (!opened) return;
    this.dialog.close();
    this.lesson.replace(opened);
    this.lesson.go(0);
  }

  /**
   * @param {string} name
   * @param {() => void} act
   */
  needingScenes(name, act) {
    return textButton(name, () => {
      const isEmpty = !this.lesson.own.slides.length;
      this.status.textContent = isEmpty ? "The lesson has no scene yet. Press Add this scene." : "";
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
      this.lesson.forget(name);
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
    const { lesson } = this;
    const others = () => lesson.own.slides.toSpliced(place, 1);
    const caption = el("input", { value: slide.caption, "aria-label": `Caption ${place + 1}` });
    const clicks = clicksField(slide.clicks ?? 0);
    clicks.title = clicks.ariaLabel = `Clicks in scene ${place + 1}`;
    const edited = () => ({ ...slide, caption: caption.value, clicks: clicksIn(clicks) });
    const page = slide.link.split("?")[0];
    caption.oninput = clicks.oninput = () =>
      lesson.rewrite({ slides: others().toSpliced(place, 0, edited()) });
    return el(
      "li",
      { class: "cs-row" },
      textButton(`${place + 1}. ${slide.title || page}`, () => lesson.go(place)),
      caption,
      el("label", { class: "cs-row" }, clicks, "clicks"),
      iconButton("up", "Move up", () =>
        this.rearrange(others().toSpliced(Math.max(0, place - 1), 0, edited())),
      ),
      iconButton(
        "clear",
        "Remove",
        onOneClick(() => this.remove(place, edited())),
      ),
    );
  }
}

/** @param {number} value */
function clicksField(value) {
  return el("input", { type: "number", min: 0, max: MOST_CLICKS, value });
}

/** @param {HTMLInputElement} field */
function clicksIn({ valueAsNumber }) {
  return Math.max(0, Math.min(MOST_CLICKS, Math.round(valueAsNumber || 0)));
}
