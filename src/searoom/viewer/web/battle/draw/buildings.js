/** Buildings and sites: a platform with an emblem of what it does, drawn about the origin. */

/** @import { Livery } from "viewer/draw/palette.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Emblem, Look } from "viewer/battle/model/looks.js" */
import { AMBER, CARD, GOLD, INK } from "viewer/draw/palette.js";
import { circle, faded, fill, placed, stroke } from "viewer/draw/pen.js";
import { paintHull } from "viewer/draw/symbols.js";

/**
 * Each fits a square 20 wide about the origin.
 * @type {Record<string, Path2D>}
 */
const EMBLEMS = {
  coin: new Path2D("M-7 0a7 7 0 0 1 14 0 7 7 0 0 1-14 0"),
  house: new Path2D("M0-10 10-1H7V9H2.5V2h-5V9H-7V-1h-3Z"),
  site: new Path2D("M0-10C3-5 7-1 7 3A7 7 0 0 1-7 3C-7-1-3-5 0-10Z"),
  star: new Path2D(
    "M0-11 2.6-3.6 10.5-3.4 4.2 1.4 6.5 8.9 0 4.4-6.5 8.9-4.2 1.4-10.5-3.4-2.6-3.6Z",
  ),
  anchor: new Path2D(
    "M-1.5-10h3v3h4v2.6h-4V6Q6 5.5 6.5 0H10Q9 9 0 10-9 9-10 0h3.5Q-6 5.5-1.5 6V-4.4h-4V-7h4Z",
  ),
  gun: new Path2D("M-6.5 0a6.5 6.5 0 0 1 13 0 6.5 6.5 0 0 1-13 0M0-4h16v2.8H0M0 1.2h16V4H0"),
  bolt: new Path2D("M3.5-11-7 2h6l-2.5 9L7-2.5H1Z"),
  block: new Path2D("M-6-6H6V6H-6Z"),
  flask: new Path2D("M-4.5-10h9v2.4H3V-3L9 7Q10 10 7 10H-7Q-10 10-9 7L-3-3V-7.6H-4.5Z"),
  chain: new Path2D("M-10-1.5H10v3H-10ZM-8.5-7h4V7h-4ZM-2-7h4V7h-4ZM4.5-7h4V7h-4Z"),
  arrow: new Path2D("M0-10 9 0H3.5V9h-7V0H-9Z"),
  burst: new Path2D("M0-11 2-5 8-8 5-2 11 0 5 2 8 8 2 5 0 11-2 5-8 8-5 2-11 0-5-2-8-8-2-5Z"),
  cloud: new Path2D("M-6 6a4.5 4.5 0 0 1-.5-9 6 6 0 0 1 11.5-1A5 5 0 0 1 5.5 6Z"),
  cross: new Path2D("M-3-9h6v6h6v6H3v6h-6V3h-6v-6h6Z"),
};

/**
 * @param {Pen} pen
 * @param {Look} look
 * @param {number} width pixels
 * @param {Livery} livery
 * @param {number} aim radians from east
 */
export function drawPlatform(pen, look, width, livery, aim) {
  pen.save();
  pen.scale(width, width);
  tracePlatform(pen, 1, livery);
  paintHull(pen, width, livery);
  if (look.emblem === "star") {
    tracePlatform(pen, 0.84, livery);
    stroke(pen, livery.number, 0.03);
  }
  const ranked = look.rank > 0;
  if (ranked) drawPips(pen, look.rank + 1, livery);
  placed(pen, [0, ranked ? -0.1 : 0], look.emblem === "gun" ? aim : 0, () =>
    drawEmblem(pen, look.emblem, ranked ? 0.55 : 0.66, livery.number),
  );
  pen.restore();
}

/**
 * A building rises from the bottom of a dashed outline.
 * @type {(pen: Pen, look: Look, width: number, livery: Livery, built: number) => void}
 */
export function drawConstruction(pen, look, width, livery, built) {
  tracePlatform(pen, width, livery);
  fill(pen, faded(CARD, 0.7));
  stroke(pen, livery.line, 1.2, [3, 2]);
  drawEmblem(pen, look.emblem, 0.6 * width, faded(livery.line, 0.3));
  pen.save();
  pen.beginPath();
  pen.rect(-width, (0.5 - built) * width, 2 * width, 2 * width);
  pen.clip();
  drawPlatform(pen, look, width, livery, 0);
  pen.restore();
}

/**
 * A diamond in its owner's colours, with a pip for each rank if there are several kinds of site.
 * @type {(pen: Pen, look: Look, width: number, livery: Livery) => void}
 */
export function drawSite(pen, { rank, emblem }, width, livery) {
  pen.save();
  pen.scale(width, width);
  placed(pen, [0, 0], Math.PI / 4, () => {
    pen.beginPath();
    pen.roundRect(-0.42, -0.42, 0.84, 0.84, 0.06);
    paintHull(pen, width, livery);
  });
  if (rank > 0)
    placed(pen, [0, 0.42], 0, () => drawPips(pen, rank + 1, { ...livery, number: INK }));
  drawGilt(pen, emblem, 0.029);
  pen.restore();
}

/**
 * Research or an ability, as a list shows it.
 * @type {(pen: Pen, look: Look, width: number, livery: Livery) => void}
 */
export function drawBadge(pen, { emblem }, width, livery) {
  circle(pen, [0, 0], width / 2);
  fill(pen, CARD);
  stroke(pen, livery.line, 1.2);
  drawEmblem(pen, emblem, 0.66 * width, livery.line);
}

/**
 * The ring round a forward building.
 * @type {(pen: Pen, width: number) => void}
 */
export function drawForwardRing(pen, width) {
  circle(pen, [0, 0], 0.72 * width + 2);
  stroke(pen, CARD, 4.5);
  stroke(pen, AMBER, 2.5);
}

/**
 * The sign for a pause, on the shoulder of a building that has stopped rising.
 * @type {(pen: Pen, width: number) => void}
 */
export function drawStall(pen, width) {
  const radius = Math.max(5, 0.3 * width);
  placed(pen, [0.55 * width, 0.4 * width], 0, () => {
    circle(pen, [0, 0], radius);
    fill(pen, GOLD);
    stroke(pen, INK, 1);
    pen.fillStyle = INK;
    for (const left of [-0.45, 0.15])
      pen.fillRect(left * radius, -radius / 2, 0.3 * radius, radius);
  });
}

/**
 * What marks a hero.
 * @type {(pen: Pen, width: number) => void}
 */
export const drawStar = (pen, width) => drawGilt(pen, "star", width / 20);

/** @type {(pen: Pen, emblem: Emblem, scale: number) => void} */
function drawGilt(pen, emblem, scale) {
  pen.save();
  pen.scale(scale, scale);
  pen.fillStyle = GOLD;
  pen.fill(EMBLEMS[emblem]);
  pen.strokeStyle = INK;
  pen.lineWidth = 1.5;
  pen.stroke(EMBLEMS[emblem]);
  pen.restore();
}

/** @type {(pen: Pen, width: number, livery: Livery) => void} */
function tracePlatform(pen, width, { square }) {
  pen.beginPath();
  pen.roundRect(-width / 2, -width / 2, width, width, square ? 0 : 0.36 * width);
}

/** @type {(pen: Pen, emblem: Emblem, width: number, colour: string) => void} */
export function drawEmblem(pen, emblem, width, colour) {
  pen.save();
  pen.scale(width / 20, width / 20);
  pen.fillStyle = colour;
  pen.fill(EMBLEMS[emblem]);
  pen.restore();
}

/** @type {(pen: Pen, count: number, livery: Livery) => void} */
function drawPips(pen, count, livery) {
  const pitch = Math.min(0.24, 0.66 / count);
  for (let pip = 0; pip < count; pip++) {
    circle(pen, [(pip - (count - 1) / 2) * pitch, 0.32], pitch / 3);
    fill(pen, livery.number);
  }
}
