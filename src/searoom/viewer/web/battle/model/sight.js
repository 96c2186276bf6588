/** Fog of war: how far a piece sees past the land, and what a side saw of a recorded battle. */

/** @import { Battle, Body } from "viewer/battle/model/battle.js" */
/** @import { Ground, Point, Replay } from "viewer/model/types.js" */
import { liveryOf } from "viewer/draw/palette.js";

/**
 * How far a line runs over open cells, up to `most`.
 * @type {(ground: Ground, from: Point, angle: number, most: number) => number}
 */
export function openRun({ size, land }, [x, y], angle, most) {
  const [right, down] = [Math.cos(angle), Math.sin(angle)];
  let [column, row] = [Math.round(x), Math.round(y)];
  let run = 0;
  while (run < most) {
    const isInside = column >= 0 && column < size[0] && row >= 0 && row < size[1];
    if (!isInside || land?.[row][column] === "#") return run;
    const toColumn = right ? (column + Math.sign(right) / 2 - x) / right : Infinity;
    const toRow = down ? (row + Math.sign(down) / 2 - y) / down : Infinity;
    if (toColumn < toRow) column += Math.sign(right);
    else row += Math.sign(down);
    run = Math.min(toColumn, toRow);
  }
  return most;
}

/**
 * The battle as a seat saw it. It knows where sites and deposits are, but not how they stand.
 * @type {(replay: Replay, battle: Battle, seat: number) => Battle}
 */
export function seenBy({ sightings }, battle, seat) {
  const lastChange = (/** @type {Body} */ { index }) =>
    sightings[seat][index].findLastIndex((frame) => frame <= battle.frame);
  const isSeen = (/** @type {Body} */ body) => lastChange(body) % 2 === 0;
  const present = battle.present.flatMap((body) => {
    if (isSeen(body)) return { ...body, seenSince: sightings[seat][body.index][lastChange(body)] };
    return ["site", "deposit"].includes(body.kind.role) ? outOfSight(body) : [];
  });
  const byIndex = new Map(present.map((body) => [body.index, body]));
  return { ...battle, present, byIndex, lost: battle.lost.filter(isSeen) };
}

/** @type {(landmark: Body) => Body} */
function outOfSight(landmark) {
  return { ...landmark, side: -1, livery: liveryOf(-1), health: 1, progress: 0, isHidden: true };
}
