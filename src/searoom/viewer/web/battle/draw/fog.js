/** One side's view: what none of its pieces can see is dimmed, and what it remembers is faint. */

/** @import { BattleScene } from "viewer/battle/draw/layers.js" */
/** @import { Body } from "viewer/battle/model/battle.js" */
/** @import { Layer } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Ground, Point } from "viewer/model/types.js" */
import { drawKind, sizeOf } from "viewer/battle/draw/pieces.js";
import { drawWall } from "viewer/battle/draw/walls.js";
import { openRun } from "viewer/battle/model/sight.js";
import { INK, liveryOf } from "viewer/draw/palette.js";
import { circle, faded, inCells, placed, polyline, stroke, TURN } from "viewer/draw/pen.js";
import { mix } from "viewer/numbers.js";

/** Opacities. An influence map must still be readable through the fog. */
const DENSE = 0.36;
const THIN = 0.14;

/** Pixels along the longer side of the fog's picture. Enlarging it softens its edges. */
const RESOLUTION = 512;
const RAYS = 120;
/** Cells. Sight runs a little way into the shore, so that no fog is left in the coast's curves. */
const INSHORE = 0.4;

const picture = document.createElement("canvas");

/** @type {Layer<BattleScene>} */
export function drawFog(pen, camera, { replay, battle, fog, influence }) {
  if (!fog) return;
  const watchers = battle.present.filter(({ side }) => side === fog.seat);
  inCells(pen, camera, () => dimUnseen(pen, replay, watchers, influence ? THIN : DENSE));
}

/**
 * Draw with a pen that measures in cells.
 * @type {(pen: Pen, ground: Ground, watchers: Body[], opacity?: number) => void}
 */
export function dimUnseen(pen, ground, watchers, opacity = DENSE) {
  const scale = RESOLUTION / Math.max(...ground.size);
  [picture.width, picture.height] = ground.size.map((cells) => Math.ceil(cells * scale));
  const own = /** @type {Pen} */ (picture.getContext("2d"));
  own.fillStyle = INK;
  own.fillRect(0, 0, picture.width, picture.height);
  own.setTransform(scale, 0, 0, scale, scale / 2, scale / 2);
  own.globalCompositeOperation = "destination-out";
  for (const { point, kind } of watchers.filter((it) => it.kind.sight > 0)) {
    polyline(own, horizonOf(ground, point, kind.sight));
    own.fill();
  }
  pen.save();
  pen.globalAlpha = opacity;
  pen.drawImage(picture, -0.5, -0.5, picture.width / scale, picture.height / scale);
  pen.restore();
}

/** @type {(ground: Ground, point: Point, sight: number) => Point[]} */
function horizonOf(ground, [x, y], sight) {
  return Array.from({ length: RAYS }, (_, ray) => {
    const angle = (TURN * ray) / RAYS;
    const run = Math.min(openRun(ground, [x, y], angle, sight) + INSHORE, sight);
    return [x + run * Math.cos(angle), y + run * Math.sin(angle)];
  });
}

/** @type {Layer<BattleScene>} */
export function drawGhosts(pen, camera, { replay, fog }) {
  const livery = liveryOf(1 - (fog?.seat ?? 0));
  for (const { look, point, heading, weight } of fog?.ghosts ?? []) {
    const size = sizeOf(camera, look);
    pen.save();
    pen.globalAlpha = mix(0.1, 0.55, weight);
    drawWall(pen, camera, replay, { look, point, heading, livery, progress: 1 });
    placed(pen, camera.toPixel(point), look.emblem === "ship" ? heading : 0, () => {
      drawKind(pen, look, size, livery, 0);
      circle(pen, [0, 0], 0.62 * size + 2);
      stroke(pen, faded(livery.line, 1), 1.2, [2, 3]);
    });
    pen.restore();
  }
}
