/** What a battle draws on the chart, and in what order. */

/** @import { Look } from "viewer/battle/model/looks.js" */
/** @import { Objective } from "viewer/decisions/model/decisions.js" */
/** @import { Layers } from "viewer/draw/chart.js" */
/** @import { Decision, NodeMap, Point, TreeMaps } from "viewer/model/types.js" */
/** @import { Scene } from "viewer/page/view.js" */
import { drawEffectNames, drawEffects } from "viewer/battle/draw/abilities.js";
import { drawShots, drawSinkings, drawWrecks } from "viewer/battle/draw/combat.js";
import { drawFog, drawGhosts } from "viewer/battle/draw/fog.js";
import {
  drawChosen,
  drawHarm,
  drawPieces,
  drawRanges,
  drawSiteRings,
  drawWakes,
} from "viewer/battle/draw/pieces.js";
import { drawWalls } from "viewer/battle/draw/walls.js";
import { drawOrders } from "viewer/decisions/draw/orders.js";

/**
 * @typedef {object} Thoughts What a scene shows of a player's mind.
 * @property {Decision | null} decision the one on show
 * @property {TreeMaps | null} tree the one on show
 * @property {NodeMap | null} node the one whose map lies over the chart
 * @property {Objective[]} objectives those to pin on the chart
 * @property {number | null} focus the goal that is pointed at, as a place in `Decision.goals`
 */

/**
 * @typedef {object} Fog A scene in one side's view. Its battle holds only what that side sees.
 * @property {number} seat
 * @property {{look: Look, point: Point, heading: number, weight: number}[]} ghosts the enemies that
 *   it remembers. A weight fades from 1 to 0.
 */

/**
 * Fog and walls read the `size` and the `land` of the scene's replay.
 * @typedef {Scene & Thoughts & {fog?: Fog | null}} BattleScene
 */

/** @type {Layers<BattleScene>} */
export const LAYERS = {
  underLand: [drawFog, drawWakes, drawSiteRings],
  underBorder: [drawRanges, drawWrecks, drawGhosts, drawWalls, drawEffects],
  upper: [drawPieces, drawShots, drawSinkings, drawHarm, drawEffectNames, drawChosen, drawOrders],
};
