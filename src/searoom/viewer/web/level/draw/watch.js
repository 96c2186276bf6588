/** What the guards cover: their cones, their patrols and their chases. */

/** @import { Body } from "viewer/battle/model/battle.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Layer } from "viewer/draw/chart.js" */
/** @import { Livery } from "viewer/draw/palette.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
/** @import { FleetScene } from "viewer/plans/draw/boats.js" */
import { drawCone, drawPatrol } from "viewer/draw/guards.js";
import { CARD } from "viewer/draw/palette.js";
import {
  bearing,
  circle,
  distance,
  faded,
  fill,
  placed,
  polyline,
  stroke,
} from "viewer/draw/pen.js";
import { chaseOf, coneOf } from "viewer/level/model/level.js";
import { headingAt, pointAt } from "viewer/model/tracks.js";

/** With more boats than this, cones grow fainter, so as not to add up to a solid blot. */
const CROWD = 20;

export const CONE = { tint: 0.1, edge: 0.55 };
export const LIT = { tint: 0.6, lit: true };
export const SWEPT = { tint: 0.045, edge: 0 };
export const NOTICED = { tint: 0, edge: 0.6, dotted: true };

/** @type {Layer<FleetScene>} */
export function drawCones(pen, camera, scene) {
  const { replay, afloat, chosen, ranges, influence } = scene;
  for (const boat of afloat.filter((it) => ranges || it === chosen)) {
    if (influence && boat.side === chosen?.side && boat !== chosen) continue;
    if (boat.piece.orders) drawWatched(pen, camera, scene, boat);
    if (!boat.kind.reach) continue;
    drawCone(pen, camera, coneOf(boat), replay.land, boat.livery, styleOf(boat, scene));
  }
}

/** @type {(boat: Body, scene: FleetScene) => Parameters<typeof drawCone>[5]} */
function styleOf(boat, { afloat, chosen, influence }) {
  const hasTarget = boat.target >= 0;
  if (boat.side === 0) return { tint: 0, edge: boat === chosen || hasTarget ? 0.7 : 0.2 };
  const strength = boat === chosen ? 1.5 : Math.min(1, Math.sqrt(CROWD / afloat.length));
  // A tint would change what the colours of a map say.
  const tint = influence ? 0 : strength * (hasTarget ? LIT : CONE).tint;
  return { tint, edge: strength * CONE.edge, lit: hasTarget };
}

/**
 * All that a sweep passes over, and where a guard would notice a boat to chase.
 * @type {(pen: Pen, camera: Camera, scene: FleetScene, guard: Body) => void}
 */
function drawWatched(pen, camera, { replay: { land }, battle, influence }, guard) {
  const { piece, livery } = guard;
  if (!piece.orders || chaseOf(guard, battle)) return;
  const [cone, { sweep, chase }] = [coneOf(guard), piece.orders];
  if (sweep && cone.arc < 360 && !influence) {
    const swept = { point: pointAt(piece, 0), heading: headingAt(piece, 0), arc: cone.arc + sweep };
    drawCone(pen, camera, { ...cone, ...swept }, land, livery, SWEPT);
  }
  if (chase) drawCone(pen, camera, { ...cone, reach: chase, minReach: 0 }, land, livery, NOTICED);
}

/** @type {Layer<FleetScene>} */
export function drawPatrols(pen, camera, { afloat, chosen, ranges }) {
  for (const guard of afloat.filter((it) => ranges || it === chosen)) {
    const route = guard.piece.orders?.patrol;
    if (route?.length) drawPatrol(pen, camera, route, guard.livery, guard === chosen ? 1 : 0.6);
  }
}

/** @type {Layer<FleetScene>} */
export function drawChases(pen, camera, { afloat, battle }) {
  const { unit, scale, hullLength } = camera;
  for (const guard of afloat) {
    const chase = chaseOf(guard, battle);
    if (!chase) continue;
    const { livery, point, piece } = guard;
    const [post, at, to] = [chase.post, point, chase.quarry.point].map((it) => camera.toPixel(it));
    drawLeash(pen, post, at, (piece.orders?.leash ?? 0) * scale, livery, unit);
    drawPursuit(pen, at, to, 0.55 * hullLength, livery, unit);
  }
}

/**
 * A rope from the post to the guard, in a ring as wide as it can stretch.
 * @type {(pen: Pen, post: Point, guard: Point, radius: number, livery: Livery, unit: number) => void}
 */
export function drawLeash(pen, post, guard, radius, { line }, unit) {
  circle(pen, post, radius);
  stroke(pen, faded(line, 0.55), 1.3 * unit, [9 * unit, 3 * unit, 1.5 * unit, 3 * unit]);
  polyline(pen, [post, guard]);
  stroke(pen, faded(line, 0.7), 1.2 * unit);
  circle(pen, post, 3 * unit);
  fill(pen, line);
}

/**
 * A bold arrow that stops `gap` short of the quarry.
 * @type {(pen: Pen, from: Point, to: Point, gap: number, livery: Livery, unit: number) => void}
 */
export function drawPursuit(pen, from, to, gap, { line }, unit) {
  const [tip, head] = [distance(from, to) - gap, 11 * unit];
  if (tip < head) return;
  placed(pen, from, bearing(from, to), () => {
    const half = /** @type {Point[]} */ ([
      [0, 0.5 * unit],
      [tip - head, 2 * unit],
      [tip - head, 6 * unit],
    ]);
    const mirrored = half.map(([x, y]) => /** @type {Point} */ ([x, -y])).reverse();
    polyline(pen, [...half, [tip, 0], ...mirrored]);
    stroke(pen, faded(CARD, 0.8), 2.5 * unit);
    fill(pen, line);
  });
}
