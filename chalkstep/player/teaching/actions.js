/** The buttons that every page has, from The idea to Share. */

/** @import {Needs} from "../services.js" */
/** @import {Drawer} from "../panels/drawer.js" */

import { el, iconButton, setPressed, textButton } from "../base/dom.js";
import { listKeys } from "../keys.js";
import { togglePresenting } from "./present.js";

export class Actions {
  /**
   * @param {Needs<"root" | "engine" | "playhead" | "commands">} services
   * @param {object} parts
   * @param {Drawer} parts.drawer
   * @param {Element[]} parts.presentingButtons Other parts' buttons that Present shows.
   * @param {() => void} parts.openLesson
   * @param {() => void} parts.openExport
   * @param {() => void} parts.openShare
   */
  constructor(
    { root, engine, playhead, commands },
    { drawer, presentingButtons, openLesson, openExport, openShare },
  ) {
    this.root = root;
    this.engine = engine;
    this.playhead = playhead;
    const pin = () => commands.apply({ vs: playhead.films[1] ? "none" : "this" });
    drawer.onChange.add(() => setPressed(this.idea, drawer.holds === "idea"));
    this.idea = textButton("The idea", () =>
      drawer.holds === "idea" ? drawer.close() : drawer.openIdea(),
    );
    this.predict = textButton("Predict", () => this.playhead.toggleMode("predict"), {
      title: "Hide what comes next, and ask for it",
    });
    this.compare = textButton("Compare", pin, { title: "Pin this run, to see it beside another" });
    this.lesson = textButton("Lesson", openLesson);
    this.export = textButton("Export", openExport);
    this.share = textButton("Share", openShare, {
      class: "cs-text-button cs-outlined",
    });
    this.present = textButton("Present", () => togglePresenting(playhead), {
      title: "Full screen (P)",
    });
    this.element = el(
      "div",
      { class: "cs-actions" },
      this.idea,
      this.predict,
      this.compare,
      this.lesson,
      this.export,
      this.present,
      this.share,
    );
    this.whilePresenting = el(
      "div",
      { class: "cs-presenting" },
      ...presentingButtons,
      iconButton("probe", "List the keys", () => listKeys(root)),
      iconButton("close", "Stop presenting", () => togglePresenting(playhead)),
    );
  }

  refresh() {
    const comparing = this.playhead.films.length > 1;
    const [online, locked] = [this.engine.online, this.playhead.modes.has("lock")];
    setPressed(this.predict, this.playhead.predicting);
    setPressed(this.compare, comparing);
    this.predict.hidden = locked && this.playhead.predicting;
    this.compare.hidden = this.lesson.hidden = !this.playhead.changeable;
    this.export.hidden = this.playhead.predicting && !this.playhead.changeable;
    this.share.hidden = this.idea.hidden = !online;
    this.root.classList.toggle("cs-alone", !online);
  }
}
