/** What the pointer tells of a level's boat or pennant. */

/** @import { Describe, Fact } from "viewer/battle/page/probe.js" */
import { isPennant, isTaken } from "viewer/level/model/level.js";
import { capabilitiesOf, dutyOf } from "viewer/level/model/words.js";
import { amount } from "viewer/page/words.js";

/** @type {Describe} */
export function levelFacts({ replay, battle }, body) {
  const { kind, piece, index, health } = body;
  if (isPennant(body)) return [[piece.name, isTaken(body) ? "taken" : "not taken"]];
  /** @type {Fact[]} */
  const duty = piece.orders || body.target >= 0 ? [["Now", dutyOf(body, battle)]] : [];
  return [
    [piece.name, index === replay.escorted ? `${kind.name}, escorted` : kind.name],
    ["Health", `${amount(health * kind.full_health)} of ${amount(kind.full_health)}`],
    ...duty,
    ...capabilitiesOf(body),
  ];
}
