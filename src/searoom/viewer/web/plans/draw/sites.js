/** A site's pennant, and the ring within which a boat takes it. */

/** @import { Scene } from "viewer/plans/draw/layers.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
import { COAST, GOLD } from "viewer/draw/palette.js";
import { circle, faded, fill, placed, stroke } from "viewer/draw/pen.js";
import { drawPennant } from "viewer/draw/symbols.js";

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawSiteRings(pen, camera, { moment, influence }) {
  for (const { entity, point } of moment.pieces) {
    if (entity.kind !== "site") continue;
    const radius = entity.reach * camera.scale;
    circle(pen, camera.toPixel(point), radius);
    if (!influence) fill(pen, faded(GOLD, moment.captured ? 0.75 : 0.3));
    stroke(pen, faded(COAST, 0.7), camera.unit);
    if (!moment.captured) continue;
    for (const ring of [1, 2, 3]) {
      circle(pen, camera.toPixel(point), radius + 7 * ring * camera.unit);
      stroke(pen, faded(GOLD, 1.25 - ring / 4), (4 - ring) * camera.unit);
    }
  }
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawSites(pen, camera, { moment, calm }) {
  const height = Math.max(20 * camera.unit, 0.8 * camera.hullLength);
  const flutter = calm ? 1 : Math.cos(4 * moment.time);
  for (const { entity, point } of moment.pieces) {
    if (entity.kind !== "site") continue;
    const [x, y] = camera.toPixel(point);
    placed(pen, [x, y], 0, () => {
      // Near the edge it flies toward the open sea.
      if (x + height > camera.window.right) pen.scale(-1, 1);
      drawPennant(pen, height, flutter);
    });
  }
}
