/** One line that tells a first-timer what to do next. */

/** @import { Closure } from "studio/adapters/lagoon/closure.js" */
/** @import { Command } from "studio/adapters/lagoon/command.js" */
/** @import { Menu } from "studio/adapters/lagoon/menu.js" */
import { closureOf } from "studio/adapters/lagoon/closure.js";
import { effectOf } from "studio/adapters/lagoon/descriptions.js";
import { aimAt, anchorsOf, siteAt } from "studio/adapters/lagoon/siting.js";

/** Seconds after which the player is left alone. */
const LESSON = 240;

/** @type {(command: Command, menu: Menu) => string} */
export function hintFor(command, menu) {
  const { war, armed } = command;
  if (armed === "attack") return "Click where to attack. The ships fight whatever they meet.";
  if (armed !== null)
    return (war.stage.kinds[armed].role === "ability" ? aimingHint : placingHint)(command, armed);
  const lesson = war.frame.time < LESSON ? nextLesson(command, menu) : "";
  const isUnderWay = war.frame.time > 0.1 || command.given.size > 0;
  if (war.frame.is_paused && isUnderWay)
    return "Paused, but you can give orders. Press Space to play.";
  const measure = war.stage.rule === "income" ? "earn more" : "hold more points";
  return lesson || `Destroy their headquarters, or ${measure} by the end.`;
}

/** @type {(command: Command, number: number) => string} */
function aimingHint({ war, cell }, number) {
  const { name, duration } = war.stage.kinds[number];
  const invitation = `Click to use ${name}. For ${duration} s it ${effectOf(war.stage, number)}.`;
  return (cell && aimAt(war, number, cell).objection) || invitation;
}

/** @type {(command: Command, number: number) => string} */
function placingHint({ war, cell }, number) {
  const { name, span, build_time } = war.stage.kinds[number];
  const site = cell && siteAt(war, number, cell);
  if (site && !site.objection && (site.crossing || site.isForward)) {
    const { slowdown, stall } = war.stage.forward;
    const time = `Forward: ${+(slowdown * build_time).toFixed(1)} s, not ${build_time}`;
    const forward = `${time}${stall ? `; a hit stalls it for ${stall} s` : ""}.`;
    const closes = site.crossing ? closureHint(closureOf(war, site.crossing)) : "";
    return `${closes} ${site.isForward ? forward : ""}`.trim();
  }
  if (span) return `Click a green square to place the ${name}. Send a ship to reach a grey one.`;
  const slowly = anchorsOf(war).forward.length ? " In an amber one it rises slowly." : "";
  return `Click on water inside a green ring to place the ${name}.${slowly}`;
}

/** @param {Closure} closure */
function closureHint({ cells, detour }) {
  if (cells.length) return "It closes off the shaded water.";
  return detour.length ? "The enemy can go round, by the red line." : "It closes nothing more.";
}

/** @type {(command: Command, menu: Menu) => string} */
function nextLesson({ war, given }, menu) {
  const { kinds } = war.stage;
  const ship = kinds.findIndex(({ role }) => role === "unit");
  const yard = kinds[ship].built_by[0];
  const keyOf = (/** @type {number} */ kind) => menu.tiles.get(kind)?.key;
  const hasPoint = war.own.some(({ kind }) => kind.role === "site");
  if (!war.frame.owned[yard]) {
    return `You are ${war.stage.sides[war.stage.seat]}. First build a ${kinds[yard].name}: press ${keyOf(yard)}, or click it on the right.`;
  }
  if (!hasPoint && !given.has("move"))
    return "Drag a box round your ships, then right-click a diamond to capture it.";
  if (!given.has("train"))
    return `When the ${kinds[yard].name} stands, press ${keyOf(ship)} to train a ${kinds[ship].name}.`;
  if (!given.has("attack_move") && !given.has("attack"))
    return "Keep training ships and taking diamonds. To attack, press A and click.";
  const ability = kinds.findIndex(({ role }, n) => role === "ability" && !war.obstacleTo(n));
  if (ability >= 0 && !given.has("use"))
    return `In a fight, press ${keyOf(ability)} and click to use ${kinds[ability].name}.`;
  return "";
}
