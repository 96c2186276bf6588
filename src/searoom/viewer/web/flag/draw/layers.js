/** What the flag game draws on the chart, and in what order. */

/** @import { Layers } from "viewer/draw/chart.js" */
/** @import { InfluenceMap } from "viewer/flag/model/influence.js" */
/** @import { Course, Moment, Piece } from "viewer/flag/model/moment.js" */
/** @import { Replay } from "viewer/flag/model/types.js" */
/** @import { Point } from "viewer/model/types.js" */
import { drawBoats, drawRanges } from "viewer/flag/draw/boats.js";
import { drawShots, drawSinkings, drawWrecks } from "viewer/flag/draw/combat.js";
import { drawFlagRings, drawFlags } from "viewer/flag/draw/flag.js";
import { drawHalo, drawObjective, drawPath, drawProbedCell } from "viewer/flag/draw/intent.js";
import { drawTracks, drawWakes } from "viewer/flag/draw/tracks.js";

/**
 * @typedef {object} Scene Everything that one picture shows.
 * @property {Replay} replay
 * @property {Moment} moment
 * @property {Piece | null} chosen
 * @property {Course | null} course the chosen boat's
 * @property {InfluenceMap | null} influence the chosen boat's
 * @property {Point | null} probed the cell whose value is being explained
 * @property {boolean} ranges whether to show firing ranges
 * @property {boolean} calm whether to leave out decorative motion
 */

/** @type {Layers<Scene>} */
export const LAYERS = {
  underLand: [drawWakes],
  underBorder: [drawRanges, drawFlagRings],
  upper: [
    drawTracks,
    drawWrecks,
    drawPath,
    drawShots,
    drawBoats,
    drawHalo,
    drawSinkings,
    drawObjective,
    drawFlags,
    drawProbedCell,
  ],
};
