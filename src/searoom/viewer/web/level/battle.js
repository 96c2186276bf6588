/** The page of a level whose boats have neither plans nor choices. */

import { openBattle } from "viewer/battle/open.js";
import { probeBattle } from "viewer/battle/page/probe.js";
import { BattleView } from "viewer/battle/page/view.js";
import { LEVEL_LAYERS } from "viewer/level/draw/layers.js";
import { levelFacts } from "viewer/level/page/facts.js";
import { mountLevel } from "viewer/level/page/panels.js";
import { readReplay, Stage } from "viewer/stage.js";

const replay = readReplay();
const stage = new Stage(replay, LEVEL_LAYERS);
const view = new BattleView(replay, stage.chart.camera, stage.invalidate);
openBattle(stage, view, {
  shortcuts: [],
  panels: mountLevel(view),
  probe: (scene) => probeBattle(view, scene, levelFacts),
});
