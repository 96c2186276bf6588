/** The keys that choose a boat. */

/** @import { Shortcut } from "viewer/page/keys.js" */
/** @import { PlansView } from "viewer/plans/page/view.js" */

/** @type {(view: PlansView) => Shortcut[]} */
export function boatShortcuts(view) {
  const digits = [..."123456789"].map((digit) => [digit, () => view.chooseByName(digit)]);
  return [
    { caps: ["1–9"], meaning: "pick a boat", keys: Object.fromEntries(digits) },
    {
      caps: ["↑", "↓"],
      meaning: "next boat",
      keys: { ArrowUp: () => view.chooseNeighbour(-1), ArrowDown: () => view.chooseNeighbour(1) },
    },
    { caps: ["Esc"], meaning: "no boat", keys: { Escape: () => view.choose(null) } },
  ];
}
