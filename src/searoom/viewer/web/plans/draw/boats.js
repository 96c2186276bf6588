/** Boats afloat, with their numbers, health bars and firing ranges. */

/** @import { Scene } from "viewer/plans/draw/layers.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Piece } from "viewer/plans/model/moment.js" */
import { CARD, font, liveryOf } from "viewer/draw/palette.js";
import { bearing, circle, faded, fill, placed, rimmedText } from "viewer/draw/pen.js";
import { drawGun, drawHealthBar, drawHull, HALF_BEAM, strokeRange } from "viewer/draw/symbols.js";
import { mix } from "viewer/numbers.js";

/** Pixels of hull that a legible number needs on deck. */
const ROOM_FOR_NUMBER = 26;

/** With more boats than this, labels beside small hulls would hide the game. */
const CROWD = 40;

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawBoats(pen, camera, { moment, chosen }) {
  const boats = moment.afloat.toSorted((one, other) => +(one === chosen) - +(other === chosen));
  const uncluttered = camera.hullLength >= ROOM_FOR_NUMBER || moment.pieces.length <= CROWD;
  for (const boat of boats) {
    if (uncluttered || boat.health < 1) drawHealth(pen, camera, boat);
  }
  for (const boat of boats) {
    drawBoat(pen, camera, boat, moment.pieces[boat.target]);
    if (uncluttered || boat === chosen) drawNumber(pen, camera, boat, boat === chosen);
  }
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawRanges(pen, camera, { moment, chosen, influence, ranges }) {
  if (!ranges) return;
  // Many overlapping ranges must not add up to a solid blot.
  const strength = Math.min(1, camera.zoom * Math.sqrt(CROWD / moment.pieces.length));
  for (const boat of moment.afloat) {
    const { side, reach, plan } = boat.entity;
    if (influence && side === chosen?.entity.side && boat !== chosen) continue;
    const livery = liveryOf(side);
    circle(pen, camera.toPixel(boat.point), reach * camera.scale);
    if (!influence && !plan) fill(pen, faded(livery.line, 0.05 * strength));
    const opacity = boat === chosen ? 0.9 : (plan ? 0.25 : 0.45) * strength;
    strokeRange(pen, livery, opacity, camera.unit);
  }
}

/** @type {(pen: Pen, camera: Camera, boat: Piece, target: Piece | undefined) => void} */
function drawBoat(pen, camera, boat, target) {
  const length = camera.hullLength;
  const livery = liveryOf(boat.entity.side);
  const aim = target ? bearing(boat.point, target.point) - boat.heading : 0;
  placed(pen, camera.toPixel(boat.point), boat.heading, () => {
    drawHull(pen, length, livery);
    if (length < ROOM_FOR_NUMBER) return;
    placed(pen, [0.26 * length, 0], aim, () => drawGun(pen, length, livery));
  });
}

/** @type {(pen: Pen, camera: Camera, boat: Piece, haloed: boolean) => void} */
function drawNumber(pen, camera, boat, haloed) {
  const length = camera.hullLength;
  const livery = liveryOf(boat.entity.side);
  const [x, y] = camera.toPixel(boat.point);
  if (length < ROOM_FOR_NUMBER) {
    pen.font = font(10.5 * camera.unit, 700);
    const below = (haloed ? length : clearance(length, boat)) + 5 * camera.unit;
    rimmedText(pen, boat.number, [x, y + below], livery.line, CARD);
    return;
  }
  const aft = 0.12 * length;
  pen.font = font(length * (0.37 - 0.04 * boat.number.length), 700);
  pen.fillStyle = livery.number;
  pen.fillText(
    boat.number,
    x - aft * Math.cos(boat.heading),
    y - aft * Math.sin(boat.heading) + 0.5,
  );
}

/** @type {(pen: Pen, camera: Camera, boat: Piece) => void} */
function drawHealth(pen, camera, boat) {
  const length = camera.hullLength;
  const [x, y] = camera.toPixel(boat.point);
  drawHealthBar(
    pen,
    [x, y - clearance(length, boat)],
    length,
    boat.health,
    liveryOf(boat.entity.side),
  );
}

/**
 * How far above or below its centre a label clears the hull.
 * @type {(length: number, boat: Piece) => number}
 */
function clearance(length, boat) {
  return length * mix(HALF_BEAM, 0.55, Math.abs(Math.sin(boat.heading))) + 4;
}
