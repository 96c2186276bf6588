/** The games that can be drawn and played. Watching a run needs no adapter. */

/** @import { Adapter, Sort } from "studio/adapters/types.js" */
/** @import { Table } from "studio/draw/draft.js" */
import { FLAG } from "studio/adapters/flag/adapter.js";
import { LAGOON } from "studio/adapters/lagoon/adapter.js";

/** @type {Record<string, Adapter>} */
export const ADAPTERS = { flag: FLAG, lagoon: LAGOON };

export const FIRST_DRAWING = "flag/two-rows";

/** @type {(builtIn: string[]) => string[]} those to offer in the lobby, the default first */
export const playableAmong = (builtIn) => [
  ...new Set(["lagoon/classic", ...builtIn.filter((name) => name.startsWith("lagoon/"))]),
  "flag/duel",
];

/** @type {(table: Table) => Record<string, Sort>} */
export const sortsOf = ({ game }) => ADAPTERS[game].sorts;

/** @type {(table: Table) => string[]} */
export const fleetsOf = (table) =>
  Object.entries(sortsOf(table)).flatMap(([name, { isFleet }]) => (isFleet ? name : []));
