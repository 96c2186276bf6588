/** The foam that a hull leaves for a few seconds. */

/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point, Voyage } from "viewer/model/types.js" */
import { distance, faded, fill, polyline } from "viewer/draw/pen.js";
import { headingAt, pointAt, positionAt } from "viewer/model/tracks.js";
import { mix } from "viewer/numbers.js";

const WAKE_SECONDS = 3.5;
const WAKE_SAMPLES = 8;
const FOAM = "#ffffff";

/**
 * The positions in the tracks that a wake passes through, from now backward.
 * @type {(times: number[], time: number) => number[]}
 */
export function wakePositions(times, time) {
  return Array.from({ length: WAKE_SAMPLES + 1 }, (_, sample) =>
    positionAt(times, time - (WAKE_SECONDS * sample) / WAKE_SAMPLES),
  );
}

/** @type {(pen: Pen, camera: Camera, voyage: Voyage, positions: number[], length: number) => void} */
export function drawWake(pen, camera, voyage, positions, length) {
  const spine = positions.map((position) => camera.toPixel(pointAt(voyage, position)));
  const [head, tail] = [spine[0], spine[WAKE_SAMPLES]];
  if (distance(head, tail) < 2) return;
  /** @type {(spread: number) => Point[]} */
  const edge = (spread) =>
    spine.map(([x, y], sample) => {
      const heading = headingAt(voyage, positions[sample]);
      const age = Math.min(1, distance(head, [x, y]) / (2 * length));
      const offset = spread * length * mix(0.17, 0.42, age);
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
