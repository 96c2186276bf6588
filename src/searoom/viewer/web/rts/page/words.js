/** Puts numbers and states into words. */

/** @import { Goal } from "viewer/rts/model/types.js" */
import { INSTANT } from "viewer/model/tracks.js";

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const BRIEF = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 3,
  roundingPriority: "lessPrecision",
  signDisplay: "negative",
});

/** @param {number} time seconds */
export function minutes(time) {
  const whole = Math.floor(time + INSTANT);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @type {(value: number) => string} */
export const amount = (value) => WHOLE.format(value);

/**
 * Three digits of a value whose scale is not known.
 * @type {(value: number) => string}
 */
export function brief(value) {
  const roundsToZero = value !== 0 && Math.abs(value) < 0.0005;
  return (roundsToZero ? value.toExponential(0) : BRIEF.format(value)).replaceAll("-", "−");
}

/** @type {(share: number) => string} */
export const percent = (share) => `${Math.floor(100 * Math.abs(share) + INSTANT)}%`;

/** @type {(goal: Goal) => [name: string, value: string][]} */
export function factsOf({ raw_benefit, ratio, benefit }) {
  /** @type {[string, number | null][]} */
  const facts = [
    ["Raw benefit", raw_benefit],
    ["Ratio of strength", ratio],
    ["Benefit", benefit],
  ];
  return facts.flatMap(([name, value]) => (value === null ? [] : [[name, brief(value)]]));
}
