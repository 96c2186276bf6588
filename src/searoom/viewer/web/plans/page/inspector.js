/** The panel about the chosen boat: what it is doing, its map's legend, its strongest weights. */

import { influenceCss, influenceGradient } from "viewer/draw/palette.js";
import { isLevel } from "viewer/level/model/level.js";
/** @import { PlannedReplay } from "viewer/model/types.js" */
/** @import { PlansScene } from "viewer/plans/draw/layers.js" */
/** @import { Entity } from "viewer/plans/model/entities.js" */
/** @import { InfluenceMap, Part } from "viewer/plans/model/influence.js" */
/** @import { PlansView } from "viewer/plans/page/view.js" */
import { capabilitiesOf } from "viewer/level/model/words.js";
import { byId, element, fact, setShare, setText } from "viewer/page/dom.js";
import { signed } from "viewer/page/words.js";
import { doingOf, healthOf } from "viewer/plans/model/entities.js";
import { strongestFirst, weightsAt } from "viewer/plans/model/influence.js";

const MOST_WEIGHTS = 10;

const showsAll = () => byId("more-weights").ariaExpanded === "true";

/** @type {(view: PlansView) => (scene: PlansScene) => void} */
export function mountInspector(view) {
  const replay = /** @type {PlannedReplay} */ (view.replay);
  byId("ramp").style.background = influenceGradient(-1, 1);
  byId("close").addEventListener("click", () => view.choose(null));
  /** @type {InfluenceMap | null} */
  let shown = null;
  byId("more-weights").addEventListener("click", () => {
    byId("more-weights").ariaExpanded = String(!showsAll());
    if (shown) showWeights(replay, shown);
  });
  return (scene) => {
    const { chosen, influence } = scene;
    byId("guide").hidden = chosen !== null;
    byId("inspector").hidden = chosen === null;
    byId("influence").hidden = influence === null;
    if (chosen) describe(chosen, scene);
    if (chosen && isLevel(replay)) showCapabilities(chosen);
    if (influence && influence !== shown) {
      showLegend(influence.limit);
      showWeights(replay, influence);
    }
    shown = influence;
  };
}

/** @type {(boat: Entity, scene: PlansScene) => void} */
function describe(boat, scene) {
  const { name, role, plan, kind } = boat;
  const activity = doingOf(boat, scene);
  const health = `Health ${healthOf(boat)}.`;
  const duty = isLevel(scene.replay)
    ? activity
    : `holds its position, and fires at the closest enemy within ${kind.reach} cells`;
  const afloat = `${plan ? `Objective: ${activity}` : `It ${duty}`}.\n${health}`;
  setText(byId("chosen"), role ? `${name} (${role})` : name);
  setText(byId("doing"), boat.lostAt === null ? afloat : `${activity}.`);
}

/** @param {Entity} boat */
function showCapabilities(boat) {
  const list = byId("facts");
  if (list.dataset.of === boat.name) return;
  list.dataset.of = boat.name;
  list.replaceChildren(...capabilitiesOf(boat).map(([name, value]) => fact(name, value)));
}

/** @param {number} limit */
function showLegend(limit) {
  const ticks = [-limit, 0, limit].map((value) => element("span", "", signed(value)));
  byId("ticks").replaceChildren(...ticks);
}

/** @type {(replay: PlannedReplay, map: InfluenceMap) => void} */
function showWeights(replay, { plan, frame }) {
  const ranked = strongestFirst(weightsAt(replay, plan, frame));
  // What draws the boat matters most, and a wall of threats must not push it off the list.
  const pulls = ranked.filter(({ value }) => value < 0).slice(0, MOST_WEIGHTS / 2);
  const rows = [...new Set([...pulls, ...ranked])]
    .slice(0, showsAll() ? undefined : MOST_WEIGHTS)
    .sort((one, other) => one.value - other.value)
    .map((weight) => weightRow(weight, Math.abs(ranked[0].value)));
  const weaker = ranked.length - MOST_WEIGHTS;
  byId("more-weights").hidden = weaker <= 0;
  setText(byId("more-weights"), showsAll() ? "Show fewer" : `and ${weaker} more`);
  if (!rows.length) rows.push(element("li", "hint", "all zero"));
  byId("weights").replaceChildren(...rows);
}

/** @type {(weight: Part, strongest: number) => HTMLElement} */
function weightRow({ name, value, sunk }, strongest) {
  const bar = element("span", "bar");
  const end = 0.5 + value / strongest / 2;
  setShare(bar, "--from", Math.min(0.5, end));
  setShare(bar, "--to", Math.max(0.5, end));
  bar.style.setProperty("--fill", influenceCss(0.8 * Math.sign(value)));
  const label = element("span", "name", name);
  return element("li", sunk ? "sunk" : "", label, bar, element("b", "", signed(value)));
}
