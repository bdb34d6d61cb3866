/** Builds the parts of the page, lays them out, and keeps them all showing the playhead's step. */

/** @import {Arrival, Shown} from "./protocol.js" */
/** @import {OpenTable, Host, Lit} from "./types.js" */
/** @import {Decoded} from "./engine/film.js" */

import { el, reveal, setChildren, textButton } from "./base/dom.js";
import { setRowImages } from "./base/images.js";
import { openMenuIn } from "./base/menu.js";
import { applyScheme, isDark, SCHEME_CHANGED } from "./base/scheme.js";
import { Card } from "./card.js";
import { Controls } from "./controls/controls.js";
import { Hints } from "./hints.js";
import { listenForKeys } from "./keys.js";
import { onScreen } from "./on_screen.js";
import { Panels } from "./panels/panels.js";
import { TableNotes } from "./panels/table_notes.js";
import { Placement } from "./placement.js";
import { RunView } from "./run_view.js";
import { createServices } from "./services.js";
import { Drawing } from "./stage/drawing.js";
import { Handles } from "./stage/handles.js";
import { StageInput } from "./stage/input.js";
import { Tools } from "./stage/tools.js";
import { StartPrompt } from "./start_prompt.js";
import { Actions } from "./teaching/actions.js";
import { Chalk } from "./teaching/chalk.js";
import { Challenges } from "./teaching/challenges.js";
import { Clicker } from "./teaching/clicker.js";
import { Comparison } from "./teaching/compare.js";
import { openExport } from "./teaching/export.js";
import { Idea } from "./teaching/idea.js";
import { Lesson } from "./teaching/lesson.js";
import { LessonEditor } from "./teaching/lesson_editor.js";
import { OwnQuestion } from "./teaching/own_question.js";
import { followFullScreen, present } from "./teaching/present.js";
import { Presets } from "./teaching/presets.js";
import { Quiz } from "./teaching/quiz.js";
import { Share } from "./teaching/share.js";
import { Transport } from "./transport.js";
import { altersTable } from "./work/library.js";
import { describeOldTables, migrateOldTables } from "./work/migration.js";

const NOT_STORED =
  "This browser would not store your work, so a reload will lose it. " +
  "To keep it, use Share, or Download under Table.";

export class Player {
  /** @param {Host} host */
  constructor(host) {
    const root = el("div", {
      class: "cs-player",
      "data-testid": "player",
      "data-busy": Boolean(host.send),
    });
    const services = createServices(host, root);
    const { playhead, drawers } = services;
    this.root = root;
    /** The host puts this on its page. */
    this.element = el("div", {}, root);
    this.services = services;
    this.playhead = playhead;
    this.session = services.session;
    /** It is false while the parts are loading a reply. Requests to redraw are ignored meanwhile. */
    this.isLoaded = false;

    const drawing = new Drawing(services);
    /** @type {Tools} */
    const tools = new Tools(services, drawing, (direction) => this.chalk.takeUndo(direction));
    const handles = new Handles(services);
    this.drawing = drawing;
    this.tools = tools;
    this.handles = handles;

    const chalk = new Chalk(services, tools);
    const quiz = new Quiz(services, tools);
    const question = new OwnQuestion(services, tools);
    const lesson = new Lesson(services, question);
    const clicker = new Clicker(services, lesson, quiz);
    this.question = question;
    this.clicker = clicker;
    this.chalk = chalk;
    this.quiz = quiz;
    this.lesson = lesson;

    /** @type {(lit: Lit | null) => void} */
    const light = (lit) => this.runView.light(lit);
    const pointsInCaption = () => lesson.pointsInCaption;
    const forPictures = { ...services, tools, handles, light, pointsInCaption };
    this.runView = new RunView(forPictures, drawing);
    // The pinned run may use other rows or columns, so it has points of its own.
    const pinned = new RunView(forPictures, new Drawing(services), { isPinned: true });
    this.comparison = new Comparison(services, this.runView, pinned);
    this.panels = new Panels(forPictures);
    this.placement = new Placement(services, this.panels, this.runView.stageArea);
    new StageInput(services, this.runView.plane);

    this.hints = new Hints(root, () => this.runViews);
    this.startPrompt = new StartPrompt(services, tools);
    const { runView, comparison, placement } = this;
    this.card = new Card(services, {
      runView,
      comparison,
      quiz,
      question,
      smallPlace: placement.small,
    });
    this.tableNotes = new TableNotes(services);
    this.transport = new Transport(services);
    this.controls = host.send ? new Controls(services) : null;
    this.idea = new Idea(services);
    this.presets = new Presets(services);
    this.challenges = new Challenges(services, tools);
    this.strip = el("div", { class: "cs-strip" });
    this.actions = new Actions(services, {
      idea: this.idea.button,
      thingsToTry: [this.presets.button, this.challenges.button],
      startTour: () => lesson.startTour(),
      presentingButtons: [
        ...Object.values(chalk.buttons),
        placement.toggle,
        placement.workingToggle,
      ],
      openLesson: () => new LessonEditor(services, lesson, this.actions.hasTour),
      openExport: () => this.openExport(),
      openShare: () =>
        new Share(services, {
          isInLesson: lesson.playing,
          hasQuestions: this.actions.hasQuestions,
        }),
    });

    applyScheme();
    this.layOut();
    this.connect();
    listenForKeys(
      { root, playhead, drawers, tools, chalk, clicker, placement },
      this.transport.scrubber,
    );
  }

  /**
   * The current run's screen, and then the pinned run's if there is one.
   * @returns {RunView[]}
   */
  get runViews() {
    return this.comparison.runViews;
  }

  /** The order here is the keyboard's. styles/layout.css gives each part its place. */
  layOut() {
    const { actions, placement, transport, controls, card, chalk } = this;
    const { notices, drawers } = this.services;
    this.tools.palette.after(this.tableNotes.button);
    this.runView.stageArea.prepend(this.tools.element);
    transport.element.append(actions.whilePresenting);
    const openers = el("div", { class: "cs-openers" }, placement.modelButton, card.opener);
    if (controls) openers.append(controls.dataButton, controls.moreButton);
    this.strip.append(this.presets.line, actions.besideTheLine);
    this.root.append(
      actions.element,
      this.strip,
      this.lesson.element,
      ...[this.startPrompt.element, transport.element, transport.outcome],
      ...[this.comparison.element, this.runView.heading, placement.first, placement.second],
      card.element,
      el("div", { class: "cs-settings-row" }, controls?.row ?? "", openers),
      actions.wholePage,
      drawers.element,
      controls?.datasets.warning ?? "",
      ...[notices.progress, notices.toast, this.hints.element, chalk.surface, chalk.spot],
    );
  }

  /** Subscribes to the events that concern more than one part. */
  connect() {
    const { host, store, playhead, address, session, framing } = this.services;
    playhead.onMove.add((skipped) => {
      this.show(skipped);
      address.update();
      session.fetchTheRest();
    });
    playhead.onRedraw.add(() => this.isLoaded && this.show());
    playhead.onModeChange.add(() => {
      openMenuIn(this.root)?.hidePopover();
      const hasStoppedPresenting = this.root.popover && !playhead.modes.has("present");
      if (hasStoppedPresenting && top === window && !this.lesson.playing)
        framing.take({ show: [] });
      this.load();
      address.update(0);
    });
    playhead.onPlayOrPause.add(() => {
      // A screen reader cannot keep up with play.
      this.runView.narration.ariaLive = playhead.playing ? "off" : "polite";
    });
    session.onReply.add((...reply) => this.showReply(...reply));
    session.onTableChange.add(() => this.showEdit());
    session.onBadLink.add((reason) => this.refuseLink(reason));
    this.comparison.onSwitch.add(() => this.load());
    this.lesson.onEnter.add(() => this.chalk.wipe());
    this.lesson.onChange.add(() => this.isLoaded && this.load());
    addEventListener(SCHEME_CHANGED, () => {
      if (this.isLoaded) this.load();
      address.update();
    });
    if (!host.keepsWork) store.onRefusal.add(() => this.warnOfLoss());
    address.viewParams = () => [
      this.placement.params,
      ...this.runView.plane.viewport.params,
      framing.params,
    ];
    host.onmove = (returning) => this.followAddress(returning);
    followFullScreen(playhead);
    // The press that closes a menu must not draw a point too.
    const spareThePictures = (/** @type {Event} */ event) => {
      const isOnPicture = event.target instanceof HTMLCanvasElement;
      if (isOnPicture && openMenuIn(this.root)) event.stopPropagation();
    };
    this.root.addEventListener("pointerdown", spareThePictures, { capture: true });
    addEventListener("resize", () => this.load());
  }

  /** Reads the user's stored work, and opens the host's address. */
  async start() {
    const { host, store, library, engine, session, screen, drawers } = this.services;
    if (!host.keepsWork)
      await Promise.all([store.open(), onScreen(() => this.playhead.play(false))]);
    await migrateOldTables(library);
    store.listen((key, name, elsewhere) => {
      if (key !== session.scene?.table?.key || !this.element.isConnected) return;
      if (!library.has(key)) {
        if (name === "source") this.leaveDeletedTable();
      } else if (altersTable(name) && (elsewhere || name === "name")) session.tableChanged();
    });
    this.lesson.restore();
    // On a small screen, a drawer would crowd the picture that a link was sent to show.
    if (!screen.isCompact) drawers.restore();
    this.followAddress(host.returning);
    await describeOldTables(library, engine);
  }

  /** @param {boolean} returning Whether the user came by a reload, Back or Forward. */
  followAddress(returning) {
    const { host, address, playhead, session } = this.services;
    const tableKey = address.follow(returning);
    this.lesson.followLink(host.link, returning);
    playhead.play(false);
    session.arriveAt(host.link, tableKey);
  }

  leaveDeletedTable() {
    this.session.goTo(this.playhead.page);
    this.services.notices.say("The table that was in use has been deleted.");
  }

  /**
   * Shows a reply from Python.
   * @param {Shown} shown
   * @param {Decoded} decoded
   * @param {OpenTable | null} table
   * @param {number} sent The timestamp of the request.
   */
  showReply(shown, { films, summary }, table, sent) {
    const { playhead, notices, address } = this.services;
    const { setup, arrival, menu, notice } = shown;
    setChildren(this.element, [this.root]);
    this.isLoaded = false;
    const wasComparing = playhead.films.length > 1;
    playhead.films = films.map(
      (film) => playhead.films.find(({ key }) => key === film.key)?.merged(film) ?? film,
    );
    if (playhead.films[0].panels) setRowImages(playhead.films[0].about.images);
    if (summary) this.comparison.summary = summary;
    this.handles.release();
    this.drawing.receive(playhead.films[0].stage, shown.ids, table, sent);
    playhead.edition = shown.edition;
    if (setup.page !== playhead.page) this.changePage(setup.page);
    if (arrival) this.arrive(arrival);
    if (menu) {
      this.presets.offer(menu, arrival?.preset);
      this.actions.hasTour = menu.has_lesson;
      this.actions.hasQuestions = menu.has_questions;
    }
    this.challenges.receive(shown);
    this.idea.refresh();
    this.controls?.show(shown);
    if (shown.attempt?.is_won && !arrival) this.lesson.recordWin();
    // A question's answer is not worked out until a drag has ended.
    if (playhead.films[0].panels) this.lesson.show();
    if (playhead.films[0].panels || wasComparing || films[1]) this.load(Boolean(arrival));
    else this.loadFilms();
    if (arrival) this.clicker.arrive();
    this.clicker.inLesson.resume();
    if (notice) notices.say(notice);
    address.setTemplate(shown.address, table?.key ?? "", !playhead.films[0].panels);
  }

  /** @param {string} page */
  changePage(page) {
    this.playhead.page = page;
    this.panels.reset();
    this.placement.reset();
    this.services.framing.take({ show: [], controls: null });
    for (const dialog of this.root.querySelectorAll("dialog")) dialog.close();
    this.lesson.show();
  }

  /**
   * Takes up the step, the modes and the view with which a new scene opens.
   * @param {Arrival} arrival
   */
  arrive(arrival) {
    const { step, modes, lesson, framing } = arrival;
    this.playhead.arrive(modes, step);
    if (lesson) this.lesson.begin(lesson);
    if (framing) this.services.framing.arrive(framing);
    this.handles.letGo("keys");
    this.tools.reset();
    this.tools.colour = 0;
    this.card.arrive(this.lesson.playing);
    this.placement.arrive(arrival, this.lesson.playing);
    this.runView.plane.viewport.arrive(arrival, this.lesson.playing);
    this.comparison.pinned.plane.viewport.window = null;
  }

  /** @param {string} reason */
  refuseLink(reason) {
    const open = () => this.session.goTo(this.services.host.link.split("?")[0]);
    const said = [el("strong", {}, "This link cannot be opened."), el("p", {}, reason)];
    this.element.replaceChildren(
      el(
        "div",
        { class: "cs-player cs-bad-link", "data-theme": isDark(this.element) ? "dark" : "light" },
        el("div", { role: "alert" }, ...said),
        textButton("Open the page without it", open, { class: "cs-text-button cs-primary" }),
      ),
    );
  }

  /** Shows new films, or the same ones in a new theme, size or mode. */
  load(arriving = false) {
    const { root, playhead } = this;
    const { film, modes } = playhead;
    if (!film || !root.isConnected) return;
    root.dataset.theme = isDark(root) ? "dark" : "light";
    root.dataset.modes = [...modes].join(" ");
    present(root, this.chalk, modes.has("present"));
    this.services.screen.refresh();
    this.comparison.load();
    this.services.appearance.refresh();
    this.actions.refresh();
    this.loadFilms(arriving);
  }

  /** This is all that a drag's frames need, since the theme, the size and the modes are as before. */
  loadFilms(arriving = false) {
    const { playhead, session, quiz } = this;
    const { film } = playhead;
    if (!film || !this.root.isConnected) return;
    playhead.fitToFilms();
    this.card.load();
    const question = quiz.load(arriving);
    playhead.want(question === undefined ? playhead.wanted : quiz.gate(question - 1, question));
    this.challenges.refresh();
    this.placeChallenge();
    this.presets.refresh();
    this.tools.refresh();
    this.question.takeStage();
    this.controls?.refresh();
    this.tableNotes.load(film);
    this.transport.load(film);
    this.loadPanels();
    for (const [place, one] of playhead.films.entries())
      if (one.whole) this.runViews[place].reserveSpace(one);
    playhead.settle();
    this.isLoaded = true;
    this.show();
    if (film.whole) this.card.shareRoom();
    if (playhead.step !== playhead.wanted && !session.changing) playhead.seek(playhead.wanted);
    else if (playhead.predicting || playhead.playing) session.fetchTheRest();
  }

  /** A lesson's caption takes the place of the line over the pictures, and holds any challenge. */
  placeChallenge() {
    const { element } = this.challenges;
    const before = this.lesson.playing ? this.lesson.element.lastElementChild : this.presets.line;
    if (element.parentElement !== before?.parentElement) before?.after(element);
  }

  loadPanels() {
    const { panels } = this;
    const [film, pinned] = this.playhead.films;
    this.root.classList.toggle("cs-stale", !film.panels);
    panels.frame = null;
    if (!film.panels) return;
    const offered = pinned ? (this.comparison.summary?.panels ?? []) : film.panels;
    // Charts and sheets describe the whole run, so they would give answers away.
    const harmless = offered.filter(({ kind }) => kind === "Diagram" || kind === "Board");
    panels.load(this.playhead.predicting ? harmless : offered);
  }

  /** @param {number} skipped How many missing steps the last move jumped over. */
  show(skipped = 0) {
    const { film, films, step, wanted, last, predicting } = this.playhead;
    if (!film) return;
    const frames = films.map((one) => one.frame(one.nearest(Math.min(step, one.last))));
    const frame = this.question.marked(this.quiz.masked(frames[0]));
    frames[0] = frame;
    this.hints.pointAt(null);
    this.placement.show(frame);
    for (const [place, runView] of this.runViews.entries())
      runView.show(films[place], frames[place], this.comparison.modelOf(films[place]));
    this.card.show(film, frame);
    // While a step recolours the points, the palette's colours would mean something else.
    this.tools.element.classList.toggle("cs-recoloured", Boolean(frame?.colours));
    if (film.panels) this.panels.show(frame);
    this.transport.show(skipped);
    this.startPrompt.show();
    this.root.classList.toggle("cs-midway", step < last && !predicting);
    this.root.dataset.points = String(film.about.points);
    if (step === wanted) this.root.dataset.step = String(step);
    if (!film.panels) return;
    // These force a layout, so they come last, where they use the wait for the next display frame.
    for (const { working } of this.runViews) reveal(working, working.querySelector(".cs-lit"));
    this.card.listing.revealLine();
  }

  /** Shows a change to the table at once, before Python has run the algorithm on it. */
  showEdit() {
    this.placement.freeze();
    this.comparison.showData();
    this.drawing.rebuildPoints();
    this.tools.refresh();
    this.redrawData();
  }

  redrawData() {
    for (const runView of this.runViews) runView.redraw();
  }

  openExport() {
    const { services, runView, panels, placement, comparison } = this;
    const { film } = this.playhead;
    const inPlaceOfStage = placement.swapped ? panels.shown[0] : film && comparison.modelOf(film);
    openExport(services, {
      runView,
      panelBody: panels.body,
      largePanel: inPlaceOfStage?.name,
      lesson: this.lesson.inUse,
    });
  }

  warnOfLoss() {
    if (!this.controls?.datasets.warning.textContent) this.services.notices.say(NOT_STORED);
    this.controls?.datasets.warn(NOT_STORED);
  }
}
