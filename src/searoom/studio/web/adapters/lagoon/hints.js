/** One line that tells a first-timer what to do next. */

/** @import { Command } from "studio/adapters/lagoon/command.js" */
/** @import { Menu } from "studio/adapters/lagoon/menu.js" */

/** Seconds after which the player is left alone. */
const LESSON = 240;

/** @type {(command: Command, menu: Menu) => string} */
export function hintFor(command, menu) {
  const { war, armed } = command;
  if (armed === "attack") return "Click where to attack. The ships fight whatever they meet.";
  if (armed !== null)
    return `Click on water inside a green ring to place the ${war.stage.kinds[armed].name}.`;
  const lesson = war.frame.time < LESSON ? nextLesson(command, menu) : "";
  const isUnderWay = war.frame.time > 0.1 || command.given.size > 0;
  if (war.frame.is_paused && isUnderWay)
    return "Paused, but you can give orders. Press Space to play.";
  const measure = war.stage.rule === "income" ? "earn more" : "hold more points";
  return lesson || `Destroy their headquarters, or ${measure} by the end.`;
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
  return "";
}
