/** The flag game's time line: tenths of a second, and a mark for each sinking and the capture. */

/** @import { Replay } from "viewer/flag/model/types.js" */
/** @import { Timeline } from "viewer/page/controls.js" */
import { liveryOf } from "viewer/draw/palette.js";
import { deckNumber } from "viewer/flag/model/moment.js";
import { seconds } from "viewer/flag/page/words.js";

/** @type {(replay: Replay) => Timeline} */
export function timelineOf({ events, entities }) {
  const marks = events.map((event) => ({
    ...event,
    cap: event.kind === "sunk" ? deckNumber(entities[event.entity]) : "",
    livery: liveryOf(entities[event.entity].side),
  }));
  return { digits: (time) => time.toFixed(1), words: seconds, marks };
}
