/** A flag scenario's fields: its sides, its goal, and the marks for hardening. */

/** @import { Table } from "studio/draw/draft.js" */
/** @import { Fields } from "studio/draw/fields.js" */
import { STATS } from "studio/adapters/flag/boat_types.js";
import { flagsOf, placesOf, SIDES, typeNamed } from "studio/adapters/flag/fleets.js";
import { AREA_TOOL } from "studio/adapters/flag/tools.js";
import { typeChoices } from "studio/adapters/flag/type_panel.js";
import { at, row } from "studio/draw/fields.js";
import { button, element, hint } from "viewer/page/dom.js";

/** @type {(fields: Fields, label: string, name: string, key: string, none: string) => HTMLElement} */
function attackerChoice(fields, label, name, key, none) {
  const { read, write } = at(name, key);
  /** @type {(table: Table) => [string, string][]} */
  const choices = (table) => [
    ["", none],
    ...placesOf(table, SIDES[0]).map(
      (_, n) => /** @type {[string, string]} */ ([`${n + 1}`, `boat ${n + 1}`]),
    ),
  ];
  return fields.choice(label, { read, write: (table, it) => write(table, +it || null) }, choices);
}

/** @param {Fields} fields */
export function fleetFields(fields) {
  const stats = STATS.map(([key, label, least, most]) => {
    const pair = SIDES.map((side) =>
      fields.number(`${side}: ${label}`, at(side, key), [least, most]),
    );
    return row(label, ...pair);
  });
  const leader = attackerChoice(fields, "The leader", "attackers", "leader", "none");
  return [
    element("h3", "", "Boats"),
    row("", element("b", "", "Attackers"), element("b", "", "Defenders")),
    ...stats,
    row("Leader", leader, element("span", "")),
    fields.check("The defenders move too", at("defenders", "moves")),
    fields.check("The defenders stand on land", at("defenders", "on_land")),
  ];
}

/** @param {Fields} fields */
export function goalFields(fields) {
  const take = fields.choice("Flags to take", at("goal", "take"), () => [
    ["any", "any one flag"],
    ["all", "all the flags"],
  ]);
  const stealth = fields.number("Seconds seen", at("goal", "stealth_seconds"), [0.1, 3600], true);
  return [
    row("Take", take),
    fields.only(hint("Add more flags with Extra flag."), (it) => flagsOf(it).length < 2),
    row("Escort", attackerChoice(fields, "Escorted boat", "goal", "escort", "none")),
    hint("Only that boat can take a flag, and the attackers lose if it sinks."),
    row("Stealth, s", Object.assign(stealth, { placeholder: "no limit" })),
    hint("The attackers lose once they have been in any defender's cone or ring for this long."),
    fields.only(
      hint("Attackers can sink those who watch. To forbid that, set their damage to 0."),
      ({ goal, attackers }) => goal.stealth_seconds && attackers.damage > 0,
    ),
  ];
}

/** @param {Fields} fields */
export function hardeningFields(fields) {
  const { write } = at("harden", "type");
  const type = fields.choice(
    "Type to add",
    {
      read: (table) => typeNamed(table, table.harden.type) ?? table.harden.type,
      write: (table, name) => write(table, name || null),
    },
    (table) => typeChoices(table, table.harden.type),
  );
  const add = fields.number("Defenders to add", at("harden", "add"), [0, 200]);
  const keepOff = fields.number("Keep off", at("harden", "keep_off"), [0, 512], true);
  const movers = fields.text(
    ({ harden: { move, add } }) =>
      move?.join(", ") || (move || add ? "none" : "all, unless some are marked or added"),
  );
  const area = fields.text(
    ({ harden }) =>
      harden.within?.map((/** @type {number[]} */ it) => `[${it.join(", ")}]`).join(" to ") ??
      "anywhere",
  );
  const clear = () => {
    fields.draft.table.harden.within = null;
    fields.draft.settle();
  };
  return [
    hint("What a search for a better defence may change."),
    row("May move", movers),
    hint("Click a defender, and tick “Hardening may move it”."),
    row("Add", Object.assign(add, { step: 1 }), type),
    row("Within", area),
    row(
      "",
      button("plain", () => fields.tools.begin(AREA_TOOL), "Draw area"),
      fields.only(button("plain", clear, "Anywhere"), ({ harden }) => harden.within),
    ),
    row("Keep off", Object.assign(keepOff, { placeholder: "automatic" })),
    hint("Cells from the attackers' starts."),
    button("main starts-hardening", () => fields.harden(), "Close the leaks"),
  ];
}
