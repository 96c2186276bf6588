/** Joins each piece to what the layer of plans says of it. */

import { isLevel, isTower } from "viewer/level/model/level.js";
/** @import { Battle, Body } from "viewer/battle/model/battle.js" */
/** @import { PlannedReplay, Point, Profile } from "viewer/model/types.js" */
/** @import { Scene } from "viewer/page/view.js" */
import { dutyOf } from "viewer/level/model/words.js";
import { inForce, valueAt } from "viewer/model/tracks.js";
import { seconds } from "viewer/page/words.js";

/** @typedef {Body & Profile} Entity */
/** @typedef {{label: string, objective: number, points: Point[]}} Course */

/**
 * One for each of the replay's pieces, in their order.
 * @type {(replay: PlannedReplay, battle: Battle) => Entity[]}
 */
export function entitiesOf({ plans }, { present, lost }) {
  const bodies = [...present, ...lost].sort((one, other) => one.index - other.index);
  return bodies.map((body) => ({ ...body, ...plans.profiles[body.index] }));
}

/**
 * The number that ends a boat's name, so that the chart agrees with the plans' words.
 * @type {(boat: {name: string}) => string}
 */
export const deckNumber = ({ name }) => name.match(/\d+$/)?.[0] ?? "";

/**
 * What a boat is doing, and the part of its path that still lies ahead.
 * @type {(boat: Entity, frame: number) => Course | null}
 */
export function courseAt({ plan, lostAt }, frame) {
  const route = plan && lostAt === null && inForce(plan.routes, frame);
  if (!route) return null;
  return { ...route, points: route.points.slice(Math.max(0, valueAt(plan.waypoint, frame))) };
}

/** @type {(boat: Entity, frame: number) => string} */
export function activityOf(boat, frame) {
  if (boat.lostAt !== null)
    return `${isTower(boat) ? "destroyed" : "sunk"} at ${seconds(boat.lostAt)}`;
  const stop = boat.plan?.stops.find((it) => it.first_frame <= frame && frame <= it.last_frame);
  if (stop) return stop.label;
  return courseAt(boat, frame)?.label ?? "holds its position";
}

/**
 * The same, but that a level's guard tells of its duty.
 * @type {(boat: Entity, scene: Scene) => string}
 */
export function doingOf(boat, { replay, battle }) {
  const isGuard = isLevel(replay) && !boat.plan && boat.lostAt === null;
  return isGuard ? dutyOf(boat, battle) : activityOf(boat, battle.frame);
}

/** @param {Body} boat */
export function healthOf({ health, kind: { full_health } }) {
  // Rounded up, since a boat with any health left is afloat, but not for a rounding error.
  const left = Math.ceil(Number((health * full_health).toFixed(6)));
  return `${Math.min(left, full_health)} of ${full_health}`;
}
