/** What a level adds to a replay: a goal, guards with orders, and stations. */

/** @import { Battle, Body } from "viewer/battle/model/battle.js" */
/** @import { Cone } from "viewer/draw/guards.js" */
/** @import { Kind, Point, Replay } from "viewer/model/types.js" */
import { pointAt, valueAt } from "viewer/model/tracks.js";

/** @type {(replay: Replay) => boolean} */
export const isLevel = ({ goal }) => Boolean(goal);

/**
 * It has targets, which it sees and does not harm.
 * @type {(replay: Replay, kind: Kind) => boolean}
 */
export const isLookout = (replay, { damage, reach }) =>
  isLevel(replay) && damage === 0 && reach > 0;

/** @type {(body: Body) => boolean} */
export const isPennant = ({ look }) => look.emblem === "pennant";

/** @type {(body: Body) => boolean} */
export const isTower = ({ look }) => look.emblem === "tower";

/** @type {(pennant: Body) => boolean} */
export const isTaken = ({ progress }) => progress >= 1;

/** @type {(body: Body) => Cone} */
export function coneOf({ point, heading, kind }) {
  return { point, heading, arc: kind.arc, reach: kind.reach, minReach: kind.min_reach };
}

/**
 * Whom a guard is after, and the point that its leash is tied to.
 * @type {(guard: Body, battle: Battle) => {quarry: Body, post: Point} | null}
 */
export function chaseOf({ piece, lostAt }, { frame, byIndex }) {
  const { orders } = piece;
  const quarry = orders && lostAt === null && byIndex.get(valueAt(orders.quarry, frame));
  if (!quarry) return null;
  // A patrol's leash runs from where the chase began, and any other's from its start.
  let began = orders.patrol.length ? frame : 0;
  while (began > 0 && valueAt(orders.quarry, began - 1) >= 0) began--;
  return { quarry, post: pointAt(piece, began) };
}
