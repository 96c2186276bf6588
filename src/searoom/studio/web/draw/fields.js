/** Fields that are bound to places in a scenario's table. */

/** @import { Draft, Table } from "studio/draw/draft.js" */
/** @import { Tools } from "studio/draw/tools.js" */
import { element, setText } from "viewer/page/dom.js";

/** @typedef {{read: (table: Table) => any, write: (table: Table, value: any) => void}} Binding */

export class Fields {
  /** @type {(() => void)[]} */
  updates = [];
  /** @type {any} the game's table of kinds, if it has one */
  catalogue = null;

  /** @type {(tab: string) => void} */
  reveal = () => {};
  /** @type {() => unknown} */
  harden = () => {};

  /**
   * @param {Draft} draft
   * @param {Tools} tools
   */
  constructor(draft, tools) {
    this.draft = draft;
    this.tools = tools;
  }

  update() {
    for (const update of this.updates) update();
  }

  /** @type {(label: string, binding: Binding, limits: number[], optional?: boolean) => HTMLElement} */
  number(label, { read, write }, [min, max], optional = false) {
    const field = Object.assign(input("number", label), {
      min,
      max,
      step: "any",
      required: !optional,
    });
    return this.bound(field, { read, write: (table, text) => write(table, text ? +text : null) });
  }

  /** @type {(label: string, binding: Binding) => HTMLElement} */
  check(label, binding) {
    return element("label", "check", this.bound(input("checkbox", label), binding), label);
  }

  /** @type {(label: string, binding: Binding, choices: (table: Table) => [value: string, name: string][]) => HTMLElement} */
  choice(ariaLabel, binding, choices) {
    const select = element("select", { ariaLabel });
    let listed = "";
    this.updates.push(() => {
      const now = choices(this.draft.table);
      if (JSON.stringify(now) === listed) return;
      listed = JSON.stringify(now);
      select.replaceChildren(...now.map(([value, name]) => new Option(name, value)));
    });
    return this.bound(select, binding);
  }

  /** @param {(table: Table) => string} read */
  text(read) {
    const made = element("span", "");
    this.updates.push(() => setText(made, read(this.draft.table)));
    return made;
  }

  /** @type {(made: HTMLElement, applies: (table: Table) => unknown) => HTMLElement} */
  only(made, applies) {
    this.updates.push(() => made.toggleAttribute("hidden", !applies(this.draft.table)));
    return made;
  }

  /** @type {(field: HTMLInputElement | HTMLSelectElement, binding: Binding) => HTMLElement} */
  bound(field, { read, write }) {
    const property = field.type === "checkbox" ? "checked" : "value";
    field.addEventListener("change", () => {
      if (!field.reportValidity()) return;
      write(this.draft.table, Reflect.get(field, property));
      this.draft.settle();
    });
    this.updates.push(() => {
      const isTypedIn = field === document.activeElement && ["text", "number"].includes(field.type);
      if (!isTypedIn) Reflect.set(field, property, read(this.draft.table) ?? "");
    });
    return field;
  }
}

/** @type {(...path: (string | number)[]) => Binding} */
export function at(...path) {
  return {
    read: (table) => path.reduce((/** @type {any} */ inner, key) => inner?.[key], table),
    write(table, value) {
      let inner = /** @type {any} */ (table);
      for (const key of path.slice(0, -1)) {
        inner[key] ??= {};
        inner = inner[key];
      }
      inner[path[path.length - 1]] = value;
    },
  };
}

/** @type {(type: string, ariaLabel: string) => HTMLInputElement} */
export const input = (type, ariaLabel) => element("input", { type, ariaLabel });

/** @type {(label: string, ...fields: HTMLElement[]) => HTMLElement} */
export const row = (label, ...fields) =>
  element("div", "field", element("span", "", label), ...fields);
