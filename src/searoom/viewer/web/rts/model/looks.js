/** Chooses how each kind looks from what it can do, since users rename and add kinds. */

/** @import { Kind } from "viewer/rts/model/types.js" */

/** @typedef {"ship" | "site" | "star" | "anchor" | "gun" | "bolt" | "block"} Emblem */

/**
 * @typedef {object} Look
 * @property {Kind} kind
 * @property {Emblem} emblem
 * @property {number} rank among the kinds with this emblem, from 0 for the smallest and cheapest
 * @property {number} peers how many kinds have this emblem
 */

/** @type {(kinds: Kind[]) => Look[]} */
export function looksOf(kinds) {
  return kinds.map((kind) => {
    const emblem = emblemOf(kind);
    const peers = kinds
      .filter((other) => emblemOf(other) === emblem)
      .sort((one, other) => one.radius - other.radius || priceOf(one) - priceOf(other));
    return { kind, emblem, rank: peers.indexOf(kind), peers: peers.length };
  });
}

/** @type {(kind: Kind) => Emblem} */
function emblemOf({ role, vital, produces, reach, income }) {
  if (role !== "building") return role === "unit" ? "ship" : "site";
  if (vital) return "star";
  if (produces) return "anchor";
  if (reach > 0) return "gun";
  return income.some((rate) => rate > 0) ? "bolt" : "block";
}

/** @type {(kind: Kind) => number} */
const priceOf = ({ cost }) => cost.reduce((sum, amount) => sum + amount, 0);
