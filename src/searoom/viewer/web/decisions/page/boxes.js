/** Measures elements, so that lines can be drawn between them. */

/** @typedef {Record<"left" | "right" | "top" | "bottom" | "x" | "y", number>} Box */

/**
 * An element's edges and centre, in pixels from the corner of `frame`.
 * @type {(target: Element, frame: Element) => Box}
 */
export function boxOf(target, frame) {
  const { x, y, width, height } = target.getBoundingClientRect();
  const corner = frame.getBoundingClientRect();
  const [left, top] = [x - corner.x, y - corner.y];
  const [right, bottom] = [left + width, top + height];
  return { left, top, right, bottom, x: left + width / 2, y: top + height / 2 };
}
