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
import { drawBurst } from "viewer/draw/symbols.js";

const AREA = "#1d6b4a";
const PROPOSED = { ...BOAT_LIVERIES[1], line: AREA };
/** The radius of a proposed place, in hull lengths. */
const RING = 0.3;
const CHASE = "#8a4fa3";

/** @type {Layers<Scene>} */
export const LEVEL_LAYERS = {
  underLand: [],
  underBorder: [drawHardening, drawFieldsOfFire, drawOrders, drawProposedReach],
  upper: [drawCaptions, drawProposedPlaces],
};

/** @param {Boat} boat */
const liveryOf = ({ side }) => BOAT_LIVERIES[SIDES.indexOf(side)];

/** @param {Table} table */
const landOf = ({ land }) => (land.some((row) => row.includes("#")) ? land : null);

/**
 * @param {Boat} boat
 * @param {number} heading
 */
function coneOf({ at, can }, heading) {
  return { point: at, heading, arc: can.arc, reach: can.range, minReach: can.min_range };
}

/** @type {Layer<Scene>} */
function drawFieldsOfFire(pen, camera, { table, chosen, showsRanges }) {
  const land = landOf(table);
  for (const boat of boatsOf(table)) {
    const isChosen = boat.at === chosen?.at;
    if (!(showsRanges || isChosen) || boat.can.range <= boat.can.min_range) continue;
    const { can, sweep } = boat;
    const [heading, livery] = [headingOf(table, boat), liveryOf(boat)];
    const cone = coneOf(boat, heading);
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

/**
 * Return each boat that hardening would move, turn or add, with what it is now.
 * @type {(scene: Scene) => {boat: Boat, was?: Boat, heading: number}[]}
 */
function proposedIn({ table, proposal }) {
  if (!proposal) return [];
  const drawn = boatsOf(table);
  return boatsOf(proposal)
    .map((boat, index) => ({ boat, was: drawn[index], heading: headingOf(proposal, boat) }))
    .filter(({ boat, was }) => !was || distance(was.at, boat.at) || was.facing !== boat.facing);
}

/** @type {Layer<Scene>} */
function drawProposedReach(pen, camera, scene) {
  for (const { boat, was, heading } of proposedIn(scene)) {
    const style = { tint: 0.06, edge: 0.6 };
    drawCone(pen, camera, coneOf(boat, heading), landOf(scene.table), PROPOSED, style);
    if (boat.patrol.length) drawPatrol(pen, camera, boat.patrol, PROPOSED, 0.6);
    const [from, to] = [was ?? boat, boat].map(({ at }) => camera.toPixel(at));
    drawArrow(pen, from, to, RING * camera.hullLength, camera.unit);
  }
}

/** @type {Layer<Scene>} */
function drawProposedPlaces(pen, camera, scene) {
  for (const { boat, was } of proposedIn(scene)) {
    const [pixel, radius] = [camera.toPixel(boat.at), RING * camera.hullLength];
    circle(pen, pixel, radius);
    fill(pen, faded(CARD, 0.85));
    stroke(pen, AREA, 2 * camera.unit);
    write(pen, `${was ? "" : "+"}${boat.number}`, pixel, font(radius, 700), AREA);
  }
}

/** @type {(pen: Pen, from: Point, to: Point, gap: number, unit: number) => void} */
function drawArrow(pen, from, to, gap, unit) {
  const tip = distance(from, to) - gap;
  if (tip <= gap) return;
  placed(pen, from, bearing(from, to), () => {
    polyline(pen, [
      [gap, 0],
      [tip, 0],
    ]);
    stroke(pen, AREA, 2 * unit);
    polyline(pen, [
      [tip - 7 * unit, -4 * unit],
      [tip, 0],
      [tip - 7 * unit, 4 * unit],
    ]);
    stroke(pen, AREA, 2 * unit);
  });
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
