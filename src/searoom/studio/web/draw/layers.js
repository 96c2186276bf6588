/** What the editor draws on the chart. */

/** @import { Table } from "studio/draw/draft.js" */
/** @import { Piece, Sort } from "studio/draw/pieces.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Layers } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
/** @import { Look } from "viewer/battle/model/looks.js" */
import { piecesOf } from "studio/draw/pieces.js";
import { drawPlatform, drawSite } from "viewer/battle/draw/buildings.js";
import { liveryOf as fleetLivery } from "viewer/battle/draw/liveries.js";
import { drawLabel } from "viewer/draw/label.js";
import { CARD, font, INK, liveryOf } from "viewer/draw/palette.js";
import { bearing, circle, faded, fill, placed, polyline, stroke } from "viewer/draw/pen.js";
import { drawChosenRing, drawHull, drawPennant, strokeRange } from "viewer/draw/symbols.js";

/** @typedef {{text: string, at: Point | null}} Problem */
/** @typedef {{tracks: Point[][], colour: string, isBold: boolean, wins: boolean}} Trace */

/**
 * @typedef {object} Scene
 * @property {null} influence
 * @property {Table} table
 * @property {Piece | null} chosen
 * @property {Problem[]} problems
 * @property {Trace[]} traces of the tactics that were found
 * @property {Partial<Record<Sort, number>>} ranges
 * @property {{at: Point, radius: number} | null} brush
 */

const ALARM = "#b01c22";
const BASE = /** @type {Look} */ ({ emblem: "star", rank: 0 });

/** @type {Layers<Scene>} */
export const LAYERS = {
  underLand: [],
  underBorder: [drawRanges],
  upper: [drawTraces, drawPieces, drawBrush, drawProblems],
};

/** @type {(pen: Pen, sort: Sort, index: number, length: number) => void} */
export function drawSort(pen, sort, index, length) {
  if (sort === "flag") drawPennant(pen, 0.8 * length, 1);
  else if (sort === "bases") drawPlatform(pen, BASE, length, fleetLivery(index), 0);
  else if (sort === "points") drawSite(pen, BASE, 0.62 * length, fleetLivery(-1));
  else drawHull(pen, length, liveryOf(Number(sort === "defenders")));
}

/** @type {(camera: Camera, table: Table) => number} */
export const lengthOf = (camera, table) => camera.hullLength * (table.game === "flag" ? 1 : 1.6);

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
function drawRanges(pen, camera, { table, ranges }) {
  for (const { sort, index, at } of piecesOf(table)) {
    const side = sort === "bases" ? index : -1;
    const livery =
      table.game === "flag" ? liveryOf(Number(sort === "defenders")) : fleetLivery(side);
    circle(pen, camera.toPixel(at), (ranges[sort] ?? 0) * camera.scale);
    if (sort !== "attackers") fill(pen, faded(livery.line, 0.06));
    strokeRange(pen, livery, sort === "attackers" ? 0.2 : 0.45, camera.unit);
  }
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
function drawPieces(pen, camera, { table, chosen }) {
  const length = lengthOf(camera, table);
  for (const { sort, index, at } of piecesOf(table)) {
    const pixel = camera.toPixel(at);
    const facing = { attackers: table.flag, defenders: table.attackers?.at[0] }[String(sort)];
    placed(pen, pixel, facing ? bearing(at, facing) : 0, () => drawSort(pen, sort, index, length));
    if (at === chosen?.at) drawChosenRing(pen, pixel, 0.62 * length + 3, camera.unit);
    if (sort !== "attackers" && sort !== "defenders") continue;
    pen.font = font(0.3 * length, 700);
    pen.fillStyle = liveryOf(Number(sort === "defenders")).number;
    pen.fillText(String(index + 1), ...pixel);
  }
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
function drawTraces(pen, camera, { traces }) {
  const anyIsBold = traces.some(({ isBold }) => isBold);
  for (const { tracks, colour, isBold, wins } of traces) {
    const opacity = isBold ? 0.9 : anyIsBold ? 0.06 : 0.45;
    for (const track of tracks) {
      polyline(
        pen,
        track.map((point) => camera.toPixel(point)),
      );
      stroke(pen, faded(colour, opacity), (isBold ? 2.5 : 1.5) * camera.unit, wins ? [] : [4, 4]);
    }
  }
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
function drawBrush(pen, camera, { brush }) {
  if (!brush) return;
  circle(pen, camera.toPixel(brush.at), (brush.radius + 0.3) * camera.scale);
  stroke(pen, CARD, 3);
  stroke(pen, INK, 1.2, [4, 3]);
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
function drawProblems(pen, camera, { table, problems }) {
  const radius = 0.7 * lengthOf(camera, table) + 3;
  for (const { text, at } of problems) {
    if (!at) continue;
    const [x, y] = camera.toPixel(at);
    circle(pen, [x, y], radius);
    stroke(pen, CARD, 6);
    stroke(pen, ALARM, 3.5);
    const gap = (radius + 14 * camera.unit) * (at[1] < table.size[1] / 2 ? 1 : -1);
    drawLabel(pen, camera, text.split(". ")[0], [x, y + gap]);
  }
}
