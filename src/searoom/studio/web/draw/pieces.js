/** What can be done to a scenario's table: its size, and the things on it. */

/** @import { Tool } from "studio/adapters/types.js" */
/** @import { Boats, Table } from "studio/draw/draft.js" */
/** @import { Point } from "viewer/model/types.js" */
import { ADAPTERS, sortsOf } from "studio/adapters/index.js";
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
 * @type {(drawn: Drawn, sort: string, cell: Point, tool: Tool) => Piece}
 */
export function place(drawn, sort, cell, tool) {
  const { list, count, add } = sortsOf(drawn.table)[sort];
  const points = list(drawn.table);
  let at = cell;
  if (add) at = add(drawn, cell, tool);
  else if (points.length === count) {
    const [nearest] = points.toSorted((one, other) => distance(one, cell) - distance(other, cell));
    at = Object.assign(nearest, cell);
  } else points.push(cell);
  return { sort, index: list(drawn.table).indexOf(at), at };
}

/**
 * Say whether it could be removed.
 * @type {(drawn: Drawn, piece: Piece) => boolean}
 */
export function remove(drawn, { sort, at }) {
  const { list, count, remove: own } = sortsOf(drawn.table)[sort];
  const index = list(drawn.table).indexOf(at);
  if (count || index < 0) return false;
  return own ? own(drawn, index) : list(drawn.table).splice(index, 1).length > 0;
}

/**
 * A piece's own point, and those of its marks that lie under it and so go with it.
 * @type {(table: Table, piece: Piece) => Point[]}
 */
export function pointsOf(table, { sort, index, at }) {
  const marks = sortsOf(table)[sort].marks?.(table, index) ?? [];
  return [at, ...marks.filter((mark) => distance(mark, at) === 0)];
}

/**
 * What the new shore would leave outside goes to the nearest free water, or land if it is a tower.
 * Return how many did.
 * @type {(table: Table, size: Point) => number}
 */
export function resize(table, [width, height]) {
  table.size = [width, height];
  table.land = Array.from({ length: height }, (_, row) =>
    (table.land[row] ?? "").slice(0, width).padEnd(width, "."),
  );
  for (const corner of ADAPTERS[table.game].corners?.(table) ?? [])
    Object.assign(corner, [Math.min(corner[0], width - 1), Math.min(corner[1], height - 1)]);
  let moved = 0;
  /** @type {(points: Point[], sign: string) => void} */
  const bringIn = (points, sign) => {
    if (points[0][0] <= width - 1 && points[0][1] <= height - 1) return;
    const cell = freeCellNear(table, points[0], sign) ?? freeCellNear(table, points[0], ".");
    for (const point of points) Object.assign(point, cell);
    moved++;
  };
  for (const piece of piecesOf(table)) {
    const { isAshore, marks } = sortsOf(table)[piece.sort];
    bringIn(pointsOf(table, piece), isAshore?.(table, piece.index) ? "#" : ".");
    for (const mark of marks?.(table, piece.index) ?? []) bringIn([mark], ".");
  }
  return moved;
}

/**
 * With no cell free, the point stays, and is then reported as off the map.
 * @type {(table: Table, point: Point, sign: string) => Point | null}
 */
function freeCellNear(table, point, sign) {
  const taken = new Set(piecesOf(table).map(({ at }) => at.map(Math.round).join()));
  /** @type {Point | null} */
  let nearest = null;
  let least = Infinity;
  for (const [y, row] of table.land.entries()) {
    for (let x = 0; x < row.length; x++) {
      const gap = distance([x, y], point);
      if (gap < least && row[x] === sign && !taken.has(`${x},${y}`))
        [nearest, least] = [[x, y], gap];
    }
  }
  return nearest;
}
