/** Rebuilds a boat's influence map from its weights, as `Plan` in plans.py defines it. */

/** @import { Field, Piece, Plan, PlannedReplay, Point, Weights } from "viewer/model/types.js" */
import { inForce, valueAt } from "viewer/model/tracks.js";

/** @typedef {{plan: Plan, side: number}} Owner The boat whose map it is. */
/** @typedef {Field & Owner & {frame: number}} InfluenceMap */
/** @typedef {{name: string, value: number, sunk?: boolean}} Part */
/** @typedef {(cell: number, value: number, name: string) => void} Visit */

const SAMPLED_FRAMES = 16;
const LIMIT_STEP = 10;

/** @type {(piece: Piece, frame: number) => boolean} */
const isLost = ({ lost_frame }, frame) => frame >= (lost_frame ?? Infinity);

/**
 * Every weight that is not 0.
 * @type {(replay: PlannedReplay, plan: Plan, frame: number) => Part[]}
 */
export function weightsAt({ pieces, plans }, plan, frame) {
  const weights = inForce(plan.weights, frame);
  if (!weights) return [];
  const { values, shore, shore_reach: reach, areas } = weights;
  return [
    ...plans.profiles.map(({ name }, n) => ({
      name,
      value: values[n],
      sunk: isLost(pieces[n], frame),
    })),
    { name: "the shore", value: reach ? shore : 0 },
    { name: "lowest area", value: Math.min(0, ...(areas ?? [])) },
    { name: "highest area", value: Math.max(0, ...(areas ?? [])) },
  ].filter(({ value }) => value !== 0);
}

/**
 * @param {PlannedReplay} replay
 * @param {Owner} owner
 * @param {number} frame
 * @param {InfluenceMap | null} previous the map last shown, to save work and keep its scale
 * @returns {InfluenceMap}
 */
export function influenceAt(replay, owner, frame, previous) {
  const { plan } = owner;
  if (previous?.plan === plan && previous.frame === frame) return previous;
  const values = sumAt(replay, owner, frame);
  const floor = previous?.plan === plan ? previous.limit : gameLimit(replay, owner);
  const limit = Math.max(floor, limitOf(values));
  return { ...owner, frame, values, limit, size: replay.size, origin: [0, 0], cellSize: 1 };
}

/**
 * The parts of one cell's value, strongest first.
 * @type {(replay: PlannedReplay, map: InfluenceMap, cell: Point) => Part[]}
 */
export function partsAt(replay, map, [x, y]) {
  const wanted = y * replay.size[0] + x;
  /** @type {Part[]} */
  const parts = [];
  stamp(replay, map, map.frame, (cell, value, name) => {
    if (cell === wanted && value !== 0) parts.push({ name, value });
  });
  return strongestFirst(parts);
}

/** @type {(parts: Part[]) => Part[]} */
export function strongestFirst(parts) {
  return parts.toSorted((one, other) => Math.abs(other.value) - Math.abs(one.value));
}

/**
 * Visit every cell that the ground and every entity mark.
 * @type {(replay: PlannedReplay, owner: Owner, frame: number, visit: Visit) => void}
 */
function stamp(replay, { plan, side }, frame, visit) {
  const { profiles, footprints } = replay.plans;
  const [width, height] = replay.size;
  const weights = inForce(plan.weights, frame);
  if (!weights) return;
  stampGround(replay, weights, visit);
  weights.values.forEach((weight, index) => {
    const { name, cell, turn } = profiles[index];
    if (weight === 0 || isLost(replay.pieces[index], frame)) return;
    const centre = valueAt(cell, frame);
    const turned = replay.pieces[index].side[0] === side ? 0 : valueAt(turn, frame);
    for (const [right, down, share] of footprints[plan.footprints[index] + turned]) {
      const x = (centre % width) + right;
      const y = Math.floor(centre / width) + down;
      if (x >= 0 && x < width && y >= 0 && y < height) visit(y * width + x, weight * share, name);
    }
  });
}

/** @type {(replay: PlannedReplay, weights: Weights, visit: Visit) => void} */
function stampGround({ size: [width, height], land, plans }, weights, visit) {
  const { shore_gaps: gaps, areas } = plans;
  const { shore, shore_reach: reach } = weights;
  if (!shore && !weights.areas) return;
  for (let cell = 0; cell < width * height; cell++) {
    const [x, y] = [cell % width, Math.floor(cell / width)];
    if (land?.[y][x] === "#") continue;
    if (gaps && gaps[cell] < reach) visit(cell, shore * (1 - gaps[cell] / reach), "the shore");
    if (!areas || !weights.areas) continue;
    const [column, row] = [(x * areas[0]) / width, (y * areas[1]) / height].map(Math.floor);
    visit(cell, weights.areas[row * areas[0] + column], "its group's area");
  }
}

/** @type {(replay: PlannedReplay, owner: Owner, frame: number) => Float64Array} */
function sumAt(replay, owner, frame) {
  const values = new Float64Array(replay.size[0] * replay.size[1]);
  stamp(replay, owner, frame, (cell, value) => {
    values[cell] += value;
  });
  return values;
}

/**
 * One scale for the whole game, so that a colour keeps its meaning as boats move and sink.
 * @type {(replay: PlannedReplay, owner: Owner) => number}
 */
function gameLimit(replay, owner) {
  const stride = Math.ceil(replay.times.length / SAMPLED_FRAMES);
  let limit = LIMIT_STEP;
  for (let frame = 0; frame < replay.times.length; frame += stride) {
    limit = Math.max(limit, limitOf(sumAt(replay, owner, frame)));
  }
  return limit;
}

/** @param {Float64Array} values */
function limitOf(values) {
  let peak = 0;
  for (const value of values) peak = Math.max(peak, Math.abs(value));
  return Math.ceil(peak / LIMIT_STEP) * LIMIT_STEP;
}
