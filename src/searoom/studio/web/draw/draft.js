/** The scenario being drawn: a scenario file's table, with undo, kept in the browser. */

/** @import { Point } from "viewer/model/types.js" */
import { toast } from "studio/notices.js";

/** @typedef {Record<string, any> & {game: string, name: string, size: Point, land: string[]}} Table */

/**
 * @typedef {object} Notes What belongs to one opening of a scenario, and is undone with it.
 * @property {string} file where it came from or was saved
 * @property {string} clean the table as it was then
 * @property {string} run the search of it
 * @property {string} searched the table as it was then
 */

/** @typedef {{text: string, notes: Notes}} Step */

const MOST_UNDOS = 200;

/** @type {(table: Table, file: string) => Notes} */
const notesFor = (table, file) => ({ file, clean: JSON.stringify(table), run: "", searched: "" });

export class Draft extends EventTarget {
  /** @type {Step[]} */
  #past = [];
  /** @type {Step[]} */
  #future = [];
  /** @type {Step} */
  #settled;
  #key;

  /**
   * @param {string} folder
   * @param {Table} fallback
   */
  constructor(folder, fallback) {
    super();
    this.#key = `searoom draft ${folder}`;
    const kept = JSON.parse(localStorage.getItem(this.#key) ?? "null");
    /** @type {Table} */
    this.table = kept?.table ?? fallback;
    /** @type {Notes} */
    this.notes = kept?.notes ?? notesFor(fallback, "");
    this.#settled = { text: JSON.stringify(this.table), notes: this.notes };
    // All tabs show one drawing, or the last to be touched would wipe out the others' work.
    addEventListener("storage", ({ key, newValue }) => {
      if (key !== this.#key || !newValue) return;
      const { table, notes } = JSON.parse(newValue);
      [this.table, this.notes] = [table, notes];
      this.#step();
      this.touch();
    });
  }

  get isSaved() {
    return this.#settled.text === this.notes.clean;
  }

  /** @param {"undo" | "redo"} way */
  can(way) {
    return (way === "undo" ? this.#past : this.#future).length > 0;
  }

  /** Call this after changing the table, as often as a drag does. */
  touch() {
    this.dispatchEvent(new Event("change"));
  }

  /** End one step that can be undone. */
  settle() {
    this.#step();
    this.keep();
  }

  #step() {
    const text = JSON.stringify(this.table);
    if (text !== this.#settled.text) {
      [this.#past, this.#future] = [[...this.#past.slice(-MOST_UNDOS), this.#settled], []];
    }
    this.#settled = { text, notes: this.notes };
  }

  /** @type {(table: Table, file: string) => void} */
  replace(table, file) {
    [this.table, this.notes] = [table, notesFor(table, file)];
    this.settle();
  }

  /** @param {string} file */
  markSaved(file) {
    Object.assign(this.notes, { file, clean: this.#settled.text });
    this.keep();
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    const [from, to] = way === "undo" ? [this.#past, this.#future] : [this.#future, this.#past];
    const step = from.pop();
    if (!step) return;
    to.push(this.#settled);
    [this.#settled, this.table, this.notes] = [step, JSON.parse(step.text), step.notes];
    this.keep();
  }

  keep() {
    try {
      localStorage.setItem(this.#key, JSON.stringify({ table: this.table, notes: this.notes }));
    } catch {
      toast("The browser has no room to keep this drawing. Save it before you reload.");
    }
    this.touch();
  }
}
