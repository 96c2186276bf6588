/** What a person's own orders look like on the chart. */

/** @import { Command } from "studio/adapters/lagoon/command.js" */
/** @import { Battle } from "viewer/battle/model/battle.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { sizeOf } from "viewer/battle/draw/pieces.js";
import { FIRE, GOLD, INK } from "viewer/draw/palette.js";
import { faded, fill, placed, stroke, TURN } from "viewer/draw/pen.js";
import { drawPennant } from "viewer/draw/symbols.js";

/**
 * Under the pieces: rings round the chosen, their courses, and their rally points.
 * @type {(pen: Pen, command: Command, battle: Battle) => void}
 */
export function drawIntent(pen, { selection, board: { camera }, war }, { byIndex }) {
  const chosen = [...selection.ids].flatMap((id) => byIndex.get(id) ?? []);
  for (const [fights, colour] of /** @type {const} */ ([
    [0, INK],
    [1, FIRE],
  ])) {
    pen.beginPath();
    for (const [id, x, y, mood] of war.frame.courses) {
      const ship = mood === fights && selection.ids.has(id) && byIndex.get(id);
      if (ship) traceCourse(pen, camera.toPixel(ship.point), camera.toPixel([x, y]));
    }
    stroke(pen, faded(colour, 0.55), camera.unit);
  }
  pen.beginPath();
  for (const { point, look } of chosen) {
    const [[x, y], radius] = [camera.toPixel(point), 0.62 * sizeOf(camera, look) + 2];
    pen.moveTo(x + radius, y);
    pen.arc(x, y, radius, 0, TURN);
  }
  fill(pen, faded(GOLD, 0.75));
  for (const { id, rally } of war.frame.yards) {
    const yard = byIndex.get(id);
    if (!selection.ids.has(id) || !yard?.kind.produces) continue;
    pen.beginPath();
    traceCourse(pen, camera.toPixel(yard.point), camera.toPixel(rally));
    stroke(pen, INK, camera.unit, [4, 3]);
    placed(pen, camera.toPixel(rally), 0, () => drawPennant(pen, 18 * camera.unit, 1));
  }
}

/** @type {(pen: Pen, from: Point, to: Point) => void} */
function traceCourse(pen, from, [x, y]) {
  pen.moveTo(...from);
  pen.lineTo(x, y);
  pen.rect(x - 3, y - 3, 6, 6);
}
