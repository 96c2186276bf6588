/** Rebuilds a boat's influence map from its weights, as `Mind` in replay.py defines it. */

/** @import { Mind, Replay } from "viewer/flag/model/types.js" */
/** @import { Field, Point } from "viewer/model/types.js" */
import { hasSunk } from "viewer/flag/model/moment.js";
import { inForce, valueAt } from "viewer/model/tracks.js";

/** @typedef {Field & {mind: Mind, frame: number}} InfluenceMap */
/** @typedef {{entity: number, value: number}} Part */

const SAMPLED_FRAMES = 16;
const LIMIT_STEP = 10;

/** @type {(mind: Mind, frame: number) => number[]} */
export function weightsAt(mind, frame) {
  return inForce(mind.weights, frame)?.values ?? [];
}

/**
 * @param {Replay} replay
 * @param {Mind} mind
 * @param {number} frame
 * @param {InfluenceMap | null} previous the map last shown, to save work and keep its scale
 * @returns {InfluenceMap}
 */
export function influenceAt(replay, mind, frame, previous) {
  if (previous?.mind === mind && previous.frame === frame) return previous;
  const values = sumAt(replay, mind, frame);
  const floor = previous?.mind === mind ? previous.limit : gameLimit(replay, mind);
  const limit = Math.max(floor, limitOf(values));
  return { mind, frame, values, limit, size: replay.size, origin: [0, 0], cellSize: 1 };
}

/**
 * Each entity's part in the value of one cell, strongest first.
 * @type {(replay: Replay, map: InfluenceMap, cell: Point) => Part[]}
 */
export function partsAt(replay, { mind, frame }, [x, y]) {
  const wanted = y * replay.size[0] + x;
  /** @type {Part[]} */
  const parts = [];
  stamp(replay, mind, frame, (cell, value, entity) => {
    if (cell === wanted && value !== 0) parts.push({ entity, value });
  });
  return strongestFirst(parts);
}

/** @type {(parts: Part[]) => Part[]} */
export function strongestFirst(parts) {
  return parts.toSorted((one, other) => Math.abs(other.value) - Math.abs(one.value));
}

/**
 * Visit every cell that every entity marks.
 * @param {Replay} replay
 * @param {Mind} mind
 * @param {number} frame
 * @param {(cell: number, value: number, entity: number) => void} visit
 */
function stamp({ size: [width, height], entities, footprints }, mind, frame, visit) {
  weightsAt(mind, frame).forEach((weight, index) => {
    if (weight === 0 || hasSunk(entities[index], frame)) return;
    const centre = valueAt(entities[index].cell, frame);
    for (const [right, down, share] of footprints[mind.footprints[index]]) {
      const x = (centre % width) + right;
      const y = Math.floor(centre / width) + down;
      if (x >= 0 && x < width && y >= 0 && y < height) visit(y * width + x, weight * share, index);
    }
  });
}

/** @type {(replay: Replay, mind: Mind, frame: number) => Float64Array} */
function sumAt(replay, mind, frame) {
  const values = new Float64Array(replay.size[0] * replay.size[1]);
  stamp(replay, mind, frame, (cell, value) => {
    values[cell] += value;
  });
  return values;
}

/**
 * One scale for the whole game, so that a colour keeps its meaning as boats move and sink.
 * @type {(replay: Replay, mind: Mind) => number}
 */
function gameLimit(replay, mind) {
  const stride = Math.ceil(replay.times.length / SAMPLED_FRAMES);
  let limit = LIMIT_STEP;
  for (let frame = 0; frame < replay.times.length; frame += stride) {
    limit = Math.max(limit, limitOf(sumAt(replay, mind, frame)));
  }
  return limit;
}

/** @param {Float64Array} values */
function limitOf(values) {
  let peak = 0;
  for (const value of values) peak = Math.max(peak, Math.abs(value));
  return Math.ceil(peak / LIMIT_STEP) * LIMIT_STEP;
}
