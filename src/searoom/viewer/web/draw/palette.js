/** The chart's colours and type. theme.css holds the page's share of them. */

import { clamp, mix } from "viewer/numbers.js";

export const INK = "#14304a";
export const FAINT_INK = "#566879";
export const CARD = "#fffdf7";
export const SEA = "#cfe4ec";
export const SHALLOWS = "#6fb0cc";
export const LAND = "#e9dcae";
/** Beside an influence map, where buff would pass for a weak threat. */
export const MUTED_LAND = "#c3c4bb";
export const COAST = "#6b5d36";
export const GOLD = "#f4b81c";
/** Forward building. */
export const AMBER = "#e09a00";
export const FIRE = "#f26a1b";
/** Inside a cone that has a target. */
export const LAMPLIGHT = "#fffbe2";

/** The colours of open and of closed cells, by scenery. */
export const GROUNDS = {
  sea: { open: SEA, closed: LAND },
  land: { open: "#e3e9cd", closed: "#aaa494" },
};

const SANS = '-apple-system, "Segoe UI", "Helvetica Neue", "Liberation Sans", Arial, sans-serif';

/** Pixels. Smaller text cannot be read on a phone. */
const LEAST_FONT = 11;

/** @typedef {{hull: string, line: string, number: string, square: boolean}} Livery */

/**
 * Dark and round against light and square, so that hue is never the only difference.
 * @type {Livery[]}
 */
export const LIVERIES = [
  { hull: "#17498c", line: "#0f3468", number: "#ffffff", square: false },
  { hull: "#ff9c8c", line: "#b01c22", number: "#6e0b10", square: true },
];
const NEUTRAL = { hull: CARD, line: COAST, number: INK, square: false };

/** The sides' in a replay that has plans. */
export const BOAT_LIVERIES = [
  { hull: "#123a66", line: "#123a66", number: "#ffffff", square: false },
  { hull: "#ffffff", line: "#a81d63", number: "#8c1451", square: true },
];

/**
 * The boat that must arrive is as gold as the pennant that it must reach.
 * @type {(livery: Livery) => Livery}
 */
export const escorted = (livery) => ({ ...livery, hull: GOLD, number: INK });

/** Blue to orange through near-white, which holds up under each common colour blindness. */
const RAMP = [
  [22, 96, 168],
  [116, 178, 216],
  [247, 247, 243],
  [250, 176, 96],
  [200, 78, 14],
];

/** Below 1, so that a weak attraction still shows beside a strong sum of threats. */
const RAMP_EXPONENT = 0.7;

/** @type {(side: number) => Livery} */
export const liveryOf = (side) => LIVERIES[side] ?? NEUTRAL;

/** @type {(pixels: number, weight?: number) => string} */
export const font = (pixels, weight = 400) => `${weight} ${Math.max(pixels, LEAST_FONT)}px ${SANS}`;

/**
 * The red, green and blue of an influence.
 * @param {number} share from −1, which attracts most, to 1, which repels most
 */
export function influenceColour(share) {
  const eased = Math.sign(share) * Math.abs(clamp(share, -1, 1)) ** RAMP_EXPONENT;
  const place = ((eased + 1) / 2) * (RAMP.length - 1);
  const stop = Math.min(Math.floor(place), RAMP.length - 2);
  return RAMP[stop].map((from, channel) =>
    Math.round(mix(from, RAMP[stop + 1][channel], place - stop)),
  );
}

/**
 * A CSS gradient over part of the influence scale, for a legend.
 * @type {(from: number, to: number) => string}
 */
export function influenceGradient(from, to) {
  const stops = Array.from({ length: 41 }, (_, stop) => influenceCss(mix(from, to, stop / 40)));
  return `linear-gradient(to right, ${stops.join()})`;
}

/** @type {(share: number) => string} */
export const influenceCss = (share) => `rgb(${influenceColour(share).join(" ")})`;
