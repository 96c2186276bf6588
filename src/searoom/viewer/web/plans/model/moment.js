/** Turns recorded frames into the state of the game at any instant. */

/** @import { Entity, PlannedReplay } from "viewer/plans/model/types.js" */
/** @import { Point } from "viewer/model/types.js" */
import {
  blendAt,
  headingAt,
  INSTANT,
  inForce,
  pointAt,
  positionAt,
  valueAt,
} from "viewer/model/tracks.js";

/**
 * @typedef {object} Piece An entity at one instant.
 * @property {number} index its place in `PlannedReplay.entities`
 * @property {Entity} entity
 * @property {string} number what is painted on its deck
 * @property {Point} point
 * @property {number} heading radians from east, towards south
 * @property {number} health a share of full health
 * @property {number} target
 * @property {number | null} sunkAt seconds; null while it is afloat
 */

/**
 * @typedef {object} Moment
 * @property {number} time
 * @property {number} frame the last frame at or before `time`
 * @property {Piece[]} pieces one per entity
 * @property {Piece[]} afloat the boats that have not sunk
 * @property {boolean} captured
 */

/** @typedef {{label: string, objective: number, points: Point[]}} Course */

/**
 * The number that ends a boat's name, so that the chart agrees with the plans' words.
 * @param {Entity} entity
 */
export function deckNumber(entity) {
  return entity.name.match(/\d+$/)?.[0] ?? "";
}

/** @type {(replay: PlannedReplay, time: number) => Moment} */
export function momentAt(replay, time) {
  const position = positionAt(replay.times, time);
  const pieces = replay.entities.map((_, index) => pieceAt(replay, index, position));
  return {
    time,
    frame: Math.floor(position),
    pieces,
    afloat: pieces.filter((piece) => piece.entity.kind === "boat" && piece.sunkAt === null),
    captured: replay.events.some((it) => it.kind === "captured" && it.time <= time + INSTANT),
  };
}

/** @type {(entity: Entity, frame: number) => boolean} */
export function hasSunk(entity, frame) {
  return entity.kind === "boat" && valueAt(entity.health, frame) <= 0;
}

/**
 * What a boat is doing, and the part of its path that still lies ahead.
 * @type {(piece: Piece, frame: number) => Course | null}
 */
export function courseAt({ entity: { plan }, sunkAt }, frame) {
  const route = plan && sunkAt === null && inForce(plan.routes, frame);
  if (!route) return null;
  return { ...route, points: route.points.slice(Math.max(0, valueAt(plan.waypoint, frame))) };
}

/** @type {(replay: PlannedReplay, index: number, position: number) => Piece} */
function pieceAt({ entities, times }, index, position) {
  const entity = entities[index];
  const frame = Math.floor(position);
  return {
    index,
    entity,
    number: deckNumber(entity),
    point: pointAt(entity, position),
    heading: headingAt(entity, position),
    health: Math.max(0, blendAt(entity.health, position)) / (entity.full_health || 1),
    target: valueAt(entity.target, frame),
    sunkAt: hasSunk(entity, frame) ? times[entity.health.findIndex((left) => left <= 0)] : null,
  };
}
