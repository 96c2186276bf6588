/** Shots, sinkings and wrecks. Each follows from the game's time, so scrubbing shows the same. */

import { drawKind, facingOf, sizeOf } from "viewer/battle/draw/pieces.js";
import { drawCross } from "viewer/battle/draw/tokens.js";
import { CARD, FIRE, GOLD } from "viewer/draw/palette.js";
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
import { drawBurst, drawWreck } from "viewer/draw/symbols.js";
/** @import { Body } from "viewer/battle/model/battle.js" */
/** @import { Layer } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
/** @import { Scene } from "viewer/page/view.js" */
import { isLookout, isPennant } from "viewer/level/model/level.js";
import { mix } from "viewer/numbers.js";

const WRECK_SECONDS = 30;
/** These run out, and leave nothing behind. */
const TRACELESS = ["deposit", "ability"];

/** @type {Layer<Scene>} */
export function drawShots(pen, camera, { replay, battle, calm, pace }) {
  for (const { index, kind, look, point, target } of battle.present) {
    const victim = battle.byIndex.get(target);
    if (!victim || isLookout(replay, kind)) continue;
    const cycles = calm ? 0.25 : battle.time * pace.shellsPerSecond;
    // The golden ratio keeps neighbours from firing in step. A live game's indices are huge.
    const phase = (cycles + (index % 1000) * 0.618) % 1;
    drawShot(pen, camera.toPixel(point), camera.toPixel(victim.point), phase, sizeOf(camera, look));
  }
}

/** @type {Layer<Scene>} */
export function drawWrecks(pen, camera, { replay, battle }) {
  const draw = replay.scenery === "land" ? drawCross : drawWreck;
  for (const { lostAt, look, kind, point, livery } of battle.lost) {
    const age = (battle.time - (lostAt ?? 0)) / WRECK_SECONDS;
    if (age >= 1 || TRACELESS.includes(kind.role)) continue;
    placed(pen, camera.toPixel(point), 0, () => {
      pen.globalAlpha = 0.7 * (1 - age);
      draw(pen, sizeOf(camera, look), livery);
    });
  }
}

/** @type {Layer<Scene>} */
export function drawSinkings(pen, camera, { replay, battle, calm, pace }) {
  // The last frame stays on screen, and should show wrecks rather than frozen explosions.
  if (calm || battle.frame === replay.times.length - 1) return;
  for (const body of battle.lost) {
    const progress = Math.max(0, battle.time - (body.lostAt ?? 0)) / pace.sinkingSeconds;
    if (progress >= 1 || TRACELESS.includes(body.kind.role) || isPennant(body)) continue;
    placed(pen, camera.toPixel(body.point), facingOf(body), () =>
      drawSinking(pen, body, sizeOf(camera, body.look), progress),
    );
  }
}

/**
 * A line of fire with two shells on it.
 * @type {(pen: Pen, from: Point, to: Point, phase: number, length: number) => void}
 */
export function drawShot(pen, from, to, phase, length) {
  const range = distance(from, to);
  const size = Math.max(1.3, 0.065 * length);
  placed(pen, from, bearing(from, to), () => {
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

/**
 * A blast and rings of foam about the origin, where the piece goes under.
 * @type {(pen: Pen, body: Body, length: number, progress: number) => void}
 */
function drawSinking(pen, { look, livery }, length, progress) {
  pen.rotate(progress / 2);
  pen.globalAlpha = 1 - progress;
  for (const share of [1, 0.65]) {
    circle(pen, [0, 0], share * length * mix(0.4, 1.3, Math.sqrt(progress)));
    stroke(pen, CARD, 0.07 * length);
  }
  pen.save();
  pen.scale(mix(1, 0.6, progress), mix(1, 0.6, progress));
  drawKind(pen, look, length, livery, 0);
  pen.restore();
  pen.globalAlpha = Math.min(1, Math.max(0, 2 - 3 * progress));
  drawBurst(pen, length * mix(0.3, 0.7, Math.sqrt(progress)));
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
