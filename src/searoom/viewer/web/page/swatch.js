/** Small pictures for legends. */

/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { SEA } from "viewer/draw/palette.js";
import { freshPen, placed } from "viewer/draw/pen.js";
import { element } from "viewer/page/dom.js";

/** Enough pixels for any screen, so that the pictures need no redrawing. */
const DENSITY = 4;

/**
 * A patch of open ground or sea, with what `draw` puts about its centre.
 * @type {(size: Point, draw: (pen: Pen) => void, ground?: string) => HTMLCanvasElement}
 */
export function swatch(size, draw, ground = SEA) {
  const canvas = element("canvas", "swatch");
  const pen = freshPen(canvas, size, DENSITY);
  pen.fillStyle = ground;
  pen.fillRect(0, 0, ...size);
  placed(pen, [size[0] / 2, size[1] / 2], 0, () => draw(pen));
  return canvas;
}
