/** Turns a press of the mouse, a pen or a finger on a canvas into a click or a drag. */

const LEAST_DRAG = 4;

/** @typedef {{move?: (pixel: number[]) => void, end?: () => void}} Gesture */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {PointerEvent} down
 * @param {() => Gesture} begin
 * @param {() => void} [after] It is called when the press is over, even if nothing began.
 */
export function followPress(canvas, down, begin, after) {
  const [start, isFinger] = [pixelOf(down), down.pointerType === "touch"];
  const listening = new AbortController();
  const isSamePointer = (/** @type {PointerEvent} */ event) => event.pointerId === down.pointerId;
  let dragged = false;
  // A finger does nothing until it moves or lifts, as it may be the first of a pinch.
  let gesture = isFinger ? null : begin();

  const finish = () => {
    listening.abort();
    gesture?.end?.();
    after?.();
  };
  const move = (/** @type {PointerEvent} */ event) => {
    if (!isSamePointer(event)) return;
    const at = pixelOf(event);
    dragged ||= Math.hypot(at[0] - start[0], at[1] - start[1]) >= LEAST_DRAG;
    if (!dragged) return;
    gesture ??= begin();
    gesture.move?.(at);
  };
  const lift = (/** @type {PointerEvent} */ event) => {
    if (!isSamePointer(event)) return;
    gesture ??= begin();
    finish();
  };

  canvas.setPointerCapture(down.pointerId);
  canvas.addEventListener("pointermove", move, listening);
  canvas.addEventListener("pointerup", lift, listening);
  canvas.addEventListener("pointercancel", (event) => isSamePointer(event) && finish(), listening);
  if (isFinger) canvas.addEventListener("pointerdown", finish, listening);
  // A canvas that leaves the page during a drag hears no more of the pointer.
  document.addEventListener(
    "lostpointercapture",
    (event) => isSamePointer(event) && !canvas.isConnected && finish(),
    listening,
  );
}

/** @param {PointerEvent} event */
export function pixelOf({ offsetX, offsetY }) {
  return [offsetX, offsetY];
}
