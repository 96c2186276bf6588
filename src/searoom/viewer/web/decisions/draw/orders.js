/** A decision on the sea: a pin for each objective, and an arrow from each group to its own. */

/** @import { BattleScene } from "viewer/battle/draw/layers.js" */
/** @import { Objective } from "viewer/decisions/model/decisions.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Layer } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Group, Point } from "viewer/model/types.js" */
import { drawLabel } from "viewer/draw/label.js";
import { CARD, FAINT_INK, font, GOLD, INK } from "viewer/draw/palette.js";
import {
  bearing,
  circle,
  distance,
  faded,
  fill,
  placed,
  polyline,
  stroke,
  write,
} from "viewer/draw/pen.js";

/** Pixels. */
export const PIN_RADIUS = 10.5;
const STALK = 21;

/** The opacity of what does not concern the objective in focus. */
const DIMMED = 0.3;

/**
 * Where each pin's head goes. Tasks lean their own ways, since one place may serve several.
 * @type {(camera: Camera, objective: Objective) => Point}
 */
export function pinOf(camera, { point, goal }) {
  const lean = { attack: -0.6, defend: 1.7, capture: 0.6, scout: 2.7 }[String(goal.task)] ?? -1.7;
  const [x, y] = camera.toPixel(point);
  const [right, down] = [Math.sin(lean), -Math.cos(lean)].map((it) => it * STALK * camera.unit);
  return [x + right, y + down];
}

/** @type {Layer<BattleScene>} */
export function drawOrders(pen, camera, { replay, decision, objectives, focus }) {
  if (!decision) return;
  const focused = objectives.find(({ index }) => index === focus);
  /** @type {(draw: (objective: Objective) => void) => void} */
  const forEach = (draw) => {
    // What is chosen goes on top of the rest, and what is in focus on top of that.
    const height = (/** @type {Objective} */ it) => +it.goal.chosen + 2 * +(it === focused);
    for (const objective of objectives.toSorted((one, other) => height(one) - height(other))) {
      pen.globalAlpha = focused && objective !== focused ? DIMMED : 1;
      draw(objective);
    }
    pen.globalAlpha = 1;
  };
  /** @type {(objective: Objective) => Group[]} */
  const groupsOf = ({ index }) => decision.groups.filter(({ goal }) => goal === index);
  forEach((objective) => {
    for (const group of groupsOf(objective)) drawArrow(pen, camera, group, objective.point);
  });
  forEach((objective) => drawPin(pen, camera, objective));
  for (const { point, count, kind } of focused ? groupsOf(focused) : []) {
    const [x, y] = camera.toPixel(point);
    drawLabel(pen, camera, `${count} ${replay.kinds[kind].name}`, [x, y + 20 * camera.unit]);
  }
}

/** @type {(pen: Pen, camera: Camera, objective: Objective) => void} */
function drawPin(pen, camera, objective) {
  const { unit } = camera;
  const { chosen } = objective.goal;
  const [foot, head] = [camera.toPixel(objective.point), pinOf(camera, objective)];
  const line = chosen ? INK : FAINT_INK;
  polyline(pen, [foot, head]);
  stroke(pen, line, 1.4 * unit);
  circle(pen, foot, 2.2 * unit);
  fill(pen, line);
  circle(pen, head, PIN_RADIUS * unit);
  fill(pen, chosen ? GOLD : faded(CARD, 0.92));
  stroke(pen, line, (chosen ? 1.6 : 1) * unit, chosen ? [] : [2.5 * unit, 2 * unit]);
  const type = font((objective.tag.length > 2 ? 9 : 11) * unit, chosen ? 700 : 400);
  write(pen, objective.tag, [head[0], head[1] + 0.5], type, INK);
}

/**
 * The disc at its tail tells how many units go.
 * @type {(pen: Pen, camera: Camera, group: Group, point: Point) => void}
 */
function drawArrow(pen, camera, group, point) {
  const { unit } = camera;
  const [tail, tip] = [camera.toPixel(group.point), camera.toPixel(point)];
  const length = distance(tail, tip) / unit - 4;
  const half = Math.min(0.5 + 0.3 * Math.sqrt(group.count), 2);
  if (length > 14) {
    placed(pen, tail, bearing(tail, tip), () => {
      pen.scale(unit, unit);
      traceArrow(pen, length, half);
      stroke(pen, faded(CARD, 0.85), 2.2);
      fill(pen, INK);
    });
  }
  circle(pen, tail, Math.max(7.5, 6.5 * unit));
  stroke(pen, CARD, 2 * unit);
  fill(pen, INK);
  write(pen, String(group.count), [tail[0], tail[1] + 0.5], font(9 * unit, 700), GOLD);
}

/** @type {(pen: Pen, length: number, half: number) => void} */
export function traceArrow(pen, length, half) {
  /** @type {(side: number) => Point[]} */
  const edge = (side) => [
    [0, side * half],
    [length - 9, side * half],
    [length - 11, side * (half + 4)],
  ];
  polyline(pen, [...edge(1), [length, 0], ...edge(-1).reverse()]);
}
