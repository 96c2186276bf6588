/** Reads tracks: lists with one value per frame, whose last value holds to the end. */

/** @import { Point, Voyage } from "viewer/model/types.js" */
import { mix } from "viewer/numbers.js";

/** Seconds. A typed time such as 0.3 must find a frame recorded at 0.30000000000000004. */
export const INSTANT = 1e-6;

/** @type {(track: number[], frame: number) => number} */
export const valueAt = (track, frame) => track[Math.min(frame, track.length - 1)];

/**
 * A track's value between frames.
 * @param {number[]} track
 * @param {number} position a frame number with a fraction
 */
export function blendAt(track, position) {
  const frame = Math.floor(position);
  return mix(valueAt(track, frame), valueAt(track, frame + 1), position - frame);
}

/** @type {(voyage: Voyage, position: number) => Point} */
export function pointAt(voyage, position) {
  return [blendAt(voyage.x, position), blendAt(voyage.y, position)];
}

/** @type {(voyage: Voyage, position: number) => number} */
export function headingAt(voyage, position) {
  return Math.atan2(blendAt(voyage.heading_y, position), blendAt(voyage.heading_x, position));
}

/**
 * The last frame at or before `time`, plus the share of the way to the next.
 * @param {number[]} times
 * @param {number} time
 */
export function positionAt(times, time) {
  let low = 0;
  let high = times.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (times[middle] <= time + INSTANT) low = middle;
    else high = middle - 1;
  }
  if (low === times.length - 1) return low;
  return low + Math.max(0, time - times[low]) / (times[low + 1] - times[low]);
}

/**
 * The entry in force at `frame`, of entries that each last until the next.
 * @template {{frame: number}} Entry
 * @param {Entry[]} entries
 * @param {number} frame
 */
export function inForce(entries, frame) {
  return entries.findLast((entry) => entry.frame <= frame);
}
