/** A recorded game, field for field as in searoom/arena/replay/format.py, which explains each. */

/** @import { Decision } from "viewer/decisions/model/types.js" */
/** @import { Plans } from "viewer/plans/model/types.js" */

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{name: string, player: string | null}} Side */
/** @typedef {{x: number[], y: number[], heading_x: number[], heading_y: number[]}} Voyage */
/** @typedef {"land" | "sea"} Scenery */
/** @typedef {Pick<Replay, "size" | "land"> & {scenery?: Scenery}} Ground A sea, unless it says. */
/** @typedef {{name: string, values: number[][]}} Series */
/** @typedef {{time: number, kind: string, side: number, piece: number, text: string}} GameEvent */

/**
 * @typedef {object} Kind
 * @property {string} name
 * @property {"unit" | "building" | "site" | "deposit"} role
 * @property {number | null} widest
 * @property {number} radius
 * @property {number} reach
 * @property {number} full_health
 * @property {number[]} cost
 * @property {number[]} income
 * @property {boolean} produces
 * @property {boolean} vital
 */

/**
 * @typedef {object} Piece
 * @property {number} kind
 * @property {number} first_frame
 * @property {number | null} lost_frame
 * @property {number[]} side
 * @property {number[]} x
 * @property {number[]} y
 * @property {number[]} heading_x
 * @property {number[]} heading_y
 * @property {number[]} health
 * @property {number[]} target
 * @property {number[]} progress
 * @property {number | null} ordered_at
 */

/**
 * @typedef {object} Replay
 * @property {string} title
 * @property {string} caption
 * @property {[width: number, height: number]} size
 * @property {string[] | null} land
 * @property {Scenery} scenery
 * @property {Side[]} sides
 * @property {number} time_limit
 * @property {number[]} times
 * @property {number} winner
 * @property {string} result
 * @property {Kind[]} kinds
 * @property {Piece[]} pieces
 * @property {GameEvent[]} events
 * @property {Series[]} charts
 * @property {string[]} omissions
 * @property {Series[]} stocks
 * @property {Decision[][]} decisions
 * @property {Plans | null} plans
 */

/**
 * @typedef {object} Field A value for each cell of a grid that lies over the chart.
 * @property {Point} size columns and rows
 * @property {Point} origin the centre of its first cell
 * @property {number} cellSize in the game's cells
 * @property {Float64Array} values row by row
 * @property {number} limit the colour scale runs from −limit to +limit
 */

export {};
