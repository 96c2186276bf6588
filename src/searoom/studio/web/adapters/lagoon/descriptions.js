/** What a kind does and needs, in words made from the catalogue. */

/** @import { Buildable, Stage } from "studio/adapters/lagoon/war.js" */
import { brief, signed } from "viewer/page/words.js";

/** @type {(stage: Stage, numbers: number[]) => string[]} */
const namesOf = ({ kinds }, numbers) => numbers.map((number) => kinds[number].name);

/** @type {(stage: Stage, kind: Buildable) => string[]} */
export const pricesOf = ({ resources }, { cost }) =>
  cost.flatMap((price, place) => (price ? `${price} ${resources[place]}` : []));

/**
 * It is "" for a ship, or a building that only produces or earns.
 * @type {(stage: Stage, number: number) => string}
 */
export function effectOf(stage, number) {
  const kind = stage.kinds[number];
  if (kind.role === "ability") return abilityEffects(kind).join(", ");
  if (kind.span) return "stops the enemy's ships in a channel";
  const unlocked = stage.kinds.filter(({ requires }) => requires.includes(number));
  const unlocks = unlocked.length ? [`unlocks ${unlocked.map(({ name }) => name).join(", ")}`] : [];
  return [...upgrades(stage, kind), ...unlocks].join("; ");
}

/** @param {Buildable} kind */
function abilityEffects({ damage, repair, hides }) {
  return [
    damage ? `does ${brief(damage)} damage a second to each enemy` : [],
    repair ? `mends ${brief(repair)} health a second on each of your ships` : [],
    hides ? "hides whatever is in it" : [],
  ].flat();
}

/** @type {(stage: Stage, kind: Buildable) => string[]} */
function upgrades(stage, { improves, damage_factor, armour_factor }) {
  if (!improves.length) return [];
  const gains = Object.entries({ damage: damage_factor, armour: armour_factor })
    .filter(([, factor]) => factor !== 1)
    .map(([name, factor]) => `${signed(100 * (factor - 1))}% ${name}`);
  const isForShips = stage.kinds.every(({ role }, n) => improves.includes(n) === (role === "unit"));
  return [`${gains.join(", ")} for ${isForShips ? "ships" : namesOf(stage, improves).join(", ")}`];
}

/**
 * All about a kind, for its tile's tooltip.
 * @type {(stage: Stage, number: number) => string}
 */
export function summaryOf(stage, number) {
  const kind = stage.kinds[number];
  const time =
    kind.role === "ability"
      ? `range ${kind.reach}, lasts ${kind.duration} s, ready again after ${kind.build_time} s`
      : `${kind.build_time} s`;
  const needs = [namesOf(stage, kind.built_by).join(" or "), ...namesOf(stage, kind.requires)];
  const parts = [effectOf(stage, number), pricesOf(stage, kind).join(", "), time];
  return `${kind.name}: ${[...parts, `needs ${needs.join(", ")}`].filter(Boolean).join("; ")}`;
}
