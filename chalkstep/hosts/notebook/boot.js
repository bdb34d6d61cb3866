/**
 * Unpacks the player into this frame, and starts one of its modules.
 * @param {string} packed Gzipped JSON, in base64.
 * @param {string} name
 * @param {unknown} argument
 */
export async function boot(packed, name, argument) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { modules, styles } = await new Response(stream).json();
  /** @type {Record<string, string>} */
  const imports = {};
  for (const [module, source] of Object.entries(modules))
    imports[module] = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const add = (/** @type {string} */ tag, /** @type {object} */ properties) =>
    document.head.append(Object.assign(document.createElement(tag), properties));
  add("style", { textContent: styles });
  add("script", { type: "importmap", textContent: JSON.stringify({ imports }) });
  await (await import(name)).start(argument);
}
