/** Chooses how each kind looks from what it can do, since users rename and add kinds. */

/** @import { Kind, Scenery } from "viewer/model/types.js" */

/** @typedef {"ship" | "site" | "star" | "anchor" | "gun" | "bolt" | "block"} SeaEmblem */
/** @typedef {SeaEmblem | "token" | "coin" | "house" | "boat" | "pennant" | "tower"} Emblem */

/**
 * @typedef {object} Look
 * @property {Kind} kind
 * @property {Emblem} emblem
 * @property {number} rank among the kinds with this emblem, from 0 for the smallest and cheapest
 * @property {number} peers how many kinds have this emblem
 * @property {string} [initials] what a token bears
 */

/** @type {Partial<Record<Emblem, Emblem>>} */
const ON_LAND = { ship: "token", site: "coin", anchor: "house" };

/** @type {(game: {kinds: Kind[], scenery?: Scenery}) => Look[]} */
export function looksOf({ kinds, scenery = "sea" }) {
  return kinds.map((kind) => {
    if (kind.emblem) return { kind, emblem: kind.emblem, rank: 0, peers: 1 };
    const emblem = emblemOf(kind);
    const peers = kinds
      .filter((other) => emblemOf(other) === emblem)
      .sort((one, other) => one.radius - other.radius || priceOf(one) - priceOf(other));
    const look = { kind, emblem, rank: peers.indexOf(kind), peers: peers.length };
    if (scenery === "sea") return look;
    return { ...look, emblem: ON_LAND[emblem] ?? emblem, initials: initialsOf(kind, peers) };
  });
}

/**
 * One letter, or with the first that tells it from the others that begin alike.
 * @type {(kind: Kind, peers: Kind[]) => string}
 */
function initialsOf(kind, peers) {
  const [first = "", ...rest] = kind.name.toLowerCase();
  const others = peers.filter((it) => it !== kind).map(({ name }) => [...name.toLowerCase()]);
  const alike = others.filter(([letter]) => letter === first);
  const second = rest.find((letter, at) => alike.every((name) => name[at + 1] !== letter));
  return first.toUpperCase() + (alike.length ? (second ?? "") : "");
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
