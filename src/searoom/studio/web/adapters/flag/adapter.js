/** The flag game, in the editor and in the lobby. */

/** @import { Adapter } from "studio/adapters/types.js" */
import { BoatPanel } from "studio/adapters/flag/boat_panel.js";
import { Duel } from "studio/adapters/flag/duel.js";
import { boatsOf, isGuard } from "studio/adapters/flag/fleets.js";
import { handlesOf } from "studio/adapters/flag/handles.js";
import { LEVEL_LAYERS } from "studio/adapters/flag/layers.js";
import { fleetFields, goalFields, hardeningFields } from "studio/adapters/flag/panels.js";
import { applyPlacement, whyUnhardenable } from "studio/adapters/flag/placement.js";
import { weightSliders } from "studio/adapters/flag/sliders.js";
import { SORTS } from "studio/adapters/flag/sorts.js";
import { TOOLS } from "studio/adapters/flag/tools.js";
import { TypePanel } from "studio/adapters/flag/type_panel.js";

/** @type {Adapter} */
export const FLAG = {
  blank: {
    title: "Capture the flag",
    scenario: "flag/line",
    cleared: ({ defenders }) => ({ defenders: { ...defenders, at: [] } }),
  },
  maxSide: 512,
  pieceScale: 1,
  sorts: SORTS,
  tools: TOOLS,
  handles: handlesOf,
  layers: LEVEL_LAYERS,
  fields: fleetFields,
  tabs: (fields) => ({
    Goal: goalFields(fields),
    Types: new TypePanel(fields).elements,
    Hardening: hardeningFields(fields),
  }),
  inspector: (fields) => new BoatPanel(fields).element,
  corners: ({ harden }) => harden.within ?? [],
  together: {
    flags: ["flag", "flags"],
    attackers: [
      "attackers.at",
      "attackers.boats",
      "attackers.groups",
      "attackers.leader",
      "goal.escort",
    ],
    defenders: ["defenders.at", "defenders.boats", "defenders.groups", "harden.move"],
  },
  search: ({ defenders: { moves } }) => ({
    title: "Break my defence",
    hint: moves
      ? "The defenders move, so choose how they play; or let both sides evolve against each other."
      : "Evolution looks for tactics that win, even when the starts shift. It takes about half a minute.",
    evolve: moves ? "Evolve both sides" : "Evolve only the best",
    explores: true,
    needsDefence: moves,
  }),
  hardening: { obstacle: whyUnhardenable, apply: applyPlacement },
  defences: { hunt: "hunt the attackers", rush: "guard the flag" },
  sides: ["Attackers", "Defenders"],
  madePlayable(table) {
    if (table.defenders.moves) return null;
    const scenario = { ...table, defenders: { ...table.defenders, moves: true } };
    const still = boatsOf(table).filter((boat) => boat.side === "defenders" && !isGuard(boat));
    if (!still.length) return { scenario, note: "" };
    return { scenario, note: "Its defenders are drawn holding still. In this game they move." };
  },
  Controls: Duel,
  planSliders: weightSliders,
};
