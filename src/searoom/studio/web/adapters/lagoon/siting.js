/** Where a building may stand, and where an ability may be aimed. The studio has the last word. */

/** @import { Buildable, War } from "studio/adapters/lagoon/war.js" */
/** @import { Body } from "viewer/battle/model/battle.js" */
/** @import { Point } from "viewer/model/types.js" */
import { distance } from "viewer/draw/pen.js";

/** @typedef {{length: number, point: Point, heading: number}} Crossing from shore to shore */

/**
 * @typedef {object} Site What an order to build on a cell would do.
 * @property {Crossing | undefined} crossing that a boom would close
 * @property {boolean} isForward it is in reach of a ship alone
 * @property {string} objection why it cannot be built, or ""
 */

/** @param {Body} body */
export const reachOf = ({ kind }) => /** @type {Buildable} */ (kind).build_reach;

/** @param {War} war */
const buildsForward = (war) => war.stage.kinds.some((it) => it.role === "unit" && it.build_reach);

/**
 * What one may build beside.
 * @type {(war: War) => {home: Body[], forward: Body[]}}
 */
export function anchorsOf(war) {
  const all = war.own.filter((it) => reachOf(it) && (it.progress >= 1 || it.kind.role === "site"));
  const { home = [], forward = [] } = Object.groupBy(all, ({ kind }) =>
    kind.role === "unit" ? "forward" : "home",
  );
  return { home, forward };
}

/** @type {(anchors: Body[], cell: Point) => boolean} */
export const isInReach = (anchors, cell) =>
  anchors.some((it) => distance(it.point, cell) <= reachOf(it));

/** @type {(war: War, number: number, cell: Point) => Site} */
export function siteAt(war, number, cell) {
  const kind = war.stage.kinds[number];
  const { home, forward } = anchorsOf(war);
  const isForward = !isInReach(home, cell);
  const crossing = crossingAt(kind, cell);
  const objection =
    isForward && !isInReach(forward, cell)
      ? `Build inside a green ring${buildsForward(war) ? ", or an amber one round a ship" : ""}.`
      : objectionInReach(war, kind, cell, crossing);
  return { crossing, isForward, objection };
}

/** @type {(kind: Buildable, cell: Point) => Crossing | undefined} */
function crossingAt({ crossings }, cell) {
  const found = crossings.find(([x, y]) => x === cell[0] && y === cell[1]);
  if (!found) return undefined;
  const [length, x, y, right, down] = found.slice(2);
  return { length, point: [x, y], heading: Math.atan2(down, right) };
}

/** @type {(war: War, kind: Buildable, cell: Point, crossing?: Crossing) => string} */
function objectionInReach(war, { span, radius }, cell, crossing) {
  if (war.stage.land?.[cell[1]][cell[0]] === "#") return "Build on water.";
  if (span && !crossing)
    return `Choose a channel up to ${span} cells wide, with a shore on each side.`;
  const blocks = (/** @type {Body} */ { kind, point }) =>
    ["building", "site"].includes(kind.role) &&
    distance(point, crossing?.point ?? cell) < radius + kind.radius;
  return [...war.bodies.values()].some(blocks) ? "Something stands there already." : "";
}

/**
 * The nearest that can use an ability, and why it cannot be used there, or "".
 * @type {(war: War, number: number, cell: Point) => {caster: Body | undefined, objection: string}}
 */
export function aimAt(war, number, cell) {
  const { name, reach } = war.stage.kinds[number];
  const away = (/** @type {Body} */ it) => distance(it.point, cell);
  const [caster] = war.makersOf(number).sort((one, other) => away(one) - away(other));
  const isNear = caster && away(caster) <= reach;
  return { caster, objection: isNear ? "" : `Out of range: ${name} reaches ${reach} cells.` };
}
