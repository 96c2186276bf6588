/** Small arithmetic that every layer needs. */

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(from: number, to: number, share: number) => number} */
export const mix = (from, to, share) => from + (to - from) * share;

/**
 * The next or the previous of a ring of items. From outside the ring, its first or its last.
 * @type {(items: number[], current: number | null, direction: 1 | -1) => number | null}
 */
export function neighbour(items, current, direction) {
  const found = current === null ? -1 : items.indexOf(current);
  const place = found < 0 ? Math.min(0, -direction) : found;
  return items.at((place + direction) % items.length) ?? null;
}
