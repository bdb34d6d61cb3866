/** The Export dialog: a figure, an animation, the answer key, and files that work elsewhere. */

/** @import {Exports, Lesson, SceneState} from "../protocol.js" */
/** @import {Needs} from "../services.js" */
/** @import {RunView} from "../run_view.js" */

import { el, openDialog, textButton } from "../base/dom.js";
import { refusalTo } from "../engine/engine.js";
import { saveAnimation } from "../export/animation.js";
import { Figure } from "../export/figure.js";
import { Job } from "../export/job.js";
import { offerScreenshots } from "../export/screenshots.js";
import { openWorksheet } from "./worksheet.js";

const SECONDS_A_STEP = [0.2, 0.5, 1, 2, 4, 8];
const USUAL_SECONDS = 2;

/**
 * @typedef {Needs<"root" | "host" | "engine" | "playhead" | "session" | "appearance">} ExportNeeds
 *
 * @typedef {object} InView What the user is looking at as the dialog opens.
 * @property {RunView} runView
 * @property {HTMLElement} panelBody
 * @property {string | undefined} largePanel The name of the panel that has the stage's place.
 * @property {Lesson | undefined} lesson
 */

/**
 * @param {ExportNeeds} services
 * @param {InView} inView
 */
export async function openExport(services, { runView, panelBody, largePanel, lesson }) {
  const { root, engine, session, playhead } = services;
  if (!engine.online || engine.away || !playhead.films.every(({ count }) => count))
    return offerScreenshots(services, runView, panelBody);
  playhead.play(false);
  const waiting = el("p", { role: "status", class: "cs-note" }, "Drawing…");
  const body = el("div", { class: "cs-exports" }, waiting);
  openDialog(root, "Take it with you", body).classList.add("cs-export");
  const scene = await session.state();
  const onProgress = (/** @type {{doing: string}} */ { doing }) =>
    waiting.replaceChildren(`${doing}…`);
  const offered = await engine
    .ask({ kind: "ListExports", scene }, { onProgress })
    .catch(refusalTo((reason) => waiting.replaceChildren(reason)));
  if (!offered) return;
  const figure = new Figure(services, scene, offered.figures, {
    name: largePanel,
    numbers: runView.plane.viewport.wantsNumbers,
  });
  body.replaceChildren(
    el("section", { "aria-label": "Figure" }, ...figure.parts),
    el(
      "div",
      {},
      animation(services, scene, figure),
      answerKey(services, scene, offered),
      elsewhere(services, scene, lesson ?? offered.lesson),
    ),
  );
}

/**
 * @param {string} title
 * @param {string} about
 * @param {Element[]} content
 */
function section(title, about, ...content) {
  const words = [el("h3", {}, title), el("p", { class: "cs-note" }, about)];
  return el("section", { "aria-label": title }, ...words, ...content);
}

/** @param {(Node | string)[]} content */
function row(...content) {
  return el("div", { class: "cs-flow" }, ...content);
}

/**
 * @param {string} label
 * @param {string} placeholder
 */
function rangeField(label, placeholder) {
  return el("input", { "aria-label": label, placeholder, autocapitalize: "off" });
}

/**
 * @param {ExportNeeds} services
 * @param {SceneState} scene
 * @param {Figure} figure
 */
function animation(services, scene, figure) {
  const job = new Job(services.engine);
  const steps = rangeField("Steps to animate", `0:${services.playhead.last}`);
  const pace = el(
    "select",
    { "aria-label": "Time for each step" },
    ...SECONDS_A_STEP.map((value) =>
      el("option", { value, selected: value === USUAL_SECONDS }, `${value} s each`),
    ),
  );
  const save = () =>
    saveAnimation(
      job,
      { kind: "Animate", scene, picture: figure.picture, steps: steps.value },
      Number(pace.value),
    );
  return section(
    "Animation",
    "For slides: each step's figure, answer and sentence.",
    row(el("label", {}, "Steps", steps), pace, textButton("Save as GIF", save)),
    job.element,
  );
}

/**
 * @param {ExportNeeds} services
 * @param {SceneState} scene
 * @param {Exports} offered
 */
function answerKey(services, scene, { keys }) {
  const job = new Job(services.engine);
  const steps = rangeField("Steps to work in full", "the first of each kind");
  const formats = keys.map(({ value: format, label }) =>
    textButton(label, () => job.save({ kind: "WriteKey", scene, format, steps: steps.value })),
  );
  return section(
    "Answer key",
    "The problem, its working and its answer. For more working, give steps such as 3:10.",
    row(el("label", {}, "Steps in full", steps)),
    row(...formats),
    row(textButton("Worksheet: a variant for each student…", () => openWorksheet(services))),
    job.element,
  );
}

/**
 * @param {ExportNeeds} services
 * @param {SceneState} scene
 * @param {Lesson | null} lesson
 */
function elsewhere(services, scene, lesson) {
  const job = new Job(services.engine);
  const file = (/** @type {string} */ label, /** @type {"player" | "script"} */ format) =>
    textButton(label, () =>
      job.save({ kind: "Export", scene, format, step: services.playhead.step }),
    );
  const named = lesson?.title ? `the lesson “${lesson.title}”` : "your lesson";
  return section(
    "Without Chalkstep",
    `One HTML file plays this run${lesson ? `, or ${named},` : ""} with no network.`,
    row(
      file("Offline player", "player"),
      lesson ? textButton("Offline lesson", () => job.save({ kind: "PackLesson", lesson })) : "",
      file("scikit-learn script", "script"),
    ),
    job.element,
  );
}
