/** The player in a widget. Its engine is in the kernel, which also holds the latest scene. */

/** @import {Host, Send} from "../../player/types.js" */
/** @import {Ask} from "./widget.js" */

import { el } from "../../player/base/dom.js";
import { Player } from "../../player/player.js";
import { followTheme, setUpFrame } from "./frame.js";

const LEAST_WIDTH = 1120;

/** @implements {Host} */
class NotebookHost {
  /**
   * @param {Ask} ask
   * @param {string} home The address of the app that Share's links open.
   * @param {HTMLSelectElement} pages
   */
  constructor(ask, home, pages) {
    this.ask = ask;
    this.home = home;
    this.pages = pages;
    this.link = "";
    this.returning = false;
    this.keepsWork = true;
  }

  get base() {
    return `${this.home}/${this.link.split("?")[0]}`;
  }

  /** @type {Send} */
  send = async (text, onProgress, signal) =>
    JSON.parse(await (await this.ask("answer", { text, onProgress, signal })).text());

  /** @param {string} query */
  write(query) {
    this.link = `${this.link.split("?")[0]}?${query}`;
    return true;
  }

  /** @param {string} page */
  async reach(page) {
    if (page !== this.link.split("?")[0]) this.link = this.pages.value = page;
  }

  async plotly() {
    const script = (await this.ask("plotly")).stream().pipeThrough(new DecompressionStream("gzip"));
    return URL.createObjectURL(await new Response(script).blob());
  }
}

export async function start() {
  const { ask } = /** @type {HTMLElement & {ask: Ask}} */ (frameElement);
  const opening = JSON.parse(await (await ask("opening")).text());
  const pages = el(
    "select",
    { "aria-label": "Algorithm", onchange: () => player.session.goTo(pages.value, true) },
    ...Object.entries(opening.pages).map(([value, title]) => el("option", { value }, title)),
  );
  const main = setUpFrame(pages, LEAST_WIDTH);
  const player = new Player(new NotebookHost(ask, opening.home, pages));
  main.append(player.element);
  followTheme(player);
  await player.start();
  player.session.order({ command: { kind: "Open", link: opening.link, from_file: true } });
}
