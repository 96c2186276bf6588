/** Where boats have been: foam for the last few seconds, and a dotted track since the start. */

/** @import { Scene } from "viewer/plans/draw/layers.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
import { liveryOf } from "viewer/draw/palette.js";
import { faded, stroke } from "viewer/draw/pen.js";
import { drawWake, wakePositions } from "viewer/draw/wakes.js";
import { pointAt } from "viewer/model/tracks.js";

/** With more moving boats than this, only the chosen one leaves a track. */
const MOST_TRACKS = 16;
const TRACK_SAMPLES = 200;

/** @type {(pen: Pen, camera: Camera, scene: Scene) => void} */
export function drawTracks(pen, camera, { replay, moment, chosen }) {
  const movers = moment.pieces.filter((piece) => piece.entity.x.length > 1 || piece.entity.plan);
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
  const positions = wakePositions(replay.times, moment.time);
  for (const boat of moment.afloat)
    drawWake(pen, camera, boat.entity, positions, camera.hullLength);
}
