/** Answers "why here?" beside the pointer: a cell's value, and each entity's part in it. */

/** @import { Scene } from "viewer/draw/chart.js" */
/** @import { InfluenceMap } from "viewer/model/influence.js" */
/** @import { Point, Replay } from "viewer/model/types.js" */
/** @import { View } from "viewer/page/view.js" */
import { partsAt } from "viewer/model/influence.js";
import { clamp } from "viewer/numbers.js";
import { byId, element } from "viewer/page/dom.js";
import { signed } from "viewer/page/words.js";

const MOST_PARTS = 8;

/** Pixels between the pointer and the box. */
const GAP = 20;

/** @type {(view: View) => (scene: Scene) => void} */
export function mountProbe(view) {
  const box = byId("probe");
  return ({ replay, influence, probed }) => {
    box.hidden = !probed;
    if (!influence || !probed || !view.pointer) return;
    box.replaceChildren(...explain(replay, influence, probed));
    place(box, view.pointer, view.chart.camera.canvasSize);
  };
}

/** @type {(replay: Replay, map: InfluenceMap, cell: Point) => HTMLElement[]} */
function explain(replay, map, [x, y]) {
  const parts = partsAt(replay, map, [x, y]);
  const total = map.values[y * replay.size[0] + x];
  const lines = parts
    .slice(0, MOST_PARTS)
    .map(({ entity, value }) => line("part", "span", replay.entities[entity].name, value));
  const rest = parts.slice(MOST_PARTS);
  if (rest.length) {
    const sum = rest.reduce((running, { value }) => running + value, 0);
    lines.push(line("part", "span", `${rest.length} more`, sum));
  }
  if (!parts.length) lines.push(element("p", "hint", "Nothing reaches this cell."));
  if (replay.land?.[y][x] === "#") lines.push(element("p", "hint", "Land: no boat can go here."));
  return [line("total", "b", `Cell (${x}, ${y})`, total), ...lines];
}

/** @type {(kind: string, tag: "b" | "span", name: string, value: number) => HTMLElement} */
function line(kind, tag, name, value) {
  return element("p", `${kind} spread`, element(tag, "", name), element(tag, "", signed(value, 1)));
}

/** @type {(box: HTMLElement, pointer: Point, room: Point) => void} */
function place(box, pointer, room) {
  const [left, top] = [box.offsetWidth, box.offsetHeight].map((length, axis) => {
    const fits = pointer[axis] + GAP + length <= room[axis];
    return clamp(pointer[axis] + (fits ? GAP : -GAP - length), 0, room[axis] - length);
  });
  box.style.left = `${left}px`;
  box.style.top = `${top}px`;
}
