/** Everything that is on the chart now, with its wake, its health bar and its range. */

import { drawConstruction, drawPlatform, drawSite } from "viewer/battle/draw/buildings.js";
import { drawPlainWake, isCrowded, stampShip } from "viewer/battle/draw/crowds.js";
import { liveryOf } from "viewer/battle/draw/liveries.js";
import { drawShip } from "viewer/battle/draw/ships.js";
import { drawToken } from "viewer/battle/draw/tokens.js";
import { captorOf, isUnfinished } from "viewer/battle/model/battle.js";
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Scene } from "viewer/battle/draw/layers.js" */
/** @import { Body } from "viewer/battle/model/battle.js" */
/** @import { Look } from "viewer/battle/model/looks.js" */
import { CARD } from "viewer/draw/palette.js";
import { bearing, circle, faded, fill, placed, stroke, TURN } from "viewer/draw/pen.js";
import { drawChosenRing, drawHealthBar, strokeRange } from "viewer/draw/symbols.js";
import { drawWake, wakePositions } from "viewer/draw/wakes.js";
import { clamp, mix } from "viewer/numbers.js";

/** Pixels a cell, at which pieces have their nominal sizes. */
const NOMINAL_SCALE = 10;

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
  return { star: 29, anchor: 22, house: 22, site: 18, coin: 18, gun: 15, bolt: 16, block: 16 }[
    emblem
  ];
}

/** @type {(camera: Camera, look: Look) => number} */
export function sizeOf({ scale, unit }, look) {
  const growth = clamp(Math.sqrt(scale / unit / NOMINAL_SCALE), 0.65, 2);
  const life = (look.emblem === "ship" ? 2.2 : 1.7) * look.kind.radius * scale;
  const widest = (look.kind.widest ?? Infinity) * scale;
  return Math.min(Math.max(life, nominalSize(look) * unit * growth), widest);
}

/**
 * A whole piece about the origin. Only a ship turns with its heading.
 * @type {(pen: Pen, look: Look, size: number, side: number, aim: number) => void}
 */
export function drawKind(pen, look, size, side, aim) {
  const unit = look.emblem === "ship" ? drawShip : drawToken;
  const draw = { unit, building: drawPlatform, site: drawSite, deposit: drawSite };
  draw[look.kind.role](pen, look, size, liveryOf(side), aim);
}

/** @type {(body: Body, look: Look) => number} */
export const facingOf = ({ heading }, { emblem }) => (emblem === "ship" ? heading : 0);

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawPieces(pen, camera, { battle, looks }) {
  const isUnit = (/** @type {Body} */ body) => Number(body.kind.role === "unit");
  // Small units go on top, where big ones cannot hide them.
  const bodies = battle.present.toSorted(
    (one, other) => isUnit(one) - isUnit(other) || other.kind.radius - one.kind.radius,
  );
  for (const body of bodies) {
    const look = looks[body.piece.kind];
    const size = sizeOf(camera, look);
    if (look.emblem === "ship" && isCrowded(battle)) {
      stampShip(pen, camera, body, look, size);
      continue;
    }
    const target = battle.byIndex.get(body.target);
    const aim = (target ? bearing(body.point, target.point) : body.heading) - facingOf(body, look);
    placed(pen, camera.toPixel(body.point), facingOf(body, look), () => {
      if (isUnfinished(body)) drawConstruction(pen, look, size, liveryOf(body.side), body.progress);
      else drawKind(pen, look, size, body.side, aim);
    });
  }
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawHealth(pen, camera, { battle, looks }) {
  for (const body of battle.present) {
    if (["site", "deposit"].includes(body.kind.role)) continue;
    if (body.health >= UNHARMED * body.progress) continue;
    const size = sizeOf(camera, looks[body.piece.kind]);
    const isShip = looks[body.piece.kind].emblem === "ship";
    const upright = isShip ? Math.abs(Math.sin(body.heading)) : 1;
    const [x, y] = camera.toPixel(body.point);
    const foot = y - size * mix(0.25, 0.52, upright) - 3;
    drawHealthBar(pen, [x, foot], size, body.health, liveryOf(body.side));
  }
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawWakes(pen, camera, { replay, battle, looks }) {
  const positions = wakePositions(replay.times, battle.time);
  for (const ship of battle.present.filter(({ piece }) => looks[piece.kind].emblem === "ship")) {
    const { piece } = ship;
    const length = 0.8 * sizeOf(camera, looks[piece.kind]);
    const ages = positions.map((position) => Math.max(0, position - piece.first_frame));
    if (isCrowded(battle)) drawPlainWake(pen, camera, ship, ages[ages.length - 3], length);
    else drawWake(pen, camera, piece, ages, length);
  }
}

/**
 * The ground within which each site is taken, and an arc for a capture under way.
 * @type {(pen: Pen, camera: Camera, scene: Scene) => void}
 */
export function drawSiteRings(pen, camera, { battle, looks, influence }) {
  for (const site of battle.present.filter(({ kind }) => kind.role === "site")) {
    const centre = camera.toPixel(site.point);
    const least = 0.8 * sizeOf(camera, looks[site.piece.kind]);
    const radius = Math.max(least, site.kind.reach * camera.scale);
    const livery = liveryOf(site.side);
    circle(pen, centre, radius);
    if (!influence) fill(pen, faded(livery.hull, site.side === 0 ? 0.16 : 0.3));
    strokeRange(pen, livery, site.side < 0 ? 0.25 : 0.55, camera.unit);
    if (captorOf(site) >= 0) drawCapture(pen, camera, site, radius);
  }
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawRanges(pen, camera, { battle, chosen, ranges }) {
  for (const body of battle.present) {
    if (body.kind.role === "site" || !body.kind.reach || !(ranges || body === chosen)) continue;
    circle(pen, camera.toPixel(body.point), body.kind.reach * camera.scale);
    strokeRange(pen, liveryOf(body.side), body === chosen ? 0.9 : 0.25, camera.unit);
  }
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawChosen(pen, camera, { chosen, looks }) {
  if (!chosen) return;
  const radius = 0.7 * sizeOf(camera, looks[chosen.piece.kind]) + 4;
  drawChosenRing(pen, camera.toPixel(chosen.point), radius, 0.8 * camera.unit);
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
