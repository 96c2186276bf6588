/** Tells what is under the pointer: an objective, a piece or a map's value. Else the chosen piece. */

/** @import { BattleScene } from "viewer/battle/draw/layers.js" */
/** @import { Body } from "viewer/battle/model/battle.js" */
/** @import { BattleView } from "viewer/battle/page/view.js" */
/** @import { Objective } from "viewer/decisions/model/decisions.js" */
/** @import { Point } from "viewer/model/types.js" */
/** @import { Probe } from "viewer/page/probe.js" */
import { captorOf, isEffect, isUnfinished } from "viewer/battle/model/battle.js";
import { valueAtPoint } from "viewer/decisions/model/decisions.js";
import { nearestTo } from "viewer/draw/pen.js";
import { fact } from "viewer/page/dom.js";
import { amount, brief, factsOf, percent } from "viewer/page/words.js";

/** @typedef {[name: string, value: string]} Fact The first of a list is its heading. */
/** @typedef {(scene: BattleScene, body: Body) => Fact[]} Describe */

/** Pixels. */
const GHOST_REACH = 12;

/** @type {(view: BattleView, scene: BattleScene, describe?: Describe) => Probe} */
export function probeBattle(view, scene, describe = pieceFacts) {
  const pointed = view.pointer && factsAt(view, scene, view.pointer, describe);
  const facts = pointed ?? (scene.chosen && describe(scene, scene.chosen));
  const pixel = pointed ? view.pointer : scene.chosen && view.camera.toPixel(scene.chosen.point);
  const lines = facts?.map(([name, value], place) => fact(name, value, place ? "span" : "b"));
  return lines && pixel ? { lines, pixel } : null;
}

/** @type {(view: BattleView, scene: BattleScene, pixel: Point, describe: Describe) => Fact[] | null} */
function factsAt(view, scene, pixel, describe) {
  const objective = view.pinUnderPointer(scene.objectives);
  if (objective) return objectiveFacts(objective);
  const body = scene.battle.byIndex.get(view.pieceAt(pixel, scene.battle.time) ?? -1);
  if (body) return describe(scene, body);
  if (!view.camera.cellAt(pixel)) return null;
  return mapFacts(scene, view.camera.toPoint(pixel)) ?? ghostFacts(view, scene, pixel);
}

/** @type {(view: BattleView, scene: BattleScene, pixel: Point) => Fact[] | null} */
function ghostFacts({ camera }, { fog }, pixel) {
  const ghosts = fog?.ghosts.map((it) => ({
    ...it,
    pixel: camera.toPixel(it.point),
    reach: GHOST_REACH,
  }));
  const ghost = nearestTo(ghosts ?? [], pixel);
  if (!ghost) return null;
  return [
    [ghost.look.kind.name, "remembered"],
    ["Counts for", percent(ghost.weight)],
  ];
}

/** @type {(objective: Objective) => Fact[]} */
function objectiveFacts({ goal, tag }) {
  const outcome = goal.chosen ? "Chosen" : "Not chosen";
  return [[goal.label, tag], ...factsOf(goal), [outcome, goal.note]];
}

/**
 * The node's value at a point, and the values of its children there.
 * @type {(scene: BattleScene, point: Point) => Fact[] | null}
 */
function mapFacts({ decision, tree, node }, point) {
  if (!decision || !tree || !node || valueAtPoint(decision, node, point) === null) return null;
  return [node, ...node.children.map((child) => tree.nodes[child])].map((it, place) => {
    const weight = node.weights[place - 1];
    const value = brief(valueAtPoint(decision, it, point) ?? 0);
    return [it.label, weight === undefined ? value : `${brief(weight)} × ${value}`];
  });
}

/** @type {Describe} */
export function pieceFacts({ replay: { sides, stocks }, battle }, body) {
  const { kind, progress } = body;
  if (body.isHidden) return [[kind.name, "out of sight"]];
  const site = kind.role === "site";
  const canBeHarmed = ["unit", "building"].includes(kind.role);
  const health = amount(body.health * kind.full_health);
  const stall = body.isStalled ? ", stalled" : "";
  const target = battle.byIndex.get(body.target);
  const captor = site && sides[captorOf(body)];
  /** @type {(amounts: number[]) => string} */
  const priced = (amounts) =>
    amounts.flatMap((it, place) => (it ? `${brief(it)} ${stocks[place].name}` : [])).join(", ");
  /** @type {Fact[]} */
  const facts = [
    [body.piece.name || kind.name, sides[body.side]?.name ?? "unclaimed"],
    ["Time left", isEffect(body) ? percent(progress) : ""],
    ["Health", canBeHarmed ? `${health} of ${amount(kind.full_health)}` : ""],
    ["Left", kind.role === "deposit" ? health : ""],
    ["Built", isUnfinished(body) ? percent(progress) + stall : ""],
    ["Placed", body.piece.is_forward ? "forward" : ""],
    ["Capture", captor ? `${captor.name}, ${percent(progress)}` : ""],
    ["Firing at", target ? target.kind.name : ""],
    ["Range", kind.reach && !site ? `${brief(kind.reach)} cells` : ""],
    ["Sight", kind.sight ? `${brief(kind.sight)} cells` : ""],
    ["Income a second", priced(kind.income)],
    ["Cost", priced(kind.cost)],
  ];
  return facts.filter(([, value], place) => value || place === 0);
}
