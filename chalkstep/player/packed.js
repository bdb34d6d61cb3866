/**
 * The text of a file that ui/assets.py has compressed. Its address changes with its content, so any
 * copy that the browser has will do, though Streamlit sends no header that says so.
 * @param {string} address
 */
export async function fetchPacked(address) {
  const kept = await fetch(address, { cache: "force-cache" });
  const { body } = kept.ok ? kept : await fetch(address, { cache: "reload" });
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).text();
}

/** @param {string} source */
export function scriptAddress(source) {
  return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
}
