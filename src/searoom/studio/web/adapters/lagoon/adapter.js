/** Lagoon, in the editor and in the lobby. */

/** @import { Adapter } from "studio/adapters/types.js" */
/** @import { Table } from "studio/draw/draft.js" */
/** @import { Binding, Fields } from "studio/draw/fields.js" */
/** @import { Look } from "viewer/battle/model/looks.js" */
import { Lagoon } from "studio/adapters/lagoon/play.js";
import { setOptions } from "studio/controls.js";
import { at, row } from "studio/draw/fields.js";
import { imageOf } from "studio/draw/symmetry.js";
import { drawPlatform, drawSite } from "viewer/battle/draw/buildings.js";
import { liveryOf } from "viewer/draw/palette.js";
import { distance } from "viewer/draw/pen.js";
import { element } from "viewer/page/dom.js";

const BASE = /** @type {Look} */ ({ emblem: "star", rank: 0 });

/** @type {Adapter} */
export const LAGOON = {
  blank: { title: "A Lagoon map", scenario: "lagoon/open", cleared: () => ({ points: [] }) },
  maxSide: 256,
  pieceScale: 1.6,
  sorts: {
    bases: {
      list: ({ bases }) => bases,
      draw: (pen, seat, length) => drawPlatform(pen, BASE, length, liveryOf(seat), 0),
      livery: liveryOf,
      range: (_, kinds) => kinds?.weapons[kinds.buildings[kinds.start.base].weapon]?.range,
      count: 2,
    },
    points: {
      list: ({ points }) => points,
      draw: (pen, _, length) => drawSite(pen, BASE, 0.62 * length, liveryOf(-1)),
      livery: () => liveryOf(-1),
      range: (_, kinds) => kinds?.point.radius,
    },
  },
  tools: [
    { name: "Base", key: "B", sort: "bases", hint: "Click to move the nearer base there." },
    { name: "Point", key: "P", sort: "points", hint: "Click to add a point that pays oil." },
  ],
  fields: shipFields,
  mirror,
  search: () => ({
    title: "Evolve a player",
    hint: "Players evolve against each other on this map. It takes some minutes, and you can play against the best so far.",
    evolve: "Start evolving",
  }),
  sides: ["Blue", "Red"],
  ladder: ["cadet", "defender", "rusher", "scripted", "balanced", "commodore", "admiral"],
  Controls: Lagoon,
};

/** @param {Fields} fields */
function shipFields(fields) {
  const rule = element("select", { ariaLabel: "Won by" });
  setOptions(rule, ["total income", "points held"], ["income", "conquest"]);
  const kind = element("select", { ariaLabel: "Ship" });
  kind.addEventListener("change", () => fields.update());
  fields.updates.push(() => {
    const names = Object.keys(fields.catalogue?.ships ?? {});
    if (names.join() !== [...kind.options].map(({ value }) => value).join())
      setOptions(kind, names);
  });
  /** @type {(label: string, path: string[], most?: number) => HTMLElement} */
  const stat = (label, path, most = 1e6) => {
    /** @type {Binding} */
    const binding = {
      read: (table) =>
        at("changes", "ships", kind.value, ...path).read(table) ??
        at("ships", kind.value, ...path).read(fields.catalogue),
      write: (table, value) => at("changes", "ships", kind.value, ...path).write(table, value),
    };
    return row(label, fields.number(label, binding, [0.1, most]));
  };
  return [
    row("Won by", fields.bound(rule, at("rule"))),
    fields.check("Fog of war", at("fog")),
    element("h3", "", "Ships"),
    row("Class", kind),
    stat("Health", ["health"]),
    stat("Speed", ["speed"], 8),
    stat("Oil", ["cost", "oil"]),
    stat("Build time", ["build_time"]),
  ];
}

/**
 * Add the image of the land and the points, and face the bases.
 * @param {Table} table
 */
function mirror(table) {
  const image = table.land.map((row) => [...row].reverse()).reverse();
  table.land = table.land.map((row, y) =>
    [...row].map((sign, x) => (image[y][x] === "#" ? "#" : sign)).join(""),
  );
  if (table.bases.length) table.bases[1] = imageOf(table, table.bases[0]);
  for (const point of [...table.points]) {
    const twin = imageOf(table, point);
    const isTaken = [...table.bases, ...table.points].some((it) => distance(it, twin) <= 0.01);
    if (!isTaken) table.points.push(twin);
  }
}
