/** What a replay with plans draws on the chart, and in what order. */

import { drawShots, drawSinkings } from "viewer/battle/draw/combat.js";
import { drawChosen, drawWakes } from "viewer/battle/draw/pieces.js";
/** @import { Layer, Layers } from "viewer/draw/chart.js" */
/** @import { PlannedReplay, Point } from "viewer/model/types.js" */
/** @import { Scene } from "viewer/page/view.js" */
/** @import { Course, Entity } from "viewer/plans/model/entities.js" */
/** @import { InfluenceMap } from "viewer/plans/model/influence.js" */
import { ON_WATER, OVER_BOATS, UNDER_BOATS } from "viewer/level/draw/layers.js";
import { isLevel } from "viewer/level/model/level.js";
import { drawBoatRanges, drawBoats, drawBoatWrecks, drawTracks } from "viewer/plans/draw/boats.js";
import { drawObjective, drawPath, drawProbedCell } from "viewer/plans/draw/intent.js";
import { drawPennantRings, drawPennants } from "viewer/plans/draw/sites.js";
import { drawStationLabels, drawStations } from "viewer/plans/draw/stations.js";

/**
 * @typedef {object} Intents What a scene shows of the boats' plans.
 * @property {PlannedReplay} replay
 * @property {Entity[]} entities one per piece
 * @property {Entity[]} afloat the boats that have not sunk
 * @property {boolean} captured whether the pennant that ends the game has been taken
 * @property {Entity | null} chosen
 * @property {Course | null} course the chosen boat's
 * @property {InfluenceMap | null} influence the chosen boat's
 * @property {Point | null} probed the cell whose value is being explained
 */

/** @typedef {Omit<Scene, keyof Intents> & Intents} PlansScene */

/** @type {Layers<PlansScene>} */
export const LAYERS = {
  underLand: [drawWakes],
  underBorder: [inLevel(ON_WATER, [drawBoatRanges]), drawPennantRings],
  upper: [
    drawTracks,
    drawBoatWrecks,
    drawPath,
    drawStations,
    inLevel(UNDER_BOATS),
    drawShots,
    drawBoats,
    drawChosen,
    drawSinkings,
    drawObjective,
    drawPennants,
    inLevel(OVER_BOATS),
    drawStationLabels,
    drawProbedCell,
  ],
};

/**
 * One layer that draws `layers` in a level, and `otherwise` in a plain scenario.
 * @type {(layers: Layer<PlansScene>[], otherwise?: Layer<PlansScene>[]) => Layer<PlansScene>}
 */
function inLevel(layers, otherwise = []) {
  return (pen, camera, scene) => {
    for (const draw of isLevel(scene.replay) ? layers : otherwise) draw(pen, camera, scene);
  };
}
