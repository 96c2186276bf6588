/** Answers "why here?" beside the pointer: a cell's value, and what it is made of. */

import { byId, element } from "viewer/page/dom.js";
import { placeTooltip } from "viewer/page/tooltip.js";
/** @import { Scene } from "viewer/plans/draw/layers.js" */
/** @import { InfluenceMap } from "viewer/plans/model/influence.js" */
/** @import { PlannedReplay } from "viewer/plans/model/types.js" */
/** @import { Point } from "viewer/model/types.js" */
/** @import { PlansView } from "viewer/plans/page/view.js" */
import { partsAt } from "viewer/plans/model/influence.js";
import { signed } from "viewer/plans/page/words.js";

const MOST_PARTS = 8;

/** @type {(view: PlansView) => (scene: Scene) => void} */
export function mountProbe(view) {
  const box = byId("probe");
  return ({ replay, influence, probed }) => {
    box.hidden = !probed;
    if (!influence || !probed || !view.pointer) return;
    box.replaceChildren(...explain(replay, influence, probed));
    placeTooltip(box, view.pointer, view.camera.canvasSize);
  };
}

/** @type {(replay: PlannedReplay, map: InfluenceMap, cell: Point) => HTMLElement[]} */
function explain(replay, map, [x, y]) {
  const parts = partsAt(replay, map, [x, y]);
  const total = map.values[y * replay.size[0] + x];
  // A last line that summed one part would only hide its name.
  const named = parts.length > MOST_PARTS + 1 ? MOST_PARTS : parts.length;
  const lines = parts.slice(0, named).map(({ name, value }) => line("part", "span", name, value));
  const rest = parts.slice(named);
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
