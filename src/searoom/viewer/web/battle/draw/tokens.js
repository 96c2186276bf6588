/** Units on land, which may be anything: a disc with the initials of its kind. */

/** @import { Look } from "viewer/battle/model/looks.js" */
/** @import { Livery } from "viewer/draw/palette.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
import { drawStar } from "viewer/battle/draw/buildings.js";
import { font } from "viewer/draw/palette.js";
import { circle, faded, placed, polyline, stroke } from "viewer/draw/pen.js";
import { paintHull } from "viewer/draw/symbols.js";

/** A share of the width that a token is given. */
export const TOKEN_RADIUS = 0.44;

/** @type {(pen: Pen, look: Look, width: number, livery: Livery) => void} */
export function drawToken(pen, { initials = "", isHero }, width, livery) {
  pen.save();
  pen.scale(width, width);
  circle(pen, [0, 0], TOKEN_RADIUS);
  paintHull(pen, width, livery);
  pen.scale(0.01, 0.01);
  pen.font = font(initials.length > 1 ? 48 : 60, 700);
  pen.fillStyle = livery.number;
  pen.fillText(initials, 0, 4, 70);
  if (isHero) placed(pen, [36, -36], 0, () => drawStar(pen, 50));
  pen.restore();
}

/**
 * Where something on land was lost.
 * @type {(pen: Pen, width: number, livery: Livery) => void}
 */
export function drawCross(pen, width, livery) {
  for (const slope of [1, -1]) {
    polyline(pen, [
      [-width / 4, (-slope * width) / 4],
      [width / 4, (slope * width) / 4],
    ]);
    stroke(pen, faded(livery.line, 0.75), Math.max(1.5, 0.08 * width));
  }
}
