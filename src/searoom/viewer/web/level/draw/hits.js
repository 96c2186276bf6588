/** What befalls a target besides shells: splash round it, and being seen. */

/** @import { Layer } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
/** @import { FleetScene } from "viewer/plans/draw/boats.js" */
import { CARD, FIRE, INK } from "viewer/draw/palette.js";
import { circle, faded, fill, placed, polyline, stroke } from "viewer/draw/pen.js";
import { isLookout } from "viewer/level/model/level.js";

/** @type {Layer<FleetScene>} */
export function drawSplashes(pen, camera, { afloat, battle, calm, pace }) {
  const phase = calm ? 0.3 : (battle.time * pace.shellsPerSecond) % 1;
  for (const { kind, target } of afloat) {
    const victim = kind.splash && kind.damage && battle.byIndex.get(target);
    if (!victim) continue;
    drawSplash(pen, camera.toPixel(victim.point), kind.splash * camera.scale, phase, camera.unit);
  }
}

/**
 * Ripples that run out to the edge of what is hit.
 * @type {(pen: Pen, centre: Point, radius: number, phase: number, unit: number) => void}
 */
export function drawSplash(pen, centre, radius, phase, unit) {
  circle(pen, centre, radius);
  fill(pen, faded(FIRE, 0.35));
  stroke(pen, FIRE, 2 * unit);
  for (const share of [phase, (phase + 0.5) % 1]) {
    circle(pen, centre, share * radius);
    stroke(pen, faded(CARD, 1 - share * share), 2 * unit);
  }
}

/**
 * A lookout has a line of sight where a gun has its shells.
 * @type {Layer<FleetScene>}
 */
export function drawSightLines(pen, camera, { replay, afloat, battle }) {
  for (const { kind, point, target } of afloat) {
    const seen = isLookout(replay, kind) && battle.byIndex.get(target);
    if (seen) drawSightLine(pen, camera.toPixel(point), camera.toPixel(seen.point), camera.unit);
  }
}

/** @type {(pen: Pen, from: Point, to: Point, unit: number) => void} */
export function drawSightLine(pen, from, to, unit) {
  polyline(pen, [from, to]);
  stroke(pen, faded(CARD, 0.8), 3.4 * unit);
  stroke(pen, FIRE, 1.8 * unit, [2 * unit, 3 * unit]);
}

/**
 * Where stealth is the goal, an eye hangs beside each boat that a guard has in view.
 * @type {Layer<FleetScene>}
 */
export function drawEyes(pen, camera, { replay, afloat }) {
  if (!replay.alarm) return;
  const seen = new Set(afloat.flatMap(({ side, target }) => (side === 1 ? target : [])));
  const gap = 0.42 * camera.hullLength + 6 * camera.unit;
  for (const { point } of afloat.filter(({ index }) => seen.has(index))) {
    const [x, y] = camera.toPixel(point);
    placed(pen, [x + gap, y - gap], 0, () => drawEye(pen, 10 * camera.unit));
  }
}

/** @type {(pen: Pen, half: number) => void} */
export function drawEye(pen, half) {
  pen.beginPath();
  pen.moveTo(-half, 0);
  pen.quadraticCurveTo(0, -1.2 * half, half, 0);
  pen.quadraticCurveTo(0, 1.2 * half, -half, 0);
  fill(pen, CARD);
  stroke(pen, INK, 0.14 * half);
  circle(pen, [0, 0], 0.44 * half);
  fill(pen, FIRE);
  circle(pen, [0, 0], 0.2 * half);
  fill(pen, INK);
}
