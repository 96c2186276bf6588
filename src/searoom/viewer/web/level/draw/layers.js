/** What a level draws on the chart, the same on every page. */

/** @import { Layer, Layers } from "viewer/draw/chart.js" */
/** @import { Scene } from "viewer/page/view.js" */
/** @import { FleetScene } from "viewer/plans/draw/boats.js" */
import { drawShots, drawSinkings } from "viewer/battle/draw/combat.js";
import { drawChosen, drawWakes } from "viewer/battle/draw/pieces.js";
import { drawEyes, drawSightLines, drawSplashes } from "viewer/level/draw/hits.js";
import { drawChases, drawCones, drawPatrols } from "viewer/level/draw/watch.js";
import { drawBoats, drawBoatWrecks, drawTracks } from "viewer/plans/draw/boats.js";
import { drawPennantRings, drawPennants } from "viewer/plans/draw/sites.js";

export const ON_WATER = [drawCones, drawPatrols];
export const UNDER_BOATS = [drawSplashes, drawChases, drawSightLines];
export const OVER_BOATS = [drawEyes];

/**
 * For a replay that has no plans.
 * @type {Layers<Scene>}
 */
export const LEVEL_LAYERS = {
  underLand: [drawWakes],
  underBorder: [ofFleets([...ON_WATER, drawPennantRings])],
  upper: [
    ofFleets([
      drawTracks,
      drawBoatWrecks,
      ...UNDER_BOATS,
      drawShots,
      drawBoats,
      drawChosen,
      drawSinkings,
      drawPennants,
      ...OVER_BOATS,
    ]),
  ],
};

/** @type {(layers: Layer<FleetScene>[]) => Layer<Scene>} */
function ofFleets(layers) {
  return (pen, camera, scene) => {
    const { present, lost } = scene.battle;
    const entities = [...present, ...lost].sort((one, other) => one.index - other.index);
    const afloat = present.filter(({ kind }) => kind.role === "unit");
    for (const draw of layers) draw(pen, camera, { ...scene, entities, afloat });
  };
}
