/** What the next click would build or strike, drawn over the pieces. */

/** @import { Command } from "studio/adapters/lagoon/command.js" */
/** @import { Closure } from "studio/adapters/lagoon/closure.js" */
/** @import { Body } from "viewer/battle/model/battle.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { closureOf } from "studio/adapters/lagoon/closure.js";
import { aimAt, anchorsOf, isInReach, reachOf, siteAt } from "studio/adapters/lagoon/siting.js";
import { drawKind, sizeOf } from "viewer/battle/draw/pieces.js";
import { drawWall } from "viewer/battle/draw/walls.js";
import { CARD, INK, liveryOf } from "viewer/draw/palette.js";
import { circle, faded, fill, inCells, placed, polyline, stroke, TURN } from "viewer/draw/pen.js";

const [GOOD, SLOW, BAD] = ["#1d8a5a", "#e09a00", "#b01c22"];

/** @type {(pen: Pen, command: Command) => void} */
export function drawPreview(pen, command) {
  const { armed, war, board } = command;
  if (typeof armed !== "number") return;
  const { left, top, width, height } = board.camera.window;
  pen.save();
  pen.beginPath();
  pen.rect(left, top, width, height);
  pen.clip();
  (war.stage.kinds[armed].role === "ability" ? drawAim : drawPlacing)(pen, command, armed);
  pen.restore();
}

/** @type {(pen: Pen, command: Command, number: number) => void} */
function drawAim(pen, { war, board: { camera }, cell }, number) {
  const { reach, radius } = war.stage.kinds[number];
  for (const { point } of war.makersOf(number)) {
    circle(pen, camera.toPixel(point), reach * camera.scale);
    fill(pen, faded(GOOD, 0.1));
    stroke(pen, GOOD, 1.5 * camera.unit);
  }
  if (!cell) return;
  const colour = aimAt(war, number, cell).objection ? BAD : GOOD;
  circle(pen, camera.toPixel(cell), radius * camera.scale);
  fill(pen, faded(colour, 0.3));
  stroke(pen, colour, 2 * camera.unit);
  placed(pen, camera.toPixel(cell), 0, () =>
    drawKind(
      pen,
      war.looks[number],
      sizeOf(camera, war.looks[number]),
      liveryOf(war.stage.seat),
      0,
    ),
  );
}

/** @type {(pen: Pen, command: Command, number: number) => void} */
function drawPlacing(pen, { war, board: { camera }, cell }, number) {
  const [look, livery] = [war.looks[number], liveryOf(war.stage.seat)];
  const { home, forward } = anchorsOf(war);
  drawReach(pen, camera, home, forward);
  const cells = war.stage.kinds[number].crossings.map(([x, y]) => /** @type {Point} */ ([x, y]));
  const isReached = (/** @type {Point} */ it) => isInReach(home, it) || isInReach(forward, it);
  markCells(pen, camera, cells, 0.3, faded(INK, 0.45));
  markCells(pen, camera, cells.filter(isReached), 0.55, GOOD);
  if (!cell) return;
  const { crossing, isForward, objection } = siteAt(war, number, cell);
  const [pixel, size] = [camera.toPixel(crossing?.point ?? cell), sizeOf(camera, look)];
  if (crossing) drawClosure(pen, camera, closureOf(war, crossing), livery.hull);
  circle(pen, pixel, 0.85 * size);
  fill(pen, faded(objection ? BAD : isForward ? SLOW : GOOD, 0.55));
  pen.globalAlpha = 0.8;
  if (crossing) drawWall(pen, camera, war.stage, { ...crossing, look, livery, progress: 1 });
  placed(pen, pixel, 0, () => drawKind(pen, look, size, livery, 0));
}

/** @type {(pen: Pen, camera: Camera, home: Body[], forward: Body[]) => void} */
function drawReach(pen, camera, home, forward) {
  /** @type {(anchors: Body[]) => void} */
  const trace = (anchors) => {
    for (const anchor of anchors) {
      const [[x, y], radius] = [camera.toPixel(anchor.point), reachOf(anchor) * camera.scale];
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, TURN);
    }
  };
  pen.beginPath();
  trace(home);
  fill(pen, faded(GOOD, 0.12));
  stroke(pen, GOOD, 1.5 * camera.unit);
  pen.save();
  // Where both reach, a building rises at full speed.
  for (const anchor of forward.length ? home : []) {
    pen.beginPath();
    pen.rect(0, 0, ...camera.canvasSize);
    trace([anchor]);
    pen.clip("evenodd");
  }
  pen.beginPath();
  trace(forward);
  fill(pen, faded(SLOW, 0.25));
  stroke(pen, faded(SLOW, 0.8), camera.unit);
  pen.restore();
}

/** @type {(pen: Pen, camera: Camera, closure: Closure, colour: string) => void} */
function drawClosure(pen, camera, { cells, detour }, colour) {
  markCells(pen, camera, cells, 1, faded(colour, 0.35));
  polyline(
    pen,
    detour.map((cell) => camera.toPixel(cell)),
  );
  stroke(pen, faded(CARD, 0.8), 4 * camera.unit);
  stroke(pen, BAD, 2 * camera.unit, [5, 4]);
}

/** @type {(pen: Pen, camera: Camera, cells: Point[], width: number, colour: string) => void} */
function markCells(pen, camera, cells, width, colour) {
  inCells(pen, camera, () => {
    pen.beginPath();
    for (const [x, y] of cells) pen.rect(x - width / 2, y - width / 2, width, width);
    fill(pen, colour);
  });
}
