/** Small pictures for legends. */

/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { SEA } from "viewer/draw/palette.js";
import { freshPen, placed } from "viewer/draw/pen.js";
import { element } from "viewer/page/dom.js";

/** Enough pixels for any screen, so that the pictures need no redrawing. */
const DENSITY = 4;

/**
 * One line of the key to a chart's symbols.
 * @type {(name: string, draw: (pen: Pen) => void) => HTMLElement}
 */
export function keyEntry(name, draw) {
  return element("li", "row", swatch([60, 34], draw), element("span", "", name));
}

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
