/** The site has been updated, and no longer has this release's files. */
export class Outdated extends Error {}

/**
 * Some browsers let no service worker answer a worker that began as a blob, so this looks among
 * the files that are kept. They are named by their content, and so are never stale.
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
 * Files are gzipped at build time, as a plain file server compresses nothing.
 * @param {Response} response
 * @param {(bytes: number) => void} count Hears of each piece that arrives.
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
