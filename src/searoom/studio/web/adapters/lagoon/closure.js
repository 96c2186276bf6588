/** What a new boom would close, together with those that the person already has. */

/** @import { Crossing } from "studio/adapters/lagoon/siting.js" */
/** @import { War } from "studio/adapters/lagoon/war.js" */
/** @import { Ground, Point } from "viewer/model/types.js" */
import { ARROWS } from "studio/board.js";
import { openRun } from "viewer/battle/model/sight.js";

/**
 * @typedef {object} Closure
 * @property {Point[]} cells the smaller of the waters that it parts, if there is no way round
 * @property {Point[]} detour else the shortest way round, by the cells' sides
 */

/** @typedef {{point: Point, heading: number, length: number}} Line it is at most so long */

/** It is asked for at every drawing, and seldom changes. */
let last = { question: "", closure: /** @type {Closure} */ ({ cells: [], detour: [] }) };

/** @type {(war: War, crossing: Crossing) => Closure} */
export function closureOf({ stage, own }, crossing) {
  const booms = own.filter(({ kind }) => kind.span);
  const lines = booms.map(({ point, heading, kind }) => ({ point, heading, length: kind.span }));
  const question = JSON.stringify([stage.game_id, crossing, lines]);
  if (question !== last.question) last = { question, closure: workOut(stage, crossing, lines) };
  return last.closure;
}

/** @type {(ground: Ground, crossing: Crossing, others: Line[]) => Closure} */
function workOut(ground, crossing, others) {
  const barred = new Set([crossing, ...others].flatMap((it) => cellsOf(ground, it)).map(String));
  const isOpen = (/** @type {Point} */ [x, y]) =>
    ground.land?.[y]?.[x] === "." && !barred.has(String([x, y]));
  const [near, far] = [1, -1].map((side) => besideOf(ground, crossing, side).find(isOpen));
  if (!near || !far) return { cells: [], detour: [] };
  const [fromNear, fromFar] = [near, far].map((start) => flood(start, isOpen));
  const detour = [];
  for (let step = fromNear.get(String(far)); step; step = step.before) detour.push(step.cell);
  const smaller = fromNear.size < fromFar.size ? fromNear : fromFar;
  return { cells: detour.length ? [] : [...smaller.values()].map(({ cell }) => cell), detour };
}

/** @type {(point: Point, angle: number, run: number) => Point} */
const cellAlong = ([x, y], angle, run) => [
  Math.round(x + run * Math.cos(angle)),
  Math.round(y + run * Math.sin(angle)),
];

/**
 * The cells under a boom, from its middle outward.
 * @type {(ground: Ground, line: Line) => Point[]}
 */
function cellsOf(ground, { point, heading, length }) {
  return [heading, heading + Math.PI].flatMap((angle) => {
    const run = openRun(ground, point, angle, length / 2);
    return Array.from({ length: 2 * run + 1 }, (_, half) => cellAlong(point, angle, half / 2));
  });
}

/** @type {(ground: Ground, line: Line, side: number) => Point[]} */
function besideOf(ground, line, side) {
  const angle = line.heading + (side * Math.PI) / 2;
  return cellsOf(ground, line).map((cell) => cellAlong(cell, angle, 1));
}

/** @typedef {{cell: Point, before?: Step}} Step */

/**
 * A breadth-first search. It returns by each cell's text the way to it.
 * @type {(start: Point, isOpen: (cell: Point) => boolean) => Map<string, Step>}
 */
function flood(start, isOpen) {
  /** @type {Map<string, Step>} */
  const steps = new Map([[String(start), { cell: start }]]);
  for (const before of steps.values()) {
    for (const [right, down] of Object.values(ARROWS)) {
      const cell = /** @type {Point} */ ([before.cell[0] + right, before.cell[1] + down]);
      if (isOpen(cell) && !steps.has(String(cell))) steps.set(String(cell), { cell, before });
    }
  }
  return steps;
}
