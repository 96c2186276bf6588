/** The banner that gives the result once the game is over. */

/** @import { Scene } from "viewer/plans/draw/layers.js" */
/** @import { PlansView } from "viewer/plans/page/view.js" */
/** @import { Playback } from "viewer/playback.js" */
import { byId } from "viewer/page/dom.js";

/** Pixels from a shallow chart's edge to the middle of the banner beside it. */
const CLEARANCE = 56;

/** @type {(view: PlansView, playback: Playback) => (scene: Scene) => void} */
export function mountResult({ camera }, playback) {
  const banner = byId("result");
  return ({ moment }) => {
    // Games tend to end at the site, so the banner keeps to the other half of the chart.
    const site = moment.pieces.find((piece) => piece.entity.kind === "site");
    const high = site !== undefined && site.point[1] > camera.centre[1];
    const height = camera.canvasSize[1];
    const offset = Math.min(0.34 * height, camera.window.height / 2 + CLEARANCE * camera.unit);
    banner.style.top = `${height / 2 + (high ? -offset : offset)}px`;
    banner.hidden = !playback.ended;
  };
}
