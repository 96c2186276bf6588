/** Traces a smooth coastline that keeps each cell's centre on its own side of the shore. */

/** @import { Point } from "viewer/model/types.js" */
import { clamp } from "viewer/numbers.js";

/** East, south, west, north: each is a right turn from the last. */
const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

/** Cells. Land at the map's edge runs on this far, so that no shore is drawn along the border. */
const OVERHANG = 2;

/** Cells that smoothing may move the shore: too few to close a channel one cell wide. */
const LEEWAY = 0.15;

/** How far a curve's handles reach. At this value a lone cell becomes a round islet. */
const ROUNDNESS = 0.26;

/**
 * @param {string[]} land rows of "." and "#"
 * @returns {Path2D} in cells
 */
export function traceCoastline(land) {
  const path = new Path2D();
  for (const shore of shores(land)) curveThrough(path, relaxed(shore));
  return path;
}

/**
 * Every closed shore, as the midpoints of the edges between land and sea.
 * @type {(land: string[]) => Generator<Point[]>}
 */
function* shores(land) {
  const [width, height] = [land[0].length, land.length];
  /** @type {(x: number, y: number) => boolean} */
  const isLand = (x, y) => land[nearestInside(y, height)]?.[nearestInside(x, width)] === "#";
  /** @type {Set<string>} */
  const walked = new Set();
  for (let y = -OVERHANG; y < height + OVERHANG; y++) {
    for (let x = -OVERHANG; x < width + OVERHANG; x++) {
      const facesNorth = isLand(x, y) && !isLand(x, y - 1);
      if (facesNorth && !walked.has(`${x},${y}`)) yield walk(isLand, [x, y], walked);
    }
  }
}

/** @type {(place: number, length: number) => number} */
function nearestInside(place, length) {
  if (place < -OVERHANG || place >= length + OVERHANG) return -1;
  return clamp(place, 0, length - 1);
}

/**
 * Follow a shore with the sea on the left, noting each cell whose north edge it passes.
 * @type {(isLand: (x: number, y: number) => boolean, start: Point, walked: Set<string>) => Point[]}
 */
function walk(isLand, start, walked) {
  /** @type {Point[]} */
  const shore = [];
  let [x, y] = start;
  let direction = 0;
  do {
    const [aheadX, aheadY] = DIRECTIONS[direction];
    const [leftX, leftY] = DIRECTIONS[(direction + 3) % 4];
    if (direction === 0) walked.add(`${x},${y}`);
    shore.push([x + leftX / 2, y + leftY / 2]);
    // Cells that touch at a corner are joined, since no path may pass between them.
    if (isLand(x + aheadX + leftX, y + aheadY + leftY)) {
      [x, y, direction] = [x + aheadX + leftX, y + aheadY + leftY, (direction + 3) % 4];
    } else if (isLand(x + aheadX, y + aheadY)) {
      [x, y] = [x + aheadX, y + aheadY];
    } else {
      direction = (direction + 1) % 4;
    }
  } while (x !== start[0] || y !== start[1] || direction !== 0);
  return shore;
}

/**
 * Ease the steps out of a shore. A Savitzky-Golay filter, unlike a mean, spares the capes.
 * @type {(shore: Point[]) => Point[]}
 */
function relaxed(shore) {
  if (shore.length < 12) return shore;
  return shore.map((point, place) => {
    const [right, down] = [0, 1].map((axis) => {
      /** @param {number} gap */
      const pair = (gap) => around(shore, place - gap)[axis] + around(shore, place + gap)[axis];
      return (6 * pair(1) + 3 * pair(2) - 2 * pair(3) - 14 * point[axis]) / 21;
    });
    const share = LEEWAY / Math.max(LEEWAY, Math.hypot(right, down));
    return [point[0] + share * right, point[1] + share * down];
  });
}

/** @type {(path: Path2D, shore: Point[]) => void} */
function curveThrough(path, shore) {
  const reach = shore.length === 4 ? ROUNDNESS : 1 / 6;
  path.moveTo(...shore[0]);
  shore.forEach((from, place) => {
    const [before, to, after] = [-1, 1, 2].map((gap) => around(shore, place + gap));
    path.bezierCurveTo(
      from[0] + (to[0] - before[0]) * reach,
      from[1] + (to[1] - before[1]) * reach,
      to[0] - (after[0] - from[0]) * reach,
      to[1] - (after[1] - from[1]) * reach,
      ...to,
    );
  });
  path.closePath();
}

/** @type {(shore: Point[], place: number) => Point} */
const around = (shore, place) => shore[(place + shore.length) % shore.length];
