// The rules: two equal teams fight in an open field. They know nothing of searoom.

export const [WIDTH, HEIGHT] = [32, 20];
export const [BLUE, RED] = [0, 1];
export const NOBODY = -1;
/** The seconds in a turn. */
export const TURN = 0.5;
const LAST_TURN = 80;
/** Units that are nearer than this push each other apart. */
const SPACING = 1;
const KNIGHT = { name: "knight", health: 80, hit: 12, reload: 1, reach: 1.5, speed: 3 };
const ARCHER = { name: "archer", health: 40, hit: 12, reload: 1.5, reach: 6, speed: 3 };
const TEAM = [KNIGHT, KNIGHT, ARCHER, ARCHER, ARCHER];

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {object} Unit
 * @property {number} side
 * @property {typeof KNIGHT} kind
 * @property {number} x
 * @property {number} y
 * @property {number} health
 * @property {number} cooldown The seconds until it can strike.
 * @property {number} target Its order: whom to strike, if it can.
 * @property {Point} goal Its order: where to go otherwise.
 * @property {number} struck Whom it struck in the last turn.
 * @typedef {(fight: Fight, side: number) => void} Player Gives one side's orders.
 */

/** @param {Point} a @param {Point} b */
export function distance(a, b) {
  return Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

export class Fight {
  turn = 0;
  /** @type {Unit[]} */
  units = [];
  #state;

  /** @param {number} seed All chance comes from this. */
  constructor(seed) {
    this.#state = (seed % 2147483646) + 1;
    // Near seeds give near numbers at first.
    for (let draw = 0; draw < 3; draw++) this.#random();
    for (const side of [BLUE, RED]) {
      for (const kind of TEAM) {
        const depth = 4 + 5 * this.#random();
        const goal = { x: side === BLUE ? depth : WIDTH - depth, y: 3 + 14 * this.#random() };
        const state = { health: kind.health, cooldown: 0, target: NOBODY, struck: NOBODY };
        this.units.push({ side, kind, ...goal, goal, ...state });
      }
    }
  }

  /** @param {number} side */
  living(side) {
    return this.units.filter((unit) => unit.side === side && unit.health > 0);
  }

  isOver() {
    return this.turn >= LAST_TURN || !this.living(BLUE).length || !this.living(RED).length;
  }

  isWon() {
    return this.living(BLUE).length > 0 && !this.living(RED).length;
  }

  /** Blue's lead in health. Unlike a win or a loss, it tells a near miss from a rout. */
  score() {
    return this.#healthShare(BLUE) - this.#healthShare(RED);
  }

  /** Carry out the orders. All strike at once, so that no side is first. */
  advance() {
    const acting = this.units.filter((unit) => unit.health > 0);
    for (const unit of this.units) unit.struck = this.#canStrike(unit) ? unit.target : NOBODY;
    for (const unit of acting) {
      if (unit.struck === NOBODY) {
        walk(unit);
      } else {
        this.units[unit.struck].health -= unit.kind.hit * (0.75 + 0.5 * this.#random());
        unit.cooldown = unit.kind.reload;
      }
      unit.cooldown = Math.max(unit.cooldown - TURN, 0);
    }
    spread(acting);
    this.turn++;
  }

  /** @param {Unit} unit */
  #canStrike(unit) {
    if (unit.health <= 0 || unit.cooldown > 0 || unit.target === NOBODY) return false;
    return distance(unit, this.units[unit.target]) <= unit.kind.reach;
  }

  /** @param {number} side */
  #healthShare(side) {
    const left = this.living(side).reduce((sum, unit) => sum + unit.health, 0);
    return left / TEAM.reduce((sum, kind) => sum + kind.health, 0);
  }

  /** Park and Miller's generator, from 0 to 1. */
  #random() {
    this.#state = (this.#state * 48271) % 2147483647;
    return this.#state / 2147483647;
  }
}

/** @param {Unit} unit */
function walk(unit) {
  const [length, stride] = [distance(unit, unit.goal), unit.kind.speed * TURN];
  const share = length > stride ? stride / length : 1;
  unit.x += (unit.goal.x - unit.x) * share;
  unit.y += (unit.goal.y - unit.y) * share;
}

/** @param {Unit[]} units */
function spread(units) {
  const places = units.map(({ x, y }) => ({ x, y }));
  units.forEach((unit, index) => {
    const own = places[index];
    for (const other of places) {
      const gap = distance(own, other);
      const push = gap > 0 && gap < SPACING ? (SPACING - gap) / gap / 2 : 0;
      unit.x += (own.x - other.x) * push;
      unit.y += (own.y - other.y) * push;
    }
    unit.x = Math.min(Math.max(unit.x, 0), WIDTH);
    unit.y = Math.min(Math.max(unit.y, 0), HEIGHT);
  });
}
