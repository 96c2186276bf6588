/** The chosen boat's type, orders and parts, as fields. */

/** @import { Boat, Entry } from "studio/adapters/flag/fleets.js" */
/** @import { Table } from "studio/draw/draft.js" */
/** @import { Binding, Fields } from "studio/draw/fields.js" */
import {
  boatOf,
  editBoat,
  groupOf,
  joinGroup,
  nameOf,
  typeNamed,
} from "studio/adapters/flag/fleets.js";
import { TOOLS } from "studio/adapters/flag/tools.js";
import { typeChoices } from "studio/adapters/flag/type_panel.js";
import { row } from "studio/draw/fields.js";
import { button, element, setText } from "viewer/page/dom.js";

export class BoatPanel {
  /** @param {Fields} fields */
  constructor(fields) {
    this.fields = fields;
    const title = element("h3", "");
    const rows = [this.#typeRow(), ...this.#orderRows(), this.#groupRow(), ...this.#partRows()];
    this.element = element(
      "section",
      { id: "chosen", ariaLabel: "The chosen boat" },
      title,
      ...rows,
    );
    fields.updates.push(() => {
      this.element.hidden = !this.#boat;
      setText(title, this.#boat ? nameOf(this.#boat) : "");
    });
  }

  get #boat() {
    return boatOf(this.fields.draft.table, this.fields.tools.chosen);
  }

  /** @type {(read: (boat: Boat, table: Table) => any, write: (boat: Boat, value: any, table: Table) => void) => Binding} */
  #binding(read, write) {
    return {
      read: (table) => this.#boat && read(this.#boat, table),
      write: (table, value) => this.#boat && write(this.#boat, value, table),
    };
  }

  /** @type {(read: (boat: Boat, table: Table) => any, keys: (value: any) => Partial<Entry>) => Binding} */
  #key(read, keys) {
    return this.#binding(read, (boat, value) => editBoat(this.fields.draft, boat, keys(value)));
  }

  /** @type {(made: HTMLElement, applies: (boat: Boat, table: Table) => unknown) => HTMLElement} */
  #only(made, applies) {
    return this.fields.only(made, (table) => this.#boat && applies(this.#boat, table));
  }

  #typeRow() {
    const binding = this.#key(
      ({ type }, table) => typeNamed(table, type) ?? type,
      (type) => ({ type: type || null }),
    );
    const choices = (/** @type {Table} */ table) => typeChoices(table, this.#boat?.type ?? null);
    const { fields } = this;
    const edit = button("plain", () => fields.reveal("Types"), "Edit");
    return row("Type", fields.choice("Its type", binding, choices), edit);
  }

  /** An order that a boat cannot take is shown only if it has it, so that it can be taken away. */
  #orderRows() {
    /** @type {(label: string, binding: Binding, limits: number[], none: string) => HTMLElement} */
    const number = (label, binding, limits, placeholder) =>
      Object.assign(this.fields.number(label, binding, limits, true), { placeholder });
    const facing = this.#key(
      (boat) => boat.facing,
      (facing) => ({ facing }),
    );
    const sweep = this.#key(
      (boat) => boat.sweep || null,
      (it) => ({ sweep: it ?? 0 }),
    );
    const chase = this.#key(
      (boat) => boat.chase || null,
      (it) => (it ? { chase: it } : { chase: 0, leash: null }),
    );
    const leash = this.#key(
      (boat) => boat.leash,
      (leash) => ({ leash }),
    );
    const defends = (/** @type {Boat} */ boat) => boat.side === "defenders";
    const sails = (/** @type {Boat} */ boat) => defends(boat) && !boat.can.on_land;
    return [
      row("Facing °", number("Facing", facing, [-360, 360], "automatic")),
      this.#only(
        row("Sweep °", number("Sweep", sweep, [0, 360], "none")),
        (boat) => boat.sweep || (defends(boat) && !boat.patrol.length),
      ),
      this.#only(this.#patrolRow(), (boat) => boat.patrol.length || sails(boat)),
      this.#only(
        row("Chase within", number("Chase", chase, [0, 64], "never")),
        (boat) => boat.chase || sails(boat),
      ),
      this.#only(
        row("Leash", number("Leash", leash, [0.1, 1000], "as the chase")),
        (boat) => boat.chase || boat.leash,
      ),
    ];
  }

  #patrolRow() {
    const { draft, tools } = this.fields;
    const draw = () => tools.begin(TOOLS.find(({ name }) => name === "Patrol") ?? tools.tool, true);
    const clear = () => {
      if (this.#boat) editBoat(draft, this.#boat, { patrol: [] });
      draft.settle();
    };
    const clearing = this.#only(button("plain", clear, "Clear"), ({ patrol }) => patrol.length);
    return row("Patrol", button("plain", draw, "Draw"), clearing);
  }

  #groupRow() {
    const binding = this.#binding(
      (boat, table) => groupOf(table, boat),
      (boat, group, table) => joinGroup(table, boat, Number(group)),
    );
    /** @type {(table: Table) => [string, string][]} */
    const choices = (table) => {
      /** @type {number[][]} */
      const groups = this.#boat ? table[this.#boat.side].groups : [];
      const names = groups.map(
        (boats, place) =>
          `${place + 1}: ${boats.length > 1 ? "boats" : "boat"} ${boats.join(", ")}`,
      );
      return ["none", ...names, "a new group"].map((name, number) => [String(number), name]);
    };
    return this.#only(
      row("Group", this.fields.choice("Its group", binding, choices)),
      (boat, table) => boat.side === "attackers" || table.defenders.moves || groupOf(table, boat),
    );
  }

  #partRows() {
    /** @type {(label: string, name: string, key: string) => HTMLElement} */
    const part = (label, name, key) => {
      const binding = this.#binding(
        ({ number }, table) => table[name][key] === number,
        ({ number }, is, table) => Object.assign(table[name], { [key]: is ? number : null }),
      );
      return this.fields.check(label, binding);
    };
    const mayMove = this.#binding(
      ({ number }, { harden }) => harden.move?.includes(number),
      ({ number }, may, { harden }) => {
        /** @type {number[]} */
        const others = (harden.move ?? []).filter((/** @type {number} */ it) => it !== number);
        const move = may ? [...others, number].sort((one, other) => one - other) : others;
        harden.move = move.length ? move : null;
      },
    );
    const parts = [
      part("It leads", "attackers", "leader"),
      part("It must arrive (escort)", "goal", "escort"),
    ];
    return [
      this.#only(element("div", "row", ...parts), ({ side }) => side === "attackers"),
      this.#only(
        this.fields.check("Hardening may move it", mayMove),
        ({ side }) => side === "defenders",
      ),
    ];
  }
}
