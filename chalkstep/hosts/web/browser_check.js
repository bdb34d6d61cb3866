/**
 * Shows a message if the browser is too old, before other code fails and leaves an empty page.
 * This file keeps to syntax that any browser since 2016 can parse.
 */

if (
  "reset" in CanvasRenderingContext2D.prototype &&
  "hidePopover" in HTMLElement.prototype &&
  "toSpliced" in Array.prototype &&
  "DecompressionStream" in window &&
  CSS.supports("selector(&:has(a))")
) {
  // This is a polyfill for Iterator.prototype.toArray, which Streamlit calls as it starts.
  // Safari has it only from 18.4, and Firefox from 131.
  const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
  if (!iterators.toArray)
    iterators.toArray = function () {
      return Array.from(this);
    };
} else {
  document.body.innerHTML =
    '<p role="alert" style="margin: 3em; font: 1.2em sans-serif">This browser is too old for ' +
    "Chalkstep, which needs Chrome or Edge 120, Firefox 125, or Safari 17.2 (iOS 17.2), or later.</p>";
  stop();
}
