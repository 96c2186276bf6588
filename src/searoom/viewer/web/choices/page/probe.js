/** Adds a unit's map to what the pointer can ask about. */

/** @import { Describe } from "viewer/battle/page/probe.js" */
/** @import { UnitScene, UnitView } from "viewer/choices/page/view.js" */
/** @import { Probe } from "viewer/page/probe.js" */
import { probeBattle } from "viewer/battle/page/probe.js";
import { scoreAt } from "viewer/choices/model/choices.js";
import { fact } from "viewer/page/dom.js";
import { signed } from "viewer/page/words.js";

/** @type {(view: UnitView, scene: UnitScene, describe: Describe) => Probe} */
export function probeUnit(view, scene, describe) {
  if (!scene.reasons) return probeBattle(view, scene, describe);
  // A box that stayed beside the chosen unit would hide its map.
  const ofPiece = probeBattle(view, { ...scene, chosen: null }, describe);
  const { pointer: pixel, camera } = view;
  if (ofPiece || !pixel || !camera.cellAt(pixel)) return ofPiece;
  const { choice } = scene.reasons;
  const score = scoreAt(choice, camera.toPoint(pixel));
  if (score === null) return null;
  const standing = fact("Standing still", signed(choice.move_scores.totals[0], 1));
  return { lines: [fact("A move to here", `about ${signed(score, 1)}`, "b"), standing], pixel };
}
