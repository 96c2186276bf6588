/** The queues of yards and laboratories, and the buildings that rise far from home. */

/** @import { Command } from "studio/adapters/lagoon/command.js" */
/** @import { Yard } from "studio/adapters/lagoon/war.js" */
/** @import { Body } from "viewer/battle/model/battle.js" */
import { isQueued } from "studio/adapters/lagoon/war.js";
import { button, element, setText } from "viewer/page/dom.js";

/** @param {Yard} yard */
function risingOf({ is_forward, is_stalled }) {
  if (is_stalled) return "stalled by a hit";
  return is_forward ? "being built slowly" : "being built";
}

export class Queues {
  node = element("div", "");
  /** @type {Map<number, HTMLElement>} by the yard's id */
  #yards = new Map();

  /** @param {Command} command */
  constructor(command) {
    this.command = command;
  }

  update() {
    const { war, selection } = this.command;
    const yards = war.frame.yards.filter((yard) => this.#isListed(yard));
    for (const [id, node] of this.#yards) if (!yards.some((it) => it.id === id)) node.remove();
    for (const one of yards) {
      const { id, queue, work } = one;
      const row = this.#yards.get(id) ?? this.#newYard(id);
      const [yard, list] = /** @type {HTMLElement[]} */ ([...row.children]);
      const [name, bar] = /** @type {HTMLElement[]} */ ([...yard.children]);
      const { kind, progress } = war.bodies.get(id) ?? { kind: null, progress: 1 };
      const share = queue.length ? work / war.stage.kinds[queue[0]].build_time : 0;
      setText(name, kind?.name ?? "");
      yard.ariaLabel = `Select ${name.textContent}`; // or the bar's value would be part of its name
      Object.assign(bar, { value: progress < 1 ? progress : share });
      yard.ariaPressed = String(selection.ids.has(id));
      this.#showQueue(list, id, queue, progress < 1 ? risingOf(one) : "idle");
    }
  }

  /** @param {Yard} yard */
  #isListed({ id, is_forward }) {
    const { bodies, stage } = this.command.war;
    const { piece, progress } = /** @type {Body} */ (bodies.get(id));
    const hasQueue = stage.kinds.some((it) => isQueued(it) && it.built_by.includes(piece.kind));
    return hasQueue || (is_forward && progress < 1);
  }

  /**
   * Only a changed queue is redrawn: a button replaced between press and release loses its click.
   * @type {(list: HTMLElement, yard: number, queue: number[], ifEmpty: string) => void}
   */
  #showQueue(list, yard, queue, ifEmpty) {
    const state = queue.join() || ifEmpty;
    if (list.dataset.state === state) return;
    list.dataset.state = state;
    list.replaceChildren(...(queue.length ? queue.map((it) => this.#queued(yard, it)) : [ifEmpty]));
  }

  /** @type {(yard: number, kind: number) => HTMLElement} */
  #queued(yard, kind) {
    const { name } = this.command.war.stage.kinds[kind];
    const made = button("queued boxed", () => this.command.cancel(yard, kind), `${name} ×`);
    return Object.assign(made, { ariaLabel: `Cancel ${name}`, title: "Cancel, for a full refund" });
  }

  /** @param {number} id */
  #newYard(id) {
    const choose = () => {
      this.command.selection.set([id]);
      this.command.board.invalidate();
    };
    const yard = button("", choose, element("b", ""), element("progress", ""));
    const row = element("div", "yard", yard, element("span", ""));
    this.#yards.set(id, row);
    this.node.append(row);
    return row;
  }
}
