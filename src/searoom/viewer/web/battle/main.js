/** Assembles the page of a battle, with its economy and its players' decisions if it has those. */

import { LAYERS } from "viewer/battle/draw/layers.js";
import { liveryOf } from "viewer/battle/draw/liveries.js";
import { mountForces } from "viewer/battle/page/forces.js";
import { mountPlots } from "viewer/battle/page/plots.js";
import { mountProbe } from "viewer/battle/page/probe.js";
import { viewShortcuts } from "viewer/battle/page/shortcuts.js";
import { BattleView } from "viewer/battle/page/view.js";
import { minutes } from "viewer/battle/page/words.js";
import { mountActions, showEvent } from "viewer/decisions/page/actions.js";
import { Graph } from "viewer/decisions/page/graph.js";
import { mountTabs } from "viewer/decisions/page/tabs.js";
import { mountTreePanel } from "viewer/decisions/page/tree_panel.js";
import { mountControls } from "viewer/page/controls.js";
import { byId } from "viewer/page/dom.js";
import { chartShortcuts, mountKeys, playbackShortcuts } from "viewer/page/keys.js";
import { mountPointer } from "viewer/page/pointer.js";
import { readReplay, Stage } from "viewer/stage.js";

const SPEED = 8;
const SHORT_SECONDS = 200;
const SKIP_SECONDS = 5;

const replay = readReplay();
const stage = new Stage(replay, LAYERS);
const { chart, playback } = stage;
const view = new BattleView(replay, chart.camera, stage.invalidate);
const graph = new Graph(view);
const marks = replay.events.map((event) => ({
  ...event,
  cap: "",
  kind: `side-${event.side}`,
  livery: liveryOf(event.side),
  show: () => showEvent(view, playback, event),
}));

playback.speed = playback.duration < SHORT_SECONDS ? SPEED / 2 : SPEED;
mountKeys([
  ...playbackShortcuts(playback, SKIP_SECONDS),
  ...chartShortcuts(view, playback),
  ...viewShortcuts(view, playback),
]);
stage.open(view, [
  // The tabs come first: diagrams measure themselves, and so must be showing.
  mountTabs(view, playback),
  mountControls(view, playback, { digits: minutes, words: minutes, marks }),
  mountActions(view, playback),
  mountForces(view),
  mountPlots(replay, playback),
  mountTreePanel(view, chart.coastline),
  (scene) => graph.update(scene),
  mountPointer(view, playback),
  mountProbe(view),
  () => byId("result").toggleAttribute("hidden", !playback.ended),
]);
