/** The flag game's own tools in the editor. */

/** @import { Tool } from "studio/adapters/types.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { READY_MADE } from "studio/adapters/flag/boat_types.js";
import { addBoat, boatOf, editBoat, placesOf } from "studio/adapters/flag/fleets.js";
import { areaHandles, MOST_PATROL_POINTS } from "studio/adapters/flag/handles.js";
import { drawBody } from "studio/adapters/flag/sorts.js";
import { toast } from "studio/notices.js";
import { BOAT_LIVERIES, CARD, FIRE, font, GOLD, INK } from "viewer/draw/palette.js";
import { circle, distance, faded, fill, placed, polyline, stroke, write } from "viewer/draw/pen.js";
import { drawBurst, drawPennant } from "viewer/draw/symbols.js";

const { line: DEFENCE } = BOAT_LIVERIES[1];

/** @type {(name: string, key: string, hint: string, keys?: object) => Tool} */
function readyMade(name, key, hint, keys = {}) {
  const type = name.toLowerCase();
  const icon = (/** @type {Pen} */ pen) => drawReadyMade(pen, READY_MADE[type]);
  return { name, key, hint, icon, sort: "defenders", keys: { type, ...keys } };
}

/** @type {Tool[]} */
export const TOOLS = [
  { name: "Flag", key: "F", sort: "flag", hint: "Click where the attackers must get to." },
  {
    name: "Extra flag",
    key: "G",
    sort: "flag",
    keys: { isExtra: true },
    hint: "Click to add a flag. Under Goal, say whether any or all must be taken.",
    icon(pen) {
      placed(pen, [-11, 11], 0, () => drawPennant(pen, 22, 1));
      write(pen, "+", [14, 5], font(18, 700), INK);
    },
  },
  { name: "Attacker", key: "A", sort: "attackers", hint: "Click to add a boat that attacks." },
  { name: "Defender", key: "D", sort: "defenders", hint: "Click to add a boat that defends." },
  {
    name: "Patrol",
    key: "P",
    hint: "Click a defender, or water for a new one, and then each point. Click it again to end.",
    icon: drawRoute,
    use: extendPatrol,
  },
  readyMade(
    "Lookout",
    "O",
    "Click to add a boat that sees ahead, but does no harm. Drag its handle to aim it.",
  ),
  readyMade("Tower", "T", "Click to add a gun on land. On water, it gets an islet."),
  readyMade("Mortar", "M", "Click to add a tower that hits a whole clump, but nothing close by."),
  readyMade(
    "Searchlight",
    "S",
    "Click to add a tower whose beam sweeps. It sees, but does no harm.",
    { sweep: 120 },
  ),
];

/** @type {Tool} It has no tile: a button among the marks for hardening takes it up. */
export const AREA_TOOL = {
  name: "Area",
  key: "",
  hint: "Drag out the area in which hardening may put defenders.",
  use({ table }, cell) {
    table.harden.within = [[...cell], [...cell]];
    return { chosen: null, held: areaHandles(table)[1] };
  },
};

/** @type {NonNullable<Tool["use"]>} */
function extendPatrol(draft, cell, chosen, near) {
  const [boat, clicked] = [chosen, near].map((piece) => boatOf(draft.table, piece));
  if (clicked?.side === "attackers" || clicked?.can.on_land) {
    toast("Only a defender that sails can patrol.");
    return { chosen };
  }
  if (clicked) return { chosen: clicked.at === boat?.at && boat.patrol.length ? null : near };
  if (boat?.side !== "defenders" || boat.can.on_land) {
    addBoat(draft, "defenders", cell);
    const index = placesOf(draft.table, "defenders").length - 1;
    return { chosen: { sort: "defenders", index, at: cell } };
  }
  /** @type {Point[]} */
  const route = boat.patrol.length ? boat.patrol : [[...boat.at]];
  if (route.length >= MOST_PATROL_POINTS) toast(`${MOST_PATROL_POINTS} points are the most.`);
  else if (distance(route[route.length - 1], cell) > 0) {
    const facing = boat.patrol.length ? boat.facing : null;
    editBoat(draft, boat, { patrol: [...route, cell], sweep: 0, facing });
  }
  return { chosen };
}

/** @type {(pen: Pen, can: Record<string, any>) => void} */
function drawReadyMade(pen, { arc, splash, on_land }) {
  if (arc) {
    const half = (arc / 360) * Math.PI;
    polyline(pen, [[-6, 2]]);
    pen.arc(-6, 2, 30, -half, half);
    fill(pen, faded(on_land ? GOLD : DEFENCE, on_land ? 0.6 : 0.2));
  }
  if (splash) {
    circle(pen, [17, 2], 9);
    fill(pen, faded(FIRE, 0.25));
    placed(pen, [17, 2], 0, () => drawBurst(pen, 6));
  }
  placed(pen, [arc || splash ? -6 : 0, 2], 0, () => drawBody(pen, 25, 1, on_land));
}

/** @param {Pen} pen */
function drawRoute(pen) {
  /** @type {Point[]} */
  const corners = [
    [-14, 10],
    [6, -10],
    [19, 8],
  ];
  polyline(pen, [...corners, corners[0]]);
  stroke(pen, DEFENCE, 1.3);
  for (const corner of corners) {
    circle(pen, corner, 2.8);
    fill(pen, CARD);
    stroke(pen, DEFENCE, 1.3);
  }
}
