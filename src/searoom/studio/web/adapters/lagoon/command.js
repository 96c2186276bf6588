/** Turns a person's clicks and keys into Lagoon's orders. */

/** @import { War } from "studio/adapters/lagoon/war.js" */
/** @import { Board, Press } from "studio/board.js" */
/** @import { Body } from "viewer/battle/model/battle.js" */
/** @import { Point } from "viewer/model/types.js" */
import { aimAt, siteAt } from "studio/adapters/lagoon/siting.js";
import { isQueued } from "studio/adapters/lagoon/war.js";
import { ask } from "studio/link.js";
import { toast } from "studio/notices.js";
import { panBy } from "studio/play/panning.js";
import { Selection } from "studio/play/selection.js";
import { targetsOf } from "viewer/battle/draw/pieces.js";
import { distance, nearestTo } from "viewer/draw/pen.js";

/** Cells from a remembered building's edge within which a click means it. */
const SLACK = 0.5;
const NO_SHIPS = "Select some of your ships first: drag a box round them.";

/** @param {Body[]} bodies */
const shipsAmong = (bodies) =>
  bodies.flatMap(({ kind, index }) => (kind.role === "unit" ? index : []));

export class Command {
  /** @type {number | "attack" | null} what the next click does: build or use a kind, or attack-move */
  armed = null;
  /** @type {Set<string>} the sorts of order given so far */
  given = new Set();

  /**
   * @param {War} war
   * @param {Board} board
   */
  constructor(war, board) {
    this.war = war;
    this.board = board;
    this.selection = new Selection(war.stage.game_id);
    board.hands = {
      press: (press) => this.#press(press),
      drag: (press) => this.selection.drag(press),
      release: () =>
        this.selection.end(this.#candidates().filter(({ side }) => side === war.stage.seat)),
    };
  }

  get chosen() {
    return this.war.own.filter(({ index }) => this.selection.ids.has(index));
  }

  /** The one under the pointer. */
  get cell() {
    return this.board.pointer && this.board.cellOf(this.board.pointer);
  }

  get #ships() {
    return shipsAmong(this.chosen);
  }

  /**
   * Queue a ship or research, at a selected maker if one can; or take up a building or an ability.
   * @param {number} kind
   */
  buy(kind) {
    const obstacle = this.war.obstacleTo(kind);
    const makers = this.war.makersOf(kind);
    const maker = makers.find(({ index }) => this.selection.ids.has(index)) ?? makers[0];
    if (obstacle) toast(`${obstacle}.`);
    else if (isQueued(this.war.stage.kinds[kind])) this.#give("train", [maker.index], { kind });
    else this.armed = kind;
    this.board.invalidate();
  }

  /** @type {(yard: number, kind: number) => void} */
  cancel(yard, kind) {
    this.#give("cancel", [yard], { kind });
  }

  /**
   * Take a press on the chart or the minimap, and say whether it was meant as an order.
   * @param {Pick<Press, "point" | "isOrder" | "adds">} press
   * @param {number | undefined} enemy the id of the one under it
   */
  orderAt(press, enemy) {
    const { armed } = this;
    if (typeof armed === "number") {
      if (press.isOrder) this.armed = null;
      else this.#place(armed, press);
    } else if (press.isOrder || armed === "attack") this.#send(press.point, enemy);
    else return false;
    return true;
  }

  /**
   * What a right click means: ships go or attack, and yards send their ships there.
   * @type {(point: Point, target?: number) => void}
   */
  #send(point, target) {
    const isAtEnemy = this.war.remembered.some(
      (it) => distance(it.point, point) <= it.kind.radius + SLACK,
    );
    const fights = this.armed === "attack" || isAtEnemy;
    const yards = this.chosen.flatMap(({ kind, index }) => (kind.produces ? index : []));
    this.armed = null;
    if (this.#ships.length && target !== undefined) this.#give("attack", this.#ships, { target });
    else if (this.#ships.length)
      this.#give(fights ? "attack_move" : "move", this.#ships, { point });
    else if (yards.length) this.#give("rally", yards, { point });
    else toast(NO_SHIPS);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const { own } = this.war;
    const group = this.selection.groupKey(
      event,
      own.map(({ index }) => index),
    );
    const key = event.ctrlKey || event.metaKey || event.altKey ? "" : event.key.toUpperCase();
    const fleet = shipsAmong(own);
    /** @type {Record<string, () => unknown>} */
    const acts = {
      A: () => (this.#ships.length ? Object.assign(this, { armed: "attack" }) : toast(NO_SHIPS)),
      S: () => (this.#ships.length ? this.#give("stop", this.#ships, {}) : toast(NO_SHIPS)),
      F: () => (fleet.length ? this.selection.set(fleet) : toast("You have no ships. Train some.")),
      H: () => this.board.camera.lookAt((own.find(({ kind }) => kind.vital) ?? own[0]).point),
      ESCAPE: () =>
        this.armed === null ? this.selection.set([]) : Object.assign(this, { armed: null }),
    };
    if (group === "again" && this.chosen.length) this.board.camera.lookAt(this.chosen[0].point);
    acts[key]?.();
    return Boolean(group) || key in acts || panBy(this.board, event.key);
  }

  #candidates() {
    const bodies = this.war
      .battleNow(this.board.camera)
      .present.filter(({ kind }) => kind.role !== "site");
    return targetsOf(this.board.camera, bodies);
  }

  /** @param {Press} press */
  #press(press) {
    const enemies = this.#candidates().filter(({ side }) => side === 1 - this.war.stage.seat);
    if (!this.orderAt(press, nearestTo(enemies, press.pixel)?.index)) this.selection.begin(press);
  }

  /** @type {(kind: number, press: Pick<Press, "point" | "adds">) => void} */
  #place(kind, press) {
    const [{ war }, point] = [this, this.board.cellOf(press.point)];
    const obstacle = war.obstacleTo(kind);
    const aim = war.stage.kinds[kind].role === "ability" ? aimAt(war, kind, point) : null;
    const objection = obstacle ? `${obstacle}.` : (aim ?? siteAt(war, kind, point)).objection;
    if (objection) return toast(objection);
    this.armed = press.adds && !aim ? kind : null;
    const maker = aim?.caster ?? war.makersOf(kind)[0];
    this.#give(aim ? "use" : "build", [maker.index], { kind, point });
    return undefined;
  }

  /** @type {(action: string, units: number[], terms: object) => Promise<void>} */
  async #give(action, units, terms) {
    this.given.add(action);
    await ask("order", { order: { action, units, ...terms } });
  }
}
