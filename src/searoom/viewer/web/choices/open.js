/** Adds the units' reasons to the page of a battle. */

/** @import { BattleScene } from "viewer/battle/draw/layers.js" */
/** @import { Describe } from "viewer/battle/page/probe.js" */
/** @import { Layers } from "viewer/draw/chart.js" */
import { openBattle } from "viewer/battle/open.js";
import { drawMoveMap, drawOptions } from "viewer/choices/draw/choice.js";
import { mountUnitPanel } from "viewer/choices/page/panel.js";
import { probeUnit } from "viewer/choices/page/probe.js";
import { unitShortcuts } from "viewer/choices/page/shortcuts.js";
import { UnitView } from "viewer/choices/page/view.js";
import { readReplay, Stage } from "viewer/stage.js";

/**
 * @param {Layers<BattleScene>} layers
 * @param {(view: UnitView) => ((scene: BattleScene) => void)[]} mountPanels the game's own
 * @param {Describe} describe
 */
export function openChoices(layers, mountPanels, describe) {
  const replay = readReplay();
  const stage = new Stage(replay, {
    underLand: [drawMoveMap, ...layers.underLand],
    underBorder: layers.underBorder,
    upper: [...layers.upper, drawOptions],
  });
  const view = new UnitView(replay, stage.chart.camera, stage.invalidate);
  openBattle(stage, view, {
    shortcuts: unitShortcuts(view, stage.playback),
    panels: [mountUnitPanel(view, stage.playback), ...mountPanels(view)],
    probe: (scene) => probeUnit(view, scene, describe),
  });
}
