/** The buttons that every page has, from The idea to Share. */

/** @import {Needs} from "../services.js" */

import { el, iconButton, setChildren, setPressed, setText, textButton } from "../base/dom.js";
import { Menu } from "../base/menu.js";
import { isDark, switchScheme } from "../base/scheme.js";
import { listKeys } from "../keys.js";
import { togglePresenting } from "./present.js";

export class Actions {
  /**
   * @param {Needs<"root" | "engine" | "playhead" | "commands" | "screen" | "framing">} services
   * @param {object} parts
   * @param {HTMLElement} parts.idea The button that opens the idea.
   * @param {HTMLElement[]} parts.thingsToTry The buttons that open the presets and the challenges.
   * @param {Element[]} parts.presentingButtons Other parts' buttons that Present shows.
   * @param {() => void} parts.startTour
   * @param {() => void} parts.openLesson
   * @param {() => void} parts.openExport
   * @param {() => void} parts.openShare
   */
  constructor({ root, engine, playhead, commands, screen, framing }, parts) {
    this.root = root;
    this.engine = engine;
    this.playhead = playhead;
    this.screen = screen;
    this.idea = parts.idea;
    this.thingsToTry = parts.thingsToTry;
    /** Whether the page has a lesson of its own. */
    this.hasTour = false;
    this.hasQuestions = true;
    const pin = () => commands.apply({ vs: playhead.films[1] ? "none" : "this" });
    this.tour = textButton("Guided tour", parts.startTour, { title: "Play this page's lesson" });
    this.predict = textButton("Predict", () => playhead.toggleMode("predict"), {
      title: "Hide what comes next, and ask for it",
    });
    this.present = textButton("Present", () => togglePresenting(playhead), {
      title: "Full screen (P)",
    });
    this.compare = textButton("Compare", pin, { title: "Pin this run, to see it beside another" });
    this.lesson = textButton("Lesson", parts.openLesson, { title: "Build a lesson of your own" });
    this.export = textButton("Export", parts.openExport, { title: "Keys, figures and worksheets" });
    this.share = textButton("Share", parts.openShare, { class: "cs-text-button cs-outlined" });
    this.theme = textButton("Dark theme", () => switchScheme(root));
    this.wholePage = iconButton("fit", "Show the whole page", () => framing.change({ show: [] }));
    this.wholePage.classList.add("cs-whole-page");
    // A page that frames some parts has no room for the rest.
    this.wholePage.hidden = top !== window;
    this.menuLabel = el("span");
    this.menu = new Menu([this.menuLabel]);
    this.element = el("div", { class: "cs-actions" });
    /** Holds the things to try, where the line over the pictures has room for them. */
    this.besideTheLine = el("div", { class: "cs-things-to-try" });
    this.whilePresenting = el(
      "div",
      { class: "cs-presenting" },
      ...parts.presentingButtons,
      iconButton("probe", "List the keys", () => listKeys(root)),
      iconButton("close", "Stop presenting", () => togglePresenting(playhead)),
    );
  }

  refresh() {
    const { playhead } = this;
    const { changeable, predicting } = playhead;
    const [online, locked] = [this.engine.online, playhead.modes.has("lock")];
    setPressed(this.theme, isDark(this.root));
    setPressed(this.predict, predicting);
    setPressed(this.compare, playhead.films.length > 1);
    this.predict.hidden = predicting ? locked : !this.hasQuestions;
    this.compare.hidden = this.lesson.hidden = !changeable;
    this.tour.hidden = !changeable || !this.hasTour;
    this.export.hidden = predicting && !changeable;
    this.share.hidden = this.idea.hidden = !online;
    this.root.classList.toggle("cs-alone", !online);
    this.arrange();
  }

  /** Puts in the menu whatever the screen has no room for. */
  arrange() {
    const { isCompact } = this.screen;
    const forLearning = [this.idea, this.tour, this.predict];
    const forTeaching = [this.present, this.compare, this.lesson, this.export, this.theme];
    const [presets, ...otherThings] = this.thingsToTry;
    setText(this.menuLabel, isCompact ? "Menu" : "Teach & export");
    const [inBar, inMenu] = isCompact
      ? [[presets], [...otherThings, ...forLearning, ...forTeaching]]
      : [forLearning, forTeaching];
    setChildren(this.besideTheLine, isCompact ? [] : this.thingsToTry);
    setChildren(this.menu.list, inMenu);
    setChildren(this.element, [...inBar, this.menu.element, this.share]);
  }
}
