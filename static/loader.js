/**
 * The Streamlit component. Streamlit sends this file inline; ui/assets.py puts the constants
 * before it. It runs again whenever the data or the theme changes.
 */

/** @type {Promise<any> | undefined} */
let loading;

function load() {
  const { base, modules, stylesheets } = /** @type {any} */ (globalThis).chalkstepAssets;
  const address = (/** @type {string} */ name) => new URL(base + name, location.href).href;
  const styled = stylesheets.map(address).map(
    (/** @type {string} */ href) =>
      new Promise((onload) => {
        if ([...document.styleSheets].some((sheet) => sheet.href === href)) return onload(null);
        return document.head.append(
          Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload }),
        );
      }),
  );
  // Asking for every module at once saves a round trip for each level of imports.
  for (const name of modules) {
    document.head.append(
      Object.assign(document.createElement("link"), { rel: "modulepreload", href: address(name) }),
    );
  }
  return Promise.all([import(address("player.js")), ...styled]);
}

/** @param {{parentElement: any, data: Uint8Array, setStateValue: (name: string, value: object) => void}} component */
export default function mount({ parentElement: parent, data, setStateValue }) {
  const page = /** @type {any} */ (globalThis);
  page.chalkstepRunning ??= page.chalkstepAssets.base;
  // The server has been upgraded under this tab. Old code must not read its data.
  if (page.chalkstepRunning !== page.chalkstepAssets.base) return location.reload();
  loading ??= load();
  parent.post = (/** @type {object} */ request) => setStateValue("request", request);
  parent.player ??= loading.then(
    ([{ Player }]) => new Player(parent, (/** @type {object} */ request) => parent.post(request)),
  );
  // Streamlit reuses the buffer behind `data`.
  const message = data.slice();
  parent.player.then((/** @type {any} */ player) => player.receive(message));
  return () => {
    parent.player?.then((/** @type {any} */ player) => player.close());
    parent.player = undefined;
  };
}
