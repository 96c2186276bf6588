/** Mouse and touch on the chart: choose a piece, point at a cell, drag to pan, scroll to zoom. */

/** @import { Point } from "viewer/model/types.js" */
/** @import { GameView } from "viewer/page/view.js" */
/** @import { Playback } from "viewer/playback.js" */
import { byId } from "viewer/page/dom.js";

/** Pixels that a press may wander and still be a click. */
const CLICK_SLACK = 5;

/** Pixels of scrolling that double the zoom. */
const WHEEL_PER_DOUBLING = 300;

/** @type {(event: MouseEvent) => Point} */
const pixelOf = (event) => [event.offsetX, event.offsetY];

/** @type {(view: GameView, playback: Playback) => () => void} */
export function mountPointer(view, playback) {
  const canvas = byId("chart");
  watchPresses(canvas, view, (event) => click(view, playback.time, event));
  canvas.addEventListener("wheel", (event) => zoom(view, event), { passive: false });
  canvas.addEventListener("pointerleave", (event) => {
    // A finger leaves as it lifts, which is when its answer is wanted.
    if (event.pointerType !== "touch") view.point(null);
  });
  return () => {
    const piece = view.pointer && view.pieceAt(view.pointer, playback.time);
    canvas.classList.toggle("over-piece", piece !== null);
    canvas.classList.toggle("zoomed", view.camera.zoom > 1);
  };
}

/** @type {(canvas: HTMLElement, view: GameView, onClick: (event: PointerEvent) => void) => void} */
function watchPresses(canvas, view, onClick) {
  /** @type {{last: Point, travel: number} | null} */
  let press = null;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    press = { last: pixelOf(event), travel: 0 };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    const [x, y] = pixelOf(event);
    if (press) {
      const [right, down] = [x - press.last[0], y - press.last[1]];
      view.camera.drag([right, down]);
      press = { last: [x, y], travel: press.travel + Math.hypot(right, down) };
    }
    view.point(press ? null : [x, y]);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (press && press.travel <= CLICK_SLACK) onClick(event);
    press = null;
  });
  canvas.addEventListener("pointercancel", () => {
    press = null;
  });
}

/** @type {(view: GameView, time: number, event: PointerEvent) => void} */
function click(view, time, event) {
  const pixel = pixelOf(event);
  const piece = view.pieceAt(pixel, time);
  if (piece !== null) view.toggle(piece);
  // A tap on open water stands in for hovering, which a finger cannot do.
  view.point(piece === null ? pixel : null);
}

/** @type {(view: GameView, event: WheelEvent) => void} */
function zoom(view, event) {
  // Where the page scrolls, the wheel is for that. A pinch on a trackpad comes with Ctrl.
  if (!event.ctrlKey && document.documentElement.scrollHeight > innerHeight) return;
  event.preventDefault();
  view.camera.zoomBy(2 ** (-event.deltaY / WHEEL_PER_DOUBLING), pixelOf(event));
  view.onChange();
}
