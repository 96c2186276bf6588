/** Where boats have been: foam for the last few seconds, and a dotted track since the start. */

/** @import { Scene } from "viewer/draw/chart.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Piece } from "viewer/model/moment.js" */
/** @import { Point } from "viewer/model/types.js" */
import { liveryOf } from "viewer/draw/palette.js";
import { faded, fill, polyline, stroke } from "viewer/draw/pen.js";
import { headingAt, pointAt } from "viewer/model/moment.js";
import { positionAt } from "viewer/model/tracks.js";
import { mix } from "viewer/numbers.js";

const WAKE_SECONDS = 3.5;
const WAKE_SAMPLES = 8;
const FOAM = "#ffffff";

/** With more moving boats than this, only the chosen one leaves a track. */
const MOST_TRACKS = 16;
const TRACK_SAMPLES = 200;

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawTracks(pen, camera, { replay, moment, chosen }) {
  const movers = moment.pieces.filter((piece) => piece.entity.x.length > 1 || piece.entity.mind);
  const stride = Math.ceil(replay.times.length / TRACK_SAMPLES);
  const dots = [1.5 * camera.unit, 3.5 * camera.unit];
  for (const boat of movers) {
    if (boat !== chosen && (chosen || movers.length > MOST_TRACKS)) continue;
    pen.beginPath();
    for (let frame = 0; frame <= moment.frame; frame += stride) {
      pen.lineTo(...camera.toPixel(pointAt(boat.entity, frame)));
    }
    pen.lineTo(...camera.toPixel(boat.point));
    stroke(pen, faded(liveryOf(boat.entity.side).line, 0.5), 1.2 * camera.unit, dots);
  }
}

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawWakes(pen, camera, { replay, moment }) {
  const positions = Array.from({ length: WAKE_SAMPLES + 1 }, (_, sample) =>
    positionAt(replay.times, moment.time - (WAKE_SECONDS * sample) / WAKE_SAMPLES),
  );
  for (const boat of moment.afloat) drawWake(pen, camera, boat, positions);
}

/** @type {(pen: Pen, camera: Camera, boat: Piece, positions: number[]) => void} */
function drawWake(pen, camera, { entity }, positions) {
  const spine = positions.map((position) => camera.toPixel(pointAt(entity, position)));
  const [head, tail] = [spine[0], spine[WAKE_SAMPLES]];
  if (distance(head, tail) < 2) return;
  /** @type {(spread: number) => Point[]} */
  const edge = (spread) =>
    spine.map(([x, y], sample) => {
      const heading = headingAt(entity, positions[sample]);
      const age = Math.min(1, distance(head, [x, y]) / (2 * camera.hullLength));
      const offset = spread * camera.hullLength * mix(0.17, 0.42, age);
      return [x - offset * Math.sin(heading), y + offset * Math.cos(heading)];
    });
  const foam = pen.createLinearGradient(...head, ...tail);
  foam.addColorStop(0, faded(FOAM, 0.8));
  foam.addColorStop(1, faded(FOAM, 0));
  for (const spread of [1, 0.4]) {
    polyline(pen, [...edge(spread), ...edge(-spread).reverse()]);
    fill(pen, foam);
  }
}

/** @type {(from: Point, to: Point) => number} */
const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);
