/** A player's genes, as sliders that change its file. */

import { element, setText } from "viewer/page/dom.js";
import { brief } from "viewer/page/words.js";

/** @typedef {{name: string, low: number, high: number, default: number}} Gene */
/** @typedef {{name: string, low: number, high: number, step: number, value: number, was: number}} Scale */

/**
 * The genes of one tree come first. A whole game is played for each change, so it waits for the release.
 * @type {(player: any, original: any, genes: Gene[], tree: string, onChange: () => void) => HTMLElement[]}
 */
export function geneSliders(player, original, genes, tree, onChange) {
  const ofTree = genes.filter(({ name }) => name.startsWith(`${tree}.`));
  const shown = [...ofTree, ...genes.filter(({ name }) => !name.includes("."))];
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
export function slider({ name, low, high, step, value, was }, event, onChange) {
  const input = element("input", { type: "range", ariaLabel: name });
  Object.assign(input, { min: low, max: high, step });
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
