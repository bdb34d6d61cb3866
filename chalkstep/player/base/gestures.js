/**
 * Listens for zoom gestures: Ctrl with the wheel (which a trackpad's pinch also sends), or two
 * fingers.
 */

/**
 * @param {HTMLElement | SVGElement} element
 * @param {(factor: number, at: number[], shift: number[]) => void} zoom Zooms about a pixel of the
 *   element, and pans by `shift`.
 */
export function listenForZoom(element, zoom) {
  const within = (/** @type {number} */ x, /** @type {number} */ y) => {
    const { left, top } = element.getBoundingClientRect();
    return [x - left, y - top];
  };
  const target = /** @type {HTMLElement} */ (element);
  target.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      // One notch of a wheel is many times a trackpad's smallest move, so it is capped.
      const turn = Math.max(-25, Math.min(25, event.deltaY * (event.deltaMode ? 10 : 1)));
      zoom(Math.exp(-turn / 100), within(event.clientX, event.clientY), [0, 0]);
    },
    { passive: false },
  );

  /** @type {{middle: number[], span: number} | null} */
  let grip = null;
  const follow = (/** @type {TouchEvent} */ event) => {
    const inside = (/** @type {Touch} */ touch) =>
      element.contains(/** @type {Node} */ (touch.target));
    const [before, [a, b]] = [grip, [...event.touches].filter(inside)];
    grip = b && {
      middle: within((a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2),
      span: Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY)),
    };
    if (grip && event.cancelable) event.preventDefault();
    if (!grip || !before || event.type !== "touchmove") return;
    const shift = grip.middle.map((now, axis) => now - before.middle[axis]);
    zoom(grip.span / before.span, before.middle, shift);
  };
  for (const type of /** @type {const} */ (["touchstart", "touchmove", "touchend", "touchcancel"]))
    target.addEventListener(type, follow, { passive: false });
}
