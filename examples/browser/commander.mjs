// All that joins the game to the exported player.

import { HEIGHT, TURN, WIDTH } from "./fight.mjs";

/** @param {string} name A class that `searoom export` wrote, such as "Squad". */
export async function loadExport(name) {
  return (await import(`./exported/${name.toLowerCase()}.mjs`))[name];
}

/**
 * Return a player for one fight.
 * @param {any} Exported The class from `loadExport`.
 * @param {import("./fight.mjs").Fight} fight
 * @param {Record<string, number>} genes Values in place of those that were exported.
 * @returns {import("./fight.mjs").Player}
 */
export function commander(Exported, fight, genes = {}) {
  const ai = new Exported(TURN);
  ai.setField(0, 0, WIDTH, HEIGHT, 0);
  ai.closing = 0; // In this game, an order to strike does not close in.
  for (const [name, value] of Object.entries(genes)) {
    if (!ai.setGene(name, value)) throw new Error(`No gene is named "${name}". Export again.`);
  }
  for (const { side, x, y, kind } of fight.units) {
    const damage = kind.hit / kind.reload;
    const number = ai.addUnit(side, x, y, kind.health, damage, kind.reach, kind.speed);
    ai.units[number].hit = kind.hit;
  }
  return ({ units }, side) => {
    units.forEach(({ x, y, health, cooldown, target }, number) => {
      Object.assign(ai.units[number], { x, y, health, cooldown, target });
    });
    ai.decideSide(side);
    units.forEach((unit, number) => {
      if (unit.side !== side) return;
      const { fireAt, moveX, moveY } = ai.units[number];
      unit.target = fireAt;
      unit.goal = { x: moveX, y: moveY };
    });
  };
}
