/**
 * The Streamlit component that shows the player. It runs for each page and each change of theme.
 * A tab has only one player, which is moved into the component's new element each time.
 */

import { addStyles, importScript } from "../web/loading.js";
import { BLOCKED, StreamlitHost } from "./host.js";

/**
 * @param {StreamlitHost} host
 * @returns {Promise<import("../../player/player.js").Player>}
 */
async function load(host) {
  const response = await fetch(`${host.folder}player.json`);
  if (!response.ok) {
    const answer = `${host.folder.pathname}player.json answered with status ${response.status}`;
    throw new Error(answer, { cause: `${answer}. ${BLOCKED}` });
  }
  const { script, styles } = await response.json();
  addStyles(styles.replace("../fonts/", `${host.folder}fonts/`));
  /** @type {typeof import("../../player/player.js")} */
  const { Player } = await importScript(script);
  const player = new Player(host);
  player.start();
  return player;
}

/** @param {{parentElement: HTMLElement, data: {page: string, folder: string, hostname: string}}} component */
export default function mount({ parentElement, data: { page, folder, hostname } }) {
  const tab = /** @type {any} */ (globalThis);
  tab.chalkstepRunning ??= folder;
  // The server has been upgraded under this tab.
  if (tab.chalkstepRunning !== folder) return location.reload();
  parentElement.classList.add("cs-mount");
  tab.chalkstepHost ??= new StreamlitHost(folder, page);
  tab.chalkstepHost.hostname = hostname;
  tab.chalkstepPlayer ??= load(tab.chalkstepHost);
  /** @type {ReturnType<typeof load>} */
  const loading = tab.chalkstepPlayer;
  loading.then(
    (player) => {
      if (!parentElement.isConnected) return;
      if (player.element.parentElement !== parentElement) parentElement.append(player.element);
      tab.chalkstepHost.pageDrawn(page);
      player.load();
    },
    (error) => {
      const said = `The page did not load whole. ${error.cause ?? "Reload it."}`;
      const alert = Object.assign(document.createElement("p"), {
        role: "alert",
        textContent: said,
      });
      parentElement.replaceChildren(alert);
    },
  );
  return () =>
    loading.then(({ element }) => element.isConnected || tab.chalkstepHost.pageDrawn(""));
}
