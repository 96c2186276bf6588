/** A live game of Lagoon, in the form that the replay's renderer draws. */

/** @import { Battle, Body } from "viewer/battle/model/battle.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Decision, Kind, Piece, Point } from "viewer/model/types.js" */
import { Berths } from "studio/adapters/lagoon/berths.js";
import { Pulse } from "studio/play/pulse.js";
import { isEffect } from "viewer/battle/model/battle.js";
import { looksOf } from "viewer/battle/model/looks.js";
import { liveryOf } from "viewer/draw/palette.js";
import { headingAt, pointAt, positionAt } from "viewer/model/tracks.js";

/**
 * @typedef {object} Terms What a person needs to know of a kind, beyond what is drawn.
 * @property {number[]} requires
 * @property {number[]} improves
 * @property {number} build_reach
 * @property {number} damage_factor
 * @property {number} armour_factor
 * @property {number} duration
 * @property {number[][]} crossings for a boom: rows of a cell, and the length, middle and direction
 */

/** @typedef {Kind & Terms} Buildable */
/** @typedef {{id: number, queue: number[], work: number, rally: Point, is_forward: boolean, is_stalled: boolean}} Yard */

/**
 * @typedef {object} Stage As studio/adapters/lagoon/stage.py gives it.
 * @property {Point} size
 * @property {string[] | null} land
 * @property {string} rule
 * @property {boolean} has_fog
 * @property {{slowdown: number, stall: number}} forward
 * @property {Buildable[]} kinds
 * @property {string[]} resources
 * @property {number} queue
 * @property {number} seat
 * @property {string} game_id
 * @property {string[]} sides
 * @property {string} opponent
 * @property {boolean} has_reasons
 * @property {boolean} shows_reasons
 * @property {Decision | null} decision the opponent's last, if its reasons are shown
 * @property {Frame} frame
 */

/**
 * @typedef {object} Frame As studio/adapters/lagoon/frames.py gives it.
 * @property {number} time
 * @property {number} speed
 * @property {boolean} is_paused
 * @property {number[][]} pieces
 * @property {number[]} sunk under fog, the ids of those that have just gone in sight
 * @property {number[]} stock
 * @property {number[]} income
 * @property {number[]} owned
 * @property {number[]} researched
 * @property {number[]} cooldowns by kind, in seconds
 * @property {string[]} obstacles why each kind cannot be bought, or ""
 * @property {Record<string, (number | null)[]>} scores by seat; fog hides the enemy's
 * @property {Yard[]} yards
 * @property {number[][]} courses
 */

/** Enough for a wake. */
const KEPT_FRAMES = 40;
const WRECK_SECONDS = 30;
const VOYAGE = /** @type {const} */ (["x", "y", "heading_x", "heading_y"]);

/** @param {Kind} kind */
export const isQueued = ({ role }) => role === "unit" || role === "research";

export class War {
  pulse = new Pulse();
  /** @type {number[]} */
  times = [];
  /** @type {Map<number, Body>} by id, as the last frame has them */
  bodies = new Map();
  /** @type {Body[]} the enemy's buildings that are out of sight, as they were last seen */
  remembered = [];
  /** @type {Body[]} */
  #lost = [];
  #berths = new Berths();

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.frame = stage.frame;
    this.looks = looksOf(stage);
  }

  get own() {
    return [...this.bodies.values()].filter((it) => it.side === this.stage.seat && !isEffect(it));
  }

  /**
   * An order is answered with the same moment again, which then replaces the last.
   * @param {Frame} frame
   */
  add(frame) {
    const isNew = frame.time !== this.times.at(-1);
    if (isNew) {
      this.pulse.beat(frame);
      this.times = [...this.times.slice(1 - KEPT_FRAMES), frame.time];
    }
    const before = this.bodies;
    this.frame = frame;
    const all = frame.pieces.map((row) => this.#bodyOf(row, before.get(row[0]), isNew));
    const { present = [], remembered = [] } = Object.groupBy(all, ({ isHidden, kind }) =>
      isHidden && kind.role !== "site" ? "remembered" : "present",
    );
    this.bodies = new Map(present.map((body) => [body.index, body]));
    this.remembered = remembered;
    const gone = [...before.values()].filter(({ index }) =>
      this.stage.has_fog ? frame.sunk.includes(index) : !this.bodies.has(index),
    );
    const wrecks = this.#lost.filter(({ lostAt }) => (lostAt ?? 0) > frame.time - WRECK_SECONDS);
    this.#lost = [...wrecks, ...gone.map((body) => ({ ...body, lostAt: frame.time }))];
  }

  /** @param {number} index */
  #yardOf(index) {
    return this.frame.yards.find(({ id }) => id === index);
  }

  /** @type {(row: number[], before: Body | undefined, isNew: boolean) => Body} */
  #bodyOf(row, before, isNew) {
    const [index, number, side, x, y, right, down, health, progress, target, hidden] = row;
    const kind = this.stage.kinds[number];
    const yard = kind.role === "building" ? this.#yardOf(index) : undefined;
    const piece = /** @type {Piece} */ ({ kind: number, is_forward: Boolean(yard?.is_forward) });
    VOYAGE.forEach((name, place) => {
      const earlier = before?.piece[name].slice(
        isNew ? 1 - KEPT_FRAMES : 0,
        isNew ? undefined : -1,
      );
      piece[name] = [...(earlier ?? []), [x, y, right, down][place]];
    });
    piece.first_frame = this.times.length - piece.x.length;
    const state = { health: health / (kind.full_health || 1), progress, target, lostAt: null };
    const [look, livery, heading] = [this.looks[number], liveryOf(side), Math.atan2(down, right)];
    const isStalled = progress < 1 && Boolean(yard?.is_stalled);
    const marks = { isHidden: Boolean(hidden), isStalled };
    return { index, piece, kind, look, side, livery, point: [x, y], heading, ...state, ...marks };
  }

  /**
   * What is drawn, and so what can be clicked.
   * @type {(camera: Camera) => Battle}
   */
  battleNow(camera) {
    const { time } = this.pulse;
    const position = positionAt(this.times, time);
    const gliding = [...this.bodies.values()].map((body) => {
      const age = Math.max(0, position - body.piece.first_frame);
      return { ...body, point: pointAt(body.piece, age), heading: headingAt(body.piece, age) };
    });
    const present = this.#berths.spread(gliding, camera, time);
    const byIndex = new Map(present.map((body) => [body.index, body]));
    return { time, frame: -1, present, lost: this.#lost, byIndex };
  }

  /**
   * The finished things that can make or use a kind, those with the shortest queues first.
   * @param {number} number
   */
  makersOf(number) {
    const queued = (/** @type {Body} */ { index }) => this.#yardOf(index)?.queue.length ?? 0;
    const kind = this.stage.kinds[number];
    const makers = this.own.filter(
      ({ piece, progress }) => progress >= 1 && kind.built_by.includes(piece.kind),
    );
    const free = makers.filter((it) => !isQueued(kind) || queued(it) < this.stage.queue);
    return free.sort((one, other) => queued(one) - queued(other));
  }

  /**
   * Say why a kind cannot be ordered now, or "". The studio has the last word.
   * @param {number} number
   */
  obstacleTo(number) {
    return this.frame.obstacles[number] || (this.makersOf(number).length ? "" : "Queues are full");
  }
}
