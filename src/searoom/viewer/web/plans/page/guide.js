/** The key to the chart's symbols, drawn by the code that draws the chart. */

import { drawShot } from "viewer/battle/draw/combat.js";
import { BOAT_LIVERIES } from "viewer/draw/palette.js";
import { circle, faded, fill, placed } from "viewer/draw/pen.js";
import { drawHull, drawPennant, drawWreck, strokeRange } from "viewer/draw/symbols.js";
import { isLevel } from "viewer/level/model/level.js";
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Replay } from "viewer/model/types.js" */
import { levelKey } from "viewer/level/page/key.js";
import { byId } from "viewer/page/dom.js";
import { keyEntry } from "viewer/page/swatch.js";

const HULL = 36;

/** @param {Replay} replay */
export function mountGuide(replay) {
  const { sides, kinds } = replay;
  const sites = kinds.filter(({ role }) => role === "site");
  byId("symbols").append(
    ...sides.map(({ name }, side) =>
      keyEntry(name, (pen) => drawHull(pen, HULL, BOAT_LIVERIES[side])),
    ),
    ...sites.map(({ name }) =>
      keyEntry(name, (pen) => placed(pen, [-6, 11], 0, () => drawPennant(pen, 23, 1))),
    ),
    ...(isLevel(replay) ? [] : [keyEntry("firing range", drawRange)]),
    keyEntry("gunfire", (pen) => drawShot(pen, [-24, -2], [24, -2], 0.35, HULL)),
    keyEntry("wreck", (pen) => drawWreck(pen, HULL, BOAT_LIVERIES[1])),
    ...(isLevel(replay) ? levelKey(replay) : []),
  );
}

/** @param {Pen} pen */
function drawRange(pen) {
  circle(pen, [0, 0], 13);
  fill(pen, faded(BOAT_LIVERIES[1].line, 0.08));
  strokeRange(pen, BOAT_LIVERIES[1], 0.7, 1);
}
