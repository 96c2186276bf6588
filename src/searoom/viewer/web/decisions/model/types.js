/** The layer of decisions, field for field as in searoom/arena/replay/decisions.py. */

/** @import { Point } from "viewer/model/types.js" */

/** @typedef {{name: string, formula: string, nodes: NodeMap[]}} TreeMaps */
/** @typedef {{source: number, target: number, benefit: number}} Link */
/** @typedef {{kind: number, count: number, point: Point, goal: number}} Group */

/**
 * @typedef {object} NodeMap
 * @property {string} label
 * @property {string} detail
 * @property {number[]} children
 * @property {number[]} weights
 * @property {number} low
 * @property {number} high
 * @property {string} cells
 */

/**
 * @typedef {object} Goal
 * @property {"attack" | "defend" | "capture" | "move" | "train" | "build" | "gather"} task
 * @property {string} label
 * @property {number} benefit
 * @property {number | null} raw_benefit
 * @property {Point | null} point
 * @property {number | null} ratio
 * @property {string} note
 * @property {boolean} chosen
 * @property {number | null} cost
 * @property {number | null} kind
 * @property {string} action
 */

/**
 * @typedef {object} Decision
 * @property {number} time
 * @property {[rows: number, columns: number]} shape
 * @property {number} cell_size
 * @property {Point} origin
 * @property {TreeMaps[]} trees
 * @property {Goal[]} goals
 * @property {Link[]} links
 * @property {Group[]} groups
 */

export {};
