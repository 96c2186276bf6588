/** Paints a scenario's land. */

/** @import { Table } from "studio/draw/draft.js" */
/** @import { Point } from "viewer/model/types.js" */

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
