/** Shots, sinkings and wrecks. Each follows from the game's time, so scrubbing shows the same. */

/** @import { Scene } from "viewer/plans/draw/layers.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
import { drawShot, drawSinking, staggered } from "viewer/draw/combat.js";
import { CARD, font, liveryOf } from "viewer/draw/palette.js";
import { faded, placed, rimmedText } from "viewer/draw/pen.js";
import { drawHull, drawWreck } from "viewer/draw/symbols.js";

const SHELLS_PER_SECOND = 1.6;
const SINKING_SECONDS = 1.4;

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawShots(pen, camera, { moment, calm }) {
  for (const boat of moment.afloat) {
    const target = moment.pieces[boat.target];
    if (!target || target.sunkAt !== null) continue;
    const phase = calm ? 0.25 : staggered(moment.time * SHELLS_PER_SECOND, boat.index);
    drawShot(
      pen,
      camera.toPixel(boat.point),
      camera.toPixel(target.point),
      phase,
      camera.hullLength,
    );
  }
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
    if (progress >= 1) continue;
    const drawBody = () => drawHull(pen, camera.hullLength, liveryOf(boat.entity.side));
    placed(pen, camera.toPixel(boat.point), boat.heading, () =>
      drawSinking(pen, camera.hullLength, Math.max(0, progress), drawBody),
    );
  }
}
