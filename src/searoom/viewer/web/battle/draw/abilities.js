/** Abilities at work: a circle with marks of what it does, in a ring that runs down with its time. */

/** @import { Body } from "viewer/battle/model/battle.js" */
/** @import { Emblem } from "viewer/battle/model/looks.js" */
/** @import { Layer } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
/** @import { Scene } from "viewer/page/view.js" */
import { drawEmblem } from "viewer/battle/draw/buildings.js";
import { isEffect } from "viewer/battle/model/battle.js";
import { CARD, FIRE, font, GOLD } from "viewer/draw/palette.js";
import { circle, faded, fill, placed, stroke, TURN, write } from "viewer/draw/pen.js";
import { drawBurst } from "viewer/draw/symbols.js";

const GREY = "#55565a";
const GREEN = "#1d8a55";
const MARKS = 9;
const GOLDEN_ANGLE = 2.4;

/**
 * Each one's colour, and its mark about the origin.
 * @type {Partial<Record<Emblem, [string, (pen: Pen, radius: number) => void]>>}
 */
const STYLES = {
  burst: [FIRE, (pen, radius) => drawBurst(pen, 0.22 * radius)],
  cross: [GREEN, (pen, radius) => drawEmblem(pen, "cross", 0.28 * radius, GREEN)],
  cloud: [GREY, drawPuff],
};

/** @type {Layer<Scene>} */
export function drawEffects(pen, camera, { battle, calm, pace }) {
  const cycles = calm ? 0 : battle.time * pace.shellsPerSecond;
  for (const effect of battle.present.filter(isEffect)) {
    const radius = effect.kind.radius * camera.scale;
    placed(pen, camera.toPixel(effect.point), 0, () => {
      drawMarks(pen, effect.look.emblem, radius, cycles);
      drawRing(pen, effect, radius, camera.unit);
    });
  }
}

/**
 * Over the pieces, which crowd where abilities are used.
 * @type {Layer<Scene>}
 */
export function drawEffectNames(pen, camera, { battle }) {
  const line = 15 * camera.unit;
  /** @type {Point[]} */
  const taken = [];
  for (const { kind, point, livery, side } of battle.present.filter(isEffect)) {
    // Circles often coincide. The first side's names go above them, and each finds a free line.
    const [x, y] = camera.toPixel(point);
    const way = side ? 1 : -1;
    let at = y + way * (kind.radius * camera.scale + 0.6 * line);
    while (taken.some((it) => Math.abs(it[0] - x) < 4 * line && Math.abs(it[1] - at) < line))
      at += way;
    taken.push([x, at]);
    write(pen, kind.name, [x, at], font(12 * camera.unit, 700), livery.line, CARD);
  }
}

/** @type {(pen: Pen, emblem: Emblem, radius: number, cycles: number) => void} */
function drawMarks(pen, emblem, radius, cycles) {
  const [colour, drawMark] = STYLES[emblem] ?? [GOLD, () => {}];
  circle(pen, [0, 0], radius);
  fill(pen, faded(colour, emblem === "cloud" ? 0.55 : 0.22));
  for (let mark = 0; mark < MARKS; mark++) {
    const [away, angle] = [0.72 * radius * Math.sqrt((mark + 0.5) / MARKS), mark * GOLDEN_ANGLE];
    const swell = 0.8 + 0.2 * Math.sin(TURN * cycles + 2 * angle);
    placed(pen, [away * Math.cos(angle), away * Math.sin(angle)], 0, () =>
      drawMark(pen, swell * radius),
    );
  }
}

/** @type {(pen: Pen, radius: number) => void} */
function drawPuff(pen, radius) {
  circle(pen, [0, 0], 0.34 * radius);
  fill(pen, faded(CARD, 0.22));
  stroke(pen, faded(GREY, 0.35), 1);
}

/** @type {(pen: Pen, effect: Body, radius: number, unit: number) => void} */
function drawRing(pen, { livery, progress }, radius, unit) {
  circle(pen, [0, 0], radius);
  stroke(pen, livery.line, unit);
  pen.beginPath();
  pen.arc(0, 0, radius, -TURN / 4, (progress - 0.25) * TURN);
  stroke(pen, livery.line, 4 * unit);
  stroke(pen, livery.hull, 2 * unit);
}
