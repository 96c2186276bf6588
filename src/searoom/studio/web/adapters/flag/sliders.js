/** A boat's weights, as sliders that change its tactic's file. */

import { inputById } from "studio/controls.js";
import { slider } from "studio/watch/sliders.js";
import { hint } from "viewer/page/dom.js";

const MOST = 50;

/**
 * @param {any} player a tactic's file
 * @param {any} original the same before any change
 * @param {number} boat
 * @param {() => void} onChange
 */
export function weightSliders(player, original, boat, onChange) {
  if (!player.boats) return [hint("A micro player has no weights for each boat.")];
  const row = player.boats[boat];
  /** @type {(key: string, name: string) => [string, string, number][]} */
  const each = (key, name) =>
    row[key].map((/** @type {number} */ _, /** @type {number} */ n) => [
      `${name} ${n + 1}`,
      key,
      n,
    ]);
  /** @type {[string, string, number?][]} */
  const weights = [
    ["the flag", "flag"],
    ...each("attackers", "boat"),
    ...each("defenders", "defender"),
  ];
  if ("shore" in row) weights.splice(1, 0, ["the shore", "shore"]);
  return weights.map(([name, key, place]) => {
    const read = (/** @type {any} */ it) => (place === undefined ? it[key] : it[key][place]);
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
        if (place === undefined) it[key] = value;
        else it[key][place] = value;
      }
      onChange();
    });
  });
}
