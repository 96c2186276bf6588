/** The key to a level's marks. It lists only those that the game has. */

/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Cone } from "viewer/draw/guards.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point, Replay } from "viewer/model/types.js" */
import { liveriesOf } from "viewer/battle/model/battle.js";
import { drawCone, drawPatrol, drawTower } from "viewer/draw/guards.js";
import { escorted } from "viewer/draw/palette.js";
import { placed } from "viewer/draw/pen.js";
import { drawHull, drawPennant } from "viewer/draw/symbols.js";
import { drawEye, drawSightLine, drawSplash } from "viewer/level/draw/hits.js";
import { CONE, drawLeash, drawPursuit, LIT, NOTICED, SWEPT } from "viewer/level/draw/watch.js";
import { isLookout } from "viewer/level/model/level.js";
import { keyEntry } from "viewer/page/swatch.js";
import { drawStation } from "viewer/plans/draw/stations.js";

/** @typedef {[has: unknown, name: string, draw: (pen: Pen) => void]} Entry */

/** A swatch's pixels stand in for cells. */
const FLAT = /** @type {Camera} */ ({ scale: 1, unit: 1, toPixel: (point) => point });

/** @type {Cone} */
const WEDGE = { point: [-21, 0], heading: 0, arc: 38, reach: 42, minReach: 0 };
/** @type {Cone} */
const RING = { point: [0, 0], heading: 0, arc: 360, reach: 14, minReach: 0 };
/** @type {[Point, Point]} */
const ACROSS = [
  [-24, 0],
  [24, 0],
];

/** @type {(replay: Replay) => HTMLElement[]} */
export function levelKey(replay) {
  const entries = [...ofCones(replay), ...ofGuards(replay), ...ofGoals(replay)];
  return entries.flatMap(([has, name, draw]) => (has ? keyEntry(name, draw) : []));
}

/** @type {(replay: Replay) => Entry[]} */
function ofCones(replay) {
  const { pieces, kinds } = replay;
  const armed = pieces
    .map(({ kind }) => kinds[kind])
    .filter((it) => it.role === "unit" && it.reach);
  /** @type {(cone: Cone, style: Parameters<typeof drawCone>[5]) => (pen: Pen) => void} */
  const cone = (shape, style) => (pen) =>
    drawCone(pen, FLAT, shape, null, liveriesOf(replay)[1], style);
  const shape = armed.some(({ arc }) => arc < 360) ? WEDGE : RING;
  /** @param {Pen} pen */
  const drawSweep = (pen) => {
    cone({ ...WEDGE, point: [0, 14], heading: -Math.PI / 2, reach: 27, arc: 150 }, SWEPT)(pen);
    cone({ ...WEDGE, point: [0, 14], heading: -1.1, reach: 27 }, CONE)(pen);
  };
  return [
    [armed.length, "sees and fires", cone(shape, CONE)],
    [armed.length, "has a target", cone(shape, LIT)],
    [armed.some((it) => it.min_reach), "least range", cone({ ...RING, minReach: 6 }, CONE)],
    [pieces.some((it) => it.orders?.sweep && kinds[it.kind].arc < 360), "sweep", drawSweep],
    [armed.some((it) => it.splash), "splash", (pen) => drawSplash(pen, [0, 0], 14, 0.2, 0.8)],
    [
      armed.some((it) => isLookout(replay, it)),
      "sees only",
      (pen) => drawSightLine(pen, ...ACROSS, 1),
    ],
    [pieces.some((it) => it.orders?.chase), "chases within", cone(shape, NOTICED)],
  ];
}

/** @type {(replay: Replay) => Entry[]} */
function ofGuards(replay) {
  const { pieces, kinds } = replay;
  const livery = liveriesOf(replay)[1];
  const chases = pieces.some(({ orders }) => orders?.chase);
  return [
    [chases, "chase", (pen) => drawPursuit(pen, ...ACROSS, 0, livery, 1)],
    [chases, "leash", (pen) => drawLeash(pen, [0, 0], [10, -6], 14, livery, 0.8)],
    [
      pieces.some(({ orders }) => orders?.patrol.length),
      "patrol",
      (pen) => drawPatrol(pen, FLAT, ACROSS, livery, 0.8),
    ],
    [
      pieces.some(({ kind }) => kinds[kind].emblem === "tower"),
      "tower",
      (pen) => drawTower(pen, 32, livery, 0),
    ],
  ];
}

/** @type {(replay: Replay) => Entry[]} */
function ofGoals(replay) {
  const livery = liveriesOf(replay)[0];
  return [
    [replay.escorted >= 0, "escorted", (pen) => drawHull(pen, 36, escorted(livery))],
    [
      replay.events.some(({ kind }) => kind === "captured"),
      `taken ${replay.kinds.find(({ emblem }) => emblem === "pennant")?.name}`,
      (pen) => placed(pen, [-6, 11], 0, () => drawPennant(pen, 23, 1, livery.hull)),
    ],
    [replay.alarm, "seen", (pen) => drawEye(pen, 13)],
    [
      replay.plans?.profiles.some(({ plan }) => plan?.stops.length),
      "station",
      (pen) => drawStation(pen, "1", 1.1),
    ],
  ];
}
