/** Converts between bytes and base64, which is how messages carry them. */

import { dataUrl, download } from "./dom.js";

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** @param {Blob} content */
export async function base64Of(content) {
  const url = await dataUrl(content);
  return content.size ? url.slice(url.lastIndexOf(",") + 1) : "";
}

/**
 * @param {string} base64
 * @param {CompressionFormat} format
 */
export function inflated(base64, format) {
  // A Blob would make a round trip to the browser's main process.
  const packed = /** @type {ReadableStream} */ (new Response(bytesOf(base64)).body);
  return new Response(packed.pipeThrough(new DecompressionStream(format)));
}

/** @param {import("../protocol.js").File} file */
export function save({ name, content }) {
  download(name, new Blob([bytesOf(content)]));
}
