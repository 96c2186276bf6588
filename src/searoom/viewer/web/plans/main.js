/** Assembles the page of a replay that has plans. */

/** @import { PlannedReplay } from "viewer/model/types.js" */
import { liveryOfPiece } from "viewer/battle/model/battle.js";
import { isLevel } from "viewer/level/model/level.js";
import { showProgress } from "viewer/level/page/goal.js";
import { seconds } from "viewer/page/words.js";
import { LAYERS } from "viewer/plans/draw/layers.js";
import { deckNumber } from "viewer/plans/model/entities.js";
import { mountGuide } from "viewer/plans/page/guide.js";
import { mountInspector } from "viewer/plans/page/inspector.js";
import { explainCell } from "viewer/plans/page/probe.js";
import { placeResult } from "viewer/plans/page/result.js";
import { mountRoster } from "viewer/plans/page/roster.js";
import { mountTactics } from "viewer/plans/page/tactics.js";
import { PlansView } from "viewer/plans/page/view.js";
import { readReplay, Stage } from "viewer/stage.js";

const MOST_PARTS = 8;

const replay = /** @type {PlannedReplay} */ (readReplay());
const stage = new Stage(replay, LAYERS);
const { chart, playback } = stage;
const view = new PlansView(replay, chart.camera, stage.invalidate);
const marks = replay.events.map((event) => ({
  ...event,
  cap: event.kind === "lost" ? deckNumber(view.profiles[event.piece]) : "",
  livery: liveryOfPiece(replay, event.piece),
}));
const digits = [..."123456789"].map((digit) => [digit, () => view.chooseByName(digit)]);

mountGuide(replay);
stage.open(view, {
  timeline: { digits: (time) => time.toFixed(1), words: seconds, stride: 1, marks },
  shortcuts: [
    { caps: ["1–9"], meaning: "pick a boat", keys: Object.fromEntries(digits) },
    {
      caps: ["↑", "↓"],
      meaning: "next boat",
      keys: { ArrowUp: () => view.chooseNeighbour(-1), ArrowDown: () => view.chooseNeighbour(1) },
    },
    { caps: ["Esc"], meaning: "no boat", keys: { Escape: () => view.choose(null) } },
  ],
  panels: [
    mountRoster(view),
    mountInspector(view),
    mountTactics(view, playback),
    (scene) => placeResult(chart.camera, scene),
    ...(isLevel(replay) ? [showProgress] : []),
  ],
  probe({ influence, probed }) {
    if (!influence || !probed || !view.pointer) return null;
    return { lines: explainCell(replay, influence, probed, MOST_PARTS), pixel: view.pointer };
  },
});
