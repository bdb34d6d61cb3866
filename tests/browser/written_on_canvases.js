/** Lets a test read the text that is on the page's canvases now. */

(() => {
  const writing = new WeakMap();
  const { fillText, reset, drawImage } = CanvasRenderingContext2D.prototype;
  Object.assign(CanvasRenderingContext2D.prototype, {
    reset() {
      writing.set(this.canvas, []);
      reset.call(this);
    },
    drawImage(image, ...place) {
      writing.get(this.canvas)?.push(...(writing.get(image) ?? []));
      drawImage.call(this, image, ...place);
    },
    fillText(text, ...place) {
      writing.get(this.canvas)?.push(text);
      fillText.call(this, text, ...place);
    },
  });
  window.writtenOnCanvases = () =>
    [...document.querySelectorAll("canvas")].flatMap((canvas) => writing.get(canvas) ?? []);
})();
