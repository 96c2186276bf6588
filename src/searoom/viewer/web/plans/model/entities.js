/** Joins each piece to its kind and to what the layer of plans says of it. */

/** @import { Replay } from "viewer/model/types.js" */
/** @import { Entity, PlannedReplay } from "viewer/plans/model/types.js" */

/** @type {(replay: Replay) => PlannedReplay} */
export function withEntities(replay) {
  const { pieces, kinds, plans } = replay;
  if (!plans) throw new Error("This replay has no plans.");
  /** @type {Entity[]} */
  const entities = pieces.map((piece, index) => {
    const { role, reach, full_health } = kinds[piece.kind];
    const kind = role === "unit" ? "boat" : "site";
    return { ...piece, ...plans.profiles[index], kind, side: piece.side[0], reach, full_health };
  });
  return { ...replay, ...plans, entities };
}
