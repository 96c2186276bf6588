/** What can be dragged about the chosen boat, and the corners of the area to harden. */

/** @import { Boat } from "studio/adapters/flag/fleets.js" */
/** @import { Adapter, Handle } from "studio/adapters/types.js" */
/** @import { Table } from "studio/draw/draft.js" */
/** @import { Drawn } from "studio/draw/pieces.js" */
/** @import { Point } from "viewer/model/types.js" */
import { boatOf, editBoat, headingOf, RADIANS } from "studio/adapters/flag/fleets.js";
import { bearing, distance } from "viewer/draw/pen.js";
import { clamp } from "viewer/numbers.js";

export const MOST_PATROL_POINTS = 64;

/** Cells. A handle further out would often be off the chart. */
const LONGEST_ARM = 5;

/** @type {(value: number, step: number) => number} */
const snapped = (value, step) => step * Math.round(value / step);

/** @type {(from: Point, angle: number, length: number) => Point} */
const along = ([x, y], angle, length) => [
  x + length * Math.cos(angle),
  y + length * Math.sin(angle),
];

/**
 * While boats are being placed, only a cone has handles: others would be in the way of a click.
 * @type {NonNullable<Adapter["handles"]>}
 */
export function handlesOf(drawn, chosen, tool, hullLength) {
  const boat = boatOf(drawn.table, chosen);
  const isMoving = tool.name === "Move";
  const area = isMoving || tool.name === "Area" ? areaHandles(drawn.table) : [];
  if (!boat) return area;
  if (tool.name === "Patrol") return pointHandles(drawn, boat);
  const turning = isMoving || boat.can.arc < 360 ? turnHandles(drawn, boat, hullLength) : [];
  if (!isMoving) return turning;
  const points = pointHandles(drawn, boat);
  // A leg's middle may fall on a point, which takes the click and so must not be hidden.
  const legs = legHandles(drawn, boat).filter((leg) =>
    points.every(({ at }) => distance(at, leg.at) > 0),
  );
  return [...points, ...legs, ...turning, ...chaseHandles(drawn, boat), ...area];
}

/** @type {(drawn: Drawn, boat: Boat, hullLength: number) => Handle[]} */
function turnHandles(drawn, boat, hullLength) {
  const { at, can, patrol, side, sweep } = boat;
  if (patrol.length) return [];
  const heading = headingOf(drawn.table, boat);
  const arm = Math.max(can.arc < 360 ? Math.min(can.range, LONGEST_ARM) : 0, 1.5 * hullLength);
  /** @type {Handle} */
  const facing = {
    at: along(at, heading, arm),
    from: at,
    label: "facing",
    move: (point) => {
      const degrees = snapped(bearing(at, point) / RADIANS + 90, 5);
      editBoat(drawn, boat, { facing: (degrees + 360) % 360 });
    },
    remove: () => editBoat(drawn, boat, { facing: null }),
  };
  if (side === "attackers" || !(sweep || can.arc < 360)) return [facing];
  /** @type {Handle} */
  const sweeping = {
    at: along(at, heading + (sweep / 2) * RADIANS, 0.6 * arm),
    label: "sweep",
    move: (point) => {
      const turn = Math.acos(Math.cos(bearing(at, point) - heading)) / RADIANS;
      editBoat(drawn, boat, { sweep: snapped(2 * turn, 10) });
    },
    remove: () => editBoat(drawn, boat, { sweep: 0 }),
  };
  return [facing, sweeping];
}

/** @type {(drawn: Drawn, boat: Boat) => Handle[]} */
function chaseHandles(drawn, boat) {
  const { at, chase, leash } = boat;
  if (!chase) return [];
  const heading = headingOf(drawn.table, boat);
  const radiusTo = (/** @type {Point} */ point) => clamp(snapped(distance(at, point), 0.5), 1, 64);
  return [
    {
      at: along(at, heading + 0.7, chase),
      label: "chase",
      move: (point) => editBoat(drawn, boat, { chase: radiusTo(point) }),
      remove: () => editBoat(drawn, boat, { chase: 0, leash: null }),
    },
    {
      at: along(at, heading - 0.7, leash ?? chase),
      label: "leash",
      move: (point) => editBoat(drawn, boat, { leash: radiusTo(point) }),
      remove: () => editBoat(drawn, boat, { leash: null }),
    },
  ];
}

/**
 * The point under the boat has none, as it goes with the boat.
 * @type {(drawn: Drawn, boat: Boat) => Handle[]}
 */
function pointHandles(drawn, boat) {
  const points = boat.patrol.filter((point) => distance(point, boat.at) > 0);
  return points.map((point) => pointHandle(drawn, boat, point));
}

/** @type {(drawn: Drawn, boat: Boat, point: Point) => Handle} */
function pointHandle(drawn, boat, point) {
  return {
    at: point,
    move: (_, cell) => Object.assign(point, cell),
    remove: () => {
      const left = boat.patrol.filter((it) => it !== point);
      editBoat(drawn, boat, { patrol: left.length > 1 ? left : [] });
    },
  };
}

/**
 * The middle of each leg, from which a new point is pulled.
 * @type {(drawn: Drawn, boat: Boat) => Handle[]}
 */
function legHandles(drawn, boat) {
  const { patrol } = boat;
  if (patrol.length >= MOST_PATROL_POINTS) return [];
  return patrol.slice(0, patrol.length > 2 ? undefined : 1).map(([x, y], leg) => {
    const [right, down] = patrol[(leg + 1) % patrol.length];
    /** @type {Point} */
    const at = [(x + right) / 2, (y + down) / 2];
    /** @type {Point} */
    const point = [...at];
    const { move, remove } = pointHandle(drawn, boat, point);
    return {
      at,
      adds: true,
      move: (to, cell) => {
        if (!patrol.includes(point)) patrol.splice(leg + 1, 0, point);
        move(to, cell);
      },
      remove,
    };
  });
}

/** @type {(table: Table) => Handle[]} */
export function areaHandles({ harden }) {
  return (harden.within ?? []).map((/** @type {Point} */ corner) => ({
    at: corner,
    move: (/** @type {Point} */ _, /** @type {Point} */ cell) => Object.assign(corner, cell),
    remove: () => Object.assign(harden, { within: null }),
  }));
}
