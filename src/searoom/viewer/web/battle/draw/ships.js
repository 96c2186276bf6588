/** Ships, bow along the x axis. The smallest is a dart; each class above it has one more gun. */

/** @import { Livery } from "viewer/draw/palette.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Look } from "viewer/battle/model/looks.js" */
import { drawStar } from "viewer/battle/draw/buildings.js";
import { circle, fill, placed, polyline } from "viewer/draw/pen.js";
import { drawHull, paintHull } from "viewer/draw/symbols.js";

const MOST_MOUNTS = 5;

/** Pixels of hull below which a gun's barrel would only blur its mount. */
const ROOM_FOR_BARRELS = 22;

/**
 * @param {Pen} pen
 * @param {Look} look
 * @param {number} length pixels
 * @param {Livery} livery
 * @param {number} aim radians from the bow
 */
export function drawShip(pen, { rank, peers, kind, isHero }, length, livery, aim) {
  if (isHero) {
    drawHull(pen, length, livery);
    placed(pen, [0, 0], Math.PI / 2, () => drawStar(pen, 0.46 * length));
    return;
  }
  if (rank === 0 && peers > 1) {
    drawDart(pen, length, livery);
    return;
  }
  const mounts = Math.min(Math.max(1, rank), MOST_MOUNTS);
  // Small craft are beamy and capital ships are lean.
  const beam = 1.35 - 0.13 * mounts;
  pen.save();
  pen.scale(1, beam);
  drawHull(pen, length, livery);
  pen.restore();
  const pitch = (0.78 * length) / (mounts + 0.3);
  const radius = Math.min(0.3 * pitch, 0.085 * beam * length);
  for (let mount = 0; mount < mounts; mount++) {
    const along = (mount - (mounts - 1) / 2) * pitch - 0.04 * length;
    placed(pen, [along, 0], kind.reach > 0 ? aim : 0, () => {
      traceMount(pen, radius, kind.reach > 0, length >= ROOM_FOR_BARRELS);
      fill(pen, livery.number);
    });
  }
}

/**
 * A gun, or cargo on an unarmed ship.
 * @type {(pen: Pen, radius: number, armed: boolean, barrel: boolean) => void}
 */
function traceMount(pen, radius, armed, barrel) {
  circle(pen, [0, 0], radius);
  if (!armed) pen.rect(-radius, -radius, 2 * radius, 2 * radius);
  else if (barrel) pen.rect(0, -0.28 * radius, 2.1 * radius, 0.56 * radius);
}

/** @type {(pen: Pen, length: number, livery: Livery) => void} */
function drawDart(pen, length, livery) {
  pen.save();
  pen.scale(length, length);
  polyline(pen, [
    [0.55, 0],
    [-0.42, 0.33],
    [-0.2, 0],
    [-0.42, -0.33],
  ]);
  pen.closePath();
  paintHull(pen, length, livery);
  pen.restore();
}
