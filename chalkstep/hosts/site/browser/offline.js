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
  const [family, own] = [`chalkstep ${root} `, `chalkstep ${root} ${release}`];
  const isFixed = (/** @type {string} */ address) => address.startsWith(`${root}files/`);
  const addresses = names.map((name) => root + name.replace(/index\.html$/, ""));

  /** A page that is newer than these files would find none of its own here. */
  async function install() {
    const cache = await caches.open(own);
    for (const address of addresses) {
      const known = isFixed(address) && (await caches.match(address));
      const response = known || (await fetch(address, isFixed(address) ? {} : { cache: "reload" }));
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

  /** The release before this one stays, for tabs that are still on it. */
  async function activate() {
    const others = (await caches.keys()).filter((key) => key.startsWith(family) && key !== own);
    await Promise.all(others.slice(0, -1).map((key) => caches.delete(key)));
    await worker.clients.claim();
  }

  /**
   * The newest page, so that an update shows at once. A link's query, which may hold the user's
   * data, is not sent.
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
    if (isFixed(address))
      event.respondWith(caches.match(address).then((kept) => kept ?? fetch(event.request)));
    else if (page) event.respondWith(newest(page));
  };
}

// Not every browser takes a module as a service worker.
Object.assign(self, { keepOffline });
