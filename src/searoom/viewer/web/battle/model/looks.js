/** Chooses how each kind looks from what it can do, since users rename and add kinds. */

/** @import { Kind, Scenery } from "viewer/model/types.js" */

/** @typedef {"ship" | "site" | "star" | "anchor" | "gun" | "bolt" | "block"} SeaEmblem */
/** @typedef {"flask" | "chain" | "arrow" | "burst" | "cloud" | "cross"} FurtherEmblem */
/** @typedef {SeaEmblem | FurtherEmblem | "token" | "coin" | "house" | "boat" | "pennant" | "tower"} Emblem */

/**
 * @typedef {object} Look
 * @property {Kind} kind
 * @property {Emblem} emblem
 * @property {number} rank among the kinds with this emblem, from 0 for the smallest and cheapest
 * @property {number} peers how many kinds have this emblem
 * @property {string} [initials] what a token bears
 * @property {boolean} [isHero] it is a unit with abilities, among units that have none
 */

/** @type {Partial<Record<Emblem, Emblem>>} */
const ON_LAND = { ship: "token", site: "coin", anchor: "house" };

/** @type {(game: {kinds: Kind[], scenery?: Scenery}) => Look[]} */
export function looksOf({ kinds, scenery = "sea" }) {
  /** @type {(kind: Kind, role: string) => boolean} */
  const makes = (kind, role) =>
    kinds.some((it) => it.role === role && it.built_by.includes(kinds.indexOf(kind)));
  const units = kinds.filter(({ role }) => role === "unit");
  const casters = units.filter((kind) => makes(kind, "ability"));
  const heroes = casters.length < units.length ? casters : [];
  const emblems = kinds.map((kind) => emblemOf(kind, makes(kind, "research")));
  return kinds.map((kind, number) => {
    if (kind.emblem) return { kind, emblem: kind.emblem, rank: 0, peers: 1 };
    const emblem = emblems[number];
    const peers = kinds.filter((_, other) => emblems[other] === emblem);
    const ranks = peers
      .filter((it) => !heroes.includes(it))
      .sort((one, other) => one.radius - other.radius || priceOf(one) - priceOf(other));
    const isHero = heroes.includes(kind);
    const rank = isHero ? ranks.length - 1 : ranks.indexOf(kind);
    const look = { kind, emblem, rank, peers: ranks.length, isHero };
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

/** @type {(kind: Kind, researches: boolean) => Emblem} */
function emblemOf(kind, researches) {
  const { role, hides, repair } = kind;
  if (role === "research") return "arrow";
  if (role === "ability") return hides ? "cloud" : repair > 0 ? "cross" : "burst";
  if (role === "building") return buildingEmblemOf(kind, researches);
  return role === "unit" ? "ship" : "site";
}

/** @type {(kind: Kind, researches: boolean) => Emblem} */
function buildingEmblemOf({ vital, produces, reach, income, span }, researches) {
  if (vital) return "star";
  if (produces) return "anchor";
  if (span > 0) return "chain";
  if (researches) return "flask";
  if (reach > 0) return "gun";
  return income.some((rate) => rate > 0) ? "bolt" : "block";
}

/** @type {(kind: Kind) => number} */
const priceOf = ({ cost }) => cost.reduce((sum, amount) => sum + amount, 0);
