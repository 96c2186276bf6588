/** What a replay with plans draws on the chart, and in what order. */

/** @import { Layers } from "viewer/draw/chart.js" */
/** @import { InfluenceMap } from "viewer/plans/model/influence.js" */
/** @import { Course, Moment, Piece } from "viewer/plans/model/moment.js" */
/** @import { PlannedReplay } from "viewer/plans/model/types.js" */
/** @import { Point } from "viewer/model/types.js" */
import { drawBoats, drawRanges } from "viewer/plans/draw/boats.js";
import { drawShots, drawSinkings, drawWrecks } from "viewer/plans/draw/combat.js";
import { drawHalo, drawObjective, drawPath, drawProbedCell } from "viewer/plans/draw/intent.js";
import { drawSiteRings, drawSites } from "viewer/plans/draw/sites.js";
import { drawTracks, drawWakes } from "viewer/plans/draw/tracks.js";

/**
 * @typedef {object} Scene Everything that one picture shows.
 * @property {PlannedReplay} replay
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
  underBorder: [drawRanges, drawSiteRings],
  upper: [
    drawTracks,
    drawWrecks,
    drawPath,
    drawShots,
    drawBoats,
    drawHalo,
    drawSinkings,
    drawObjective,
    drawSites,
    drawProbedCell,
  ],
};
