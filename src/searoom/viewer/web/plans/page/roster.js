/** The list of boats: a row for each that has a plan, and a tile for each that holds a post. */

/** @import { Scene } from "viewer/plans/draw/layers.js" */
/** @import { PlansView } from "viewer/plans/page/view.js" */
import { liveryOf } from "viewer/draw/palette.js";
import { byId, element, setShare, setText, wearLivery } from "viewer/page/dom.js";
import { deckNumber } from "viewer/plans/model/moment.js";
import { activityOf, healthOf } from "viewer/plans/page/words.js";

/** @typedef {{node: HTMLElement, update: (scene: Scene) => void}} Widget */

/** @type {(view: PlansView) => (scene: Scene) => void} */
export function mountRoster(view) {
  const sides = view.replay.sides.map((_, side) => sideList(view, side));
  byId("roster").append(...sides.map(({ node }) => node));
  return (scene) => {
    for (const side of sides) side.update(scene);
  };
}

/** @type {(view: PlansView, side: number) => Widget} */
function sideList(view, side) {
  const { sides, entities } = view.replay;
  const boats = view.boats.filter((index) => entities[index].side === side);
  const rows = boats.filter((index) => entities[index].plan).map((index) => entry(view, index));
  const tiles = boats.filter((index) => !entities[index].plan).map((index) => entry(view, index));
  const player = element("i", "player", sides[side].player ?? "");
  const tally = element("span", "tally hint");
  const node = element(
    "section",
    "",
    element("div", "side spread", element("h2", "", sides[side].name, " ", player), tally),
    ...rows.map((row) => row.node),
    element("div", "posts", ...tiles.map((tile) => tile.node)),
  );
  wearLivery(node, liveryOf(side));
  return {
    node,
    update(scene) {
      const afloat = scene.moment.afloat.filter((boat) => boat.entity.side === side);
      setText(tally, `${afloat.length} of ${boats.length} afloat`);
      for (const widget of [...rows, ...tiles]) widget.update(scene);
    },
  };
}

/** @type {(view: PlansView, index: number) => Widget} */
function entry(view, index) {
  const entity = view.replay.entities[index];
  const badge = element("span", "badge", deckNumber(entity));
  const objective = element("span", "objective");
  const health = element("span", "health");
  const node = element("button", entity.plan ? "boat" : "post", badge, health);
  if (entity.plan) {
    health.before(objective);
    const role = entity.role ? [element("b", "role", entity.role), " "] : [];
    health.after(element("span", "plan", ...role, `Plan: ${entity.plan.summary}`));
  }
  node.addEventListener("click", () => view.toggle(index));
  let shown = "";
  return {
    node,
    update({ moment, chosen }) {
      const boat = moment.pieces[index];
      const activity = activityOf(boat, moment.frame);
      const summary = `${entity.name}: ${activity}, health ${healthOf(boat)}`;
      markChosen(node, boat === chosen);
      if (summary === shown) return;
      shown = summary;
      node.title = summary;
      node.ariaLabel = entity.plan ? `${summary}. Plan: ${entity.plan.summary}` : summary;
      node.classList.toggle("sunk", boat.sunkAt !== null);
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
