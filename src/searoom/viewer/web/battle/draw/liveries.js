/** The sides' colours. Dark and round against light and square needs no colour vision. */

/** @import { Livery } from "viewer/draw/palette.js" */
import { CARD, COAST, INK } from "viewer/draw/palette.js";

/** @type {Livery[]} */
const LIVERIES = [
  { hull: "#17498c", line: "#0f3468", number: "#ffffff", square: false },
  { hull: "#ff9c8c", line: "#b01c22", number: "#6e0b10", square: true },
];

/** @type {Livery} */
const NEUTRAL = { hull: CARD, line: COAST, number: INK, square: false };

/** @type {(side: number) => Livery} */
export const liveryOf = (side) => LIVERIES[side] ?? NEUTRAL;
