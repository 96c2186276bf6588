/** Each side's research, done and under way, and how soon it can use each ability again. */

/** @import { BattleScene } from "viewer/battle/draw/layers.js" */
/** @import { Battle } from "viewer/battle/model/battle.js" */
/** @import { BattleView } from "viewer/battle/page/view.js" */
/** @import { Replay } from "viewer/model/types.js" */
import { liveryOf } from "viewer/draw/palette.js";
import { INSTANT } from "viewer/model/tracks.js";
import { byId, element, setShare, setText, wearLivery } from "viewer/page/dom.js";
import { percent } from "viewer/page/words.js";

/** @typedef {[text: string, share: number]} Reading */
/** @typedef {(replay: Replay, battle: Battle, kind: number, side: number) => Reading} Read */

/** @type {Reading} */
const NOTHING = ["–", 0];

/** @type {[role: string, heading: string, read: Read][]} */
const TABLES = [
  ["research", "Research", researchAt],
  ["ability", "Abilities", cooldownAt],
];

/** @type {(view: BattleView) => (scene: BattleScene) => void} */
export function mountTimers(view) {
  const { replay } = view;
  const meters = TABLES.flatMap(([role, heading, read]) => {
    const kinds = [...replay.kinds.keys()].filter((kind) => replay.kinds[kind].role === role);
    const rows = kinds.map((kind) =>
      replay.sides.map((_, side) => ({ kind, side, read, node: meter(side) })),
    );
    const lines = rows.map((row) => {
      const name = element("th", { scope: "row" }, replay.kinds[row[0].kind].name);
      return element("tr", "", name, ...row.map(({ node }) => element("td", "", node)));
    });
    if (lines.length) byId("timers").append(element("tbody", "", head(replay, heading), ...lines));
    return rows.flat();
  });
  byId("timers").hidden = !meters.length;
  return ({ battle: { time } }) => {
    if (view.choices.tab !== "battle") return;
    for (const { kind, side, read, node } of meters) {
      const [text, share] = read(replay, view.wholeBattleAt(time), kind, side);
      setText(node, text);
      setShare(node, "--share", share);
      node.classList.toggle("full", share === 1);
    }
  };
}

/** @type {(replay: Replay, heading: string) => HTMLElement} */
function head({ sides }, heading) {
  const names = sides.map(({ name }, side) => {
    const made = element("th", { scope: "col", className: "clipped" }, name);
    wearLivery(made, liveryOf(side));
    return made;
  });
  return element("tr", "", element("td", "", element("h3", "", heading)), ...names);
}

/** @param {number} side */
function meter(side) {
  const made = element("p", "meter");
  wearLivery(made, liveryOf(side));
  return made;
}

/**
 * @template {{kind: number, side: number, start: number}} Span
 * @param {Span[]} spans
 * @param {number} time
 * @param {number} kind
 * @param {number} side
 */
function latest(spans, time, kind, side) {
  return spans.findLast((it) => it.kind === kind && it.side === side && it.start <= time + INSTANT);
}

/** @type {Read} */
function researchAt({ research, kinds }, { time }, kind, side) {
  const attempt = latest(research, time, kind, side);
  if (!attempt) return NOTHING;
  const { start, end, is_done } = attempt;
  if (end !== null && time + INSTANT >= end) return is_done ? ["done", 1] : NOTHING;
  const length = is_done && end !== null ? end - start : kinds[kind].build_time;
  const share = Math.min((time - start) / length, 0.99);
  return [percent(share), share];
}

/** @type {Read} */
function cooldownAt({ cooldowns, kinds }, { time, present }, kind, side) {
  const { start = 0, end = 0 } = latest(cooldowns, time, kind, side) ?? {};
  const left = end - time - INSTANT;
  if (left > 0) return [`${Math.ceil(left)} s`, (time - start) / (end - start)];
  const canUse = present.some(
    (it) => it.side === side && it.progress >= 1 && kinds[kind].built_by.includes(it.piece.kind),
  );
  return canUse ? ["ready", 1] : NOTHING;
}
