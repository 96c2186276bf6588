/** What can be done to a scenario's table: its land, and the things on it. */

/** @import { Boats, Table } from "studio/draw/draft.js" */
/** @import { Point } from "viewer/model/types.js" */
import { sortsOf } from "studio/adapters/index.js";
import { newId } from "studio/draw/draft.js";
import { imageOf } from "studio/draw/symmetry.js";
import { distance } from "viewer/draw/pen.js";

/** @typedef {{table: Table, boats: Boats}} Drawn */
/** @typedef {{sort: string, index: number, at: Point}} Piece `at` is the table's own array. */

/** @type {(table: Table) => Piece[]} */
export function piecesOf(table) {
  return Object.entries(sortsOf(table)).flatMap(([sort, { list }]) =>
    list(table).map((at, index) => ({ sort, index, at })),
  );
}

/** @type {(table: Table, point: Point, reach: number) => Piece | null} */
export function pieceNear(table, point, reach) {
  const near = piecesOf(table).filter(({ at }) => distance(at, point) <= reach);
  return near.sort((one, other) => distance(one.at, point) - distance(other.at, point))[0] ?? null;
}

/** @type {(table: Table, piece: Piece) => Piece | null} */
export function twinOf(table, { sort, at }) {
  const twin = pieceNear(table, imageOf(table, at), 0.01);
  return twin?.sort === sort && twin.at !== at ? twin : null;
}

/**
 * Where a scenario has all that it may of a sort, the nearest moves instead.
 * @type {(drawn: Drawn, sort: string, at: Point) => Piece}
 */
export function place({ table, boats }, sort, at) {
  const list = sortsOf(table)[sort].list(table);
  if (list.length === sortsOf(table)[sort].count) {
    const [nearest] = list.toSorted((one, other) => distance(one, at) - distance(other, at));
    return { sort, index: list.indexOf(nearest), at: Object.assign(nearest, at) };
  }
  boats[sort]?.push(newId());
  return { sort, index: list.push(at) - 1, at };
}

/**
 * Groups and the leader name boats by number, so they follow. Say whether it could be removed.
 * @type {(drawn: Drawn, piece: Piece) => boolean}
 */
export function remove({ table, boats }, { sort, at }) {
  const list = sortsOf(table)[sort].list(table);
  const number = list.indexOf(at) + 1;
  const { count, isFleet } = sortsOf(table)[sort];
  if (count || !number) return false;
  list.splice(number - 1, 1);
  if (!isFleet) return true;
  boats[sort].splice(number - 1, 1);
  /** @type {(group: number[]) => number[]} */
  const renumbered = (group) => group.flatMap((n) => (n === number ? [] : n - Number(n > number)));
  const fleet = table[sort];
  fleet.groups = fleet.groups.map(renumbered).filter((/** @type {number[]} */ it) => it.length);
  if (fleet.leader) fleet.leader = renumbered([fleet.leader])[0] ?? null;
  return true;
}

/** @type {(table: Table, centre: Point, radius: number, sign: string) => void} */
export function paint(table, [x, y], radius, sign) {
  table.land = table.land.map((row, down) =>
    Math.abs(down - y) > radius
      ? row
      : [...row]
          .map((it, across) => (Math.hypot(across - x, down - y) <= radius ? sign : it))
          .join(""),
  );
}

/**
 * What the new shore would leave outside goes to the nearest free water. Return how many did.
 * @type {(table: Table, size: Point) => number}
 */
export function resize(table, [width, height]) {
  table.size = [width, height];
  table.land = Array.from({ length: height }, (_, row) =>
    (table.land[row] ?? "").slice(0, width).padEnd(width, "."),
  );
  const outside = piecesOf(table).filter(({ at }) => at[0] > width - 1 || at[1] > height - 1);
  for (const { at } of outside) Object.assign(at, freeCellNear(table, at));
  return outside.length;
}

/**
 * With no cell free, the point stays, and is then reported as off the map.
 * @type {(table: Table, point: Point) => Point}
 */
function freeCellNear(table, point) {
  const taken = new Set(piecesOf(table).map(({ at }) => at.map(Math.round).join()));
  let [nearest, least] = [point, Infinity];
  for (const [y, row] of table.land.entries()) {
    for (let x = 0; x < row.length; x++) {
      const gap = distance([x, y], point);
      if (gap < least && row[x] !== "#" && !taken.has(`${x},${y}`))
        [nearest, least] = [[x, y], gap];
    }
  }
  return nearest;
}
