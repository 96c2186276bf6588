/** Builds and updates elements. Text only ever enters the page as text nodes. */

import { liveryOf } from "viewer/draw/palette.js";

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * Unchanged text is left alone, which spares the browser a layout on every frame.
 * @type {(target: HTMLElement, text: string) => void}
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @type {(target: HTMLElement, name: string, share: number) => void} */
export function setShare(target, name, share) {
  target.style.setProperty(name, `${(100 * share).toFixed(2)}%`);
}

/**
 * Give an element and its children a side's colours and shape.
 * @type {(target: HTMLElement, side: number) => void}
 */
export function wearLivery(target, side) {
  const { hull, line, number, square } = liveryOf(side);
  target.style.setProperty("--hull", hull);
  target.style.setProperty("--line", line);
  target.style.setProperty("--number", number);
  target.style.setProperty("--corner", square ? "2px" : "1rem");
}
