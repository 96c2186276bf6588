import { BLUE, distance, RED } from "./fight.mjs";

/**
 * Focus fire: strike the weakest foe in reach. With none in reach, go for the nearest.
 * @type {import("./fight.mjs").Player}
 */
export function focusFire(fight, side) {
  const foes = fight.living(1 - side);
  for (const unit of fight.living(side)) {
    const inReach = foes.filter((foe) => distance(unit, foe) <= unit.kind.reach);
    const foe = inReach.length
      ? inReach.reduce((a, b) => (b.health < a.health ? b : a))
      : foes.reduce((a, b) => (distance(unit, b) < distance(unit, a) ? b : a));
    const { x, y } = inReach.length ? unit : foe;
    unit.target = fight.units.indexOf(foe);
    unit.goal = { x, y };
  }
}

/**
 * Play one turn of a player against this enemy.
 * @param {import("./fight.mjs").Fight} fight
 * @param {import("./fight.mjs").Player} player
 */
export function playTurn(fight, player) {
  player(fight, BLUE);
  focusFire(fight, RED);
  fight.advance();
}
