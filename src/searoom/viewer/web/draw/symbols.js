/** The chart's symbols, each drawn about the origin and sized by a hull's length in pixels. */

/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Livery } from "viewer/draw/palette.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { CARD, FIRE, GOLD, INK } from "viewer/draw/palette.js";
import { circle, faded, fill, placed, polyline, stroke, TURN } from "viewer/draw/pen.js";

/** Half a hull's width, as a share of its length. */
const HALF_BEAM = 0.2;

/** Pixels of hull that a gun and a legible number need. */
export const ROOM_ON_DECK = 26;

/**
 * A hull with its bow along the x axis.
 * @type {(pen: Pen, length: number, livery: Livery) => void}
 */
export function drawHull(pen, length, livery) {
  pen.save();
  pen.scale(length, length);
  if (livery.square) squareHull(pen);
  else slimHull(pen);
  paintHull(pen, length, livery);
  pen.restore();
}

/**
 * Paint the current path, with a pen that measures in hull lengths.
 * @type {(pen: Pen, length: number, livery: Livery) => void}
 */
export function paintHull(pen, length, livery) {
  // A pale rim keeps hulls apart when they sail in a bunch.
  stroke(pen, faded(CARD, 0.9), Math.max(0.11, 3.2 / length));
  fill(pen, livery.hull);
  stroke(pen, livery.line, Math.max(0.045, 1.2 / length));
}

/**
 * A hull, with a gun on its foredeck if there is room. `aim` is in radians from the bow.
 * @type {(pen: Pen, length: number, livery: Livery, aim: number) => void}
 */
export function drawBoat(pen, length, livery, aim) {
  drawHull(pen, length, livery);
  if (length < ROOM_ON_DECK) return;
  placed(pen, [0.26 * length, 0], aim, () => {
    circle(pen, [0, 0], 0.05 * length);
    pen.rect(0, -0.018 * length, 0.14 * length, 0.036 * length);
    fill(pen, livery.number);
  });
}

/**
 * The sign for a wreck on real charts: a keel and three ribs in a dotted ring.
 * @type {(pen: Pen, length: number, livery: Livery) => void}
 */
export function drawWreck(pen, length, livery) {
  const colour = faded(livery.line, 0.75);
  pen.beginPath();
  pen.ellipse(0, 0, 0.36 * length, 0.24 * length, 0, 0, TURN);
  fill(pen, faded(CARD, 0.45));
  stroke(pen, colour, 1, [1.5, 2]);
  polyline(pen, [
    [-0.25 * length, 0],
    [0.25 * length, 0],
  ]);
  for (const rib of [-1, 0, 1]) {
    const half = (rib === 0 ? 0.15 : 0.09) * length;
    pen.moveTo(0.13 * rib * length, -half);
    pen.lineTo(0.13 * rib * length, half);
  }
  stroke(pen, colour, Math.max(1, 0.04 * length));
}

/**
 * @param {Pen} pen
 * @param {number} height
 * @param {number} flutter from −1 to 1
 */
export function drawPennant(pen, height, flutter, cloth = GOLD) {
  const wave = 0.07 * flutter;
  pen.save();
  pen.scale(height, height);
  pen.beginPath();
  pen.moveTo(0, -1);
  pen.bezierCurveTo(0.25, -1 + wave, 0.45, -0.82 - wave, 0.75, -0.76 + wave / 2);
  pen.bezierCurveTo(0.45, -0.66 - wave, 0.25, -0.54 + wave, 0, -0.48);
  fill(pen, cloth);
  stroke(pen, INK, 0.04);
  circle(pen, [0, 0], 0.1);
  pen.rect(-0.03, -1.04, 0.06, 1.04);
  fill(pen, INK);
  pen.restore();
}

/** @type {(pen: Pen, radius: number) => void} */
export function drawBurst(pen, radius) {
  pen.beginPath();
  for (let corner = 0; corner < 14; corner++) {
    const distance = corner % 2 ? 0.45 * radius : radius;
    const angle = (corner / 14) * TURN;
    pen.lineTo(distance * Math.cos(angle), distance * Math.sin(angle));
  }
  pen.closePath();
  fill(pen, GOLD);
  stroke(pen, FIRE, 1);
}

/** @type {(pen: Pen, livery: Livery, opacity: number, unit: number) => void} */
export function strokeRange(pen, livery, opacity, unit) {
  stroke(pen, faded(livery.line, opacity), unit, livery.square ? [5 * unit, 4 * unit] : []);
}

/**
 * A bar that stands on `foot`.
 * @type {(pen: Pen, foot: Point, length: number, share: number, livery: Livery) => void}
 */
export function drawHealthBar(pen, [x, y], length, share, { line }) {
  const [width, height] = [Math.max(12, 0.62 * length), Math.max(2.5, 0.095 * length)];
  const [left, top] = [x - width / 2, y - height];
  pen.beginPath();
  pen.rect(left, top, width, height);
  stroke(pen, faded(CARD, 0.8), 2.6);
  fill(pen, CARD);
  stroke(pen, line, 0.8);
  pen.fillStyle = line;
  pen.fillRect(left, top, width * share, height);
}

/**
 * The ring around whatever has been chosen.
 * @type {(pen: Pen, centre: Point, length: number, unit: number) => void}
 */
export function drawChosenRing(pen, centre, length, unit) {
  circle(pen, centre, 0.68 * length + 3);
  stroke(pen, INK, 4.2 * unit);
  stroke(pen, GOLD, 2.7 * unit);
}

/**
 * The square around a cell that is pointed at, `least` pixels wide or more.
 * @type {(pen: Pen, camera: Camera, cell: Point, least: number) => void}
 */
export function drawCursor(pen, camera, cell, least) {
  const [x, y] = camera.toPixel(cell);
  const side = Math.max(camera.scale, least);
  pen.beginPath();
  pen.rect(x - side / 2, y - side / 2, side, side);
  stroke(pen, CARD, 3.5);
  stroke(pen, INK, 1.5);
}

/** @param {Pen} pen */
function slimHull(pen) {
  pen.beginPath();
  pen.moveTo(0.56, 0);
  pen.bezierCurveTo(0.25, 0.23, -0.2, 0.21, -0.44, 0.12);
  pen.quadraticCurveTo(-0.52, 0, -0.44, -0.12);
  pen.bezierCurveTo(-0.2, -0.21, 0.25, -0.23, 0.56, 0);
}

/** @param {Pen} pen */
function squareHull(pen) {
  polyline(pen, [
    [0.52, 0],
    [0.22, HALF_BEAM],
    [-0.46, HALF_BEAM],
    [-0.46, -HALF_BEAM],
    [0.22, -HALF_BEAM],
  ]);
  pen.closePath();
}
