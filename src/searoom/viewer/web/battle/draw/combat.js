/** Shots, sinkings and wrecks. Each follows from the game's time, so scrubbing shows the same. */

import { liveryOf } from "viewer/battle/draw/liveries.js";
import { drawKind, facingOf, sizeOf } from "viewer/battle/draw/pieces.js";
import { drawCross } from "viewer/battle/draw/tokens.js";
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Scene } from "viewer/battle/draw/layers.js" */
import { drawShot, drawSinking, staggered } from "viewer/draw/combat.js";
import { placed } from "viewer/draw/pen.js";
import { drawWreck } from "viewer/draw/symbols.js";

// These are slow in the game's seconds, because it is watched at several times its pace.
const SHELLS_PER_SECOND = 0.4;
const SINKING_SECONDS = 4;
const WRECK_SECONDS = 30;

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawShots(pen, camera, { battle, looks, calm, haste = 1 }) {
  for (const { index, piece, point, target } of battle.present) {
    const victim = battle.byIndex.get(target);
    if (!victim) continue;
    const phase = calm ? 0.25 : battle.time * SHELLS_PER_SECOND * haste;
    const size = sizeOf(camera, looks[piece.kind]);
    drawShot(
      pen,
      camera.toPixel(point),
      camera.toPixel(victim.point),
      staggered(phase, index),
      size,
    );
  }
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawWrecks(pen, camera, { replay, battle, looks }) {
  const draw = replay.scenery === "land" ? drawCross : drawWreck;
  for (const { lostAt, piece, kind, point, side } of battle.lost) {
    const age = (battle.time - (lostAt ?? 0)) / WRECK_SECONDS;
    if (age >= 1 || kind.role === "deposit") continue;
    placed(pen, camera.toPixel(point), 0, () => {
      pen.globalAlpha = 0.7 * (1 - age);
      draw(pen, sizeOf(camera, looks[piece.kind]), liveryOf(side));
    });
  }
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawSinkings(pen, camera, { replay, battle, looks, calm }) {
  // The last frame stays on screen, and should show wrecks rather than frozen explosions.
  if (calm || battle.frame === replay.times.length - 1) return;
  for (const body of battle.lost) {
    const progress = Math.max(0, battle.time - (body.lostAt ?? 0)) / SINKING_SECONDS;
    if (progress >= 1 || body.kind.role === "deposit") continue;
    const look = looks[body.piece.kind];
    const size = sizeOf(camera, look);
    placed(pen, camera.toPixel(body.point), facingOf(body, look), () =>
      drawSinking(pen, size, progress, () => drawKind(pen, look, size, body.side, 0)),
    );
  }
}
