/** A person's side of a flag duel. An order becomes a row of weights, as any player's is. */

/** @import { Board, Press } from "studio/board.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Scene } from "viewer/plans/draw/layers.js" */
/** @import { Point, Replay } from "viewer/model/types.js" */
import { fact, keyList } from "studio/controls.js";
import { ask } from "studio/link.js";
import { toast } from "studio/notices.js";
import { panBy } from "studio/play/panning.js";
import { Pulse } from "studio/play/pulse.js";
import { nearestTo, Selection } from "studio/play/selection.js";
import { drawChosenRing } from "viewer/draw/symbols.js";
import { button, byId, element, setText } from "viewer/page/dom.js";
import { drawPath } from "viewer/plans/draw/intent.js";
import { LAYERS } from "viewer/plans/draw/layers.js";
import { withEntities } from "viewer/plans/model/entities.js";
import { courseAt } from "viewer/plans/model/moment.js";
import { PlansView } from "viewer/plans/page/view.js";
import { activityOf } from "viewer/plans/page/words.js";

const TRACKS = /** @type {const} */ (["x", "y", "heading_x", "heading_y", "health", "target"]);
const [FIRST, THEN] = [-50, -15];
const KEYS = {
  Drag: "select boats",
  "Right-click": "give an order",
  F: "select all",
  G: "go to the flag",
  S: "hold still",
  Space: "pause",
  "Ctrl 1–9": "make a group",
  "1–9": "select it",
};

export class Duel {
  #pulse = new Pulse();
  #careful = Object.assign(element("input", ""), { type: "checkbox" });
  #showsReasons = Object.assign(element("input", ""), { type: "checkbox" });
  #roster = element("div", "figures");
  #hasOrdered = false;
  /** @type {Set<number>} */
  #ordered = new Set();
  /** @type {number[][]} */
  #rows = [];
  /** @type {Scene} */
  #scene;

  /**
   * @param {{replay: Replay, seat: number, seed: number, opponent: string}} stage
   * @param {Board} board
   */
  constructor({ replay: recorded, seat, seed, opponent }, board) {
    const replay = withEntities(recorded);
    this.selection = new Selection(seed);
    this.replay = replay;
    this.seat = seat;
    this.board = board;
    this.own = replay.entities.flatMap(({ side, plan }, n) => (plan && side === seat ? n : []));
    for (const entity of replay.entities) {
      for (const name of [...TRACKS, /** @type {const} */ ("cell")]) {
        entity[name] = replay.times.map((_, n) => entity[name][n] ?? entity[name].at(-1));
      }
    }
    const upper = [(/** @type {Pen} */ pen) => this.#drawChosen(pen), ...LAYERS.upper];
    board.open(replay, { ...LAYERS, upper }, () => this.#sceneNow());
    this.view = new PlansView(replay, board.camera, board.invalidate);
    this.#scene = this.view.sceneAt(0);
    this.selection.set(this.own);
    board.hands = {
      press: (press) => (press.isOrder ? this.#orderAt(press) : this.selection.begin(press)),
      drag: (press) => this.selection.drag(press),
      release: (press) => this.#release(press),
    };
    this.#showsReasons.addEventListener("change", () => {
      this.#chooseEnemy();
      ask("show_reasons", { is_shown: this.#showsReasons.checked });
    });
    byId("panel").replaceChildren(
      element("h3", "", `Your ${replay.sides[seat].name}`),
      this.#roster,
      element("h3", "", "Orders"),
      element(
        "p",
        "hint",
        "Boats steer by influence maps, so an order names a thing and not a place: an enemy to sink, a friend to follow, or the flag.",
      ),
      element(
        "div",
        "row",
        button(
          "plain",
          () => this.#order(replay.entities.length - 1),
          seat ? "Guard the flag" : "Take the flag",
        ),
        button("plain", () => this.#order(null), "Hold still"),
      ),
      element("label", "check", this.#careful, "New orders steer clear of other enemies"),
      element("h3", "", opponent),
      element("label", "check", this.#showsReasons, "Show its maps (click one of its boats)"),
      element("p", "hint", "Blue is where it wants to be, and orange what it avoids."),
      element("h3", "", "Keys"),
      keyList(KEYS),
    );
  }

  close() {
    this.board.hands = {};
  }

  /** @param {{shows_reasons: boolean}} stage */
  restoreReasons({ shows_reasons }) {
    if (this.#showsReasons.checked === shows_reasons) return;
    this.#showsReasons.checked = shows_reasons;
    this.#chooseEnemy();
  }

  #chooseEnemy() {
    const enemy = this.replay.entities.findIndex(({ side }) => side !== this.seat);
    this.view.choose(this.#showsReasons.checked ? enemy : null);
  }

  /** @param {any} frame */
  show(frame) {
    const { times, entities, size } = this.replay;
    const isNew = frame.time > times[times.length - 1];
    if (isNew) times.push(frame.time);
    if (isNew) this.#ordered.clear();
    this.#pulse.beat(frame);
    frame.boats.forEach((/** @type {number[]} */ values, /** @type {number} */ n) => {
      const boat = entities[n];
      if (isNew) {
        for (const [place, name] of TRACKS.entries()) boat[name].push(values[place]);
        boat.cell.push(Math.round(values[1]) * size[0] + Math.round(values[0]));
      }
      const now = { weights: [frame.weights[n]], routes: [frame.routes[n]], waypoint: [0] };
      if (boat.plan) boat.plan = { ...boat.plan, ...now };
    });
    this.#rows = frame.orders;
    this.#hasOrdered ||= this.#rows.flat().some(Boolean);
    const goal = this.seat
      ? "Keep them from the flag until time runs out."
      : "Get any boat to the flag.";
    const first = this.#hasOrdered
      ? ""
      : " Your boats are selected: right-click the flag or an enemy.";
    setText(byId("hint"), `${goal}${first}${frame.is_paused ? " Paused: press Space." : ""}`);
    this.board.invalidate();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const key = event.ctrlKey || event.metaKey ? "" : event.key.toUpperCase();
    if (key === "F") this.selection.set(this.own);
    else if (key === "G") this.#order(this.replay.entities.length - 1);
    else if (key === "S") this.#order(null);
    else if (!this.selection.groupKey(event, this.#afloat) && !panBy(this.board, event.key))
      return false;
    this.board.invalidate();
    return true;
  }

  #sceneNow() {
    if (this.#pulse.isGliding) this.board.invalidate();
    this.#scene = this.view.sceneAt(this.#pulse.time);
    const { pieces, frame } = this.#scene.moment;
    const lines = this.own.map((n, place) => {
      // A boat takes up an order when time next moves.
      const next = this.#ordered.has(n) && pieces[n].sunkAt === null;
      const target = pieces[this.#rows[place]?.indexOf(FIRST)]?.entity.name ?? "hold still";
      return fact(
        pieces[n].entity.name,
        next ? `ordered: ${target}` : activityOf(pieces[n], frame),
      );
    });
    if (lines.map((it) => it.textContent).join("") !== this.#roster.textContent)
      this.#roster.replaceChildren(...lines);
    return this.#scene;
  }

  get #afloat() {
    return this.own.filter((n) => this.#scene.moment.pieces[n].sunkAt === null);
  }

  #candidates() {
    const { camera } = this.board;
    const reach = Math.max(14, 0.6 * camera.hullLength);
    const present = this.#scene.moment.pieces.filter(({ sunkAt }) => sunkAt === null);
    return present.map(({ index, point }) => ({
      id: index,
      pixel: camera.toPixel(point),
      reach,
      kind: 0,
      isBoat: true,
    }));
  }

  /** The flag's cloth flies above its cell, to either side. */
  #pennant() {
    const { camera } = this.board;
    const id = this.replay.entities.length - 1;
    const [x, y] = camera.toPixel(this.#scene.moment.pieces[id].point);
    const height = Math.max(20 * camera.unit, 0.8 * camera.hullLength);
    return { id, pixel: /** @type {Point} */ ([x, y - 0.75 * height]), reach: 0.85 * height };
  }

  /** @param {Press} press */
  #release({ pixel, isOrder }) {
    const clicked = nearestTo(this.#candidates(), pixel);
    const isEnemy =
      clicked && !this.own.includes(clicked.id) && this.replay.entities[clicked.id].plan;
    const before = [...this.selection.ids];
    this.selection.end(this.#candidates().filter(({ id }) => this.own.includes(id)));
    if (isOrder || !isEnemy || !this.#showsReasons.checked) return;
    this.selection.set(before);
    this.view.choose(clicked.id);
  }

  /** @param {Press} press */
  #orderAt({ pixel }) {
    const target = nearestTo([...this.#candidates(), this.#pennant()], pixel);
    if (target) this.#order(target.id);
    else toast("Right-click an enemy, a friend or the flag.");
  }

  /**
   * Once its target has sunk, a boat makes for the flag.
   * @param {number | null} target
   */
  #order(target) {
    if (!this.#afloat.some((n) => this.selection.ids.has(n)))
      return toast("Select some of your boats first.");
    const row = this.replay.entities.map(({ kind }, n) => {
      if (target === null) return 0;
      if (n === target) return FIRST;
      return kind === "site" ? THEN : 0;
    });
    const weights = this.own.map((n) => (this.selection.ids.has(n) ? row : null));
    for (const boat of this.selection.ids) this.#ordered.add(boat);
    return ask("order", { order: { weights, steers_clear: this.#careful.checked } });
  }

  /** @param {Pen} pen */
  #drawChosen(pen) {
    const { camera } = this.board;
    const { afloat, frame } = this.#scene.moment;
    for (const chosen of afloat.filter(({ index }) => this.selection.ids.has(index))) {
      drawPath(pen, camera, { ...this.#scene, chosen, course: courseAt(chosen, frame) });
      drawChosenRing(
        pen,
        camera.toPixel(chosen.point),
        0.62 * camera.hullLength,
        0.7 * camera.unit,
      );
    }
    this.selection.drawBox(pen);
  }
}
