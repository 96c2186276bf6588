/** Carry the changes that a save found in a file over to another version of its table. */

import { ADAPTERS, fleetsOf } from "studio/adapters/index.js";

/** @typedef {{opened: any, drawn: any, saved: any}} Versions `drawn` is what was sent to be saved */

const SEA = ["size", "land"];

/** @type {(one: unknown, other: unknown) => boolean} */
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** @param {any} value */
export const isTable = (value) => typeof value === "object" && value && !Array.isArray(value);

/** @type {(versions: Versions, key: string) => Versions} */
function within({ opened, drawn, saved }, key) {
  return { opened: opened?.[key], drawn: drawn?.[key], saved: saved?.[key] };
}

/** @type {(versions: Versions) => boolean} */
const isEditors = ({ opened, drawn, saved }) => isSame(opened, drawn) && !isSame(drawn, saved);

/**
 * Change `table` in place.
 * @type {(table: any, versions: Versions) => string[]} gives the sides whose boats were replaced
 */
export function carryOver(table, versions) {
  carryValues(table, versions);
  if (table.types) carryTypes(table, within(versions, "types"));
  const together = Object.entries({ sea: SEA, ...ADAPTERS[table.game].together });
  const carried = together.filter(([, keys]) => carryTogether(table, versions, keys));
  return fleetsOf(table).filter((side) => carried.some(([name]) => name === side));
}

/**
 * Each type is one value. Names are users' text, so they are kept in maps.
 * @type {(table: any, versions: Versions) => void}
 */
function carryTypes(table, versions) {
  const all = [table.types, versions.opened, versions.drawn, versions.saved];
  const [types, opened, drawn, saved] = all.map((it) => new Map(Object.entries(it)));
  for (const name of new Set([...drawn.keys(), ...saved.keys()])) {
    const one = { opened: opened.get(name), drawn: drawn.get(name), saved: saved.get(name) };
    if (isEditors(one)) types.set(name, one.saved);
  }
  table.types = Object.fromEntries([...types].filter(([, type]) => type));
}

/** @type {(table: any, versions: Versions) => void} */
function carryValues(table, versions) {
  for (const key of Object.keys({ ...versions.drawn, ...versions.saved })) {
    const inner = within(versions, key);
    // A saved catalogue has the drawing's own `changes` in it, which must stay undoable.
    if (key === "catalogue" || key === "types" || isSame(inner.drawn, inner.saved)) continue;
    if (isTable(inner.saved)) {
      table[key] = isTable(table[key]) ? table[key] : {};
      carryValues(table[key], inner);
    } else if (isEditors(inner)) table[key] = inner.saved;
  }
}

/** @type {(table: any, versions: Versions, keys: string[]) => boolean} */
function carryTogether(table, versions, keys) {
  const paths = keys.map((key) => key.split("."));
  const isChanged = paths.some((path) => isEditors(path.reduce(within, versions)));
  for (const path of isChanged ? paths : []) {
    const holder = path.length > 1 ? table[path[0]] : table;
    holder[path[path.length - 1]] = path.reduce(within, versions).saved;
  }
  return isChanged;
}
