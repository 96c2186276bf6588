/** What a level adds to the panels of a battle. */

/** @import { Scene, View } from "viewer/page/view.js" */
import { showProgress } from "viewer/level/page/goal.js";
import { mountGuide } from "viewer/plans/page/guide.js";
import { placeResult } from "viewer/plans/page/result.js";

/** @type {(view: View) => ((scene: Scene) => void)[]} */
export function mountLevel({ replay, camera }) {
  mountGuide(replay);
  return [showProgress, (scene) => placeResult(camera, scene)];
}
