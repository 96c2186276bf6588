/** A person's side of a game of Lagoon: the chart, and the panel beside it. */

/** @import { Frame, Stage } from "studio/adapters/lagoon/war.js" */
/** @import { Board } from "studio/board.js" */
/** @import { BattleScene } from "viewer/battle/draw/layers.js" */
/** @import { Layers } from "viewer/draw/chart.js" */
/** @import { Decision, Kind, Replay } from "viewer/model/types.js" */
import { Command } from "studio/adapters/lagoon/command.js";
import { hintFor } from "studio/adapters/lagoon/hints.js";
import { Menu } from "studio/adapters/lagoon/menu.js";
import { Minimap } from "studio/adapters/lagoon/minimap.js";
import { drawIntent } from "studio/adapters/lagoon/overlay.js";
import { drawAllowed, drawPreview } from "studio/adapters/lagoon/previews.js";
import { Queues } from "studio/adapters/lagoon/queues.js";
import { War } from "studio/adapters/lagoon/war.js";
import { counted, keyList, setOptions } from "studio/controls.js";
import { ask } from "studio/link.js";
import { LAYERS } from "viewer/battle/draw/layers.js";
import { fieldOf, objectivesOf, SPATIAL_TASKS } from "viewer/decisions/model/decisions.js";
import { byId, element, fact, hint, setText } from "viewer/page/dom.js";

const KEYS = {
  Drag: "select",
  "Right-click": "move, attack, rally",
  A: "attack-move",
  S: "stop",
  F: "all ships",
  H: "look at home",
  "Ctrl 1–9": "make a group",
  "1–9": "select it",
  "← →": "pan",
  Wheel: "zoom",
};
const LEGEND =
  "Blue is where it wants to be. Pins are its goals: Attack, Defend, Capture, Move. Arrows show whom it sends.";
/** Shells fly faster than in a replay, which is watched at several times the pace. */
const PACE = { shellsPerSecond: 1.6, sinkingSeconds: 4 };

export class Lagoon {
  /** @type {Decision | null} */
  #decision = null;
  #figures = element("div", "figures");
  #showsReasons = element("input", { type: "checkbox" });
  #tree = element("select", { ariaLabel: "Which map" });
  #legend = hint(LEGEND);
  #isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  #isPanelStale = true;

  /**
   * @param {Stage} stage
   * @param {Board} board
   */
  constructor(stage, board) {
    this.board = board;
    this.war = new War(stage);
    this.command = new Command(this.war, board);
    this.menu = new Menu(this.command);
    this.queues = new Queues(this.command);
    this.minimap = new Minimap(this.command);
    /** @type {Layers<BattleScene>} */
    const layers = {
      ...LAYERS,
      underBorder: [
        (pen) => drawAllowed(pen, this.command),
        ...LAYERS.underBorder,
        (pen, _, { battle }) => drawIntent(pen, this.command, battle),
      ],
      upper: [
        ...LAYERS.upper,
        (pen) => drawPreview(pen, this.command),
        (pen) => this.command.selection.drawBox(pen),
      ],
    };
    board.open(stage, layers, () => this.#sceneNow());
    this.#layOut(stage);
    addEventListener("pointerup", this.#touch);
    addEventListener("click", this.#touch);
  }

  /** @param {Stage} stage */
  #layOut({ has_reasons, has_fog, opponent }) {
    setOptions(this.#tree, SPATIAL_TASKS);
    this.#showsReasons.disabled = !has_reasons;
    this.#showsReasons.addEventListener("change", () => {
      this.#decision = null;
      ask("show_reasons", { is_shown: this.#showsReasons.checked });
    });
    for (const control of [this.#showsReasons, this.#tree])
      control.addEventListener("change", this.#touch);
    const lack = has_fog
      ? "Fog hides their maps until the replay"
      : `${opponent} has no maps to show`;
    const words = has_reasons ? `Show what ${opponent} thinks` : lack;
    const label = element("span", { className: "clipped", title: words }, words);
    const reasons = element("label", "check", this.#showsReasons, label);
    byId("panel").replaceChildren(
      element("div", "overview", this.minimap.canvas, this.#figures),
      this.menu.node,
      this.queues.node,
      element("div", "row", reasons, ...(has_reasons ? [this.#tree] : [])),
      this.#legend,
      keyList(KEYS),
      hint("The minimap takes orders too."),
    );
  }

  close() {
    removeEventListener("pointerup", this.#touch);
    removeEventListener("click", this.#touch);
  }

  /** @param {Frame} frame */
  show(frame) {
    this.war.add(frame);
    this.#touch();
  }

  /** @param {Stage} stage */
  restoreReasons({ shows_reasons, decision }) {
    this.#showsReasons.checked = shows_reasons;
    this.think(decision);
  }

  /** @param {Decision | null} decision */
  think(decision) {
    this.#decision = decision;
    this.#touch();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    this.#touch();
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    return this.command.key(event) || (isPlain && this.menu.press(event.key));
  }

  /** The panel follows the game ten times a second, and not at every drawing. */
  #touch = () => {
    this.#isPanelStale = true;
    this.board.invalidate();
  };

  /** @returns {BattleScene} */
  #sceneNow() {
    const { war } = this;
    const { size, land, seat, has_fog } = war.stage;
    if (war.pulse.isGliding) this.board.invalidate();
    if (this.#isPanelStale) this.#updatePanel();
    this.minimap.draw();
    setText(byId("hint"), hintFor(this.command, this.menu));
    const decision = this.#showsReasons.checked ? this.#decision : null;
    const tree = decision?.trees.find(({ name }) => name === this.#tree.value) ?? null;
    const node = tree?.nodes.at(-1) ?? null;
    return {
      replay: /** @type {Replay} */ ({
        size,
        land,
        times: war.times,
        kinds: /** @type {Kind[]} */ (war.stage.kinds),
      }),
      battle: war.battleNow(this.board.camera),
      fog: has_fog ? { seat, ghosts: war.remembered.map((it) => ({ ...it, weight: 1 })) } : null,
      chosen: null,
      pace: PACE,
      decision,
      tree,
      node,
      influence: decision && node && fieldOf(decision, node),
      objectives: decision
        ? objectivesOf(decision).filter(({ goal }) => goal.chosen || goal.task === tree?.name)
        : [],
      focus: null,
      ranges: false,
      calm: this.#isCalm,
    };
  }

  #updatePanel() {
    this.#isPanelStale = false;
    const { stock, income, scores } = this.war.frame;
    const { resources, seat } = this.war.stage;
    const both = (/** @type {(number | null)[]} */ it) =>
      [it[seat], it[1 - seat]].map((n) => (n === null ? "?" : counted(n))).join(" to ");
    const chosen = Map.groupBy(this.command.chosen, ({ kind }) => kind.name);
    const names = [...chosen]
      .map(
        ([name, bodies]) =>
          `${bodies.length} ${name}${bodies.length > 1 && !name.endsWith("s") ? "s" : ""}`,
      )
      .join(", ");
    this.#figures.replaceChildren(
      ...resources.map((name, n) =>
        fact(name, `${counted(Math.floor(stock[n]))}  (+${income[n]}/s)`, "b"),
      ),
      element("div", "scores", fact("score", "you to them")),
      fact("points held", both(scores.points_held)),
      fact("total income", both(scores.total_income)),
      hint(names ? `Selected: ${names}` : "Nothing is selected."),
    );
    this.menu.update();
    this.queues.update();
    this.#legend.hidden = !this.#showsReasons.checked;
    this.board.canvas.style.cursor = this.command.armed === null ? "" : "crosshair";
  }
}
