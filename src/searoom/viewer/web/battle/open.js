/** Assembles what the page of every battle has. */

import { isSkirmish, liveriesOf } from "viewer/battle/model/battle.js";
import { mountForces } from "viewer/battle/page/forces.js";
import { mountPlots } from "viewer/battle/page/plots.js";
import { viewShortcuts } from "viewer/battle/page/shortcuts.js";
import { mountSight, sightShortcuts } from "viewer/battle/page/sight.js";
import { mountTimers } from "viewer/battle/page/timers.js";
import { mountActions, showEvent } from "viewer/decisions/page/actions.js";
import { Graph } from "viewer/decisions/page/graph.js";
import { mountTabs } from "viewer/decisions/page/tabs.js";
import { mountTreePanel } from "viewer/decisions/page/tree_panel.js";
import { liveryOf } from "viewer/draw/palette.js";
/** @import { BattleScene } from "viewer/battle/draw/layers.js" */
/** @import { BattleView } from "viewer/battle/page/view.js" */
/** @import { Timeline } from "viewer/page/controls.js" */
/** @import { Page, Stage } from "viewer/stage.js" */
/** @import { Playback } from "viewer/playback.js" */
import { minutes, seconds } from "viewer/page/words.js";

const SPEED = 8;
const SHORT_SECONDS = 200;
const SKIP_SECONDS = 5;

/**
 * @template {BattleScene} Shown
 * @param {Stage<Shown>} stage
 * @param {{sceneAt: (time: number) => Shown} & BattleView} view
 * @param {Omit<Page<Shown>, "timeline">} own what this page adds
 */
export function openBattle(stage, view, own) {
  const { chart, playback } = stage;
  const graph = new Graph(view);
  document.body.classList.toggle("skirmish", isSkirmish(view.replay));
  if (isSkirmish(view.replay)) view.pace = { shellsPerSecond: 2, sinkingSeconds: 0.6 };
  else playback.speed = playback.duration < SHORT_SECONDS ? SPEED / 2 : SPEED;
  stage.open(view, {
    timeline: timelineOf(view, playback),
    shortcuts: [...own.shortcuts, ...sightShortcuts(view), ...viewShortcuts(view, playback)],
    panels: [
      // The tabs come first: diagrams measure themselves, and so must be showing.
      mountTabs(view, playback),
      ...own.panels,
      mountActions(view, playback),
      mountSight(view),
      mountForces(view),
      mountTimers(view),
      mountPlots(view.replay, playback),
      mountTreePanel(view, chart.coastline),
      (scene) => graph.update(scene),
    ],
    probe: own.probe,
  });
}

/** @type {(view: BattleView, playback: Playback) => Timeline} */
function timelineOf(view, playback) {
  const marks = view.replay.events.map((event) => ({
    ...event,
    cap: "",
    kind: event.kind === "seen" ? "seen" : `side-${event.side}`,
    livery: liveriesOf(view.replay)[event.side] ?? liveryOf(event.side),
    show: () => showEvent(view, playback, event),
  }));
  if (isSkirmish(view.replay))
    return { digits: (time) => time.toFixed(1), words: seconds, stride: 1, marks };
  return { digits: minutes, words: minutes, stride: SKIP_SECONDS, marks };
}
