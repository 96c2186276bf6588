/** Assembles the flag game's page. */

/** @import { Replay } from "viewer/flag/model/types.js" */
import { LAYERS } from "viewer/flag/draw/layers.js";
import { mountGuide } from "viewer/flag/page/guide.js";
import { mountInspector } from "viewer/flag/page/inspector.js";
import { mountProbe } from "viewer/flag/page/probe.js";
import { mountResult } from "viewer/flag/page/result.js";
import { mountRoster } from "viewer/flag/page/roster.js";
import { boatShortcuts } from "viewer/flag/page/shortcuts.js";
import { mountTactics } from "viewer/flag/page/tactics.js";
import { timelineOf } from "viewer/flag/page/timeline.js";
import { FlagView } from "viewer/flag/page/view.js";
import { mountControls } from "viewer/page/controls.js";
import { chartShortcuts, mountKeys, playbackShortcuts } from "viewer/page/keys.js";
import { mountPointer } from "viewer/page/pointer.js";
import { readReplay, Stage } from "viewer/stage.js";

/** @type {Replay} */
const replay = readReplay();
const stage = new Stage(replay, LAYERS);
const { chart, playback } = stage;
const view = new FlagView(replay, chart.camera, stage.invalidate);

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
