/** The chosen unit's choice on the chart: its map, its moves with their scores, and its foes. */

import { sizeOf } from "viewer/battle/draw/pieces.js";
import { mapRadius } from "viewer/choices/model/choices.js";
import { traceArrow } from "viewer/decisions/draw/orders.js";
import { Heatmap } from "viewer/draw/heatmap.js";
import { CARD, FAINT_INK, font, GOLD, INK } from "viewer/draw/palette.js";
import {
  bearing,
  circle,
  distance,
  faded,
  fill,
  inCells,
  placed,
  polyline,
  stroke,
  write,
} from "viewer/draw/pen.js";
/** @import { UnitScene } from "viewer/choices/page/view.js" */
/** @import { Action, Foe } from "viewer/choices/model/questions.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Layer } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { isLevel } from "viewer/level/model/level.js";
import { signed } from "viewer/page/words.js";

/** Pixels of arrow below which the moves' scores would hide the battle. The panel has them all. */
const ROOM_FOR_SCORES = 26;

/** Pixels of radius below which a foe would be lost under its rank. */
const ROOM_FOR_RANKS = 7.5;

const heatmap = new Heatmap();

/** @type {Layer<UnitScene>} */
export function drawMoveMap(pen, camera, { reasons }) {
  if (!reasons) return;
  const { choice, field } = reasons;
  circle(pen, camera.toPixel(choice.moves[0]), mapRadius(choice) * camera.scale);
  stroke(pen, faded(INK, 0.4), 2 * camera.unit);
  pen.save();
  pen.clip();
  inCells(pen, camera, () => heatmap.draw(pen, field));
  pen.restore();
}

/** @type {Layer<UnitScene>} */
export function drawOptions(pen, camera, scene) {
  if (!scene.reasons) return;
  const { choice, questions } = scene.reasons;
  const from = camera.toPixel(choice.moves[0]);
  for (const [rank, foe] of [...questions.foe.options.entries()].reverse()) {
    drawFoe(pen, camera, scene, foe, rank);
  }
  for (const [rank, action] of [...questions.action.options.entries()].reverse()) {
    drawMove(pen, camera, from, action, rank === 0);
  }
  drawScores(pen, camera, from, questions.action.options);
}

/**
 * A score that would lie on a better one is left out.
 * @type {(pen: Pen, camera: Camera, from: Point, actions: Action[]) => void}
 */
function drawScores(pen, camera, from, actions) {
  const { unit } = camera;
  /** @type {Point[]} */
  const taken = [];
  for (const [rank, { point, score }] of actions.entries()) {
    const tip = point ? camera.toPixel(point) : from;
    if (distance(from, tip) < ROOM_FOR_SCORES) continue;
    const angle = bearing(from, tip);
    const [x, y] = [tip[0] + 22 * unit * Math.cos(angle), tip[1] + 12 * unit * Math.sin(angle)];
    if (taken.some(([u, v]) => Math.abs(u - x) < 44 * unit && Math.abs(v - y) < 12 * unit))
      continue;
    taken.push([x, y]);
    drawTag(pen, camera, signed(score, 2), [x, y], rank === 0);
  }
}

/** @type {(pen: Pen, camera: Camera, from: Point, action: Action, isTaken: boolean) => void} */
function drawMove(pen, camera, from, { point }, isTaken) {
  if (!point) return;
  const { unit } = camera;
  const tip = camera.toPixel(point);
  const [length, angle] = [distance(from, tip), bearing(from, tip)];
  if (isTaken) {
    placed(pen, from, angle, () => {
      pen.scale(unit, unit);
      traceArrow(pen, Math.max(length / unit, 14), 2);
      fill(pen, GOLD);
      pen.closePath();
      stroke(pen, INK, 1.2);
    });
  } else {
    circle(pen, tip, 2.6 * unit);
    stroke(pen, CARD, 2 * unit);
    fill(pen, INK);
  }
}

/**
 * Each bears its rank. The target is ringed, and joined to the unit.
 * @type {(pen: Pen, camera: Camera, scene: UnitScene, foe: Foe, rank: number) => void}
 */
function drawFoe(pen, camera, { replay, battle, chosen }, { piece }, rank) {
  const body = battle.byIndex.get(piece);
  if (!body) return;
  const { unit } = camera;
  const [pixel, radius] = [camera.toPixel(body.point), sizeOf(camera, body.look) / 2];
  if (rank === 0 && chosen) {
    polyline(pen, [camera.toPixel(chosen.point), pixel]);
    stroke(pen, faded(INK, 0.7), 1.2 * unit, [4 * unit, 3 * unit]);
    circle(pen, pixel, radius + 3 * unit);
    stroke(pen, INK, 2 * unit, [4 * unit, 3 * unit]);
  }
  if (isLevel(replay) || (rank > 0 && radius < ROOM_FOR_RANKS)) return;
  const offset = 0.7 * radius + 4 * unit;
  drawTag(pen, camera, String(rank + 1), [pixel[0] + offset, pixel[1] + offset], rank === 0);
}

/** @type {(pen: Pen, camera: Camera, text: string, pixel: Point, isTaken: boolean) => void} */
function drawTag(pen, { unit }, text, [x, y], isTaken) {
  const type = font(10 * unit, isTaken ? 700 : 400);
  pen.font = type;
  const [width, height] = [pen.measureText(text).width + 6, Math.max(13, 12 * unit)];
  pen.beginPath();
  pen.roundRect(x - width / 2, y - height / 2, width, height, height / 2);
  fill(pen, isTaken ? GOLD : faded(CARD, 0.9));
  stroke(pen, isTaken ? INK : FAINT_INK, 0.8);
  write(pen, text, [x, y + 0.5], type, INK);
}
