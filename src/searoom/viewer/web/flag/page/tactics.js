/** The tactics that the game showed. Choosing one goes to where it began. */

/** @import { Scene } from "viewer/flag/draw/layers.js" */
/** @import { FlagView } from "viewer/flag/page/view.js" */
/** @import { Playback } from "viewer/playback.js" */
import { button, byId, element } from "viewer/page/dom.js";

/** @type {(view: FlagView, playback: Playback) => (scene: Scene) => void} */
export function mountTactics(view, playback) {
  const { tactics } = view.replay;
  for (const { name, boats, time, text } of tactics) {
    const show = () => {
      playback.pauseAt(time);
      view.choose(boats[0]);
    };
    byId("tactics").append(button("tactic", show, element("b", "name", name), ` ${text}`));
  }
  return ({ chosen }) => {
    byId("named").hidden = chosen !== null || !tactics.length;
  };
}
