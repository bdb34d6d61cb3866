/** Worksheet: asks Python for variants of the page's exercise, and saves them as one file. */

/** @import {Option} from "../protocol.js" */
/** @import {Needs} from "../services.js" */

import { el, openDialog } from "../base/dom.js";
import { refusalTo } from "../engine/engine.js";
import { Job } from "../export/job.js";
import { baseForOthers } from "./share.js";

/** @param {Needs<"root" | "host" | "engine" | "playhead" | "session">} services */
export async function openWorksheet(services) {
  const { root, engine, session } = services;
  root.querySelector("dialog")?.close();
  const waiting = el("p", { role: "status", class: "cs-note" }, "One moment…");
  openDialog(root, "Make a worksheet", waiting);
  const scene = await session.state();
  const plan = await engine
    .ask({ kind: "PlanWorksheet", scene })
    .catch(refusalTo((reason) => waiting.replaceChildren(reason)));
  if (!plan) return;

  const title = el("input", { value: plan.title });
  const variants = el("input", { value: plan.variants, inputmode: "numeric" });
  const seed = el("input", { value: plan.seed, inputmode: "numeric" });
  const [format, source] = [plan.formats, plan.sources].map(select);
  const base = el("input", {
    value: baseForOthers(services),
    inputmode: "url",
    spellcheck: "false",
  });
  const about = el("p", { class: "cs-note" });
  source.onchange = () => about.replaceChildren(`${plan.about[source.value]} ${plan.kept}`);
  source.dispatchEvent(new Event("change"));
  const job = new Job(engine);

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    job.save({
      kind: "MakeWorksheet",
      scene,
      variants: variants.value,
      seed: seed.value,
      title: title.value,
      format: format.value,
      source: source.value,
      base: base.value,
    });
  }

  waiting.replaceWith(
    el(
      "form",
      { class: "cs-worksheet", onsubmit },
      labelled("Title", title, "cs-whole-row"),
      labelled(`Variants, up to ${plan.most_variants}`, variants),
      labelled("Seed", seed),
      labelled("Format", format, "cs-worded"),
      labelled("Numbers", source, "cs-worded"),
      about,
      labelled("The key's links lead to", base, "cs-whole-row"),
      el("div", {}, el("button", { class: "cs-text-button" }, "Save the questions and key")),
      job.element,
    ),
  );
}

/** @param {Option[]} options */
function select(options) {
  return el("select", {}, ...options.map(({ value, label }) => el("option", { value }, label)));
}

/**
 * @param {string} text
 * @param {HTMLElement} field
 * @param {string} [kind]
 */
function labelled(text, field, kind) {
  return el("label", { class: kind }, text, field);
}
