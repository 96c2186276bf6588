/** Keeps a box beside the pointer and within the chart. */

/** @import { Point } from "viewer/model/types.js" */
import { clamp } from "viewer/numbers.js";

/** Pixels between the pointer and the box. */
const GAP = 20;

/** @type {(box: HTMLElement, pointer: Point, room: Point) => void} */
export function placeTooltip(box, pointer, room) {
  const [left, top] = [box.offsetWidth, box.offsetHeight].map((length, axis) => {
    const fits = pointer[axis] + GAP + length <= room[axis];
    return clamp(pointer[axis] + (fits ? GAP : -GAP - length), 0, room[axis] - length);
  });
  box.style.left = `${left}px`;
  box.style.top = `${top}px`;
}
