/** Mouse and touch on the map: drag, wheel, pinch, hover and click. @import { Camera } from "./camera.js" */

const DRAG_PIXELS = 5;

/**
 * @param {HTMLCanvasElement} canvas @param {Camera} camera
 * @param {{ hover(at: [number, number] | null): void, click(x: number, y: number): void, moved(): void }} on
 */
export function listenToGestures(canvas, camera, on) {
  /** @type {Map<number, { x: number, y: number }>} */
  const pointers = new Map();
  let travelled = 0;

  /** @param {number} factor @param {number} x @param {number} y */
  const zoomAt = (factor, x, y) => camera.zoom(factor, x - camera.width / 2, y - camera.height / 2);

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    travelled = pointers.size > 1 ? Infinity : 0;
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    const last = pointers.get(pointerId);
    if (!last) return on.hover([x, y]);
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(pointerId, { x, y });
    travelled += Math.hypot(x - last.x, y - last.y);
    if (other) {
      const before = Math.max(Math.hypot(last.x - other.x, last.y - other.y), 1);
      zoomAt(Math.hypot(x - other.x, y - other.y) / before, other.x, other.y);
    } else if (travelled > DRAG_PIXELS) camera.pan(x - last.x, y - last.y);
    on.moved();
  };
  canvas.onpointerup = (event) => {
    const isClick = pointers.delete(event.pointerId) && travelled <= DRAG_PIXELS;
    if (isClick && event.button === 0) on.click(event.offsetX, event.offsetY);
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointerleave = () => on.hover(null);
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoomAt(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)), event.offsetX, event.offsetY);
    on.moved();
  };
}
