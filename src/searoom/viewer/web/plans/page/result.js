/** Keeps the result of a game for pennants clear of where it ended. */

/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Scene } from "viewer/page/view.js" */
import { isPennant, isTaken } from "viewer/level/model/level.js";
import { byId } from "viewer/page/dom.js";

/** Pixels from a shallow chart's edge to the middle of the result beside it. */
const CLEARANCE = 56;

/**
 * Games tend to end at a pennant, so the result keeps to the other half of the chart.
 * @type {(camera: Camera, scene: Scene) => void}
 */
export function placeResult({ centre, canvasSize, window, unit }, { battle }) {
  const pennants = battle.present.filter(isPennant);
  const pennant = pennants.find(isTaken) ?? pennants.at(0);
  const high = pennant !== undefined && pennant.point[1] > centre[1];
  const offset = Math.min(0.34 * canvasSize[1], window.height / 2 + CLEARANCE * unit);
  byId("result").style.top = `${canvasSize[1] / 2 + (high ? -offset : offset)}px`;
}
