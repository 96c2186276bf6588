/** The legend of kinds, with how many each side has now and what it has in stock. */

import { drawKind, nominalSize } from "viewer/battle/draw/pieces.js";
import { isUnfinished, liveriesOf, liveryOfPiece } from "viewer/battle/model/battle.js";
import { GROUNDS } from "viewer/draw/palette.js";
/** @import { BattleScene } from "viewer/battle/draw/layers.js" */
/** @import { Battle } from "viewer/battle/model/battle.js" */
/** @import { Look } from "viewer/battle/model/looks.js" */
/** @import { BattleView } from "viewer/battle/page/view.js" */
/** @import { Replay, Series } from "viewer/model/types.js" */
import { isLevel } from "viewer/level/model/level.js";
import { valueAt } from "viewer/model/tracks.js";
import { byId, element, setText, wearLivery } from "viewer/page/dom.js";
import { swatch } from "viewer/page/swatch.js";
import { amount } from "viewer/page/words.js";

/** @typedef {{node: HTMLElement, update: (battle: Battle) => void}} Row */

const ROLES = ["unit", "building", "site"];
const SWATCH_HEIGHT = 26;

/** @type {(view: BattleView) => (scene: BattleScene) => void} */
export function mountForces(view) {
  const { replay, looks, choices } = view;
  // A level counts its flags beside its goal.
  const groups = (isLevel(replay) ? ["unit"] : ROLES).map((role) =>
    looks.flatMap((look, kind) =>
      look.kind.role === role && seatsWith(kind, replay).length ? kindRow(look, kind, replay) : [],
    ),
  );
  groups.push(replay.stocks.map(stockRow));
  const heads = replay.sides.map(({ name, player }, side) => {
    const who = element("p", "player clipped", element("i", "", player ?? ""));
    const head = element("th", "", element("h2", "clipped", name), who);
    head.title = player ?? "";
    wearLivery(head, liveriesOf(replay)[side]);
    return head;
  });
  byId("forces").style.setProperty("--rows", String(1 + groups.flat().length));
  byId("forces").append(
    element("thead", "", element("tr", "", element("td", ""), ...heads)),
    ...groups.map((rows) => element("tbody", "", ...rows.map(({ node }) => node))),
  );
  return (scene) => {
    const battle = view.wholeBattleAt(scene.battle.time);
    if (choices.tab === "battle") for (const row of groups.flat()) row.update(battle);
  };
}

/**
 * The sides that may have a kind. A level's have only those that they begin with.
 * @type {(kind: number, replay: Replay) => number[]}
 */
function seatsWith(kind, replay) {
  const has = (/** @type {number} */ side) =>
    replay.pieces.some((it) => it.kind === kind && it.side[0] === side);
  return [...replay.sides.keys()].filter((side) => !isLevel(replay) || has(side));
}

/** @type {(look: Look, kind: number, replay: Replay) => Row} */
function kindRow(look, kind, replay) {
  const { sides, scenery } = replay;
  const seats = [...sides.keys()];
  const usual = look.emblem === "ship" ? 1.1 * nominalSize(look) : Math.min(22, nominalSize(look));
  const size = isLevel(replay) ? SWATCH_HEIGHT : usual;
  const counts = seats.map(() => element("b", ""));
  const cells = seats.map((side) => {
    if (!seatsWith(kind, replay).includes(side)) return element("td", "");
    const { pieces } = replay;
    const isEscorted =
      pieces[replay.escorted] &&
      pieces.every((it, index) => (it.kind === kind) === (index === replay.escorted));
    const livery = isEscorted ? liveryOfPiece(replay, replay.escorted) : liveriesOf(replay)[side];
    const picture = swatch(
      [42, SWATCH_HEIGHT],
      (pen) => drawKind(pen, look, size, livery, 0),
      GROUNDS[scenery].open,
    );
    return element("td", "", element("span", "count row", picture, counts[side]));
  });
  return {
    node: element("tr", "kind", element("th", "", look.kind.name), ...cells),
    update(battle) {
      for (const side of seats) {
        const owned = battle.present.filter((it) => it.piece.kind === kind && it.side === side);
        const rising = owned.filter(isUnfinished).length;
        setText(counts[side], `${owned.length - rising}${rising ? `+${rising}` : ""}`);
        counts[side].classList.toggle("none", !owned.length);
        counts[side].title = rising ? `${rising} being built` : "";
      }
    },
  };
}

/** @type {(stock: Series) => Row} */
function stockRow({ name, values }) {
  const cells = values.map(() => element("td", ""));
  return {
    node: element(
      "tr",
      "stock",
      element("th", "", name, element("small", "", " in hand")),
      ...cells,
    ),
    update(battle) {
      for (const [side, cell] of cells.entries()) {
        setText(cell, amount(valueAt(values[side], battle.frame)));
      }
    },
  };
}
