/** Put a hardened defence into a drawing, which may have been edited since it was searched. */

/** @import { Boat } from "studio/adapters/flag/fleets.js" */
/** @import { Table } from "studio/draw/draft.js" */
/** @import { Placement } from "studio/draw/hardening.js" */
/** @import { Drawn } from "studio/draw/pieces.js" */
/** @import { Point } from "viewer/model/types.js" */
import {
  addBoat,
  boatAt,
  entryAt,
  placesOf,
  SIDES,
  typeNamed,
} from "studio/adapters/flag/fleets.js";

const SIDE = SIDES[1];

/**
 * `harden` refuses these too, but in the words of a file.
 * @param {Table} table
 */
export function whyUnhardenable(table) {
  const { move, add, type } = table.harden;
  if (table.defenders.moves) return "Closing the leaks is for defenders that do not move.";
  if (type && !add) return "Say how many defenders of that type to add, or choose plain.";
  const hasAny = add || (move ?? placesOf(table, SIDE)).length;
  return hasAny ? "" : "To close the leaks, give it a defender to move or some to add.";
}

/**
 * A boat is known by its id, so one that was deleted stays so, and none is added twice.
 * @type {(drawn: Drawn, placement: Placement) => void}
 */
export function applyPlacement(drawn, { run, searched, placed, boats }) {
  for (const index of placesOf(placed, SIDE).keys()) {
    const boat = boatAt(placed, SIDE, index);
    const was = index < boats[SIDE].length ? boatAt(searched, SIDE, index) : null;
    const id = was ? boats[SIDE][index] : `${run} ${boat.number}`;
    const now = drawn.boats[SIDE].indexOf(id);
    if (!was && now < 0) add(drawn, boat, id);
    if (!was || now < 0) continue;
    if (String(boat.at) !== String(was.at)) move(boatAt(drawn.table, SIDE, now), boat.at);
    if (boat.facing !== was.facing) turn(drawn.table, now, boat.facing);
  }
}

/**
 * Hardening again should move it, and not add another.
 * @type {(drawn: Drawn, boat: Boat, id: string) => void}
 */
function add(drawn, { at, type, facing }, id) {
  const { harden } = drawn.table;
  // A type that has been renamed since is still the one to add.
  const kind = type && !typeNamed(drawn.table, type) ? harden.type : type;
  addBoat(drawn, SIDE, [...at], kind || facing !== null ? { type: kind, facing } : undefined);
  const number = drawn.boats[SIDE].length;
  drawn.boats[SIDE][number - 1] = id;
  if (harden.move || harden.add) harden.move = [...(harden.move ?? []), number];
  harden.add = Math.max(harden.add - 1, 0);
  if (!harden.add) harden.type = null;
}

/** @type {(boat: Boat, to: Point) => void} its patrol keeps its shape */
function move({ at, patrol }, to) {
  for (const point of patrol) {
    for (const axis of [0, 1]) point[axis] = +(point[axis] + to[axis] - at[axis]).toFixed(9);
  }
  Object.assign(at, to);
}

/**
 * The plain boats after it leave `at` too, so that all keep the numbers that they were judged with.
 * @type {(table: Table, index: number, facing: number | null) => void}
 */
function turn(table, index, facing) {
  const { at, boats } = table[SIDE];
  boats.unshift(...at.splice(index).map(entryAt));
  boats[index - at.length].facing = facing;
}
