/** The step buttons and the scrubber, with a menu of speeds and jumps. */

/** @import {Film} from "./engine/film.js" */
/** @import {Needs} from "./services.js" */

import { coloured, el, icon, iconButton, sameItems, slider } from "./base/dom.js";
import { Menu, menuItem } from "./base/menu.js";
import { listKeys } from "./keys.js";

/** These are in steps a second. */
const SPEEDS = [0.5, 1, 2, 5, 15, 60, 300];
/** Unless a speed is chosen, a whole run plays in this many seconds. */
const WHOLE_RUN = 10;
const TRACK_CELLS = 400;

export class Transport {
  /** @param {Needs<"root" | "playhead" | "appearance">} services */
  constructor({ root, playhead, appearance }) {
    this.playhead = playhead;
    this.appearance = appearance;
    playhead.onPlayOrPause.add(() => this.followPlayhead());
    this.animation = 0;
    this.playButton = iconButton("play", "Play", () => playhead.play(!playhead.playing));
    this.playButton.className = "cs-play";
    this.speed = el(
      "select",
      {},
      el("option", { value: "" }, `Whole run in ${WHOLE_RUN} s`),
      ...SPEEDS.map((speed) => el("option", { value: speed }, `${speed}/s`)),
    );
    this.scrubber = slider({ max: 0, value: 0, "aria-label": "Step" });
    let wanted = 0;
    this.scrubber.oninput = () => {
      wanted = this.scrubber.valueAsNumber;
      this.playhead.scrub(wanted);
    };
    this.scrubber.onchange = () => this.playhead.seek(wanted);
    this.track = el("canvas", { width: TRACK_CELLS, height: 2, "aria-hidden": "true" });
    this.counter = el("span", { class: "cs-counter" });
    this.jumps = el("div", { "data-keeps-menu": true });
    /** @type {string[]} The events that have a button. */
    this.eventNames = [];
    this.outcome = el("p", { class: "cs-outcome", "data-testid": "outcome" });
    const name = "Speed and jumps";
    const menu = new Menu([icon("dots")], { "aria-label": name, title: name, class: null });
    menu.list.append(
      menuItem("first", "First step", () => playhead.seek(0)),
      menuItem("last", "Last step", () => playhead.seek(playhead.last)),
      this.jumps,
      el("hr"),
      el("label", {}, "Speed", this.speed),
      menuItem("keys", "Keyboard shortcuts", () => listKeys(root)),
    );
    this.element = el(
      "div",
      { class: "cs-transport", role: "group", "aria-label": "Player" },
      iconButton("back", "Previous step", () => playhead.seek(playhead.wanted - 1)),
      this.playButton,
      iconButton("next", "Next step", () => playhead.seek(playhead.wanted + 1)),
      el("div", { class: "cs-scrubber" }, this.track, this.scrubber),
      this.counter,
      menu.element,
    );
  }

  /** @param {Film} film */
  load(film) {
    const { last, predicting } = this.playhead;
    this.scrubber.max = String(last);
    this.counter.style.minWidth = `${7 + 2 * last.toLocaleString("en").length}ch`;
    const outcome = film.about.refusal ? "There is no result." : (film.about.outcome ?? "");
    this.outcome.replaceChildren(
      ...coloured(predicting ? "The outcome is hidden while you predict." : outcome),
    );
    this.outcome.dataset.stop = predicting ? "" : (film.about.stop ?? "");
    this.outcome.toggleAttribute("data-flawed", Boolean(film.about.flawed));
    const names = predicting ? [] : Object.keys(film.events).sort();
    if (!sameItems(this.eventNames, names)) {
      this.eventNames = names;
      this.jumps.replaceChildren(...names.map((name) => this.jumpButton(name)));
    }
    if (film.whole) this.drawTrack(film);
  }

  /** @param {string} name */
  jumpButton(name) {
    const jump = (/** @type {MouseEvent} */ { shiftKey }) => this.jump(name, shiftKey ? -1 : 1);
    return Object.assign(menuItem("jump", `Next ${name}`, jump), {
      title: "With Shift, the previous",
    });
  }

  /**
   * Draws the scrubber's track, which is faint where the film has no frames.
   * @param {Film} film
   */
  drawTrack({ steps, count }) {
    const context = /** @type {CanvasRenderingContext2D} */ (this.track.getContext("2d"));
    context.reset();
    context.fillStyle = this.appearance.theme.colours.ghost;
    const cell = TRACK_CELLS / count;
    for (const step of steps) context.fillRect(step * cell, 0, cell, 2);
  }

  /** @param {number} skipped How many missing steps the last move jumped over. */
  show(skipped) {
    const { step, last } = this.playhead;
    const [now, total] = [step, last].map((number) => number.toLocaleString("en"));
    this.scrubber.value = String(step);
    this.scrubber.setAttribute("aria-valuetext", `step ${now} of ${total}`);
    this.counter.textContent = `step ${now} of ${total}`;
    if (skipped)
      this.counter.append(el("small", {}, `skipped a gap of ${skipped.toLocaleString("en")}`));
  }

  /**
   * @param {string} name
   * @param {number} direction
   */
  jump(name, direction) {
    const steps = Array.from(this.playhead.film?.events[name] ?? []);
    const found =
      direction > 0
        ? steps.find((step) => step > this.playhead.wanted)
        : steps.findLast((step) => step < this.playhead.wanted);
    // After the last event, the jump wraps round to the first.
    this.playhead.seek(found ?? steps.at(direction > 0 ? 0 : -1) ?? this.playhead.wanted);
  }

  /** Starts or stops the animation, when play has been switched on or off. */
  followPlayhead() {
    const { playhead, playButton } = this;
    const { playing } = playhead;
    playButton.replaceChildren(icon(playing ? "pause" : "play"));
    playButton.ariaLabel = playButton.title = playing ? "Pause" : "Play";
    cancelAnimationFrame(this.animation);
    if (!playing) return;
    const restarting = this.playhead.step >= this.playhead.last;
    if (restarting) this.playhead.advance(-this.playhead.step);
    let [owed, then] = [restarting ? 0 : 1, performance.now()];
    const tick = (/** @type {number} */ now) => {
      const chosen = Number(this.speed.value);
      const speed = chosen || Math.max(SPEEDS[0], playhead.last / WHOLE_RUN);
      owed += (Math.min(100, Math.max(0, now - then)) / 1000) * speed;
      then = now;
      this.animation = requestAnimationFrame(tick);
      const before = playhead.step;
      if (owed >= 1) playhead.advance(Math.floor(owed));
      // A gap in the film takes no time at a chosen speed, and otherwise its share of the whole.
      owed = chosen ? owed % 1 : owed - (playhead.step - before);
      if (this.playhead.step >= this.playhead.last) playhead.play(false);
    };
    this.animation = requestAnimationFrame(tick);
  }
}
