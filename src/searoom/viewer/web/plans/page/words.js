/** Puts numbers and states into words. */

/** @import { Piece } from "viewer/plans/model/moment.js" */
import { courseAt } from "viewer/plans/model/moment.js";

/** @type {(time: number) => string} */
export const seconds = (time) => `${time.toFixed(1)} s`;

/** @type {(value: number, decimals?: number) => string} */
export function signed(value, decimals = 0) {
  const digits = Math.abs(value).toFixed(decimals);
  if (Number(digits) === 0) return digits;
  return (value < 0 ? "−" : "+") + digits;
}

/** @param {Piece} boat */
export function healthOf({ health, entity }) {
  // Rounded up, since a boat with any health left is afloat, but not for a rounding error.
  const left = Math.ceil(Number((health * entity.full_health).toFixed(6)));
  return `${Math.min(left, entity.full_health)} of ${entity.full_health}`;
}

/** @type {(boat: Piece, frame: number) => string} */
export function activityOf(boat, frame) {
  if (boat.sunkAt !== null) return `sunk at ${seconds(boat.sunkAt)}`;
  return courseAt(boat, frame)?.label ?? "holds its position";
}
