/** Timing from inside the page, where the driver's own delays do not count. */

Object.assign(window, {
  /**
   * Arms a stopwatch from the next event of a type until what `read` returns has changed and the
   * frame that shows the change has been painted. `window.lap` resolves to [ms, frames].
   * @param {string} type
   * @param {() => unknown} read
   */
  arm(type, read) {
    const before = read();
    const lap = new Promise((resolve) => {
      const start = (/** @type {Event} */ { timeStamp }) => {
        let frames = 0;
        const look = () => {
          frames++;
          if (read() === before) return requestAnimationFrame(look);
          // A message posted in a frame's callback is handled once that frame has been painted.
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => resolve([performance.now() - timeStamp, frames]);
          return port2.postMessage(0);
        };
        requestAnimationFrame(look);
      };
      Object.assign(window, { armed: { type, start } });
    });
    Object.assign(window, { lap });
  },

  /** Counts the display frames before which the player has shown an answer. */
  countPictures() {
    const start = performance.now();
    let [pictures, fresh] = [0, false];
    const observer = new MutationObserver(() => {
      if (!fresh) requestAnimationFrame(() => ([pictures, fresh] = [pictures + 1, false]));
      fresh = true;
    });
    const player = /** @type {Element} */ (document.querySelector("[data-testid=player]"));
    observer.observe(player, { attributeFilter: ["data-points"] });
    const picturesASecond = () => {
      observer.disconnect();
      return (1000 * pictures) / (performance.now() - start);
    };
    Object.assign(window, { picturesASecond });
  },

  /**
   * Frames a second, while `each` runs once a frame.
   * @param {number} seconds
   * @param {(share: number) => void} each
   */
  frameRate(seconds, each = () => {}) {
    return new Promise((resolve) => {
      let [frames, start] = [0, 0];
      const tick = (/** @type {number} */ now) => {
        start ||= now;
        const share = (now - start) / (1000 * seconds);
        if (share >= 1) return resolve(frames / (share * seconds));
        frames++;
        each(share);
        return requestAnimationFrame(tick);
      };
      requestAnimationFrame(tick);
    });
  },
});

// Added first, so that it hears keys which the player then keeps to itself.
for (const type of ["keydown", "pointerup"]) {
  const listener = (/** @type {Event} */ event) => {
    const { armed } = /** @type {any} */ (window);
    if (armed?.type !== type) return;
    Object.assign(window, { armed: null });
    armed.start(event);
  };
  addEventListener(type, listener, true);
}
