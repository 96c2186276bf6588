/** Everything that is on the chart now, with its wake, its health bar and its range. */

import {
  drawBadge,
  drawConstruction,
  drawForwardRing,
  drawPlatform,
  drawSite,
  drawStall,
} from "viewer/battle/draw/buildings.js";
import { drawPlainWake, isCrowded, stampShip } from "viewer/battle/draw/crowds.js";
import { drawShip } from "viewer/battle/draw/ships.js";
import { drawToken, TOKEN_RADIUS } from "viewer/battle/draw/tokens.js";
import { captorOf, isEffect, isUnfinished } from "viewer/battle/model/battle.js";
/** @import { Body } from "viewer/battle/model/battle.js" */
/** @import { Emblem, Look } from "viewer/battle/model/looks.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Layer } from "viewer/draw/chart.js" */
/** @import { Livery } from "viewer/draw/palette.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
/** @import { Scene } from "viewer/page/view.js" */
import { drawTower } from "viewer/draw/guards.js";
import { CARD, liveryOf } from "viewer/draw/palette.js";
import { bearing, circle, faded, fill, placed, stroke, TURN } from "viewer/draw/pen.js";
import {
  drawBoat,
  drawChosenRing,
  drawHealthBar,
  drawPennant,
  strokeRange,
} from "viewer/draw/symbols.js";
import { drawWake, wakePositions } from "viewer/draw/wakes.js";
import { clamp, mix } from "viewer/numbers.js";

/** @typedef {Body & {pixel: Point, reach: number}} Target */

/** Pixels a cell, at which pieces have their nominal sizes. */
const NOMINAL_SCALE = 10;

/** @type {Partial<Record<Emblem, number>>} */
const SIZES = {
  star: 29,
  anchor: 22,
  house: 22,
  site: 18,
  coin: 18,
  gun: 15,
  flask: 19,
  chain: 13,
};

/** Health is rounded in the recording, and a building's grows as it is built. */
const UNHARMED = 0.98;

/**
 * Pixels across: larger than life where that is needed to tell kinds apart.
 * @param {Look} look
 */
export function nominalSize({ emblem, rank, peers }) {
  const share = peers > 1 ? rank / (peers - 1) : 0.5;
  if (emblem === "ship") return mix(13, 32, share);
  if (emblem === "token") return mix(15, 20, share);
  return SIZES[emblem] ?? 16;
}

/** @type {(camera: Camera, look: Look) => number} */
export function sizeOf({ scale, unit, hullLength }, look) {
  if (["boat", "pennant", "tower"].includes(look.emblem)) return hullLength;
  if (look.kind.role === "ability") return nominalSize(look) * unit;
  if (look.kind.to_scale) return (look.kind.radius * scale) / TOKEN_RADIUS;
  const growth = clamp(Math.sqrt(scale / unit / NOMINAL_SCALE), 0.65, 2);
  const life = (look.emblem === "ship" ? 2.2 : 1.7) * look.kind.radius * scale;
  const widest = (look.kind.widest ?? Infinity) * scale;
  return Math.min(Math.max(life, nominalSize(look) * unit * growth), widest);
}

/**
 * Where each can be clicked.
 * @type {(camera: Camera, bodies: Body[]) => Target[]}
 */
export function targetsOf(camera, bodies) {
  return bodies
    .filter((body) => !isEffect(body))
    .map((body) => {
      const reach = Math.max(12, 0.6 * sizeOf(camera, body.look));
      return { ...body, pixel: camera.toPixel(body.point), reach };
    });
}

/**
 * A whole piece about the origin.
 * @type {(pen: Pen, look: Look, size: number, livery: Livery, aim: number) => void}
 */
export function drawKind(pen, look, size, livery, aim) {
  const unit = look.emblem === "ship" ? drawShip : drawToken;
  const draw = {
    unit,
    building: drawPlatform,
    site: drawSite,
    deposit: drawSite,
    research: drawBadge,
    ability: drawBadge,
  };
  if (look.emblem === "boat") drawBoat(pen, size, livery, aim);
  else if (look.emblem === "tower") drawTower(pen, size, livery, aim);
  else if (look.emblem === "pennant") drawPennant(pen, 0.8 * size, 1);
  else draw[look.kind.role](pen, look, size, livery, aim);
}

/** @param {Body} body */
const isVessel = ({ look }) => look.emblem === "ship" || look.emblem === "boat";

/**
 * Only a vessel turns with its heading.
 * @param {Body} body
 */
export const facingOf = (body) => (isVessel(body) ? body.heading : 0);

/** @type {Layer<Scene>} */
export function drawPieces(pen, camera, { battle }) {
  const isUnit = (/** @type {Body} */ body) => Number(body.kind.role === "unit");
  // Small units go on top, where big ones cannot hide them.
  const bodies = battle.present
    .filter((body) => !isEffect(body))
    .sort((one, other) => isUnit(one) - isUnit(other) || other.kind.radius - one.kind.radius);
  for (const body of bodies) {
    if (body.look.emblem === "ship" && isCrowded(battle))
      stampShip(pen, camera, body, sizeOf(camera, body.look));
    else drawBody(pen, camera, body, battle.byIndex.get(body.target));
  }
}

/** @type {(pen: Pen, camera: Camera, body: Body, target: Body | undefined) => void} */
export function drawBody(pen, camera, body, target) {
  const { look, livery, point } = body;
  const size = sizeOf(camera, look);
  const aim = (target ? bearing(point, target.point) : body.heading) - facingOf(body);
  placed(pen, camera.toPixel(point), facingOf(body), () => {
    if (body.isHidden) pen.globalAlpha = 0.55;
    if (body.piece.is_forward) drawForwardRing(pen, size);
    if (isUnfinished(body)) drawConstruction(pen, look, size, livery, body.progress);
    else drawKind(pen, look, size, livery, aim);
    if (body.isStalled) drawStall(pen, size);
  });
}

/** @type {Layer<Scene>} */
export function drawHarm(pen, camera, { battle }) {
  for (const body of battle.present) {
    if (["site", "deposit", "ability"].includes(body.kind.role)) continue;
    if (body.health < UNHARMED * body.progress) drawHealth(pen, camera, body);
  }
}

/** @type {(pen: Pen, camera: Camera, body: Body) => void} */
export function drawHealth(pen, camera, body) {
  const size = sizeOf(camera, body.look);
  const [x, y] = camera.toPixel(body.point);
  drawHealthBar(pen, [x, y - clearance(body, size)], size, body.health, body.livery);
}

/**
 * How far above or below its centre a label clears a piece.
 * @type {(body: Body, size: number) => number}
 */
export function clearance(body, size) {
  return size * mix(0.22, 0.53, isVessel(body) ? Math.abs(Math.sin(body.heading)) : 1) + 3.5;
}

/** @type {Layer<Scene>} */
export function drawWakes(pen, camera, { replay, battle }) {
  const positions = wakePositions(replay.times, battle.time);
  for (const vessel of battle.present.filter(isVessel)) {
    const { piece, look, seenSince = piece.first_frame } = vessel;
    const length = (look.emblem === "ship" ? 0.8 : 1) * sizeOf(camera, look);
    const ages = positions.map((position) => Math.max(seenSince, position) - piece.first_frame);
    if (isCrowded(battle)) drawPlainWake(pen, camera, vessel, ages[ages.length - 3], length);
    else drawWake(pen, camera, piece, ages, length);
  }
}

/**
 * The ground within which each site is taken, and an arc for a capture under way.
 * @type {Layer<Scene>}
 */
export function drawSiteRings(pen, camera, { battle, influence }) {
  for (const site of battle.present.filter(({ kind }) => kind.role === "site")) {
    const radius = Math.max(0.8 * sizeOf(camera, site.look), site.kind.reach * camera.scale);
    circle(pen, camera.toPixel(site.point), radius);
    if (!influence && !site.isHidden)
      fill(pen, faded(site.livery.hull, site.side === 0 ? 0.16 : 0.3));
    strokeRange(pen, site.livery, site.side < 0 ? 0.25 : 0.55, camera.unit);
    if (captorOf(site) >= 0) drawCapture(pen, camera, site, radius);
  }
}

/** @type {Layer<Scene>} */
export function drawRanges(pen, camera, { battle, chosen, ranges }) {
  for (const body of battle.present) {
    const isArmed = body.kind.reach && body.kind.role !== "site" && !isEffect(body);
    if (!isArmed || !(ranges || body === chosen)) continue;
    circle(pen, camera.toPixel(body.point), body.kind.reach * camera.scale);
    strokeRange(pen, body.livery, body === chosen ? 0.9 : 0.25, camera.unit);
  }
}

/** @type {Layer<Scene>} */
export function drawChosen(pen, camera, { chosen }) {
  if (!chosen) return;
  drawChosenRing(pen, camera.toPixel(chosen.point), sizeOf(camera, chosen.look), camera.unit);
}

/** @type {(pen: Pen, camera: Camera, site: Body, radius: number) => void} */
function drawCapture(pen, camera, site, radius) {
  const { hull, line } = liveryOf(captorOf(site));
  pen.beginPath();
  pen.arc(
    ...camera.toPixel(site.point),
    radius,
    -TURN / 4,
    (Math.abs(site.progress) - 0.25) * TURN,
  );
  stroke(pen, CARD, 6.5 * camera.unit);
  stroke(pen, line, 4.5 * camera.unit);
  stroke(pen, hull, 2.5 * camera.unit);
}
