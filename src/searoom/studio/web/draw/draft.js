/** The scenario being drawn: a scenario file's table, with undo, kept in the browser. */

/** @import { Versions } from "studio/draw/merging.js" */
import { fleetsOf, sortsOf } from "studio/adapters/index.js";
import { newId } from "studio/draw/ids.js";
import { carryOver, isTable } from "studio/draw/merging.js";
/** @import { Point } from "viewer/model/types.js" */
import { toast } from "studio/notices.js";

/** @typedef {Record<string, any> & {game: string, name: string, size: Point, land: string[]}} Table */

/** @typedef {Record<string, string[]>} Boats by side, each boat's lasting id, in the order of their numbers */

/**
 * @typedef {object} Opened As studio/drawing.py gives it.
 * @property {Table} draft
 * @property {string} drawing
 * @property {Boats} [boats]
 * @property {Record<string, Boats>} [links]
 * @property {string} [source]
 * @property {string} [file]
 * @property {boolean} [is_mirrored]
 */

/**
 * @typedef {object} Notes What belongs to one opening of a scenario, and is undone with it.
 * @property {string} drawing the id by which its runs know it
 * @property {Record<string, Boats>} links its runs' boats, under its own ids
 * @property {string} source the file or built-in scenario that a save edits
 * @property {string} file where Save writes it, or "" to ask
 * @property {string} clean the table as it was opened or saved
 * @property {Boats} cleanBoats
 * @property {boolean} isMirrored
 * @property {boolean} savesTactics
 * @property {object} comments of the boats that a save has deleted, as Undo may bring them back
 * @property {object} removed likewise, the tables of boats and types
 */

/** @typedef {{file: string, draft: Table, boats: Boats, comments: object, removed: object}} Saved */

/** @typedef {{text: string, boats: string, notes: Notes}} Step */

const MOST_UNDOS = 200;

/** @type {(table: Table) => Boats} */
function newBoats(table) {
  const ids = (/** @type {Point[]} */ at) => at.map((_, index) => String(index + 1));
  return Object.fromEntries(
    fleetsOf(table).map((side) => [side, ids(sortsOf(table)[side].list(table))]),
  );
}

/** @type {(opened: Opened) => Notes} */
function notesFor({
  draft,
  drawing,
  boats,
  links = {},
  source = "",
  file = "",
  is_mirrored = false,
}) {
  const [clean, cleanBoats] = [JSON.stringify(draft), boats ?? newBoats(draft)];
  const forSaving = {
    source,
    file,
    clean,
    cleanBoats,
    savesTactics: true,
    comments: {},
    removed: {},
  };
  return { drawing, links, isMirrored: is_mirrored, ...forSaving };
}

/**
 * A kept table may lack keys that its game has gained. They take a plain scenario's values.
 * @type {(table: any, plain: any) => any}
 */
function completed(table, plain) {
  if (!(isTable(table) && isTable(plain) && table.game === plain.game)) return table;
  const keys = Object.keys({ ...plain, ...table });
  const filled = (/** @type {string} */ key) =>
    key in table ? completed(table[key], plain[key]) : structuredClone(plain[key]);
  return Object.fromEntries(keys.map((key) => [key, filled(key)]));
}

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
   * @param {Opened} fallback
   */
  constructor(folder, fallback) {
    super();
    this.#key = `searoom draft ${folder}`;
    const kept = JSON.parse(localStorage.getItem(this.#key) ?? "null");
    /** @type {Table} */
    this.table = kept ? completed(kept.table, fallback.draft) : fallback.draft;
    const fresh = notesFor(kept ? { draft: this.table, drawing: newId() } : fallback);
    /** @type {Notes} */
    this.notes = { ...fresh, ...kept?.notes };
    this.notes.clean = JSON.stringify(completed(JSON.parse(this.notes.clean), fallback.draft));
    /** @type {Boats} */
    this.boats = kept?.boats ?? structuredClone(fresh.cleanBoats);
    this.#settled = this.#now();
    // All tabs show one drawing, or the last to be touched would wipe out the others' work.
    addEventListener("storage", ({ key, newValue }) => {
      if (key !== this.#key || !newValue) return;
      const { table, boats, notes } = JSON.parse(newValue);
      const [ours, theirs] = [this.notes, notes].map((n) => JSON.stringify([n.drawing, n.links]));
      // Earlier steps must learn of a save in the other tab too.
      if (ours === theirs && notes.clean !== this.notes.clean) {
        const versions = this.#versions(this.table, JSON.parse(notes.clean));
        this.#carryOver(versions, notes.cleanBoats);
      }
      this.notes = ours === theirs ? Object.assign(this.notes, notes) : notes;
      [this.table, this.boats] = [table, boats];
      this.#step();
      this.touch();
    });
  }

  get isSaved() {
    return this.#settled.text === this.notes.clean;
  }

  get identity() {
    return { drawing: this.notes.drawing, boats: this.boats, links: this.notes.links };
  }

  /** What was opened or last saved, as it was then. */
  get origin() {
    const { source, clean, cleanBoats, comments, removed } = this.notes;
    return source
      ? { name: source, draft: JSON.parse(clean), boats: cleanBoats, comments, removed }
      : null;
  }

  /** The same, if the drawing has a file of its own. */
  get savedOrigin() {
    const { origin, notes } = this;
    return origin && notes.file ? { ...origin, name: notes.file } : null;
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

  /** @returns {Step} */
  #now() {
    return {
      text: JSON.stringify(this.table),
      boats: JSON.stringify(this.boats),
      notes: this.notes,
    };
  }

  #step() {
    const now = this.#now();
    if (now.text !== this.#settled.text || now.boats !== this.#settled.boats) {
      [this.#past, this.#future] = [[...this.#past.slice(-MOST_UNDOS), this.#settled], []];
    }
    this.#settled = now;
  }

  /** @param {Opened} opened */
  replace(opened) {
    [this.table, this.notes] = [opened.draft, notesFor(opened)];
    this.boats = structuredClone(this.notes.cleanBoats);
    this.settle();
  }

  /**
   * Take the table as the file now reads. It may hold what an editor changed meanwhile.
   * Edits that were made since `sent` went to be saved stay, unsaved.
   * @type {(sent: Table, saved: Saved) => void}
   */
  markSaved(sent, { file, draft: table, boats, comments, removed }) {
    const versions = this.#versions(sent, table);
    this.#carryOver(versions, boats);
    const clean = JSON.stringify(table);
    Object.assign(this.notes, { file, source: file, clean, cleanBoats: boats, comments, removed });
    if (JSON.stringify(this.table) === JSON.stringify(sent)) {
      [this.table, this.boats] = [table, structuredClone(boats)];
      this.#settled = this.#now();
    } else {
      for (const side of carryOver(this.table, versions)) this.boats[side] = [...boats[side]];
    }
    this.keep();
  }

  /** @type {(drawn: Table, saved: Table) => Versions} */
  #versions(drawn, saved) {
    return { opened: JSON.parse(this.notes.clean), drawn, saved };
  }

  /**
   * Put what an editor changed into every step, or Undo and Save would take it out of the file.
   * @type {(versions: Versions, boats: Boats) => void}
   */
  #carryOver(versions, boats) {
    const carried = (/** @type {Step} */ step) => {
      if (step.notes !== this.notes) return step;
      const [table, ids] = [JSON.parse(step.text), JSON.parse(step.boats)];
      for (const side of carryOver(table, versions)) ids[side] = boats[side];
      return { ...step, text: JSON.stringify(table), boats: JSON.stringify(ids) };
    };
    [this.#past, this.#future] = [this.#past.map(carried), this.#future.map(carried)];
    this.#settled = carried(this.#settled);
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    const [from, to] = way === "undo" ? [this.#past, this.#future] : [this.#future, this.#past];
    const step = from.pop();
    if (!step) return;
    to.push(this.#settled);
    [this.#settled, this.table, this.notes] = [step, JSON.parse(step.text), step.notes];
    this.boats = JSON.parse(step.boats);
    this.keep();
  }

  keep() {
    try {
      const { table, boats, notes } = this;
      localStorage.setItem(this.#key, JSON.stringify({ table, boats, notes }));
    } catch {
      toast("The browser has no room to keep this drawing. Save it before you reload.");
    }
    this.touch();
  }
}
