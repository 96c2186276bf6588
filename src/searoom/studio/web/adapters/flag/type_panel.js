/** The fields in which types of boat are made, renamed, edited and deleted. */

/** @import { Table } from "studio/draw/draft.js" */
/** @import { Binding, Fields } from "studio/draw/fields.js" */
import {
  addType,
  MOST_TYPES,
  READY_MADE,
  renameType,
  STATS,
  usersOf,
} from "studio/adapters/flag/boat_types.js";
import { boatOf, capabilitiesOf, typeNamed } from "studio/adapters/flag/fleets.js";
import { input, row } from "studio/draw/fields.js";
import { toast } from "studio/notices.js";
import { button, element, hint } from "viewer/page/dom.js";

/**
 * A name in use that `types` lacks is listed too, so that it can be changed.
 * @type {(table: Table, inUse: string | null) => [string, string][]}
 */
export function typeChoices(table, inUse) {
  const names = [
    ...Object.keys(table.types),
    ...(inUse && !typeNamed(table, inUse) ? [inUse] : []),
  ];
  return [["", "plain"], ...names.map((name) => /** @type {[string, string]} */ ([name, name]))];
}

export class TypePanel {
  #wanted = "";
  /** @type {string | null | undefined} */
  #followed = null;

  /** @param {Fields} fields */
  constructor(fields) {
    this.fields = fields;
    fields.updates.push(() => this.#followChosen());
    const stats = STATS.map(([key, label, least, most]) => {
      const field = fields.number(`The type's ${label}`, this.#figure(key), [least, most], true);
      return row(label, Object.assign(field, { placeholder: "its side's" }));
    });
    const editor = element(
      "div",
      "",
      ...this.#heading(),
      this.#placing(),
      ...stats,
      this.#ashore(),
    );
    const adders = ["blank", ...Object.keys(READY_MADE)].map((kind) => this.#adder(kind));
    this.elements = [
      element("div", "chips", ...adders),
      fields.only(
        hint("A type gives some boats figures of their own. Add one."),
        () => !this.#name,
      ),
      fields.only(editor, () => this.#name),
    ];
  }

  /** The type on show. */
  get #name() {
    const { table } = this.fields.draft;
    return typeNamed(table, this.#wanted) ?? Object.keys(table.types)[0];
  }

  #followChosen() {
    const type = boatOf(this.fields.draft.table, this.fields.tools.chosen)?.type;
    if (type && type !== this.#followed) this.#wanted = type;
    this.#followed = type;
  }

  /** @type {(key: string) => Binding} */
  #figure(key) {
    return {
      read: ({ types }) => this.#name && types[this.#name][key],
      write: ({ types }, value) => Object.assign(types[this.#name], { [key]: value }),
    };
  }

  #ashore() {
    return this.fields.check("It stands on land (defenders only)", {
      read: (table) => capabilitiesOf(table, "defenders", this.#name ?? null).on_land,
      write: (table, is) =>
        this.#figure("on_land").write(table, is === table.defenders.on_land ? null : is),
    });
  }

  #heading() {
    const { fields } = this;
    /** @type {Binding} */
    const shown = {
      read: () => this.#name,
      write: (_, name) => {
        this.#wanted = name;
      },
    };
    const list = fields.choice("Type to edit", shown, (table) => typeChoices(table, null).slice(1));
    const name = Object.assign(input("text", "The type's name"), { maxLength: 40 });
    fields.bound(name, {
      read: () => this.#name,
      write: (table, text) => {
        this.#rename(table, text.trim());
        name.value = this.#name;
      },
    });
    return [
      row(
        "Type",
        list,
        button("plain", () => this.#delete(), "Delete"),
      ),
      row("Name", name),
    ];
  }

  /** @type {(table: Table, next: string) => void} */
  #rename(table, next) {
    const [name, other] = [this.#name, typeNamed(table, next)];
    if (!next) return toast("A type needs a name.");
    if (other && other !== name) return toast(`There is a type “${other}” already.`);
    renameType(table, name, next);
    this.#wanted = next;
    this.#stopPlacing(name);
    return undefined;
  }

  #delete() {
    const [{ draft }, name] = [this.fields, this.#name];
    const count = usersOf(draft.table, name).length;
    if (count)
      toast(`Boats of type “${name}” are now plain (${count} in all). Undo brings it back.`);
    renameType(draft.table, name, null);
    this.#stopPlacing(name);
    draft.settle();
  }

  /** @param {string} name */
  #stopPlacing(name) {
    if (this.fields.tools.tool.keys?.type === name) this.fields.tools.putDown();
  }

  #placing() {
    /** @type {(sort: string, label: string) => HTMLElement} */
    const placer = (sort, label) => {
      const take = () => {
        const [type, { tools }] = [this.#name, this.fields];
        const hint = `Click to add ${sort} of type “${type}”.`;
        tools.begin({ name: label, key: "", sort, keys: { type }, hint });
      };
      return button("plain", take, label);
    };
    const sails = (/** @type {Table} */ table) =>
      !capabilitiesOf(table, "attackers", this.#name ?? null).on_land;
    const attackers = this.fields.only(placer("attackers", "Attackers"), sails);
    return row("Place as", attackers, placer("defenders", "Defenders"));
  }

  /** @param {string} kind */
  #adder(kind) {
    const add = () => {
      const { draft } = this.fields;
      if (Object.keys(draft.table.types).length >= MOST_TYPES)
        return toast(`${MOST_TYPES} types are the most. Delete one first.`);
      this.#wanted = addType(draft.table, kind === "blank" ? "new type" : kind, READY_MADE[kind]);
      return draft.settle();
    };
    return button("plain", add, `+ ${kind}`);
  }
}
