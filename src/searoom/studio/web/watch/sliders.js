/** A player's weights or genes, as sliders that change its file. */

import { inputById } from "studio/controls.js";
import { brief } from "viewer/battle/page/words.js";
import { element, setText } from "viewer/page/dom.js";

/** @typedef {{name: string, low: number, high: number, default: number}} Gene */
/** @typedef {{name: string, low: number, high: number, step: number, value: number, was: number}} Scale */

const MOST = 50;

/**
 * @param {any} player a tactic's file
 * @param {any} original the same before any change
 * @param {number} boat
 * @param {() => void} onChange
 */
export function weightSliders(player, original, boat, onChange) {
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

/**
 * The genes of one tree come first. A whole game is played for each change, so it waits for the release.
 * @type {(player: any, original: any, genes: Gene[], tree: string, onChange: () => void) => HTMLElement[]}
 */
export function geneSliders(player, original, genes, tree, onChange) {
  const shown = genes.filter(({ name }) => name.startsWith(`${tree}.`) || !name.includes("."));
  return shown.map(({ name, low, high, default: usual }) => {
    const [value, was] = [player, original].map((it) => it.genes[name] ?? usual);
    const label = name.replace(/[._]/g, " ");
    return slider(
      { name: label, low, high, step: (high - low) / 100, value, was },
      "change",
      (it) => {
        player.genes[name] = Math.min(it, high);
        onChange();
      },
    );
  });
}

/** @type {(scale: Scale, event: string, onChange: (value: number) => void) => HTMLElement} */
function slider({ name, low, high, step, value, was }, event, onChange) {
  const input = Object.assign(element("input", ""), { type: "range", min: low, max: high, step });
  input.ariaLabel = name;
  input.valueAsNumber = value;
  const figure = element("output", "", brief(value));
  const row = element(
    "label",
    value === was ? "slider" : "slider changed",
    element("span", "", name),
    input,
    figure,
  );
  input.addEventListener("input", () => {
    setText(figure, brief(input.valueAsNumber));
    row.classList.toggle("changed", input.valueAsNumber !== was);
  });
  input.addEventListener(event, () => onChange(input.valueAsNumber));
  return row;
}
