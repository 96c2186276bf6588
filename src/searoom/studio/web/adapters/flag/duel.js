/** A person's side of a flag duel. An order becomes a row of weights, as any player's is. */

/** @import { Board, Press } from "studio/board.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { PlannedReplay, Point } from "viewer/model/types.js" */
/** @import { PlansScene } from "viewer/plans/draw/layers.js" */
import { keyList } from "studio/controls.js";
import { ask } from "studio/link.js";
import { toast } from "studio/notices.js";
import { panBy } from "studio/play/panning.js";
import { Pulse } from "studio/play/pulse.js";
import { Selection } from "studio/play/selection.js";
import { targetsOf } from "viewer/battle/draw/pieces.js";
import { nearestTo } from "viewer/draw/pen.js";
import { drawChosenRing } from "viewer/draw/symbols.js";
import { valueAt } from "viewer/model/tracks.js";
import { button, byId, element, fact, hint, setText } from "viewer/page/dom.js";
import { drawPath } from "viewer/plans/draw/intent.js";
import { LAYERS } from "viewer/plans/draw/layers.js";
import { pennantHeight } from "viewer/plans/draw/sites.js";
import { activityOf, courseAt } from "viewer/plans/model/entities.js";
import { PlansView } from "viewer/plans/page/view.js";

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
  #careful = element("input", { type: "checkbox" });
  #showsReasons = element("input", { type: "checkbox" });
  #roster = element("div", "figures");
  #hasOrdered = false;
  /** @type {Set<number>} */
  #ordered = new Set();
  /** @type {number[][]} */
  #rows = [];
  /** @type {PlansScene} */
  #scene;

  /**
   * @param {{replay: PlannedReplay, seat: number, game_id: string, opponent: string}} stage
   * @param {Board} board
   */
  constructor({ replay, seat, game_id, opponent }, board) {
    this.selection = new Selection(game_id);
    this.replay = replay;
    this.seat = seat;
    this.board = board;
    this.profiles = replay.plans.profiles;
    const isSite = (/** @type {number} */ n) => replay.kinds[replay.pieces[n].kind].role === "site";
    const all = [...replay.pieces.keys()];
    this.flags = all.filter(isSite);
    /** An order has a row for each of these, though guards keep their own orders. */
    this.fleet = all.filter((n) => replay.pieces[n].side[0] === seat && !isSite(n));
    this.own = this.fleet.filter((n) => this.profiles[n].plan);
    const theFlag = this.flags.length > 1 ? "the flags" : "the flag";
    const whole = (/** @type {number[]} */ track) => replay.times.map((_, n) => valueAt(track, n));
    for (const piece of replay.pieces) for (const name of TRACKS) piece[name] = whole(piece[name]);
    for (const { orders } of replay.pieces) if (orders) orders.quarry = whole(orders.quarry);
    for (const it of this.profiles) [it.cell, it.turn] = [whole(it.cell), whole(it.turn ?? [0])];
    if (replay.alarm) replay.alarm.seen = whole(replay.alarm.seen);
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
        button("plain", () => this.#order(this.flags), `${seat ? "Guard" : "Take"} ${theFlag}`),
        button("plain", () => this.#order([]), "Hold still"),
      ),
      element("label", "check", this.#careful, "New orders steer clear of other enemies"),
      element("h3", "", opponent),
      element("label", "check", this.#showsReasons, "Show its maps (click one of its boats)"),
      hint("Blue is where it wants to be, and orange what it avoids."),
      element("h3", "", "Keys"),
      keyList(KEYS),
    );
  }

  /** @param {{shows_reasons: boolean}} stage */
  restoreReasons({ shows_reasons }) {
    if (this.#showsReasons.checked === shows_reasons) return;
    this.#showsReasons.checked = shows_reasons;
    this.#chooseEnemy();
  }

  #chooseEnemy() {
    const enemy = this.replay.pieces.findIndex(
      ({ side }, n) => side[0] !== this.seat && this.profiles[n].plan,
    );
    this.view.choose(this.#showsReasons.checked && enemy >= 0 ? enemy : null);
  }

  /** @param {any} frame */
  show(frame) {
    const { times, pieces, size, alarm } = this.replay;
    const isNew = frame.time > times[times.length - 1];
    if (isNew) times.push(frame.time);
    if (isNew) this.#ordered.clear();
    if (isNew) alarm?.seen.push(frame.seen);
    for (const [place, n] of this.flags.entries())
      if (!frame.flags[place]) pieces[n].lost_frame ??= times.length - 1;
    this.#pulse.beat(frame);
    frame.boats.forEach((/** @type {number[]} */ values, /** @type {number} */ n) => {
      const [piece, boat] = [pieces[n], this.profiles[n]];
      if (isNew) {
        for (const [place, name] of TRACKS.entries()) piece[name].push(values[place]);
        boat.cell.push(Math.round(values[1]) * size[0] + Math.round(values[0]));
        boat.turn?.push(frame.turns[n]);
        piece.orders?.quarry.push(frame.quarries[n]);
        if (piece.health[times.length - 1] <= 0) piece.lost_frame ??= times.length - 1;
      }
      const now = { weights: [frame.weights[n]], routes: [frame.routes[n]], waypoint: [0] };
      if (boat.plan) boat.plan = { ...boat.plan, ...now };
    });
    this.#rows = frame.orders;
    this.#hasOrdered ||= this.#rows.flat().some(Boolean);
    const goal = this.#goalAt(frame);
    const first = this.#hasOrdered
      ? ""
      : " Your boats are selected: right-click the flag or an enemy.";
    setText(byId("hint"), `${goal}${first}${frame.is_paused ? " Paused: press Space." : ""}`);
    this.board.invalidate();
  }

  /** @param {{seen: number}} frame */
  #goalAt({ seen }) {
    const { goal, alarm } = this.replay;
    if (goal) return alarm ? `${goal} Seen so far: ${seen.toFixed(1)} s.` : goal;
    return this.seat ? "Keep them from the flag until time runs out." : "Get any boat to the flag.";
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const key = event.ctrlKey || event.metaKey ? "" : event.key.toUpperCase();
    if (key === "F") this.selection.set(this.own);
    else if (key === "G") this.#order(this.flags);
    else if (key === "S") this.#order([]);
    else if (!this.selection.groupKey(event, this.#afloat) && !panBy(this.board, event.key))
      return false;
    this.board.invalidate();
    return true;
  }

  #sceneNow() {
    if (this.#pulse.isGliding) this.board.invalidate();
    this.#scene = this.view.sceneAt(this.#pulse.time);
    const { entities, battle } = this.#scene;
    const lines = this.own.map((n) => {
      // A boat takes up an order when time next moves.
      const next = this.#ordered.has(n) && entities[n].lostAt === null;
      const target =
        entities[this.#rows[this.fleet.indexOf(n)]?.indexOf(FIRST)]?.name ?? "hold still";
      const activity = next ? `ordered: ${target}` : activityOf(entities[n], battle.frame);
      return fact(entities[n].name, activity);
    });
    if (lines.map((it) => it.textContent).join("") !== this.#roster.textContent)
      this.#roster.replaceChildren(...lines);
    return this.#scene;
  }

  get #afloat() {
    return this.own.filter((n) => this.#scene.battle.byIndex.has(n));
  }

  #candidates() {
    return targetsOf(this.board.camera, this.#scene.battle.present);
  }

  /**
   * A flag's cloth flies above its cell, to either side.
   * @param {number} index
   */
  #pennant(index) {
    const { camera } = this.board;
    const [x, y] = camera.toPixel(this.#scene.entities[index].point);
    const height = pennantHeight(camera);
    return { index, pixel: /** @type {Point} */ ([x, y - 0.75 * height]), reach: 0.85 * height };
  }

  /** @param {Press} press */
  #release({ pixel, isOrder }) {
    const clicked = nearestTo(this.#candidates(), pixel);
    const isEnemy =
      clicked && !this.own.includes(clicked.index) && this.profiles[clicked.index].plan;
    const before = [...this.selection.ids];
    this.selection.end(this.#candidates().filter(({ index }) => this.own.includes(index)));
    if (isOrder || !isEnemy || !this.#showsReasons.checked) return;
    this.selection.set(before);
    this.view.choose(clicked.index);
  }

  /** @param {Press} press */
  #orderAt({ pixel }) {
    const flying = this.flags.filter((n) => this.#scene.battle.byIndex.has(n));
    const target = nearestTo(
      [...this.#candidates(), ...flying.map((n) => this.#pennant(n))],
      pixel,
    );
    if (target) this.#order([target.index]);
    else toast("Right-click an enemy, a friend or the flag.");
  }

  /**
   * Once its target has sunk or is taken, a boat makes for a flag. With none, it holds still.
   * @param {number[]} targets
   */
  #order(targets) {
    if (!this.#afloat.some((n) => this.selection.ids.has(n)))
      return toast("Select some of your boats first.");
    const row = this.profiles.map((_, n) => {
      if (!targets.length) return 0;
      if (targets.includes(n)) return FIRST;
      return this.flags.includes(n) ? THEN : 0;
    });
    const weights = this.fleet.map((n) => (this.selection.ids.has(n) ? row : null));
    for (const boat of this.selection.ids) this.#ordered.add(boat);
    return ask("order", { order: { weights, steers_clear: this.#careful.checked } });
  }

  /** @param {Pen} pen */
  #drawChosen(pen) {
    const { camera } = this.board;
    const { afloat, battle } = this.#scene;
    for (const chosen of afloat.filter(({ index }) => this.selection.ids.has(index))) {
      drawPath(pen, camera, { ...this.#scene, chosen, course: courseAt(chosen, battle.frame) });
      drawChosenRing(
        pen,
        camera.toPixel(chosen.point),
        0.8 * camera.hullLength,
        0.75 * camera.unit,
      );
    }
    this.selection.drawBox(pen);
  }
}
