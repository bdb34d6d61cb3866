import { addStyles, importScript } from "../web/loading.js";

/**
 * Unpacks a script and its styles into this iframe, and calls the script's `start`.
 * @param {string} packed Gzipped JSON, in base64.
 * @param {unknown} argument
 */
export async function boot(packed, argument) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { script, styles } = await new Response(stream).json();
  addStyles(styles);
  await (await importScript(script)).start(argument);
}
