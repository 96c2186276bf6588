/** A site's pennant, and the ring within which a boat takes it. */

import { BOAT_LIVERIES, CARD, COAST, font, GOLD, INK } from "viewer/draw/palette.js";
import { circle, faded, fill, placed, stroke, write } from "viewer/draw/pen.js";
import { drawPennant } from "viewer/draw/symbols.js";
import { isLevel, isPennant, isTaken } from "viewer/level/model/level.js";
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Layer } from "viewer/draw/chart.js" */
/** @import { FleetScene } from "viewer/plans/draw/boats.js" */
import { deckNumber } from "viewer/plans/model/entities.js";

/** @type {Layer<FleetScene>} */
export function drawPennantRings(pen, camera, { entities, influence }) {
  for (const pennant of entities.filter(isPennant)) {
    const { kind, point } = pennant;
    const captured = isTaken(pennant);
    const radius = kind.reach * camera.scale;
    circle(pen, camera.toPixel(point), radius);
    if (!influence) fill(pen, faded(GOLD, captured ? 0.75 : 0.3));
    stroke(pen, faded(COAST, 0.7), camera.unit);
    if (!captured) continue;
    for (const ring of [1, 2, 3]) {
      circle(pen, camera.toPixel(point), radius + 7 * ring * camera.unit);
      stroke(pen, faded(GOLD, 1.25 - ring / 4), (4 - ring) * camera.unit);
    }
  }
}

/** @type {Layer<FleetScene>} */
export function drawPennants(pen, camera, { replay, entities, battle, calm }) {
  const height = pennantHeight(camera);
  const flutter = calm ? 1 : Math.cos(4 * battle.time);
  for (const pennant of entities.filter(isPennant)) {
    const [x, y] = camera.toPixel(pennant.point);
    const cloth = isLevel(replay) && isTaken(pennant) ? BOAT_LIVERIES[0].hull : GOLD;
    const type = font(11 * camera.unit, 700);
    write(pen, deckNumber(pennant.piece), [x, y + 0.1 * height + 8 * camera.unit], type, INK, CARD);
    placed(pen, [x, y], 0, () => {
      // Near the edge it flies toward the open sea.
      if (x + height > camera.window.right) pen.scale(-1, 1);
      drawPennant(pen, height, flutter, cloth);
    });
  }
}

/** @param {Camera} camera */
export const pennantHeight = ({ unit, hullLength }) => Math.max(20 * unit, 0.8 * hullLength);
