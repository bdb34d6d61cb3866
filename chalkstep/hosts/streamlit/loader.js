/**
 * The Streamlit component. It runs for each page and each change of theme, and hands on the one
 * player that this tab has.
 */

import { StreamlitHost } from "./host.js";

/**
 * Fetches the player as one file, and links its modules.
 * @param {StreamlitHost} host
 * @returns {Promise<import("../../player/player.js").Player>}
 */
async function load(host) {
  const response = await fetch(`${host.folder}player.json`);
  const { modules, styles } = await response.json();
  const textContent = styles.replace("../fonts/", `${host.folder}fonts/`);
  document.head.append(Object.assign(document.createElement("style"), { textContent }));
  /** @type {Record<string, string>} */
  const addresses = {};
  /** @type {(name: string) => string} */
  const linked = (name) => {
    if (addresses[name]) return addresses[name];
    const source = modules[name].replace(
      /from "(chalkstep\/.*)";/g,
      (/** @type {string} */ _, /** @type {string} */ other) => `from "${linked(other)}";`,
    );
    const file = new Blob([`${source}\n//# sourceURL=${name}`], { type: "text/javascript" });
    addresses[name] = URL.createObjectURL(file);
    return addresses[name];
  };
  const player = new (await import(linked("chalkstep/player.js"))).Player(host);
  player.start();
  return player;
}

/** @param {{parentElement: HTMLElement, data: {page: string, folder: string, hostname: string}}} component */
export default function mount({ parentElement, data: { page, folder, hostname } }) {
  const tab = /** @type {any} */ (globalThis);
  tab.chalkstepRunning ??= folder;
  // The server has been upgraded under this tab.
  if (tab.chalkstepRunning !== folder) return location.reload();
  tab.chalkstepHost ??= new StreamlitHost(folder, page);
  tab.chalkstepHost.hostname = hostname;
  tab.chalkstepPlayer ??= load(tab.chalkstepHost);
  /** @type {ReturnType<typeof load>} */
  const loading = tab.chalkstepPlayer;
  loading.then(
    (player) => {
      if (!parentElement.isConnected) return;
      if (player.element.parentElement !== parentElement) parentElement.append(player.element);
      tab.chalkstepHost.hear(page);
      player.load();
    },
    () => {
      parentElement.innerHTML = '<p role="alert">The page did not load whole. Reload it.</p>';
    },
  );
  return () => loading.then(({ element }) => element.isConnected || tab.chalkstepHost.hear(""));
}
