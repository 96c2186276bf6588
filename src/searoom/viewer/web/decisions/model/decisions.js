/** Reads a player's decisions: which is in force, its maps, and the ranks of its objectives. */

/** @import { Decision, Field, Goal, NodeMap, Point } from "viewer/model/types.js" */
import { INSTANT } from "viewer/model/tracks.js";
import { mix } from "viewer/numbers.js";

/**
 * @typedef {object} Objective A spatial goal.
 * @property {number} index its place in `Decision.goals`
 * @property {Goal} goal
 * @property {Point} point
 * @property {string} tag its task's initial and its rank by raw benefit, such as "A1"
 */

/** Those of every game. Under fog there is scouting too. */
export const SPATIAL_TASKS = ["attack", "defend", "capture", "move"];

/** The ends of the colour scale are left out, since they would swallow ships of those hues. */
const DEEPEST = 0.7;

/** @type {WeakMap<NodeMap, Field>} */
const fields = new WeakMap();

/**
 * The place of the latest decision at or before `time`, or -1.
 * @type {(decisions: {time: number}[], time: number) => number}
 */
export function turnAt(decisions, time) {
  return decisions.findLastIndex((decision) => decision.time <= time + INSTANT);
}

/**
 * The nearest decision strictly before or after `time`.
 * @type {(decisions: {time: number}[], time: number, direction: 1 | -1) => {time: number} | undefined}
 */
export function decisionBeside(decisions, time, direction) {
  if (direction > 0) return decisions[turnAt(decisions, time) + 1];
  return decisions.findLast((decision) => decision.time < time - INSTANT);
}

/**
 * Task by task, best first.
 * @type {(decision: Decision) => Objective[]}
 */
export function objectivesOf({ goals }) {
  return [...SPATIAL_TASKS, "scout"].flatMap((task) =>
    goals
      .flatMap((goal, index) =>
        goal.task === task && goal.point ? { index, goal, point: goal.point } : [],
      )
      .sort((one, other) => (other.goal.raw_benefit ?? 0) - (one.goal.raw_benefit ?? 0))
      .map((found, rank) => ({ ...found, tag: `${task[0].toUpperCase()}${rank + 1}` })),
  );
}

/**
 * The part of the colour scale, from −1 to 1, that a map spans. A map of both signs keeps zero in
 * the middle. One of a single sign is stretched over its half, so that small differences show.
 * The scale is reversed: an IMAI seeks its highest cell, and in every game blue is what is sought.
 * @type {(node: NodeMap) => [number, number]}
 */
export function spanOf({ low, high }) {
  if (low === high) return [-Math.sign(low) / 4, -Math.sign(low) / 4];
  if (low >= 0) return [0, -DEEPEST];
  if (high <= 0) return [DEEPEST, 0];
  const limit = Math.max(-low, high) / DEEPEST;
  return [-low / limit, -high / limit];
}

/**
 * A node's map as places on the colour scale.
 * @type {(decision: Decision, node: NodeMap) => Field}
 */
export function fieldOf({ shape: [rows, columns], origin, cell_size }, node) {
  const [from, to] = spanOf(node);
  const field = fields.get(node) ?? {
    size: [columns, rows],
    origin,
    cellSize: cell_size,
    values: Float64Array.from(atob(node.cells), (byte) => mix(from, to, byte.charCodeAt(0) / 255)),
    limit: 1,
  };
  fields.set(node, field);
  return field;
}

/**
 * A node's value at a point of the sea, or null outside its map.
 * @type {(decision: Decision, node: NodeMap, point: Point) => number | null}
 */
export function valueAtPoint({ shape: [rows, columns], origin, cell_size }, node, point) {
  const [column, row] = point.map((at, axis) => Math.round((at - origin[axis]) / cell_size));
  if (column < 0 || column >= columns || row < 0 || row >= rows) return null;
  return mix(node.low, node.high, atob(node.cells).charCodeAt(row * columns + column) / 255);
}
