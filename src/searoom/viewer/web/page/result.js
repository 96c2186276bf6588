/** The banner that gives the result once the game is over. */

/** @import { Scene } from "viewer/draw/chart.js" */
/** @import { View } from "viewer/page/view.js" */
/** @import { Playback } from "viewer/playback.js" */
import { byId } from "viewer/page/dom.js";

/** @type {(view: View, playback: Playback) => (scene: Scene) => void} */
export function mountResult({ chart: { camera } }, playback) {
  const banner = byId("result");
  return ({ moment }) => {
    // Games tend to end at the flag, so the banner keeps to the other half of the chart.
    const flag = moment.pieces.find((piece) => piece.entity.kind === "flag");
    const high = flag !== undefined && flag.point[1] > camera.centre[1];
    banner.style.top = `${camera.window.top + (high ? 0.13 : 0.87) * camera.window.height}px`;
    banner.hidden = !playback.ended;
  };
}
