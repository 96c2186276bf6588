// Hand-written players for the examples' fight, which answer the tuning protocol.
// With no parameters it is plain focus fire. They add these rules:
//
// margin   While it reloads, a unit backs away from a foe of less reach that is this near to it.
// hurt     Below this share of its health, it backs away from any foe.
// archers  It strikes an archer before a knight.
// gather   With no foe in reach, it first comes this near to its team's centre.

import { stdin } from "node:process";
import { createInterface } from "node:readline";
import { focusFire, playTurn } from "../examples/browser/enemy.mjs";
import { distance, Fight } from "../examples/browser/fight.mjs";

/**
 * @typedef {{margin: number, hurt: number, archers: boolean, gather: number}} Settings
 * @typedef {import("../examples/browser/fight.mjs").Unit} Unit
 */

/** @param {Settings} settings @param {Fight} fight @param {Unit} unit */
function amendOrders({ margin, hurt, archers, gather }, fight, unit) {
  const foes = fight.living(1 - unit.side).sort((a, b) => distance(unit, a) - distance(unit, b));
  const inReach = foes.filter((foe) => distance(unit, foe) <= unit.kind.reach);
  const [archer] = inReach
    .filter((foe) => foe.kind.name === "archer")
    .sort((a, b) => a.health - b.health);
  if (archers && archer) unit.target = fight.units.indexOf(archer);
  const centre = centreOf(fight.living(unit.side));
  if (!inReach.length && distance(unit, centre) > gather) unit.goal = centre;
  const isHurt = unit.health < hurt * unit.kind.health;
  const threat = foes
    .filter((foe) => isHurt || foe.kind.reach < unit.kind.reach)
    .find((foe) => distance(unit, foe) < foe.kind.reach + margin);
  if (threat && unit.cooldown > 0) {
    unit.goal = { x: unit.x + 9 * (unit.x - threat.x), y: unit.y + 9 * (unit.y - threat.y) };
  }
}

/** @param {Unit[]} units */
function centreOf(units) {
  return {
    x: units.reduce((sum, unit) => sum + unit.x, 0) / units.length,
    y: units.reduce((sum, unit) => sum + unit.y, 0) / units.length,
  };
}

for await (const line of createInterface({ input: stdin })) {
  const { id, parameters, seed } = JSON.parse(line);
  const fight = new Fight(seed);
  while (!fight.isOver()) {
    playTurn(fight, (_, side) => {
      focusFire(fight, side);
      if (!("margin" in parameters)) return;
      for (const unit of fight.living(side)) amendOrders(parameters, fight, unit);
    });
  }
  console.log(JSON.stringify({ id, score: fight.score(), won: fight.isWon() }));
}
