/** Shots, sinkings and wrecks. Each follows from the game's time, so scrubbing shows the same. */

/** @import { Scene } from "viewer/draw/chart.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Piece } from "viewer/model/moment.js" */
/** @import { Point } from "viewer/model/types.js" */
import { CARD, FIRE, font, GOLD, liveryOf } from "viewer/draw/palette.js";
import { circle, faded, fill, placed, polyline, rimmedText, stroke } from "viewer/draw/pen.js";
import { drawBurst, drawHull, drawWreck } from "viewer/draw/symbols.js";
import { mix } from "viewer/numbers.js";

const SHELLS_PER_SECOND = 1.6;
const SINKING_SECONDS = 1.4;

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawShots(pen, camera, { moment, calm }) {
  for (const boat of moment.afloat) {
    const target = moment.pieces[boat.target];
    if (!target || target.sunkAt !== null) continue;
    // The golden ratio keeps neighbours from firing in step.
    const phase = calm ? 0.25 : (moment.time * SHELLS_PER_SECOND + boat.index * 0.618) % 1;
    drawShot(
      pen,
      camera.toPixel(boat.point),
      camera.toPixel(target.point),
      phase,
      camera.hullLength,
    );
  }
}

/**
 * A line of fire with two shells on it.
 * @type {(pen: Pen, from: Point, to: Point, phase: number, length: number) => void}
 */
export function drawShot(pen, from, to, phase, length) {
  const range = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const size = Math.max(1.3, 0.065 * length);
  placed(pen, from, Math.atan2(to[1] - from[1], to[0] - from[0]), () => {
    // Off the centre line, so that two boats' fire at each other does not merge.
    pen.translate(0, size);
    polyline(pen, [
      [0, 0],
      [range, 0],
    ]);
    stroke(pen, faded(FIRE, 0.6), size / 2);
    for (const share of [phase, (phase + 0.5) % 1]) drawShell(pen, share * range, size);
  });
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawWrecks(pen, camera, { moment }) {
  const length = camera.hullLength;
  pen.font = font(9.5 * camera.unit, 600);
  for (const { sunkAt, entity, point, number } of moment.pieces) {
    if (sunkAt === null) continue;
    const livery = liveryOf(entity.side);
    placed(pen, camera.toPixel(point), 0, () => {
      drawWreck(pen, length, livery);
      if (length < 20) return;
      pen.globalAlpha = 0.8;
      rimmedText(pen, number, [0, 0.24 * length + 7 * camera.unit], livery.line, faded(CARD, 0.6));
    });
  }
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawSinkings(pen, camera, { replay, moment, calm }) {
  // The last frame stays on screen, and should show wrecks rather than frozen explosions.
  if (calm || moment.frame === replay.times.length - 1) return;
  for (const boat of moment.pieces) {
    const progress = (moment.time - (boat.sunkAt ?? -Infinity)) / SINKING_SECONDS;
    if (progress < 1) drawSinking(pen, camera, boat, Math.max(0, progress));
  }
}

/** @type {(pen: Pen, camera: Camera, boat: Piece, progress: number) => void} */
function drawSinking(pen, camera, boat, progress) {
  const length = camera.hullLength;
  placed(pen, camera.toPixel(boat.point), boat.heading + progress / 2, () => {
    pen.globalAlpha = 1 - progress;
    for (const share of [1, 0.65]) {
      circle(pen, [0, 0], share * length * mix(0.4, 1.3, Math.sqrt(progress)));
      stroke(pen, CARD, 0.07 * length);
    }
    drawHull(pen, length * mix(1, 0.6, progress), liveryOf(boat.entity.side));
    pen.globalAlpha = Math.min(1, Math.max(0, 2 - 3 * progress));
    drawBurst(pen, length * mix(0.3, 0.7, Math.sqrt(progress)));
  });
}

/** @type {(pen: Pen, distance: number, size: number) => void} */
function drawShell(pen, distance, size) {
  polyline(pen, [
    [distance, -size],
    [Math.max(0, distance - 6 * size), 0],
    [distance, size],
  ]);
  fill(pen, FIRE);
  circle(pen, [distance, 0], size);
  fill(pen, GOLD);
  stroke(pen, FIRE, 0.8);
}
