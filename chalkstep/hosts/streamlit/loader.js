/**
 * The Streamlit component. Streamlit sends this file inline; ui/assets.py puts the constants
 * before it. It runs again whenever the data or the theme changes.
 */

import { fetchPacked, scriptAddress } from "./packed.js";

/** @param {{base: string, player: string}} assets */
async function load({ base, player }) {
  const { modules, styles } = JSON.parse(await fetchPacked(player));
  const textContent = styles.replace("fonts/", new URL(`${base}fonts/`, location.href));
  document.head.append(Object.assign(document.createElement("style"), { textContent }));
  /** @type {Record<string, string>} */
  const addresses = {};
  /** @type {(name: string) => string} */
  const linked = (name) => {
    addresses[name] ??= scriptAddress(
      `${modules[name].replace(
        /from "\.\/(.*)";/g,
        (/** @type {string} */ _, /** @type {string} */ other) => `from "${linked(other)}";`,
      )}\n//# sourceURL=${name}`,
    );
    return addresses[name];
  };
  return import(linked("player.js"));
}

/** @param {{parentElement: any, data: Uint8Array, setStateValue: (name: string, value: object) => void}} component */
export default function mount({ parentElement: parent, data, setStateValue }) {
  const page = /** @type {any} */ (globalThis);
  page.chalkstepRunning ??= page.chalkstepAssets.base;
  // The server has been upgraded under this tab. Old code must not read its data.
  if (page.chalkstepRunning !== page.chalkstepAssets.base) return location.reload();
  page.chalkstepLoading ??= load(page.chalkstepAssets);
  parent.post = (/** @type {object} */ request) => setStateValue("request", request);
  parent.player ??= page.chalkstepLoading.then(
    (/** @type {any} */ { Player }) =>
      new Player(parent, (/** @type {object} */ request) => parent.post(request)),
  );
  // Streamlit reuses the buffer behind `data`.
  const message = data.slice();
  parent.player.then((/** @type {any} */ player) => player.receive(message));
  return () => {
    parent.player?.then((/** @type {any} */ player) => player.close());
    parent.player = undefined;
  };
}
