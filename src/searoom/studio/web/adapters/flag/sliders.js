/** A boat's weights, as sliders that change its tactic's file. */

/** @import { Replay } from "viewer/model/types.js" */
import { inputById } from "studio/controls.js";
import { slider } from "studio/watch/sliders.js";
import { hint } from "viewer/page/dom.js";

const MOST = 50;

/**
 * @param {any} player a tactic's file
 * @param {any} original the same before any change
 * @param {number} boat
 * @param {() => void} onChange
 * @param {Replay} replay
 */
export function weightSliders(player, original, boat, onChange, { pieces, kinds }) {
  if (!player.boats) return [hint("A micro player has no weights for each boat.")];
  const row = player.boats[boat];
  const flags = pieces.filter(({ kind }) => kinds[kind].role === "site").length;
  /** @type {(key: string, name: string, length: number) => [string, string, number][]} */
  const each = (key, name, length) =>
    Array.from({ length }, (_, n) => [`${name} ${n + 1}`, key, n]);
  /** @type {[string, string, number?][]} */
  const weights = flags > 1 ? each("flag", "flag", flags) : [["the flag", "flag"]];
  if ("shore" in row) weights.push(["the shore", "shore"]);
  weights.push(
    ...each("attackers", "boat", row.attackers.length),
    ...each("defenders", "defender", row.defenders.length),
  );
  return weights.map(([name, key, place]) => {
    // One weight may stand for all the flags.
    const listOf = (/** @type {any} */ it) => {
      const given = [it[key]].flat();
      return key === "flag" && given.length === 1 ? Array(flags).fill(given[0]) : given;
    };
    const read = (/** @type {any} */ it) => listOf(it)[place ?? 0];
    const scale = {
      name,
      low: -MOST,
      high: MOST,
      step: 1,
      value: read(row),
      was: read(original.boats[boat]),
    };
    return slider(scale, "input", (value) => {
      for (const it of inputById("together").checked ? player.boats : [row]) {
        it[key] = place === undefined ? value : listOf(it).with(place, value);
      }
      onChange();
    });
  });
}
