/** The flag game's boats and flags, as things that the editor places. */

/** @import { Sort } from "studio/adapters/types.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
import { addType, READY_MADE } from "studio/adapters/flag/boat_types.js";
import {
  addBoat,
  boatAt,
  capabilitiesOf,
  flagsOf,
  headingOf,
  placesOf,
  removeBoat,
  SIDES,
  typeNamed,
} from "studio/adapters/flag/fleets.js";
import { paint } from "studio/draw/painting.js";
import { toast } from "studio/notices.js";
import { drawTower } from "viewer/draw/guards.js";
import { BOAT_LIVERIES } from "viewer/draw/palette.js";
import { distance } from "viewer/draw/pen.js";
import { drawHull, drawPennant } from "viewer/draw/symbols.js";

const MOST_FLAGS = 16;

/** @type {(pen: Pen, length: number, seat: number, isTower: boolean) => void} */
export function drawBody(pen, length, seat, isTower) {
  if (isTower) drawTower(pen, length, BOAT_LIVERIES[seat], 0);
  else drawHull(pen, length, BOAT_LIVERIES[seat]);
}

/** @type {(side: string, seat: number) => Sort} */
const fleet = (side, seat) => ({
  list: (table) => placesOf(table, side),
  draw: (pen, index, length, table) =>
    drawBody(pen, length, seat, table ? boatAt(table, side, index).can.on_land : false),
  livery: () => BOAT_LIVERIES[seat],
  heading: (table, index) => headingOf(table, boatAt(table, side, index)),
  isFleet: true,
  isAshore: (table, index) => boatAt(table, side, index).can.on_land,
  marks: (table, index) => boatAt(table, side, index).patrol,
  add(drawn, at, { keys }) {
    const { table } = drawn;
    const type = keys?.type
      ? (typeNamed(table, keys.type) ?? addType(table, keys.type, READY_MADE[keys.type]))
      : null;
    const isTower = seat && capabilitiesOf(table, side, type).on_land;
    if (isTower && table.land[at[1]][at[0]] !== "#") paint(table, at, 1, "#");
    addBoat(drawn, side, at, keys && { ...keys, type });
    return at;
  },
  remove(drawn, index) {
    const { attackers, goal } = drawn.table;
    const parts = [
      attackers.leader === index + 1 &&
        "That was the leader, so the attackers now have none. Name another, or undo.",
      goal.escort === index + 1 && "That was the escorted boat, so any may now take a flag.",
    ].filter(Boolean);
    if (!seat && parts.length) toast(parts.join("\n"));
    removeBoat(drawn, side, index);
    return true;
  },
});

/** @type {Sort} */
const FLAGS = {
  list: flagsOf,
  draw: (pen, _, length) => drawPennant(pen, 0.8 * length, 1),
  livery: () => BOAT_LIVERIES[0],
  iconOffset: [-5, 11],
  add({ table }, at, { keys }) {
    const flags = flagsOf(table).sort((one, other) => distance(one, at) - distance(other, at));
    if (flags.length && (!keys?.isExtra || flags.length >= MOST_FLAGS)) {
      if (keys?.isExtra) toast(`${MOST_FLAGS} flags are the most, so the nearest has moved.`);
      return Object.assign(flags[0], at);
    }
    if (flags.length) table.flags.push(at);
    else table.flag = at;
    return at;
  },
  remove({ table }, index) {
    if (flagsOf(table).length === 1) return false;
    if (table.flag && !index) table.flag = table.flags.shift();
    else table.flags.splice(table.flag ? index - 1 : index, 1);
    return true;
  },
};

/** @type {Record<string, Sort>} */
export const SORTS = { attackers: fleet(SIDES[0], 0), defenders: fleet(SIDES[1], 1), flag: FLAGS };
