/** What the editor draws on the chart. */

/** @import { Handle } from "studio/adapters/types.js" */
/** @import { Table } from "studio/draw/draft.js" */
/** @import { Piece } from "studio/draw/pieces.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Layer, Layers } from "viewer/draw/chart.js" */
/** @import { Point } from "viewer/model/types.js" */
import { ADAPTERS, sortsOf } from "studio/adapters/index.js";
import { piecesOf } from "studio/draw/pieces.js";
import { drawLabel } from "viewer/draw/label.js";
import { CARD, font, GOLD, INK } from "viewer/draw/palette.js";
import { circle, distance, faded, fill, placed, polyline, stroke, write } from "viewer/draw/pen.js";
import { drawChosenRing, strokeRange } from "viewer/draw/symbols.js";

/** @typedef {{text: string, at: Point | null}} Problem */
/** @typedef {{tracks: Point[][], colour: string, isBold: boolean, wins: boolean}} Trace */

/**
 * @typedef {object} Scene
 * @property {null} influence
 * @property {Table} table
 * @property {Piece | null} chosen
 * @property {Problem[]} problems
 * @property {Trace[]} traces of the tactics that were found
 * @property {Table | null} proposal the drawing as hardening would leave it
 * @property {Handle[]} handles
 * @property {boolean} showsRanges
 * @property {any} catalogue the game's table of kinds, if it has one
 * @property {{at: Point, radius: number} | null} brush
 */

const ALARM = "#b01c22";

/** @type {(table: Table) => Layers<Scene>} */
export function layersOf({ game }) {
  const { underLand = [], underBorder = [], upper = [] } = ADAPTERS[game].layers ?? {};
  return {
    underLand,
    underBorder: [drawRanges, ...underBorder],
    upper: [drawTraces, drawPieces, ...upper, drawHandles, drawBrush, drawProblems],
  };
}

/** @type {(camera: Camera, table: Table) => number} */
export const lengthOf = (camera, table) => camera.hullLength * ADAPTERS[table.game].pieceScale;

/** @type {Layer<Scene>} */
function drawRanges(pen, camera, { table, showsRanges, catalogue }) {
  for (const { sort, index, at } of showsRanges ? piecesOf(table) : []) {
    const { livery, range } = sortsOf(table)[sort];
    if (!range) continue;
    circle(pen, camera.toPixel(at), (range(table, catalogue) ?? 0) * camera.scale);
    fill(pen, faded(livery(index).line, 0.06));
    strokeRange(pen, livery(index), 0.45, camera.unit);
  }
}

/** @type {Layer<Scene>} */
function drawPieces(pen, camera, { table, chosen }) {
  const length = lengthOf(camera, table);
  for (const { sort, index, at } of piecesOf(table)) {
    const pixel = camera.toPixel(at);
    const { draw, livery, heading, isFleet } = sortsOf(table)[sort];
    placed(pen, pixel, heading?.(table, index) ?? 0, () => draw(pen, index, length, table));
    if (at === chosen?.at) drawChosenRing(pen, pixel, length, camera.unit);
    if (isFleet)
      write(pen, String(index + 1), pixel, font(0.3 * length, 700), livery(index).number);
  }
}

/** @type {Layer<Scene>} */
function drawHandles(pen, camera, { table, handles }) {
  const { unit } = camera;
  for (const { at, from, label, adds } of handles) {
    const [x, y] = camera.toPixel(at);
    if (from) {
      polyline(pen, [[x, y], camera.toPixel(from)]);
      const length = distance(at, from) * camera.scale - 0.68 * lengthOf(camera, table) - 3;
      stroke(pen, INK, 1.2 * unit, [Math.max(length, 0), camera.scale * distance(at, from)]);
    }
    circle(pen, [x, y], (adds ? 5.5 : 6) * unit);
    fill(pen, adds ? CARD : GOLD);
    stroke(pen, INK, (adds ? 0.8 : 1.3) * unit);
    if (adds) write(pen, "+", [x, y + 0.5], font(11 * unit, 700), INK);
    if (label) write(pen, label, [x, y - 13 * unit], font(11 * unit), INK, CARD);
  }
}

/** @type {Layer<Scene>} */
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

/** @type {Layer<Scene>} */
function drawBrush(pen, camera, { brush }) {
  if (!brush) return;
  circle(pen, camera.toPixel(brush.at), (brush.radius + 0.3) * camera.scale);
  stroke(pen, CARD, 3);
  stroke(pen, INK, 1.2, [4, 3]);
}

/** @type {Layer<Scene>} */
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
