/** The playback controls: the step buttons, the speed, the scrubber and the jumps to events. */

/** @import {Film} from "./engine/film.js" */
/** @import {Needs} from "./services.js" */

import { coloured, el, icon, iconButton, isPhone, sameItems, slider } from "./base/dom.js";

/** These are in steps a second. */
const SPEEDS = [0.5, 1, 2, 5, 15, 60, 300];
const TRACK_CELLS = 400;

export class Transport {
  /** @param {Needs<"root" | "playhead" | "appearance">} services */
  constructor({ root, playhead, appearance }) {
    this.root = root;
    this.playhead = playhead;
    this.appearance = appearance;
    playhead.onPlayOrPause.add(() => this.followPlayhead());
    this.animation = 0;
    this.playButton = iconButton("play", "Play", () => playhead.play(!playhead.playing));
    this.playButton.className = "cs-play";
    this.speed = el(
      "select",
      { "aria-label": "Speed", title: "Steps a second" },
      ...SPEEDS.map((speed) => el("option", { value: speed, selected: speed === 2 }, `${speed}/s`)),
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
    this.jumps = el("div", { class: "cs-jumps" });
    /** @type {string[]} The events that have a button. */
    this.eventNames = [];
    this.outcome = el("p", { class: "cs-outcome", "data-testid": "outcome" });
    this.element = el(
      "div",
      { class: "cs-transport" },
      el(
        "div",
        { class: "cs-buttons" },
        iconButton("first", "First step", () => this.playhead.seek(0)),
        iconButton("back", "Previous step", () => this.playhead.seek(this.playhead.wanted - 1)),
        this.playButton,
        iconButton("next", "Next step", () => this.playhead.seek(this.playhead.wanted + 1)),
        iconButton("last", "Last step", () => this.playhead.seek(this.playhead.last)),
        this.speed,
      ),
      this.jumps,
      el("div", { class: "cs-scrubber" }, this.track, this.scrubber),
      this.counter,
    );
  }

  /** @param {Film} film */
  load(film) {
    const { root } = this;
    const { last, predicting } = this.playhead;
    // The bar has no room for the outcome in large text, or on a phone.
    const holder = root.popover || isPhone() ? root : this.element;
    if (this.outcome.parentElement !== holder) holder.append(this.outcome);
    this.scrubber.max = String(last);
    this.counter.style.minWidth = `${7 + 2 * last.toLocaleString("en").length}ch`;
    const outcome = film.about.refusal ? "Nothing to run yet." : (film.about.outcome ?? "");
    this.outcome.replaceChildren(
      ...coloured(predicting ? "The outcome is hidden while you predict." : outcome),
    );
    this.outcome.dataset.stop = predicting ? "" : (film.about.stop ?? "");
    this.outcome.toggleAttribute("data-flawed", Boolean(film.about.flawed));
    const names = predicting ? [] : Object.keys(film.events).sort();
    if (!sameItems(this.eventNames, names)) {
      this.eventNames = names;
      this.jumps.replaceChildren(
        ...names.map((name) => {
          const onclick = (/** @type {MouseEvent} */ event) =>
            this.jump(name, event.shiftKey ? -1 : 1);
          const title = `Next ${name} (with Shift, the previous)`;
          return el(
            "button",
            {
              type: "button",
              class: "cs-text-button",
              "aria-label": `Next ${name}`,
              title,
              onclick,
            },
            icon("jump"),
            name,
          );
        }),
      );
    }
    if (film.whole) this.drawTrack(film);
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
      owed += (Math.min(100, Math.max(0, now - then)) / 1000) * Number(this.speed.value);
      then = now;
      this.animation = requestAnimationFrame(tick);
      if (owed >= 1) this.playhead.advance(Math.floor(owed));
      owed %= 1;
      if (this.playhead.step >= this.playhead.last) playhead.play(false);
    };
    this.animation = requestAnimationFrame(tick);
  }
}
