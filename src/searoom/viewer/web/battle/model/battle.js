/** Turns recorded frames into the state of the battle at any instant. */

import { BOAT_LIVERIES, escorted, LIVERIES, liveryOf } from "viewer/draw/palette.js";
/** @import { Look } from "viewer/battle/model/looks.js" */
/** @import { Livery } from "viewer/draw/palette.js" */
/** @import { Kind, Piece, Point, Replay } from "viewer/model/types.js" */
import { isLevel } from "viewer/level/model/level.js";
import { blendAt, headingAt, pointAt, positionAt, valueAt } from "viewer/model/tracks.js";

/**
 * @typedef {object} Body A piece at one instant.
 * @property {number} index its place in `Replay.pieces`
 * @property {Piece} piece
 * @property {Kind} kind
 * @property {Look} look
 * @property {number} side
 * @property {Livery} livery
 * @property {Point} point
 * @property {number} heading radians from east, towards south
 * @property {number} health a share of full health
 * @property {number} progress
 * @property {number} target
 * @property {number | null} lostAt seconds; null while it is there
 * @property {boolean} [isHidden] it is a site or a deposit out of sight, so only its place is sure
 * @property {number} [seenSince] the frame in which it came into sight, in one side's view
 * @property {boolean} [isStalled] it is an unfinished building that is not rising
 */

/**
 * @typedef {object} Battle
 * @property {number} time
 * @property {number} frame the last frame at or before `time`
 * @property {Body[]} present
 * @property {Body[]} lost
 * @property {Map<number, Body>} byIndex of those present
 */

/** A larger change in one frame is a capture that starts over, and must not be smoothed. */
const PROGRESS_JUMP = 0.5;

const SKIRMISH_SECONDS = 55;

/**
 * A level, or a battle that must end so soon, is watched at its own pace, and timed in tenths of a second.
 * @param {Replay} replay
 */
export const isSkirmish = (replay) =>
  !replay.plans && (isLevel(replay) || replay.time_limit <= SKIRMISH_SECONDS);

/**
 * The sides' colours. A level has the same on every page.
 * @type {(replay: Replay) => Livery[]}
 */
export const liveriesOf = (replay) => (replay.plans || isLevel(replay) ? BOAT_LIVERIES : LIVERIES);

/** @type {(replay: Replay, index: number, side?: number) => Livery} */
export function liveryOfPiece(replay, index, side = replay.pieces[index].side[0]) {
  const livery = liveriesOf(replay)[side] ?? liveryOf(side);
  return index === replay.escorted ? escorted(livery) : livery;
}

/** @type {(replay: Replay, looks: Look[], time: number) => Battle} */
export function battleAt(replay, looks, time) {
  const position = positionAt(replay.times, time);
  const bodies = replay.pieces.flatMap((piece, index) =>
    piece.first_frame <= position ? bodyAt(replay, looks, index, position) : [],
  );
  const present = bodies.filter((body) => body.lostAt === null);
  return {
    time,
    frame: Math.floor(position),
    present,
    lost: bodies.filter((body) => body.lostAt !== null),
    byIndex: new Map(present.map((body) => [body.index, body])),
  };
}

/** @type {(body: Body) => boolean} */
export const isUnfinished = ({ kind, progress }) => kind.role === "building" && progress < 1;

/**
 * An ability at work.
 * @type {(body: Body) => boolean}
 */
export const isEffect = ({ kind }) => kind.role === "ability";

/**
 * The seat that is part of the way to taking a site, or -1.
 * @param {Body} site
 */
export function captorOf({ progress }) {
  if (progress === 0 || Math.abs(progress) >= 1) return -1;
  return progress > 0 ? 0 : 1;
}

/** @type {(replay: Replay, looks: Look[], index: number, position: number) => Body} */
function bodyAt(replay, looks, index, position) {
  const { pieces, kinds, times } = replay;
  const piece = pieces[index];
  const kind = kinds[piece.kind];
  const age = position - piece.first_frame;
  const frame = Math.floor(age);
  const side = valueAt(piece.side, frame);
  const lostFrame = piece.lost_frame ?? Infinity;
  // Fast play would hide a shot that did not show on both sides of its record.
  const shotFrames = isSkirmish(replay) ? [frame + 1] : [frame + 1, frame];
  return {
    index,
    piece,
    kind,
    look: looks[piece.kind],
    side,
    livery: liveryOfPiece(replay, index, side),
    point: pointAt(piece, age),
    heading: headingAt(piece, age),
    health: Math.max(0, blendAt(piece.health, age)) / (kind.full_health || 1),
    progress: progressAt(piece.progress, age),
    target: shotFrames.map((at) => valueAt(piece.target, at)).find((it) => it >= 0) ?? -1,
    lostAt: lostFrame <= position ? times[lostFrame] : null,
    isStalled: kind.stalls && isStalledAt(replay, piece, piece.first_frame + frame),
  };
}

/**
 * It has been hit, say, or waits for a builder.
 * @type {(replay: Replay, piece: Piece, frame: number) => boolean}
 */
function isStalledAt({ times, kinds }, { kind, progress, first_frame }, frame) {
  // Progress is recorded in hundredths, so a slow building takes a while to show any.
  const since = times[frame] - Math.max(1, kinds[kind].build_time / 30);
  const before = Math.floor(positionAt(times, since));
  const [then, now] = [before, frame].map((at) => valueAt(progress, at - first_frame));
  return before >= first_frame && before < frame && now < 1 && now === then;
}

/** @type {(track: number[], age: number) => number} */
function progressAt(track, age) {
  const [now, next] = [0, 1].map((ahead) => valueAt(track, Math.floor(age) + ahead));
  return Math.abs(next - now) > PROGRESS_JUMP ? now : blendAt(track, age);
}
