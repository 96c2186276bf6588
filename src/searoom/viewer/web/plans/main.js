/** Assembles the page of a replay that has plans. */

import { mountControls } from "viewer/page/controls.js";
import { chartShortcuts, mountKeys, playbackShortcuts } from "viewer/page/keys.js";
import { mountPointer } from "viewer/page/pointer.js";
import { LAYERS } from "viewer/plans/draw/layers.js";
import { withEntities } from "viewer/plans/model/entities.js";
import { mountGuide } from "viewer/plans/page/guide.js";
import { mountInspector } from "viewer/plans/page/inspector.js";
import { mountProbe } from "viewer/plans/page/probe.js";
import { mountResult } from "viewer/plans/page/result.js";
import { mountRoster } from "viewer/plans/page/roster.js";
import { boatShortcuts } from "viewer/plans/page/shortcuts.js";
import { mountTactics } from "viewer/plans/page/tactics.js";
import { timelineOf } from "viewer/plans/page/timeline.js";
import { PlansView } from "viewer/plans/page/view.js";
import { readReplay, Stage } from "viewer/stage.js";

const replay = withEntities(readReplay());
const stage = new Stage(replay, LAYERS);
const { chart, playback } = stage;
const view = new PlansView(replay, chart.camera, stage.invalidate);

mountGuide(replay);
mountKeys([
  ...playbackShortcuts(playback, 1),
  ...chartShortcuts(view, playback),
  ...boatShortcuts(view),
]);
stage.open(view, [
  mountControls(view, playback, timelineOf(replay)),
  mountRoster(view),
  mountInspector(view),
  mountTactics(view, playback),
  mountResult(view, playback),
  mountPointer(view, playback),
  mountProbe(view),
]);
