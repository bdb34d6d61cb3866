/** The anywidget module. It makes the player's iframe, and passes its requests to the kernel. */

/**
 * @typedef {object} AskOptions
 * @property {string} [text]
 * @property {(progress: any) => void} [onProgress]
 * @property {AbortSignal} [signal]
 *
 * @typedef {(want: string, asking?: AskOptions) => Promise<Blob>} Ask
 */

/** Jupyter's server closes the connection on a message of over 10 MB. */
const LONGEST_PIECE = 1_000_000;

/** @param {{model: any, el: HTMLElement}} widget */
function render({ model, el }) {
  /** @type {Map<string, (message: any, buffers: DataView<ArrayBuffer>[]) => void>} */
  const waiting = new Map();
  /** @type {(message: any, buffers: DataView<ArrayBuffer>[]) => void} */
  const receive = (message, buffers) => waiting.get(message.key)?.(message, buffers);
  model.on("msg:custom", receive);

  /** @type {Ask} */
  const ask = (want, { text = "", onProgress, signal } = {}) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      // Every view of the widget receives every reply, so each request has a key of its own.
      const key = Math.random().toString(36).slice(2);
      waiting.set(key, ({ working, progress }, buffers) => {
        if (progress) onProgress?.(progress);
        if (working) return model.send({ key, want: "news" });
        waiting.delete(key);
        resolve(new Blob(buffers));
      });
      signal?.addEventListener("abort", () => {
        if (waiting.delete(key)) model.send({ key, want: "nothing" });
        reject(signal.reason);
      });
      const pieces = text.match(new RegExp(`.{1,${LONGEST_PIECE}}`, "gsu")) ?? [""];
      for (const [place, piece] of pieces.entries())
        model.send({ key, want, text: piece, more: place < pieces.length - 1 });
    });

  const frame = Object.assign(document.createElement("iframe"), {
    title: "Chalkstep",
    allow: "fullscreen; clipboard-write",
    ask,
  });
  frame.style.cssText = model.get("_frame_style");
  const resize = () => frame.style.setProperty("height", `${model.get("height")}px`);
  model.on("change:height", resize);
  resize();
  el.textContent = "Waiting for the kernel. If it has been restarted, run this cell again.";
  ask("page").then(async (page) => {
    frame.srcdoc = await page.text();
    el.replaceChildren(frame);
  });
  return () => {
    model.off("msg:custom", receive);
    model.off("change:height", resize);
  };
}

export default { render };
