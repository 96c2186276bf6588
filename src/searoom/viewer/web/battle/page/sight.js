/** Chooses whose view the chart shows, in a game with fog. */

/** @import { BattleView } from "viewer/battle/page/view.js" */
/** @import { Shortcut } from "viewer/page/keys.js" */
import { liveryOf } from "viewer/draw/palette.js";
import { button, byId, element, wearLivery } from "viewer/page/dom.js";
import { letterShortcut } from "viewer/page/keys.js";

/** @type {(view: BattleView) => () => void} */
export function mountSight(view) {
  if (!view.hasFog) return () => {};
  const all = button("", () => view.seeAs(null), "All");
  all.title = "Show everything (V)";
  const sides = view.replay.sides.map(({ name }, seat) => {
    const made = button("reading row", () => view.seeAs(seat), element("span", "clipped", name));
    made.title = `Show only what ${name} sees (V)`;
    wearLivery(made, liveryOf(seat));
    return made;
  });
  byId("sight").append(all, ...sides);
  return () => {
    all.ariaPressed = String(view.seat === null);
    for (const [seat, made] of sides.entries()) made.ariaPressed = String(view.seat === seat);
  };
}

/** @type {(view: BattleView) => Shortcut[]} */
export function sightShortcuts(view) {
  const next = () => {
    const seat = (view.seat ?? -1) + 1;
    view.seeAs(seat < view.replay.sides.length ? seat : null);
  };
  return view.hasFog ? [letterShortcut("V", "whose view", next)] : [];
}
