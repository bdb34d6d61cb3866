/** The service worker: it keeps one whole release, for when there is no network. */

/** In milliseconds. On a lecture hall's network, a request may neither succeed nor fail. */
const LONGEST_WAIT = 2500;

/**
 * @param {string} release
 * @param {string[]} names
 */
function keepOffline(release, names) {
  const worker = /** @type {any} */ (self);
  /** @type {string} */
  const root = worker.registration.scope;
  // One origin may have several sites.
  const [prefix, own] = [`chalkstep ${root} `, `chalkstep ${root} ${release}`];
  const isImmutable = (/** @type {string} */ address) => address.startsWith(`${root}files/`);
  const addresses = names.map((name) => root + name.replace(/index\.html$/, ""));

  /** Caches the release. It fails if the server's pages are newer, and so need other files. */
  async function install() {
    const cache = await caches.open(own);
    for (const address of addresses) {
      const known = isImmutable(address) && (await caches.match(address));
      const response =
        known || (await fetch(address, isImmutable(address) ? {} : { cache: "reload" }));
      const isPage = address.endsWith("/");
      const named = isPage && (await response.clone().text()).match(/"core": "(.*?)"/)?.[1];
      if (!response.ok || (isPage && !names.includes(named || ""))) {
        await caches.delete(own);
        throw new Error(`${address} is not of this release.`);
      }
      await cache.put(address, response);
    }
    await worker.skipWaiting();
  }

  /** Deletes old releases, except the last one, which open tabs may still be using. */
  async function activate() {
    const others = (await caches.keys()).filter((key) => key.startsWith(prefix) && key !== own);
    await Promise.all(others.slice(0, -1).map((key) => caches.delete(key)));
    await worker.clients.claim();
  }

  /**
   * Returns a page from the network if it can, so that an update shows at once, or else from the
   * cache. A link's query, which may hold the user's data, is not sent.
   * @param {string} address
   */
  async function newest(address) {
    const kept = await caches.match(address, { cacheName: own });
    const signal = kept && AbortSignal.timeout(LONGEST_WAIT);
    const fresh = await fetch(address, { cache: "no-cache", signal }).catch(() => null);
    return fresh?.ok && !fresh.redirected ? fresh : (kept ?? Response.error());
  }

  worker.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
  worker.onactivate = (/** @type {any} */ event) => event.waitUntil(activate());
  worker.onfetch = (/** @type {any} */ event) => {
    const [address] = event.request.url.split(/[?#]/);
    const folder = address.replace(/\/?(index\.html)?$/, "/");
    const page = [address, folder].find((one) => addresses.includes(one));
    if (isImmutable(address))
      event.respondWith(caches.match(address).then((kept) => kept ?? fetch(event.request)));
    else if (page) event.respondWith(newest(page));
  };
}

// This takes the place of an export, since not every browser accepts a module as a service worker.
Object.assign(self, { keepOffline });
