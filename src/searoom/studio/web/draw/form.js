/** The scenario's figures, as fields. */

/** @import { Draft } from "studio/draw/draft.js" */
/** @import { Binding } from "studio/draw/fields.js" */
import { ADAPTERS } from "studio/adapters/index.js";
import { at, Fields, input, row } from "studio/draw/fields.js";
import { resize } from "studio/draw/pieces.js";
import { toast } from "studio/notices.js";
import { byId, element } from "viewer/page/dom.js";

export class Form extends Fields {
  /** @param {Draft} draft */
  constructor(draft) {
    super(draft);
    byId("settings").addEventListener("submit", (event) => event.preventDefault());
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
    byId("settings").replaceChildren(
      element("h3", "", "Scenario"),
      row("Name", this.bound(input("text", "Name"), at("name"))),
      row("Size", ...sides),
      row("Time limit", this.number("Time limit", at("time_limit"), [1, 3600])),
      ...adapter.fields(this),
    );
    this.update();
  }
}
