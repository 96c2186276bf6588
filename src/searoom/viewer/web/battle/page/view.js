/** What the viewer has asked to see, and the scene that follows from it. */

/** @import { BattleScene, Fog } from "viewer/battle/draw/layers.js" */
/** @import { Objective } from "viewer/decisions/model/decisions.js" */
/** @import { Decision } from "viewer/model/types.js" */
import { seenBy } from "viewer/battle/model/sight.js";
import { PIN_RADIUS, pinOf } from "viewer/decisions/draw/orders.js";
import { fieldOf, objectivesOf, turnAt } from "viewer/decisions/model/decisions.js";
import { distance } from "viewer/draw/pen.js";
import { View } from "viewer/page/view.js";

/** @typedef {"battle" | "tree" | "graph" | "unit"} Tab */

/**
 * @typedef {object} Choices
 * @property {Tab} tab
 * @property {number} side whose mind is on show
 * @property {boolean} isFogged whether the chart shows only what that side sees
 * @property {string} tree a tree's name; any other means the first
 * @property {number | null} node a place in the tree's nodes; null means its root
 * @property {{decision: Decision, goal: number} | null} focus the goal pointed at in the graph
 */

export class BattleView extends View {
  /** @type {Choices} */
  choices = { tab: "battle", side: 0, isFogged: false, tree: "", node: null, focus: null };

  /** @returns {Tab[]} */
  get tabs() {
    return this.replay.decisions.length ? ["battle", "tree", "graph"] : ["battle"];
  }

  get hasFog() {
    return this.replay.sightings.length > 0;
  }

  /** Whose view the chart shows. Null is for all that there is. */
  get seat() {
    return this.hasFog && this.choices.isFogged ? this.choices.side : null;
  }

  get showsMind() {
    return this.choices.tab === "tree" || this.choices.tab === "graph";
  }

  /** @returns {{time: number}[]} what the keys for the previous and the next step through */
  get turns() {
    return this.decisions;
  }

  get allDecisions() {
    return this.replay.decisions[this.choices.side] ?? [];
  }

  /** Those that the tab can show. Only some keep their maps. */
  get decisions() {
    const mapped = this.allDecisions.filter(({ trees }) => trees.length);
    return this.choices.tab === "tree" && mapped.length ? mapped : this.allDecisions;
  }

  /**
   * The pieces that the arrow keys go through.
   * @param {number} time
   */
  choosable(time) {
    return [...this.battleAt(time).byIndex.keys()];
  }

  /** @param {Partial<Choices>} changes */
  show(changes) {
    Object.assign(this.choices, changes);
    if (!this.tabs.includes(this.choices.tab)) this.choices.tab = "battle";
    this.onChange();
  }

  /** @param {number | null} seat */
  seeAs(seat) {
    this.show({ isFogged: seat !== null, side: seat ?? this.choices.side });
  }

  /** @param {number} time */
  wholeBattleAt(time) {
    return super.battleAt(time);
  }

  /** @param {number} time */
  battleAt(time) {
    const whole = this.wholeBattleAt(time);
    return this.seat === null ? whole : seenBy(this.replay, whole, this.seat);
  }

  /**
   * Follow an address such as #t=300&side=1&tree=attack&node=2&view=tree&piece=40, or #sight=1.
   * @param {URLSearchParams} fields
   */
  follow(fields) {
    const ofMind = ["side", "tree", "node"].some((name) => fields.has(name));
    const sight = Number.parseInt(fields.get("sight") ?? "", 10);
    const isFogged = this.hasFog && sight in this.replay.sides;
    const side = isFogged ? sight : Number(fields.get("side"));
    const node = Number.parseInt(fields.get("node") ?? "", 10);
    const piece = Number.parseInt(fields.get("piece") ?? "", 10);
    this.choose(this.replay.pieces[piece] ? piece : null);
    this.show({
      tab: this.tabs.find((tab) => tab === fields.get("view")) ?? (ofMind ? "tree" : "battle"),
      side: this.replay.sides[side] ? side : 0,
      isFogged,
      tree: fields.get("tree") ?? "",
      node: Number.isNaN(node) ? null : node,
    });
    return ofMind || isFogged || fields.has("view") || fields.has("piece");
  }

  addressFields() {
    const { tab, side, tree, node } = this.choices;
    const ofTab = {
      battle: {},
      tree: { view: tab, side, tree, node },
      graph: { view: tab, side },
      unit: { view: tab },
    };
    const fields = Object.entries({ ...ofTab[tab], piece: this.chosen, sight: this.seat });
    const given = fields.filter(([, value]) => value !== null && value !== "");
    return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
  }

  /** @type {(objectives: Objective[]) => Objective | undefined} */
  pinUnderPointer(objectives) {
    const { camera, pointer } = this;
    if (!pointer) return undefined;
    return objectives.find(
      (it) => distance(pinOf(camera, it), pointer) <= PIN_RADIUS * camera.unit,
    );
  }

  /** @type {(time: number) => BattleScene} */
  sceneAt(time) {
    const turn = this.showsMind ? turnAt(this.decisions, time) : -1;
    const decision = this.decisions[turn] ?? null;
    const fog = this.#fogAt(time);
    return { ...super.sceneAt(time), fog, decision, ...this.#thoughtsOf(decision) };
  }

  /** @type {(time: number) => Fog | null} */
  #fogAt(time) {
    if (this.seat === null) return null;
    const memories = this.replay.memories[this.seat] ?? [];
    const { ghosts = [] } = memories[turnAt(memories, time)] ?? {};
    return {
      seat: this.seat,
      ghosts: ghosts.map(([kind, x, y, heading, weight]) => {
        return { look: this.looks[kind], point: [x, y], heading, weight };
      }),
    };
  }

  /** @param {Decision | null} decision */
  #thoughtsOf(decision) {
    const { tab, focus } = this.choices;
    const trees = tab === "tree" && decision ? decision.trees : [];
    const tree = trees.find(({ name }) => name === this.choices.tree) ?? trees.at(0) ?? null;
    const node = tree?.nodes[this.choices.node ?? -1] ?? tree?.nodes.at(-1) ?? null;
    const all = decision ? objectivesOf(decision) : [];
    const objectives = all.filter(({ goal }) => !tree || goal.task === tree.name);
    const inGraph = tab === "graph" && focus?.decision === decision ? focus.goal : null;
    return {
      tree,
      node,
      objectives,
      influence: decision && node && fieldOf(decision, node),
      focus: this.pinUnderPointer(objectives)?.index ?? inGraph,
    };
  }
}
