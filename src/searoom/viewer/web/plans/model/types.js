/** The layer of plans, field for field as in searoom/arena/replay/plans.py. */

/** @import { Kind, Piece, Point, Replay } from "viewer/model/types.js" */

/**
 * @typedef {object} Weights
 * @property {number} frame
 * @property {number[]} values
 * @property {number} shore
 * @property {number} shore_reach
 * @property {number[] | null} areas
 */

/** @typedef {{name: string, side: number, boats: number[], time: number, text: string, later: Named[]}} Named */
/** @typedef {{frame: number, objective: number, label: string, points: Point[]}} Route */
/** @typedef {{name: string, role: string, cell: number[], plan: Plan | null}} Profile */

/**
 * @typedef {object} Plan
 * @property {string} summary
 * @property {number[]} footprints
 * @property {Weights[]} weights
 * @property {Route[]} routes
 * @property {number[]} waypoint
 */

/**
 * @typedef {object} Plans
 * @property {Profile[]} profiles
 * @property {[x: number, y: number, share: number][][]} footprints
 * @property {Named[]} tactics
 * @property {number[] | null} shore_gaps
 * @property {Point | null} areas
 */

/** @typedef {Pick<Kind, "reach" | "full_health"> & {kind: "boat" | "site", side: number}} Build */
/** @typedef {Omit<Piece, "kind" | "side"> & Profile & Build} Entity */
/** @typedef {Replay & Plans & {entities: Entity[]}} PlannedReplay */

export {};
