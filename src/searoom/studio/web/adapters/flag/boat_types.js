/** A drawing's types of boat. Their names are users' text, so none is ever assigned as a key. */

/** @import { Entry } from "studio/adapters/flag/fleets.js" */
/** @import { Table } from "studio/draw/draft.js" */
import { isSameName, SIDES, typeNamed } from "studio/adapters/flag/fleets.js";

export const MOST_TYPES = 32;

/** What a side or a type says of its boats, each with its label, and its least and most. */
export const STATS = /** @type {const} */ ([
  ["health", "Health", 1, 1e6],
  ["damage", "Damage / s", 0, 1e6],
  ["range", "Range", 0, 64],
  ["speed", "Speed", 0.1, 10],
  ["acceleration", "Acceleration", 0.1, 100],
  ["turn_rate", "Turn °/s", 1, 900],
  ["min_range", "Least range", 0, 64],
  ["splash", "Splash", 0, 64],
  ["arc", "Arc °", 1, 360],
]);

/** @type {Record<string, Record<string, number | boolean>>} */
export const READY_MADE = {
  tower: { health: 300, range: 6, on_land: true },
  mortar: { range: 7, min_range: 2.5, splash: 2, on_land: true },
  searchlight: { damage: 0, range: 8, turn_rate: 20, arc: 50, on_land: true },
  lookout: { damage: 0, range: 6, arc: 90 },
  raider: { damage: 0, range: 0, speed: 1.8 },
};

const BLANK = Object.fromEntries([...STATS, ["on_land"]].map(([key]) => [key, null]));

/**
 * Return its name, which has a number if the one asked for is taken.
 * @type {(table: Table, wanted: string, figures?: object) => string}
 */
export function addType(table, wanted, figures = {}) {
  let name = wanted;
  for (let number = 2; typeNamed(table, name); number++) name = `${wanted} ${number}`;
  table.types = { ...table.types, [name]: { ...BLANK, ...figures } };
  return name;
}

/** @type {(table: Table, name: string) => Entry[]} */
export function usersOf(table, name) {
  return SIDES.flatMap((side) => table[side].boats).filter(({ type }) => isSameName(type, name));
}

/**
 * With null it is deleted, and its boats are their side's plain ones.
 * @type {(table: Table, name: string, next: string | null) => void}
 */
export function renameType(table, name, next) {
  for (const entry of usersOf(table, name)) entry.type = next;
  if (isSameName(table.harden.type, name)) table.harden.type = next;
  const types = Object.entries(table.types).map(([key, it]) => [key === name ? next : key, it]);
  table.types = Object.fromEntries(types.filter(([key]) => key !== null));
}
