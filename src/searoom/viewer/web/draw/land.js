/** Land, and the shallows around it. */

/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
import { COAST, SHALLOWS } from "viewer/draw/palette.js";
import { faded, inCells } from "viewer/draw/pen.js";

/** @type {(pen: Pen, camera: Camera, coastline: Path2D) => void} */
export function drawShallows(pen, camera, coastline) {
  inCells(pen, camera, (pixel) => {
    pen.strokeStyle = faded(SHALLOWS, 0.2);
    for (const width of [1, 2.2]) {
      pen.lineWidth = width * Math.min(Math.max(1, 6 * pixel), 24 * pixel);
      pen.stroke(coastline);
    }
  });
}

/** @type {(pen: Pen, camera: Camera, coastline: Path2D, colour: string) => void} */
export function drawLand(pen, camera, coastline, colour) {
  inCells(pen, camera, (pixel) => {
    pen.fillStyle = colour;
    pen.fill(coastline);
    pen.strokeStyle = COAST;
    pen.lineWidth = Math.min(1.2 * pixel, 0.4);
    pen.stroke(coastline);
    // A darker band just inshore gives the land some height.
    pen.clip(coastline);
    pen.strokeStyle = faded(COAST, 0.1);
    for (const width of [5, 12]) {
      pen.lineWidth = width * pixel;
      pen.stroke(coastline);
    }
  });
}
