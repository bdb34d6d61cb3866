/** The script of every page. It stays loaded from one page to the next, and so does Python. */

/** @import {EngineFiles} from "./engine.js" */

import { addStyles, importScript } from "../../web/loading.js";
import { showMarkup } from "../../web/markup.js";
import { download, Outdated, unzipped } from "./download.js";
import { WorkerEngine } from "./engine.js";
import { SiteHost } from "./host.js";
import { prepareForReloads } from "./reopening.js";

/**
 * @typedef {object} Core What building.py puts in the first file that a page loads.
 * @property {string} script The player.
 * @property {string} styles
 * @property {string} mathFont
 * @property {Record<string, string>} replies
 * @property {Record<string, {title: string, navigation: string}>} frames
 * @property {string} home
 * @property {string} plotly
 * @property {EngineFiles} engine
 */

/** @param {{page: string, core: string, font: string}} site */
export async function openSite({ page, core, font }) {
  const here = location.pathname.replace(new RegExp(`${page}/?(index\\.html)?$`), "");
  const root = location.origin + here.replace(/\/?$/, "/");
  document.head.append(Object.assign(document.createElement("base"), { href: root }));
  addStyles(`@font-face {
    font-family: "Source Sans"; font-weight: 200 900; font-display: swap; src: url("${root + font}");
  }`);
  try {
    const fontLoaded = document.fonts.load('1em "Source Sans"').catch(() => {});
    await show(root, core, await unzipped(await download(root + core)).json(), fontLoaded);
  } catch (error) {
    if (error instanceof Outdated) reloadOnce(core);
    const advice =
      location.protocol === "file:"
        ? "Browsers run this site only from a web server. In its folder, try: python -m http.server"
        : "The page did not load whole. Reload it.";
    document.body.innerHTML = `<p role="alert">${advice}</p>`;
  }
}

/**
 * @param {string} root
 * @param {string} release
 * @param {Core} core
 * @param {Promise<unknown>} fontLoaded
 */
async function show(root, release, core, fontLoaded) {
  const [header, main, room, text] = ["header", "main", "div", "article"].map((tag) =>
    document.createElement(tag),
  );
  const engine = new WorkerEngine(root, core.engine, {
    oncomplete: () => keepOffline(root),
    onoutdated: () => reloadOnce(core.engine.first.join()),
  });
  const host = new SiteHost(root, release, core, engine.send, draw);
  const follow = (/** @type {string} */ address) => host.follow(address);
  addStyles(core.styles);
  /** @type {[typeof import("../../../player/player.js"), unknown]} */
  const [{ Player }] = await Promise.all([importScript(core.script), fontLoaded]);
  const player = new Player(host);

  /** @type {Promise<string> | undefined} */
  let home;
  /** Loads the home page, the formulas' font and the engine, once the first picture is drawn. */
  function loadTheRest() {
    if (home) return;
    home = download(root + core.home).then((response) => unzipped(response).json());
    addStyles(core.mathFont.replace('url("', `url("${root}`));
    engine.start();
    draw(host.page);
  }

  /** @param {string} page */
  async function draw(page) {
    document.title = core.frames[page].title;
    showMarkup(header, core.frames[page].navigation, follow);
    room.hidden = !page;
    if (!page) player.element.remove();
    else if (!player.element.isConnected) room.append(player.element);
    if (!page) loadTheRest();
    const markup = await home?.catch(() => null);
    if (markup) showMarkup(text, host.page ? "" : markup, follow);
  }

  main.append(room, text);
  document.body.append(header, main);
  draw(host.page);
  const firstPicture = new MutationObserver(() => {
    firstPicture.disconnect();
    requestAnimationFrame(() => setTimeout(loadTheRest));
  });
  firstPicture.observe(player.root, { attributeFilter: ["data-step"] });
  matchMedia("(prefers-color-scheme: dark)").onchange = () => player.load();
  prepareForReloads(host, player.services);
  await player.start();
}

/** @param {string} root */
function keepOffline(root) {
  navigator.serviceWorker?.register(`${root}offline.js`).catch(() => {});
  // Without its last slash, the site's address is outside the service worker's scope. This fetch
  // makes the browser remember the server's redirect, so that the address works offline too.
  fetch(root.slice(0, -1)).catch(() => {});
}

/**
 * Reloads the page after the site has been updated. It does so only once for a release, so that a
 * stale cache cannot make it reload for ever.
 * @param {string} release
 */
function reloadOnce(release) {
  if (sessionStorage.getItem("chalkstep-outdated") === release) return;
  sessionStorage.setItem("chalkstep-outdated", release);
  location.reload();
}
