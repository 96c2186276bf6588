/** What every recorded game has. searoom/arena/replay.py explains each field. */

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{name: string, player: string | null}} Side */
/** @typedef {{x: number[], y: number[], heading_x: number[], heading_y: number[]}} Voyage */

/**
 * @typedef {object} Game
 * @property {string} title
 * @property {string} caption
 * @property {[width: number, height: number]} size
 * @property {string[] | null} land
 * @property {Side[]} sides
 * @property {number} time_limit
 * @property {number[]} times
 * @property {number} winner
 * @property {string} result
 */

/**
 * @typedef {object} Field A value for each cell of a grid that lies over the sea.
 * @property {Point} size columns and rows
 * @property {Point} origin the centre of its first cell
 * @property {number} cellSize in the sea's cells
 * @property {Float64Array} values row by row
 * @property {number} limit the colour scale runs from −limit to +limit
 */

export {};
