/** The time line: tenths of a second, and a mark for each sinking and the capture. */

/** @import { PlannedReplay } from "viewer/plans/model/types.js" */
/** @import { Timeline } from "viewer/page/controls.js" */
import { liveryOf } from "viewer/draw/palette.js";
import { deckNumber } from "viewer/plans/model/moment.js";
import { seconds } from "viewer/plans/page/words.js";

/** @type {(replay: PlannedReplay) => Timeline} */
export function timelineOf({ events, entities }) {
  const marks = events.map((event) => ({
    ...event,
    cap: event.kind === "lost" ? deckNumber(entities[event.piece]) : "",
    livery: liveryOf(entities[event.piece].side),
  }));
  return { digits: (time) => time.toFixed(1), words: seconds, marks };
}
