/** Boats and their wrecks, with their numbers, health bars, firing ranges and tracks. */

import { clearance, drawBody, drawHealth } from "viewer/battle/draw/pieces.js";
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Layer } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { PlansScene } from "viewer/plans/draw/layers.js" */
/** @import { Body } from "viewer/battle/model/battle.js" */
/** @import { Plan } from "viewer/model/types.js" */
/** @import { Scene } from "viewer/page/view.js" */
import { drawCross } from "viewer/battle/draw/tokens.js";
import { drawCone } from "viewer/draw/guards.js";
import { CARD, font } from "viewer/draw/palette.js";
import { faded, placed, stroke, write } from "viewer/draw/pen.js";
import { drawWreck, ROOM_ON_DECK } from "viewer/draw/symbols.js";
import { coneOf, isPennant, isTower } from "viewer/level/model/level.js";
import { pointAt } from "viewer/model/tracks.js";
import { deckNumber } from "viewer/plans/model/entities.js";

/**
 * @typedef {Scene & {entities: (Body & {plan?: Plan | null})[], afloat: Body[]}} FleetScene
 *   It lists every piece in order, and the boats that have not sunk.
 */

/** With more boats than this, labels beside small hulls would hide the game. */
const CROWD = 40;

/** With more moving boats than this, only the chosen one leaves a track. */
const MOST_TRACKS = 16;
const TRACK_SAMPLES = 200;

/** @type {Layer<FleetScene>} */
export function drawBoats(pen, camera, { entities, afloat, chosen }) {
  const boats = afloat.toSorted((one, other) => +(one === chosen) - +(other === chosen));
  const uncluttered = camera.hullLength >= ROOM_ON_DECK || entities.length <= CROWD;
  for (const boat of boats) {
    if (uncluttered || boat.health < 1) drawHealth(pen, camera, boat);
  }
  for (const boat of boats) {
    drawBody(pen, camera, boat, entities[boat.target]);
    if (uncluttered || boat === chosen) drawNumber(pen, camera, boat, boat === chosen);
  }
}

/** @type {Layer<PlansScene>} */
export function drawBoatRanges(pen, camera, scene) {
  const { replay, entities, afloat, chosen, influence, ranges } = scene;
  if (!ranges) return;
  // Many overlapping ranges must not add up to a solid blot.
  const strength = Math.min(1, camera.zoom * Math.sqrt(CROWD / entities.length));
  for (const boat of afloat) {
    const { side, plan, livery } = boat;
    if (influence && side === chosen?.side && boat !== chosen) continue;
    const tint = influence || plan ? 0 : 0.05 * strength;
    const edge = boat === chosen ? 0.9 : (plan ? 0.25 : 0.45) * strength;
    drawCone(pen, camera, coneOf(boat), replay.land, livery, { tint, edge });
  }
}

/** @type {Layer<FleetScene>} */
export function drawTracks(pen, camera, { replay, battle, entities, chosen }) {
  const movers = entities.filter(({ piece, plan }) => piece.x.length > 1 || plan);
  const stride = Math.ceil(replay.times.length / TRACK_SAMPLES);
  const dots = [1.5 * camera.unit, 3.5 * camera.unit];
  for (const boat of movers) {
    if (boat !== chosen && (chosen || movers.length > MOST_TRACKS || boat.piece.orders)) continue;
    pen.beginPath();
    for (let frame = 0; frame <= battle.frame; frame += stride) {
      pen.lineTo(...camera.toPixel(pointAt(boat.piece, frame)));
    }
    pen.lineTo(...camera.toPixel(boat.point));
    stroke(pen, faded(boat.livery.line, 0.5), 1.2 * camera.unit, dots);
  }
}

/** @type {Layer<FleetScene>} */
export function drawBoatWrecks(pen, camera, { entities }) {
  const { hullLength: length, unit } = camera;
  const type = font(9.5 * unit, 600);
  for (const boat of entities.filter((it) => it.lostAt !== null && !isPennant(it))) {
    placed(pen, camera.toPixel(boat.point), 0, () => {
      (isTower(boat) ? drawCross : drawWreck)(pen, length, boat.livery);
      if (length < 20) return;
      pen.globalAlpha = 0.8;
      const below = 0.24 * length + 7 * unit;
      write(pen, deckNumber(boat.piece), [0, below], type, boat.livery.line, faded(CARD, 0.6));
    });
  }
}

/** @type {(pen: Pen, camera: Camera, boat: Body, haloed: boolean) => void} */
function drawNumber(pen, camera, boat, haloed) {
  const { hullLength: length, unit } = camera;
  const { livery, heading } = boat;
  const number = deckNumber(boat.piece);
  const [x, y] = camera.toPixel(boat.point);
  if (length < ROOM_ON_DECK) {
    const below = (haloed ? length : clearance(boat, length)) + 5 * unit;
    write(pen, number, [x, y + below], font(10.5 * unit, 700), livery.line, CARD);
    return;
  }
  const aft = isTower(boat) ? 0 : 0.12 * length;
  const [left, up] = [aft * Math.cos(heading), aft * Math.sin(heading)];
  const type = font(length * (0.37 - 0.04 * number.length), 700);
  write(pen, number, [x - left, y - up + 0.5], type, livery.number);
}
