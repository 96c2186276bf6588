/** A drawing's boats. Those of `at` are numbered first, and then those of `boats`. */

/** @import { Table } from "studio/draw/draft.js" */
/** @import { Drawn, Piece } from "studio/draw/pieces.js" */
/** @import { Point } from "viewer/model/types.js" */
import { newId } from "studio/draw/ids.js";
import { bearing, distance } from "viewer/draw/pen.js";

/**
 * @typedef {object} Entry One of `boats`.
 * @property {string | null} type
 * @property {Point} at
 * @property {number | null} facing
 * @property {Point[]} patrol
 * @property {number} sweep
 * @property {number} chase
 * @property {number | null} leash
 */

/** @typedef {Entry & {side: string, number: number, can: Record<string, any>}} Boat to read */

export const SIDES = ["attackers", "defenders"];
export const RADIANS = Math.PI / 180;

/** @type {(at: Point) => Entry} */
export const entryAt = (at) => ({
  type: null,
  at,
  facing: null,
  patrol: [],
  sweep: 0,
  chase: 0,
  leash: null,
});

/** @type {(one: string | null, other: string | null) => boolean} */
export const isSameName = (one, other) => one?.trim().toLowerCase() === other?.trim().toLowerCase();

/** @type {(table: Table, name: string | null) => string | undefined} as `types` spells it */
export const typeNamed = ({ types }, name) => Object.keys(types).find((it) => isSameName(it, name));

/** @type {(table: Table) => Point[]} */
export const flagsOf = ({ flag, flags }) => (flag ? [flag, ...flags] : [...flags]);

/** @type {(table: Table, side: string) => Point[]} */
export function placesOf(table, side) {
  return [...table[side].at, ...table[side].boats.map((/** @type {Entry} */ it) => it.at)];
}

/** @type {(table: Table, side: string, type: string | null) => Record<string, any>} */
export function capabilitiesOf(table, side, type) {
  const name = typeNamed(table, type);
  const own = name ? Object.entries(table.types[name]).filter(([, it]) => it !== null) : [];
  return { ...table[side], ...Object.fromEntries(own) };
}

/** @type {(table: Table, side: string, index: number) => Boat} */
export function boatAt(table, side, index) {
  const { at, boats } = table[side];
  const entry = index < at.length ? entryAt(at[index]) : boats[index - at.length];
  return { ...entry, side, number: index + 1, can: capabilitiesOf(table, side, entry.type) };
}

/** @type {(table: Table) => Boat[]} */
export function boatsOf(table) {
  return SIDES.flatMap((side) => placesOf(table, side).map((_, n) => boatAt(table, side, n)));
}

/** @type {(table: Table, piece: Piece | null) => Boat | null} */
export function boatOf(table, piece) {
  if (!piece || !SIDES.includes(piece.sort)) return null;
  const index = placesOf(table, piece.sort).indexOf(piece.at);
  return index < 0 ? null : boatAt(table, piece.sort, index);
}

/** @param {Boat} boat */
export const isGuard = ({ can, patrol, sweep, chase }) =>
  Boolean(can.on_land || patrol.length || sweep || chase);

/** @param {Boat} boat */
export const nameOf = ({ side, number }) => `${side === SIDES[0] ? "Boat" : "Defender"} ${number}`;

/**
 * Its first heading, as games/flag/setup.py has it, in radians from east.
 * @type {(table: Table, boat: Boat) => number}
 */
export function headingOf(table, { side, at, facing, patrol }) {
  if (facing !== null) return (facing - 90) * RADIANS;
  const leg = (patrol.findIndex((point) => distance(point, at) === 0) + 1) % patrol.length;
  if (patrol.length) return bearing(at, patrol[leg]);
  if (side === SIDES[0]) {
    const [flag] = flagsOf(table).sort((one, other) => distance(one, at) - distance(other, at));
    return bearing(at, flag ?? at);
  }
  const enemies = placesOf(table, SIDES[0]);
  const [x, y] = [0, 1].map((n) => enemies.reduce((sum, it) => sum + it[n], 0) / enemies.length);
  return enemies.length ? bearing(at, [x, y]) : 0;
}

/**
 * A new boat is numbered last, so that no other's number changes.
 * @type {(drawn: Drawn, side: string, at: Point, keys?: Partial<Entry>) => void}
 */
export function addBoat({ table, boats }, side, at, keys) {
  if (keys || table[side].boats.length) table[side].boats.push({ ...entryAt(at), ...keys });
  else table[side].at.push(at);
  boats[side].push(newId());
}

/** @type {(drawn: Drawn, side: string, index: number) => void} */
export function removeBoat(drawn, side, index) {
  const { at, boats } = drawn.table[side];
  if (index < at.length) at.splice(index, 1);
  else boats.splice(index - at.length, 1);
  renumber(drawn, side, drawn.boats[side].toSpliced(index, 1));
}

/**
 * A boat of `at` has no room for more, so it becomes the first of `boats`.
 * @type {(drawn: Drawn, boat: Boat, keys: Partial<Entry>) => void}
 */
export function editBoat(drawn, { side, at }, keys) {
  const fleet = drawn.table[side];
  const index = fleet.at.indexOf(at);
  if (index >= 0) {
    if (JSON.stringify({ ...entryAt(at), ...keys }) === JSON.stringify(entryAt(at))) return;
    fleet.boats.unshift(entryAt(fleet.at.splice(index, 1)[0]));
    const ids = drawn.boats[side];
    renumber(drawn, side, ids.toSpliced(index, 1).toSpliced(fleet.at.length, 0, ids[index]));
  }
  const entry = fleet.boats.find((/** @type {Entry} */ it) => it.at === at);
  Object.assign(entry, keys);
}

/**
 * Give a side these ids. All that names a boat by its number follows it.
 * @type {(drawn: Drawn, side: string, ids: string[]) => void}
 */
function renumber({ table, boats }, side, ids) {
  const before = boats[side];
  /** @type {(numbers: number[]) => number[]} */
  const followed = (numbers) => numbers.flatMap((n) => ids.indexOf(before[n - 1]) + 1 || []);
  boats[side] = ids;
  table[side].groups = table[side].groups.map(followed).filter(hasBoats);
  if (side === SIDES[0]) {
    table[side].leader = followed([table[side].leader])[0] ?? null;
    table.goal.escort = followed([table.goal.escort])[0] ?? null;
  } else if (table.harden.move) table.harden.move = followed(table.harden.move);
}

/** @param {number[]} group */
const hasBoats = (group) => group.length > 0;

/** @type {(table: Table, boat: Boat) => number} from 1, or else 0 */
export function groupOf(table, { side, number }) {
  return table[side].groups.findIndex((/** @type {number[]} */ it) => it.includes(number)) + 1;
}

/** @type {(table: Table, boat: Boat, group: number) => void} 0 is none, and one more is new */
export function joinGroup(table, { side, number }, group) {
  /** @type {number[][]} */
  const groups = [...table[side].groups, []].map((/** @type {number[]} */ it) =>
    it.filter((other) => other !== number),
  );
  groups[group - 1]?.push(number);
  table[side].groups = groups.filter(hasBoats);
}
