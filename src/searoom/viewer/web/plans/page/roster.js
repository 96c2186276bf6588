/** The list of boats: a row for each that has a plan or is one of a level's few guards, else a tile. */

import { liveryOfPiece } from "viewer/battle/model/battle.js";
import { BOAT_LIVERIES } from "viewer/draw/palette.js";
import { isLevel } from "viewer/level/model/level.js";
/** @import { PlansScene } from "viewer/plans/draw/layers.js" */
/** @import { PlansView } from "viewer/plans/page/view.js" */
import { traitsOf } from "viewer/level/model/words.js";
import { button, byId, element, setShare, setText, wearLivery } from "viewer/page/dom.js";
import { deckNumber, doingOf, healthOf } from "viewer/plans/model/entities.js";

/** @typedef {{node: HTMLElement, update: (scene: PlansScene) => void}} Widget */

/** With more boats than this on a side, its guards get tiles. */
const MOST_GUARD_ROWS = 12;

/** @type {(view: PlansView) => (scene: PlansScene) => void} */
export function mountRoster(view) {
  const sides = view.replay.sides.map((_, side) => sideList(view, side));
  byId("roster").append(...sides.map(({ node }) => node));
  return (scene) => {
    for (const side of sides) side.update(scene);
  };
}

/** @type {(view: PlansView, side: number) => Widget} */
function sideList(view, side) {
  const { sides, pieces } = view.replay;
  const boats = view.boats.filter((index) => pieces[index].side[0] === side);
  const allHaveRows = isLevel(view.replay) && boats.length <= MOST_GUARD_ROWS;
  const hasRow = (/** @type {number} */ index) => allHaveRows || view.profiles[index].plan;
  const rows = boats.filter(hasRow).map((index) => entry(view, index, true));
  const tiles = boats.filter((index) => !hasRow(index)).map((index) => entry(view, index, false));
  const player = element("i", "player", sides[side].player ?? "");
  const tally = element("span", "tally hint");
  const node = element(
    "section",
    "",
    element("div", "side spread", element("h2", "", sides[side].name, " ", player), tally),
    ...rows.map((row) => row.node),
    element("div", "posts", ...tiles.map((tile) => tile.node)),
  );
  wearLivery(node, BOAT_LIVERIES[side]);
  return {
    node,
    update(scene) {
      const afloat = scene.afloat.filter((boat) => boat.side === side);
      setText(tally, `${afloat.length} of ${boats.length} afloat`);
      for (const widget of [...rows, ...tiles]) widget.update(scene);
    },
  };
}

/** @type {(view: PlansView, index: number, isRow: boolean) => Widget} */
function entry(view, index, isRow) {
  const { pieces, kinds } = view.replay;
  const entity = view.profiles[index];
  const badge = element("span", "badge", deckNumber(entity));
  const objective = element("span", "objective clipped");
  const health = element("span", "health");
  const node = button(isRow ? "boat" : "post", () => view.toggle(index), badge, health);
  const detail = entity.plan
    ? `Plan: ${entity.plan.summary}`
    : traitsOf(kinds[pieces[index].kind], pieces[index]);
  wearLivery(node, liveryOfPiece(view.replay, index));
  if (isRow) {
    health.before(objective);
    const role = entity.role ? [element("b", "role", entity.role), " "] : [];
    health.after(element("span", "plan hint", ...role, detail));
  }
  let shown = "";
  return {
    node,
    update(scene) {
      const { entities, chosen } = scene;
      const boat = entities[index];
      const activity = doingOf(boat, scene);
      const summary = `${entity.name}: ${activity}, health ${healthOf(boat)}`;
      markChosen(node, boat === chosen);
      if (summary === shown) return;
      shown = summary;
      node.title = isRow && isLevel(scene.replay) ? `${summary}\n${detail}` : summary;
      node.ariaLabel = isRow ? `${summary}. ${detail}` : summary;
      node.classList.toggle("sunk", boat.lostAt !== null);
      setText(objective, activity);
      setShare(health, "--share", boat.health);
    },
  };
}

/** @type {(button: HTMLElement, chosen: boolean) => void} */
function markChosen(button, chosen) {
  if (button.ariaPressed === String(chosen)) return;
  button.ariaPressed = String(chosen);
  // On a phone the page scrolls rather than the list, and the chart must stay in sight.
  const roster = byId("roster");
  if (chosen && roster.scrollHeight > roster.clientHeight) {
    button.scrollIntoView({ block: "nearest" });
  }
}
