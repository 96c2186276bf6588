/** Gunfire and explosions. */

/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { CARD, FIRE, GOLD } from "viewer/draw/palette.js";
import { circle, faded, fill, placed, polyline, stroke } from "viewer/draw/pen.js";
import { drawBurst } from "viewer/draw/symbols.js";
import { mix } from "viewer/numbers.js";

/**
 * A line of fire with two shells on it.
 * @type {(pen: Pen, from: Point, to: Point, phase: number, length: number) => void}
 */
export function drawShot(pen, from, to, phase, length) {
  const range = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const size = Math.max(1.3, 0.065 * length);
  placed(pen, from, Math.atan2(to[1] - from[1], to[0] - from[0]), () => {
    // Off the centre line, so that two boats' fire at each other does not merge.
    pen.translate(0, size);
    polyline(pen, [
      [0, 0],
      [range, 0],
    ]);
    stroke(pen, faded(FIRE, 0.6), size / 2);
    for (const share of [phase, (phase + 0.5) % 1]) drawShell(pen, share * range, size);
  });
}

/**
 * A blast and rings of foam about the origin, where what `drawBody` draws goes under.
 * @type {(pen: Pen, length: number, progress: number, drawBody: () => void) => void}
 */
export function drawSinking(pen, length, progress, drawBody) {
  pen.rotate(progress / 2);
  pen.globalAlpha = 1 - progress;
  for (const share of [1, 0.65]) {
    circle(pen, [0, 0], share * length * mix(0.4, 1.3, Math.sqrt(progress)));
    stroke(pen, CARD, 0.07 * length);
  }
  pen.save();
  pen.scale(mix(1, 0.6, progress), mix(1, 0.6, progress));
  drawBody();
  pen.restore();
  pen.globalAlpha = Math.min(1, Math.max(0, 2 - 3 * progress));
  drawBurst(pen, length * mix(0.3, 0.7, Math.sqrt(progress)));
}

/** @type {(pen: Pen, distance: number, size: number) => void} */
function drawShell(pen, distance, size) {
  polyline(pen, [
    [distance, -size],
    [Math.max(0, distance - 6 * size), 0],
    [distance, size],
  ]);
  fill(pen, FIRE);
  circle(pen, [distance, 0], size);
  fill(pen, GOLD);
  stroke(pen, FIRE, 0.8);
}

/**
 * A gun's place in its cycle. The golden ratio keeps neighbours from firing in step.
 * @type {(cycles: number, gun: number) => number}
 */
export const staggered = (cycles, gun) => (cycles + gun * 0.618) % 1;
