/** What a battle draws on the chart, and in what order. */

/** @import { Layers } from "viewer/draw/chart.js" */
/** @import { Battle, Body } from "viewer/battle/model/battle.js" */
/** @import { Look } from "viewer/battle/model/looks.js" */
/** @import { Objective } from "viewer/decisions/model/decisions.js" */
/** @import { Decision, NodeMap, TreeMaps } from "viewer/decisions/model/types.js" */
/** @import { Field, Replay } from "viewer/model/types.js" */
import { drawShots, drawSinkings, drawWrecks } from "viewer/battle/draw/combat.js";
import {
  drawChosen,
  drawHealth,
  drawPieces,
  drawRanges,
  drawSiteRings,
  drawWakes,
} from "viewer/battle/draw/pieces.js";
import { drawOrders } from "viewer/decisions/draw/orders.js";

/**
 * @typedef {object} Scene Everything that one picture shows.
 * @property {Replay} replay
 * @property {Look[]} looks one per kind
 * @property {Battle} battle
 * @property {Body | null} chosen
 * @property {number} [haste] how much faster shells fly, for a game that is shown at its own pace
 * @property {Decision | null} decision the one on show
 * @property {TreeMaps | null} tree the one on show
 * @property {NodeMap | null} node the one whose map lies over the chart
 * @property {Field | null} influence that map
 * @property {Objective[]} objectives those to pin on the chart
 * @property {number | null} focus the goal that is pointed at, as a place in `Decision.goals`
 * @property {boolean} ranges whether to show firing ranges
 * @property {boolean} calm whether to leave out decorative motion
 */

/** @type {Layers<Scene>} */
export const LAYERS = {
  underLand: [drawWakes, drawSiteRings],
  underBorder: [drawRanges, drawWrecks],
  upper: [drawPieces, drawShots, drawSinkings, drawHealth, drawChosen, drawOrders],
};
