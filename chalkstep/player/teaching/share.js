/** Share: copies the link, and shows it with a QR code and a snippet for a page or a slide. */

/** @import {Shared} from "../protocol.js" */
/** @import {Needs} from "../services.js" */

import { save } from "../base/bytes.js";
import { copyLink } from "../base/clipboard.js";
import { el, labelled, openDialog, select, textButton } from "../base/dom.js";
import { linkAt } from "../base/links.js";
import { refusalTo } from "../engine/engine.js";
import { recall, remember } from "../work/web_storage.js";
import { clicksField, clicksIn } from "./clicks_field.js";
import { FramingForm } from "./framing_form.js";
import { SNIPPETS, snippetFor } from "./snippets.js";

const SITE = "chalkstep-published-site";
const LOCAL_HOST = /^(localhost|127\.|0\.0\.0\.0$|\[::1\])|\.localhost$/;

export class Share {
  /**
   * @param {Needs<"root" | "host" | "engine" | "playhead" | "session" | "address" | "framing">} services
   * @param {{isInLesson: boolean, hasQuestions: boolean}} scene
   */
  constructor(services, { isInLesson, hasQuestions }) {
    const { root, host, engine, playhead, session, address, framing } = services;
    this.framing = framing;
    this.root = root;
    this.host = host;
    this.engine = engine;
    this.playhead = playhead;
    this.session = session;
    this.address = address;
    const option = (/** @type {boolean} */ checked) =>
      el("input", { type: "checkbox", checked, onchange: () => this.compose() });
    this.options = {
      here: option(true),
      lock: option(this.playhead.modes.has("lock")),
      predict: option(this.playhead.modes.has("predict")),
      whole: option(false),
    };
    this.status = el("p", { role: "status", class: "cs-status" });
    this.link = el("input", {
      readonly: true,
      "aria-label": "Link",
      onfocus: () => this.link.select(),
    });
    this.snippet = el("textarea", {
      readonly: true,
      rows: 2,
      "aria-label": "Snippet",
      onfocus: () => this.snippet.select(),
    });
    this.site = el("input", {
      value: recall("localStorage", SITE) ?? "",
      placeholder: "https://example.edu/chalkstep",
      inputmode: "url",
      autocapitalize: "off",
      spellcheck: "false",
      onchange: () => this.compose(),
    });
    this.parts = new FramingForm(services, () => this.compose());
    this.kind = select(SNIPPETS);
    this.kind.onchange = () => this.chooseKind();
    const clicks = Object.assign(clicksField(framing.clicks), { placeholder: "all" });
    clicks.oninput = () => this.parts.change({ clicks: clicks.value ? clicksIn(clicks) : null });
    this.clicksLabel = labelled("Steps before the next slide", clicks);
    this.clicksLabel.hidden = true;
    this.asking = new AbortController();
    this.code = el("div", { class: "cs-qr" });
    this.remarks = el("div");
    this.dialog = openDialog(
      this.root,
      "Send this scene",
      el(
        "div",
        { class: "cs-row cs-link" },
        this.link,
        textButton("Copy", () => this.copy()),
      ),
      this.status,
      el(
        "div",
        { class: "cs-row" },
        el(
          "div",
          { class: "cs-options" },
          el("label", {}, this.options.here, "Start at this step"),
          el("label", {}, this.options.lock, "Lock the data and settings"),
          el(
            "label",
            { hidden: !hasQuestions },
            this.options.predict,
            "Ask the student to predict",
          ),
          el(
            "label",
            { hidden: !this.session.hasUnusedColumns },
            this.options.whole,
            "Send the whole table, unused columns too",
          ),
          el(
            "label",
            { class: "cs-site", hidden: this.host.published },
            "Published site, for links that others can open",
            this.site,
          ),
          this.remarks,
          isInLesson ? note("The link opens this scene alone, without the lesson.") : "",
        ),
        this.code,
      ),
      this.parts.element,
      el(
        "div",
        { class: "cs-options cs-embedding" },
        labelled("Embed it in", this.kind),
        this.clicksLabel,
        this.snippet,
      ),
    );
    this.parts.endWith(this.dialog);
    this.compose();
  }

  async compose() {
    const { options } = this;
    const modes = /** @type {const} */ (["lock", "predict"]).filter(
      (mode) => options[mode].checked,
    );
    // From the result, there would be nothing left to ask.
    const isSpent = options.predict.checked && this.playhead.atEnd && !this.playhead.question;
    const state = this.address.state(
      modes,
      options.here.checked && !isSpent ? this.playhead.linkedStep : 0,
    );
    const site = this.host.published ? "" : this.site.value.trim();
    const base = site ? pageOn(site, this.playhead.page, this.session.pages) : this.host.base;
    this.asking.abort();
    this.site.ariaInvalid = base ? null : "true";
    if (!base) {
      this.setLink("");
      for (const part of [this.code, this.remarks]) part.replaceChildren();
      this.status.textContent = "That is not a web address. Mend it, or empty the field.";
      return;
    }
    if (!this.host.published) remember("localStorage", SITE, site);
    const { session } = this;
    const { template } = this.address;
    // Some browsers allow copying only during a click. So the current address is copied at once, if
    // it has the same content as the link will.
    const isAtHand =
      template && !session.changing && !session.hasUnusedColumns && !template.includes("&stored=");
    this.status.textContent = "Making the link…";
    this.setLink(isAtHand ? linkAt(base, template.replace("{state}", state)) : "");
    this.asking = new AbortController();
    const { signal } = this.asking;
    const [scene, whole_table] = [await session.state(), options.whole.checked];
    const shared = await this.engine
      .ask({ kind: "Share", scene, base, state, whole_table }, { signal })
      .catch(refusalTo((reason) => this.status.replaceChildren(reason)));
    if (shared) this.receive(shared);
  }

  /** @param {Shared} shared */
  receive({ link, code: qr, file, contents }) {
    this.dialog.classList.toggle("cs-no-link", !link);
    if (link !== this.link.value) this.setLink(link);
    this.code.replaceChildren(
      qr
        ? el("img", { src: qr, alt: "QR code of the link" })
        : link
          ? note("The link is too long for a QR code.")
          : "",
    );
    const reach = link && reachOf(link, this.host, "above");
    this.remarks.replaceChildren(contents && note(contents), reach && note(reach));
    if (!file) return;
    this.status.textContent =
      "This scene is too large for a link. Save it as a file, and open that with Upload.";
    this.remarks.append(textButton("Save the scene", () => save(file)));
  }

  /** @param {string} link */
  setLink(link) {
    this.link.value = link;
    this.snippet.value = link && snippetFor(this.kind.value, link, this.framing.isPartial);
    if (link) this.copy();
  }

  /** A slide has room for only a few parts, and its clicker must know when to move on. */
  chooseKind() {
    const isDeck = this.kind.value !== "page";
    this.clicksLabel.hidden = !isDeck;
    if (isDeck) this.parts.suggest();
    // From the result, the clicker would have no step to take.
    if (isDeck && this.playhead.atEnd) this.options.here.checked = false;
    this.compose();
  }

  async copy() {
    const { value } = this.link;
    const said = value && (await copyLink(this.link));
    if (said && value === this.link.value) this.status.textContent = said;
  }
}

/** @param {string} text */
function note(text) {
  return el("p", { class: "cs-note" }, text);
}

/**
 * Returns a warning if others could not open the link, or else "".
 * @param {string} link
 * @param {{published?: boolean}} host
 * @param {string} where Where the field for a site's address is.
 */
export function reachOf(link, { published }, where) {
  if (!LOCAL_HOST.test(new URL(link).hostname)) return "";
  const remedy = published
    ? "copy the site's folder to a web space, and share from there"
    : `publish a site with chalkstep site, and give its address ${where}`;
  return `Only this computer can open this address. To reach others, ${remedy}.`;
}

/**
 * The page's address on the published site that Share was given, or else here.
 * @param {Needs<"host" | "playhead" | "session">} services
 */
export function baseForOthers({ host, playhead, session }) {
  const site = host.published ? "" : recall("localStorage", SITE);
  return (site && pageOn(site, playhead.page, session.pages)) || host.base;
}

/**
 * A page's address on a published site, or "".
 * @param {string} site It may lack a scheme, or be the address of a page or a scene on that site.
 * @param {string} page
 * @param {string[]} pages
 */
function pageOn(site, page, pages) {
  const typed = site.includes("://") ? site : `https://${site}`;
  if (!/^https?:\/\/\S+$/i.test(typed) || !URL.canParse(typed)) return "";
  const { origin, pathname } = new URL(typed);
  const folders = pathname.replace(/\/(index\.html)?$/, "").split("/");
  if (pages.includes(folders.at(-1) ?? "")) folders.pop();
  return `${origin}${folders.join("/")}/${page}/#`;
}
