/** What the next click would build or strike, and where it may. */

/** @import { Command } from "studio/adapters/lagoon/command.js" */
/** @import { Closure } from "studio/adapters/lagoon/closure.js" */
/** @import { War } from "studio/adapters/lagoon/war.js" */
/** @import { Body } from "viewer/battle/model/battle.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { closureOf } from "studio/adapters/lagoon/closure.js";
import { aimAt, anchorsOf, isInReach, reachOf, siteAt } from "studio/adapters/lagoon/siting.js";
import { drawKind, sizeOf } from "viewer/battle/draw/pieces.js";
import { drawWall } from "viewer/battle/draw/walls.js";
import { AMBER, CARD, INK, liveryOf } from "viewer/draw/palette.js";
import { circle, faded, fill, inCells, placed, polyline, stroke, TURN } from "viewer/draw/pen.js";

const [GOOD, BAD] = ["#1d8a5a", "#b01c22"];

/**
 * Under the pieces.
 * @type {(pen: Pen, command: Command) => void}
 */
export function drawAllowed(pen, { armed, war, board: { camera }, cell }) {
  if (typeof armed !== "number") return;
  const { role, reach, crossings } = war.stage.kinds[armed];
  if (role === "ability") {
    drawRings(pen, camera, war.makersOf(armed), () => reach);
    return;
  }
  const { home, forward } = anchorsOf(war);
  const crossing = cell && siteAt(war, armed, cell).crossing;
  if (crossing) drawClosure(pen, camera, closureOf(war, crossing), liveryOf(war.stage.seat).hull);
  drawRings(pen, camera, home, reachOf);
  drawForwardReach(pen, camera, home, forward);
  const cells = crossings.map(([x, y]) => /** @type {Point} */ ([x, y]));
  const isReached = (/** @type {Point} */ it) => isInReach(home, it) || isInReach(forward, it);
  markCells(pen, camera, cells, 0.3, faded(INK, 0.45));
  markCells(pen, camera, cells.filter(isReached), 0.55, GOOD);
}

/**
 * Over the pieces.
 * @type {(pen: Pen, command: Command) => void}
 */
export function drawPreview(pen, { armed, war, board: { camera }, cell }) {
  if (typeof armed !== "number" || !cell) return;
  const draw = war.stage.kinds[armed].role === "ability" ? drawAim : drawPlacing;
  pen.save();
  draw(pen, camera, war, armed, cell);
  pen.restore();
}

/** @type {(pen: Pen, camera: Camera, war: War, number: number, cell: Point) => void} */
function drawAim(pen, camera, war, number, cell) {
  const { radius } = war.stage.kinds[number];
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

/** @type {typeof drawAim} */
function drawPlacing(pen, camera, war, number, cell) {
  const [look, livery] = [war.looks[number], liveryOf(war.stage.seat)];
  const { crossing, isForward, objection } = siteAt(war, number, cell);
  const [pixel, size] = [camera.toPixel(crossing?.point ?? cell), sizeOf(camera, look)];
  circle(pen, pixel, 0.85 * size);
  fill(pen, faded(objection ? BAD : isForward ? AMBER : GOOD, 0.55));
  pen.globalAlpha = 0.8;
  if (crossing) drawWall(pen, camera, war.stage, { ...crossing, look, livery, progress: 1 });
  placed(pen, pixel, 0, () => drawKind(pen, look, size, livery, 0));
}

/** @type {(pen: Pen, camera: Camera, bodies: Body[], radiusOf: (body: Body) => number) => void} */
function traceRings(pen, camera, bodies, radiusOf) {
  pen.beginPath();
  for (const body of bodies) {
    const [[x, y], radius] = [camera.toPixel(body.point), radiusOf(body) * camera.scale];
    pen.moveTo(x + radius, y);
    pen.arc(x, y, radius, 0, TURN);
  }
}

/** @type {typeof traceRings} */
function drawRings(pen, camera, bodies, radiusOf) {
  traceRings(pen, camera, bodies, radiusOf);
  fill(pen, faded(GOOD, 0.12));
  stroke(pen, GOOD, 1.5 * camera.unit);
}

/**
 * Less what is in reach of home, where a building rises at full speed.
 * @type {(pen: Pen, camera: Camera, home: Body[], forward: Body[]) => void}
 */
function drawForwardReach(pen, camera, home, forward) {
  pen.save();
  for (const anchor of home) {
    traceRings(pen, camera, [anchor], reachOf);
    pen.rect(0, 0, ...camera.canvasSize);
    pen.clip("evenodd");
  }
  traceRings(pen, camera, forward, reachOf);
  fill(pen, faded(AMBER, 0.35));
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
