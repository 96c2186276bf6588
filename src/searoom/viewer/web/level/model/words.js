/** Puts a boat's capabilities and a guard's orders into words. */

/** @import { Battle, Body } from "viewer/battle/model/battle.js" */
/** @import { Kind, Piece } from "viewer/model/types.js" */
import { distance } from "viewer/draw/pen.js";
import { chaseOf, isTower } from "viewer/level/model/level.js";
import { pointAt } from "viewer/model/tracks.js";

/** @typedef {[name: string, value: string]} Fact */

/** Cells. A guard that has come back stops about this near its post. */
const AT_POST = 1.5;

/** @type {(length: number) => string} */
const cells = (length) => `${length} ${length === 1 ? "cell" : "cells"}`;

/** @type {(kind: Kind) => string} */
const rangeOf = ({ min_reach, reach }) => `${min_reach ? `${min_reach} to ` : ""}${cells(reach)}`;

/**
 * What a boat can do, and what it was told to.
 * @type {(body: Body) => Fact[]}
 */
export function capabilitiesOf(body) {
  const { reach, arc, splash, damage, speed } = body.kind;
  const harm = damage ? `${damage} a second` : "none: it only sees";
  /** @type {[string, string | number][]} */
  const facts = [
    ["Range", reach ? rangeOf(body.kind) : "unarmed"],
    ["Arc", reach && arc < 360 ? `${arc}°` : ""],
    ["Damage", reach && harm],
    ["Splash", splash && cells(splash)],
    ["Speed", isTower(body) ? "" : `${cells(speed ?? 0)} a second`],
    ...ordersOf(body.piece),
  ];
  return facts.flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
}

/** @type {(piece: Piece) => Fact[]} */
function ordersOf({ orders }) {
  if (!orders) return [];
  const { sweep, chase, leash } = orders;
  return [
    ["Sweeps", sweep ? `${sweep}°` : ""],
    ["Chases within", chase ? cells(chase) : ""],
    ["Leash", chase ? cells(leash) : ""],
  ];
}

/**
 * The same in one short line.
 * @type {(kind: Kind, piece: Piece) => string}
 */
export function traitsOf(kind, { orders }) {
  const traits = [
    kind.emblem === "tower" && "tower",
    kind.reach ? `${kind.damage ? "range" : "sees"} ${rangeOf(kind)}` : "unarmed",
    kind.reach && kind.arc < 360 && `${kind.arc}° arc`,
    kind.splash && `splash ${kind.splash}`,
    orders?.chase && `chases within ${orders.chase}`,
  ];
  return traits.filter(Boolean).join(", ");
}

/**
 * What a boat that has no plan is doing.
 * @type {(guard: Body, battle: Battle) => string}
 */
export function dutyOf(guard, battle) {
  const { piece, kind, point } = guard;
  const [chase, target] = [chaseOf(guard, battle), battle.byIndex.get(guard.target)];
  if (chase) return `chases ${chase.quarry.piece.name}`;
  if (target) return `${kind.damage ? "fires at" : "sees"} ${target.piece.name}`;
  if (piece.orders?.patrol.length) return "patrols";
  if (piece.orders && distance(point, pointAt(piece, 0)) > AT_POST) return "returns to its post";
  if (piece.orders?.sweep) return "sweeps";
  return piece.orders || piece.x.length === 1 ? "keeps its post" : "sails by its player’s orders";
}
