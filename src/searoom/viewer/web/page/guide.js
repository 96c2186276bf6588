/** The key to the chart's symbols, drawn by the code that draws the chart. */

/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point, Replay } from "viewer/model/types.js" */
import { strokeRange } from "viewer/draw/boats.js";
import { drawShot } from "viewer/draw/combat.js";
import { liveryOf, SEA } from "viewer/draw/palette.js";
import { circle, faded, fill, freshPen, placed } from "viewer/draw/pen.js";
import { drawFlag, drawHull, drawWreck } from "viewer/draw/symbols.js";
import { byId, element } from "viewer/page/dom.js";

/** @type {Point} */
const SIZE = [60, 34];
const HULL = 36;

/** Enough pixels for any screen, so that the pictures need no redrawing. */
const DENSITY = 4;

/** @param {Replay} replay */
export function mountGuide({ sides }) {
  byId("symbols").append(
    ...sides.map(({ name }, side) => symbol(name, (pen) => drawHull(pen, HULL, liveryOf(side)))),
    symbol("flag", (pen) => placed(pen, [-6, 11], 0, () => drawFlag(pen, 23, 1))),
    symbol("firing range", drawRange),
    symbol("gunfire", (pen) => drawShot(pen, [-24, -2], [24, -2], 0.35, HULL)),
    symbol("wreck", (pen) => drawWreck(pen, HULL, liveryOf(1))),
  );
}

/** @param {Pen} pen */
function drawRange(pen) {
  circle(pen, [0, 0], 13);
  fill(pen, faded(liveryOf(1).line, 0.08));
  strokeRange(pen, liveryOf(1), 0.7, 1);
}

/** @type {(name: string, draw: (pen: Pen) => void) => HTMLElement} */
function symbol(name, draw) {
  const canvas = element("canvas", "");
  const pen = freshPen(canvas, SIZE, DENSITY);
  pen.fillStyle = SEA;
  pen.fillRect(0, 0, ...SIZE);
  placed(pen, [SIZE[0] / 2, SIZE[1] / 2], 0, () => draw(pen));
  return element("li", "", canvas, element("span", "", name));
}
