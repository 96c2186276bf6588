/** What the editor shows of a level: fields of fire, orders, parts and the marks for hardening. */

/** @import { Boat } from "studio/adapters/flag/fleets.js" */
/** @import { Table } from "studio/draw/draft.js" */
/** @import { Scene } from "studio/draw/layers.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Layer, Layers } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import {
  boatsOf,
  flagsOf,
  groupOf,
  headingOf,
  placesOf,
  RADIANS,
  SIDES,
} from "studio/adapters/flag/fleets.js";
import { drawCone, drawPatrol } from "viewer/draw/guards.js";
import { BOAT_LIVERIES, CARD, FIRE, font, INK } from "viewer/draw/palette.js";
import { circle, faded, fill, placed, stroke, write } from "viewer/draw/pen.js";
import { drawBurst } from "viewer/draw/symbols.js";

const AREA = "#1d6b4a";
const CHASE = "#8a4fa3";

/** @type {Layers<Scene>} */
export const LEVEL_LAYERS = {
  underLand: [],
  underBorder: [drawHardening, drawFieldsOfFire, drawOrders],
  upper: [drawCaptions],
};

/** @param {Boat} boat */
const liveryOf = ({ side }) => BOAT_LIVERIES[SIDES.indexOf(side)];

/** @type {Layer<Scene>} */
function drawFieldsOfFire(pen, camera, { table, chosen, showsRanges }) {
  const land = table.land.some((row) => row.includes("#")) ? table.land : null;
  for (const boat of boatsOf(table)) {
    const isChosen = boat.at === chosen?.at;
    if (!(showsRanges || isChosen) || boat.can.range <= boat.can.min_range) continue;
    const { at, can, sweep } = boat;
    const [heading, livery] = [headingOf(table, boat), liveryOf(boat)];
    const cone = { point: at, heading, arc: can.arc, reach: can.range, minReach: can.min_range };
    if (sweep && can.arc < 360) {
      const swept = { ...cone, arc: Math.min(can.arc + sweep, 360) };
      drawCone(pen, camera, swept, land, livery, { tint: 0.04, edge: 0.2 });
    }
    drawCone(pen, camera, cone, land, livery, styleOf(boat, isChosen));
    if (can.splash) drawSplash(pen, camera, boat, heading);
  }
}

/** @type {(boat: Boat, isChosen: boolean) => {tint: number, edge?: number}} */
function styleOf({ side, can }, isChosen) {
  if (isChosen) return { tint: 0.15, edge: 0.8 };
  if (side === SIDES[0]) return { tint: 0, edge: 0.2 };
  return { tint: can.arc < 360 ? 0.12 : 0.06 };
}

/**
 * As if a shot fell straight ahead, midway through its range.
 * @type {(pen: Pen, camera: Camera, boat: Boat, heading: number) => void}
 */
function drawSplash(pen, camera, { at, can }, heading) {
  placed(pen, camera.toPixel(at), heading, () => {
    pen.translate(((can.range + can.min_range) / 2) * camera.scale, 0);
    circle(pen, [0, 0], can.splash * camera.scale);
    fill(pen, faded(FIRE, 0.12));
    stroke(pen, faded(FIRE, 0.6), camera.unit, [2, 3]);
    drawBurst(pen, 5 * camera.unit);
  });
}

/** @type {Layer<Scene>} */
function drawOrders(pen, camera, { table, chosen }) {
  for (const boat of boatsOf(table)) {
    const { at, patrol, sweep, chase, leash } = boat;
    const [pixel, opacity] = [camera.toPixel(at), at === chosen?.at ? 1 : 0.6];
    if (patrol.length) drawPatrol(pen, camera, patrol, liveryOf(boat), opacity);
    if (sweep) {
      const [heading, half] = [headingOf(table, boat), (sweep / 2) * RADIANS];
      pen.beginPath();
      pen.arc(...pixel, 0.9 * camera.hullLength, heading - half, heading + half);
      stroke(pen, faded(liveryOf(boat).line, opacity), 1.5 * camera.unit);
    }
    if (!chase) continue;
    circle(pen, pixel, chase * camera.scale);
    stroke(pen, faded(CHASE, opacity), 1.3 * camera.unit);
    circle(pen, pixel, (leash ?? chase) * camera.scale);
    stroke(pen, faded(CHASE, opacity), 1.6 * camera.unit, [1.5, 4]);
  }
}

/** @type {Layer<Scene>} */
function drawHardening(pen, camera, { table }) {
  const { within, keep_off } = table.harden;
  if (within) {
    const [[x, y], [right, down]] = within.map((/** @type {Point} */ it) => camera.toPixel(it));
    pen.beginPath();
    pen.rect(x, y, right - x, down - y);
    fill(pen, faded(AREA, 0.07));
    stroke(pen, AREA, 1.5 * camera.unit, [7, 5]);
  }
  if (!keep_off) return;
  // One path, so that the circles are tinted once where they overlap.
  pen.beginPath();
  for (const start of placesOf(table, SIDES[0])) {
    pen.moveTo(...camera.toPixel(start));
    pen.arc(...camera.toPixel(start), keep_off * camera.scale, 0, 2 * Math.PI);
  }
  fill(pen, faded(INK, 0.08));
}

/** @type {Layer<Scene>} */
function drawCaptions(pen, camera, { table, chosen }) {
  /** @type {(lines: string[], at: Point, drop: number) => void} */
  const caption = (lines, at, drop) => {
    const [x, y] = camera.toPixel(at);
    const height = 12 * Math.max(camera.unit, 1);
    const fits = y + drop + height * (lines.length - 1) < camera.window.bottom;
    const top = fits ? y + drop : y - drop - height * (lines.length - 1);
    for (const [line, text] of lines.entries()) {
      const pixel = /** @type {Point} */ ([x, top + height * line]);
      write(pen, text, pixel, font(11 * camera.unit, 600), INK, faded(CARD, 0.85));
    }
  };
  // The chosen boat's are in its fields, and here would hide its handles.
  for (const boat of boatsOf(table).filter(({ at }) => at !== chosen?.at))
    caption(partsOf(table, boat), boat.at, 0.55 * camera.hullLength + 7);
  const flags = flagsOf(table);
  for (const [index, at] of flags.length > 1 ? flags.entries() : [])
    caption([`flag ${index + 1}`], at, 11);
}

/** @type {(table: Table, boat: Boat) => string[]} */
function partsOf(table, boat) {
  const [attacks, group] = [boat.side === SIDES[0], groupOf(table, boat)];
  const parts = [
    boat.type,
    attacks && table.attackers.leader === boat.number && "leader",
    attacks && table.goal.escort === boat.number && "escorted",
    group && `group ${group}`,
    !attacks && table.harden.move?.includes(boat.number) && "may move",
  ];
  return parts.filter(Boolean);
}
