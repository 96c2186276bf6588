/** Words on a dark plate, kept within the sides of the chart. */

/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { CARD, font, INK } from "viewer/draw/palette.js";
import { faded, fill } from "viewer/draw/pen.js";
import { clamp } from "viewer/numbers.js";

/** @type {(pen: Pen, camera: Camera, text: string, pixel: Point) => void} */
export function drawLabel(pen, { unit, window }, text, [x, y]) {
  pen.font = font(12 * unit, 600);
  const half = pen.measureText(text).width / 2 + 7 * unit;
  const middle = clamp(x, window.left + half + 3, window.right - half - 3);
  pen.beginPath();
  pen.roundRect(middle - half, y - 10 * unit, 2 * half, 20 * unit, 3 * unit);
  fill(pen, faded(INK, 0.92));
  pen.fillStyle = CARD;
  pen.fillText(text, middle, y + 0.5);
}
