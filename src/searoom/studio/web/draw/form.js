/** The scenario's figures, as fields. */

/** @import { Draft } from "studio/draw/draft.js" */
/** @import { Binding } from "studio/draw/fields.js" */
/** @import { Tools } from "studio/draw/tools.js" */
import { ADAPTERS } from "studio/adapters/index.js";
import { at, Fields, input, row } from "studio/draw/fields.js";
import { resize } from "studio/draw/pieces.js";
import { toast } from "studio/notices.js";
import { button, byId, element } from "viewer/page/dom.js";

export class Form extends Fields {
  /**
   * @param {Draft} draft
   * @param {Tools} tools
   */
  constructor(draft, tools) {
    super(draft, tools);
    byId("settings").addEventListener("keydown", ({ key }) => {
      if (key === "Escape") tools.board.canvas.focus();
    });
  }

  /** Lay out the fields of the draft's game. */
  show() {
    this.updates = [];
    const adapter = ADAPTERS[this.draft.table.game];
    const sides = [0, 1].map((axis) => {
      /** @type {Binding["write"]} */
      const write = (table, length) => {
        const size = structuredClone(table.size);
        size[axis] = Math.round(length);
        const moved = resize(table, size);
        if (moved) toast(`What lay outside has moved to the nearest free water (${moved} in all).`);
      };
      const binding = { read: at("size", axis).read, write };
      return this.number(axis ? "Height" : "Width", binding, [2, adapter.maxSide]);
    });
    const scenario = [
      row("Name", this.bound(input("text", "Name"), at("name"))),
      row("Size", ...sides),
      row("Time limit", this.number("Time limit", at("time_limit"), [1, 3600])),
      ...adapter.fields(this),
    ];
    const tabs = adapter.tabs
      ? this.#tabs({ Scenario: scenario, ...adapter.tabs(this) })
      : [element("h3", "", "Scenario"), ...scenario];
    byId("settings").replaceChildren(adapter.inspector?.(this) ?? "", ...tabs);
    this.update();
  }

  /** @param {Record<string, HTMLElement[]>} contents */
  #tabs(contents) {
    const names = Object.keys(contents);
    const pages = names.map((name) => element("div", "", ...contents[name]));
    const tabs = names.map((name) => button("plain", () => this.reveal(name), name));
    const strip = element("div", { id: "tabs", className: "chips" }, ...tabs);
    const turnTo = (/** @type {string} */ wanted) => {
      for (const [place, name] of names.entries()) {
        tabs[place].ariaPressed = String(name === wanted);
        pages[place].hidden = name !== wanted;
      }
    };
    this.reveal = (/** @type {string} */ name) => {
      turnTo(name);
      pages[names.indexOf(name)].scrollIntoView({ block: "nearest" });
    };
    turnTo(names[0]);
    return [strip, ...pages];
  }
}
