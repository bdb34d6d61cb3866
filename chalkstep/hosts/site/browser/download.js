/** The error for when the site has been updated, and no longer has this release's files. */
export class Outdated extends Error {}

/**
 * Fetches one of the site's files, from the offline cache if it is there.
 *
 * This reads the cache itself, because some browsers bypass the service worker for a worker that
 * was started from a blob. Files are named by their content, so a cached one is never stale.
 * @param {string} address
 * @param {AbortSignal} [signal]
 */
export async function download(address, signal) {
  const kept = await globalThis.caches?.match(address).catch(() => null);
  const response = kept ?? (await fetch(address, { signal }));
  if (response.status === 404) throw new Outdated(address);
  if (!response.ok) throw new TypeError(response.statusText);
  return response;
}

/**
 * Returns a response with its body unzipped. Files are gzipped at build time, because a plain file
 * server compresses nothing.
 * @param {Response} response
 * @param {(bytes: number) => void} count Is called with the size of each piece that arrives.
 */
export function unzipped({ body }, type = "", count = () => {}) {
  const counter = new TransformStream({
    transform(piece, out) {
      count(piece.length);
      out.enqueue(piece);
    },
  });
  const content = body?.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(content, { headers: { "Content-Type": type } });
}
