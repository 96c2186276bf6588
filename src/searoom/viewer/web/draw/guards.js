/** Fields of fire, towers and patrol routes, from plain numbers, for replays and the editor. */

/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Livery } from "viewer/draw/palette.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { CARD, FIRE, LAMPLIGHT } from "viewer/draw/palette.js";
import {
  bearing,
  circle,
  distance,
  faded,
  fill,
  placed,
  polyline,
  stroke,
  TURN,
} from "viewer/draw/pen.js";
import { strokeRange } from "viewer/draw/symbols.js";

/**
 * @typedef {object} Cone Where a boat or a tower sees and fires. Lengths are cells.
 * @property {Point} point
 * @property {number} heading radians from east, towards south
 * @property {number} arc degrees; 360 makes a ring
 * @property {number} reach
 * @property {number} minReach
 */

/** Rays in a whole turn. Their bearings are fixed, so a shadow keeps still as a cone turns. */
const RAYS = 360;

/** Pixels of route between two arrowheads. */
const ARROW_GAP = 56;
const MERLONS = 8;

/**
 * A cone or a ring, less what land hides. One that stands on land sees over that land.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Cone} cone
 * @param {string[] | null} land rows of "." and "#"
 * @param {Livery} livery
 * @param {{tint?: number, edge?: number, lit?: boolean, dotted?: boolean}} style the opacities of
 *   its inside and its outline, whether it has a target, and whether it is of sight alone
 */
export function drawCone(pen, camera, cone, land, livery, style = {}) {
  const { tint = 0.08, edge = 0.45, lit = false, dotted = false } = style;
  const { unit } = camera;
  if (land || cone.arc < 360 || cone.minReach) traceCone(pen, camera, cone, land);
  else circle(pen, camera.toPixel(cone.point), cone.reach * camera.scale);
  if (tint) fill(pen, faded(lit ? LAMPLIGHT : livery.line, tint));
  if (lit) stroke(pen, faded(FIRE, Math.max(edge, 0.85)), 1.4 * unit);
  else if (dotted) stroke(pen, faded(livery.line, edge), 1.5 * unit, [1.5 * unit, 4 * unit]);
  else if (edge) strokeRange(pen, livery, edge, unit);
}

/** @type {(pen: Pen, camera: Camera, cone: Cone, land: string[] | null) => void} */
function traceCone(pen, camera, cone, land) {
  const [x, y] = camera.toPixel(cone.point);
  const { scale } = camera;
  pen.beginPath();
  for (const loop of outlineOf(cone, land)) {
    loop.forEach(([angle, length], place) => {
      const [right, down] = [scale * length * Math.cos(angle), scale * length * Math.sin(angle)];
      if (place) pen.lineTo(x + right, y + down);
      else pen.moveTo(x + right, y + down);
    });
    pen.closePath();
  }
}

/**
 * A round keep from above, about the origin. `size` is a hull's length in pixels, and `aim` is in
 * radians from the x axis.
 * @type {(pen: Pen, size: number, livery: Livery, aim: number) => void}
 */
export function drawTower(pen, size, livery, aim) {
  const radius = 0.38 * size;
  const line = Math.max(1.2, 0.045 * size);
  pen.beginPath();
  for (let part = 0; part < 2 * MERLONS; part++) {
    const [from, to] = [part - 0.5, part + 0.5].map((it) => (it * TURN) / (2 * MERLONS));
    pen.arc(0, 0, part % 2 ? 0.8 * radius : radius, from, to);
  }
  pen.closePath();
  stroke(pen, faded(CARD, 0.9), 2.6 * line);
  fill(pen, livery.line);
  placed(pen, [0, 0], aim, () => {
    pen.beginPath();
    pen.rect(0, -0.13 * radius, 1.45 * radius, 0.26 * radius);
    stroke(pen, CARD, line);
    fill(pen, livery.line);
  });
  circle(pen, [0, 0], 0.62 * radius);
  fill(pen, livery.hull);
}

/**
 * A closed route through `points`, in cells, with arrowheads that show the way round.
 * @type {(pen: Pen, camera: Camera, points: Point[], livery: Livery, opacity?: number) => void}
 */
export function drawPatrol(pen, camera, points, livery, opacity = 0.6) {
  const { unit } = camera;
  const pixels = points.map((point) => camera.toPixel(point));
  const colour = faded(livery.line, opacity);
  polyline(pen, pixels);
  if (pixels.length > 2) pen.closePath();
  stroke(pen, faded(CARD, 0.7 * opacity), 3.6 * unit);
  stroke(pen, colour, 1.3 * unit);
  pixels.forEach((from, leg) => {
    drawArrowheads(pen, from, pixels[(leg + 1) % pixels.length], colour, unit);
  });
  for (const pixel of pixels) {
    circle(pen, pixel, 2.8 * unit);
    fill(pen, CARD);
    stroke(pen, colour, 1.3 * unit);
  }
}

/** @type {(pen: Pen, from: Point, to: Point, colour: string, unit: number) => void} */
function drawArrowheads(pen, from, to, colour, unit) {
  const length = distance(from, to);
  if (length < 16 * unit) return;
  const count = Math.max(1, Math.round(length / (ARROW_GAP * unit)));
  placed(pen, from, bearing(from, to), () => {
    for (let arrow = 0; arrow < count; arrow++) {
      // Past the middle of its share, so that those of a leg sailed both ways point apart.
      const tip = ((arrow + 0.7) * length) / count + 3 * unit;
      polyline(pen, [
        [tip - 7 * unit, -3.5 * unit],
        [tip, 0],
        [tip - 7 * unit, 3.5 * unit],
      ]);
      fill(pen, colour);
    }
  });
}

/**
 * Closed loops of bearings and lengths. A ring's hole winds the other way, so it is not filled.
 * @type {(cone: Cone, land: string[] | null) => [angle: number, length: number][][]}
 */
function outlineOf({ point, heading, arc, reach, minReach }, land) {
  const step = TURN / RAYS;
  const half = (arc / 720) * TURN;
  const [first, last] = arc < 360 ? [heading - half, heading + half] : [0, TURN];
  const angles = [first];
  for (let ray = Math.floor(first / step) + 1; ray * step < last; ray++) angles.push(ray * step);
  angles.push(last);
  /** @type {(length: (angle: number) => number) => [number, number][]} */
  const rim = (length) => angles.map((angle) => [angle, length(angle)]);
  const outer = rim((at) => Math.max(minReach, land ? sightAlong(land, point, at, reach) : reach));
  const inner = rim(() => minReach).reverse();
  if (arc < 360) return [[...outer, ...inner]];
  return minReach ? [outer, inner] : [outer];
}

/**
 * How far a ray goes, cell by cell, before it passes from water to land.
 * @type {(land: string[], from: Point, angle: number, reach: number) => number}
 */
function sightAlong(land, [x, y], angle, reach) {
  const [right, down] = [Math.cos(angle), Math.sin(angle)];
  const [across, along] = [Math.sign(right), Math.sign(down)];
  let [column, row] = [Math.round(x), Math.round(y)];
  let hasMetWater = false;
  let length = 0;
  while (length < reach) {
    const cell = land[row]?.[column];
    if (cell === undefined) return reach;
    if (cell !== "#") hasMetWater = true;
    else if (hasMetWater) return length;
    const toColumn = right ? (column + across / 2 - x) / right : Infinity;
    const toRow = down ? (row + along / 2 - y) / down : Infinity;
    length = Math.min(toColumn, toRow);
    if (toColumn < toRow) column += across;
    else row += along;
  }
  return reach;
}
