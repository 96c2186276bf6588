/** A map's half turn, which takes each side's corner to the other's. */

/** @import { Table } from "studio/draw/draft.js" */
/** @import { Point } from "viewer/model/types.js" */

/** @type {(table: Table, point: Point) => Point} */
export const imageOf = ({ size }, [x, y]) => [size[0] - 1 - x, size[1] - 1 - y];
