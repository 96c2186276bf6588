/** Walls: a line of floats from shore to shore, which grows outward as it is built. */

/** @import { Body } from "viewer/battle/model/battle.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Layer } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Ground } from "viewer/model/types.js" */
/** @import { Scene } from "viewer/page/view.js" */
import { openRun } from "viewer/battle/model/sight.js";
import { CARD } from "viewer/draw/palette.js";
import { circle, faded, fill, placed, polyline, stroke } from "viewer/draw/pen.js";
import { clamp } from "viewer/numbers.js";

/** @typedef {Pick<Body, "look" | "point" | "heading" | "livery" | "progress">} Wall */

/** Cells by which an end runs into the shore. */
const OVERLAP = 0.4;

/** @type {Layer<Scene>} */
export function drawWalls(pen, camera, { replay, battle }) {
  for (const body of battle.present) drawWall(pen, camera, replay, body);
}

/**
 * A wall lies along its heading. Any other piece draws nothing.
 * @type {(pen: Pen, camera: Camera, ground: Ground, wall: Wall) => void}
 */
export function drawWall(pen, camera, ground, { look, point, heading, livery, progress }) {
  if (!look.kind.span) return;
  const [ahead, behind] = [heading, heading + Math.PI].map(
    (angle) => (openRun(ground, point, angle, look.kind.span / 2) + OVERLAP) * camera.scale,
  );
  const radius = clamp(0.3 * camera.scale, 2 * camera.unit, 7 * camera.unit);
  /** @param {number} share */
  const trace = (share) =>
    polyline(pen, [
      [-share * behind, 0],
      [share * ahead, 0],
    ]);
  placed(pen, camera.toPixel(point), heading, () => {
    trace(1);
    stroke(pen, livery.line, 1.2, [3, 2]);
    trace(progress);
    stroke(pen, faded(CARD, 0.8), 2 * radius + 2.5);
    stroke(pen, livery.line, 0.8 * radius);
    const gaps = Math.max(1, Math.round((ahead + behind) / (3 * radius)));
    for (let float = 0; float <= gaps; float++) {
      const along = (float / gaps) * (ahead + behind) - behind;
      if (along < -progress * behind - 1 || along > progress * ahead + 1) continue;
      circle(pen, [along, 0], radius);
      fill(pen, livery.hull);
      stroke(pen, livery.line, 1);
    }
  });
}
