/** The step in view as Python draws it: the choices, a preview, and the files. */

/** @import {Drawn, Option, FigureChoice, SceneState} from "../protocol.js" */
/** @import {Needs} from "../services.js" */

import { download, el, textButton } from "../base/dom.js";
import { refusalTo } from "../engine/engine.js";
import { addressOf, rasterised, SLIDE_HEIGHT } from "./raster.js";

export class Figure {
  /**
   * @param {Needs<"engine" | "playhead">} services
   * @param {SceneState} scene
   * @param {Option[]} figures
   * @param {{name?: string, numbers: boolean}} first The choices that match what is on screen.
   */
  constructor({ engine, playhead }, scene, figures, first) {
    this.engine = engine;
    this.playhead = playhead;
    this.scene = scene;
    this.asking = new AbortController();
    /** @type {Promise<Drawn | undefined>} */
    this.drawn = Promise.resolve(undefined);
    const onchange = () => this.draw();
    this.choice = el(
      "select",
      { "aria-label": "What to draw", onchange },
      ...figures.map(({ value, label }) =>
        el("option", { value, selected: value === first.name }, label),
      ),
    );
    const option = (/** @type {boolean} */ checked) =>
      el("input", { type: "checkbox", checked, onchange });
    this.answer = option(this.playhead.showsAnswers);
    this.numbers = option(first.numbers);
    this.plain = option(false);
    this.image = el("img", { "data-testid": "figure" });
    this.fault = el("p", { role: "alert", class: "cs-fault", hidden: true });
    this.preview = el("div", { class: "cs-figure" }, this.image, this.fault);
    this.heading = el("h3");
    this.parts = [
      el("header", {}, this.heading, this.choice),
      this.preview,
      el(
        "div",
        { class: "cs-ticks" },
        el("label", {}, this.answer, "With the answer"),
        el("label", {}, this.numbers, "Point numbers"),
        el("label", {}, this.plain, "Black and white"),
      ),
      el(
        "div",
        { class: "cs-flow" },
        textButton("Save as SVG", () => this.saveSvg(), { class: "cs-text-button cs-primary" }),
        textButton("Save as PNG", () => this.savePng()),
      ),
    ];
    this.draw();
  }

  /** @returns {FigureChoice} */
  get picture() {
    return {
      kind: "FigureChoice",
      name: this.choice.value,
      answer: this.answer.checked,
      numbers: this.numbers.checked,
      colour: !this.plain.checked,
    };
  }

  async draw() {
    const { scene, picture, preview, image, fault } = this;
    this.asking.abort();
    this.asking = new AbortController();
    const { signal } = this.asking;
    const subject = picture.answer
      ? `step ${this.playhead.step.toLocaleString("en")}`
      : "the problem";
    this.heading.textContent = `Figure of ${subject}`;
    preview.ariaBusy = "true";
    this.drawn = this.engine
      .ask({ kind: "Draw", scene, picture, step: this.playhead.step }, { signal })
      .catch(refusalTo((reason) => fault.replaceChildren(reason)));
    const drawn = await this.drawn;
    if (signal.aborted) return;
    if (drawn) Object.assign(image, { src: addressOf(drawn.svg), alt: drawn.description });
    [image.hidden, fault.hidden] = [!drawn, Boolean(drawn)];
    preview.ariaBusy = "false";
  }

  async saveSvg() {
    const drawn = await this.drawn;
    if (drawn) download(`${drawn.name}.svg`, new Blob([drawn.svg], { type: "image/svg+xml" }));
  }

  async savePng() {
    const drawn = await this.drawn;
    if (!drawn) return;
    const { canvas } = await rasterised(drawn.svg, SLIDE_HEIGHT);
    canvas.toBlob((png) => png && download(`${drawn.name}.png`, png));
  }
}
