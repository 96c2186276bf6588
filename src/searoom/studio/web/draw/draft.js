/** The scenario being drawn: a scenario file's table, with undo, kept in the browser. */

/** @import { Point } from "viewer/model/types.js" */
import { toast } from "studio/notices.js";

/** @typedef {Record<string, any> & {game: string, name: string, size: Point, land: string[]}} Table */

const MOST_UNDOS = 200;

export class Draft extends EventTarget {
  /** @type {string[]} */
  #past = [];
  /** @type {string[]} */
  #future = [];
  #settled = "";
  #key;
  /** The table as it was last opened or saved. */
  #clean = "";
  /** The file that it came from, and the run that searches it. */
  notes = { file: "", run: "", launch: "" };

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
    this.#settled = JSON.stringify(this.table);
    this.#clean = kept?.clean ?? this.#settled;
    Object.assign(this.notes, kept?.notes);
  }

  get isSaved() {
    return this.#settled === this.#clean;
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
    const now = JSON.stringify(this.table);
    if (now !== this.#settled) {
      this.#past = [...this.#past.slice(-MOST_UNDOS), this.#settled];
      [this.#settled, this.#future] = [now, []];
    }
    this.keep();
  }

  /** @type {(table: Table, file: string) => void} */
  replace(table, file) {
    this.table = table;
    this.#clean = JSON.stringify(table);
    Object.assign(this.notes, { file, run: "" });
    this.settle();
  }

  /** @param {string} file */
  markSaved(file) {
    [this.#clean, this.notes.file] = [this.#settled, file];
    this.keep();
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    const [from, to] = way === "undo" ? [this.#past, this.#future] : [this.#future, this.#past];
    const text = from.pop();
    if (text === undefined) return;
    to.push(this.#settled);
    [this.#settled, this.table] = [text, JSON.parse(text)];
    this.keep();
  }

  keep() {
    const { table, notes } = this;
    try {
      localStorage.setItem(this.#key, JSON.stringify({ table, notes, clean: this.#clean }));
    } catch {
      toast("The browser has no room to keep this drawing. Save it before you reload.");
    }
    this.touch();
  }
}
