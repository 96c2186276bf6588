/** A tile for each thing that can be built, trained, researched or used. */

/** @import { Command } from "studio/adapters/lagoon/command.js" */
import { effectOf, pricesOf, summaryOf } from "studio/adapters/lagoon/descriptions.js";
import { tile } from "studio/controls.js";
import { drawKind, nominalSize } from "viewer/battle/draw/pieces.js";
import { liveryOf } from "viewer/draw/palette.js";
import { element, setShare, setText } from "viewer/page/dom.js";

/** A section's keys go by their places on the keyboard. */
const SECTIONS = [
  { role: "ability", title: "Abilities", keys: "DGJK" },
  { role: "building", title: "Build", keys: "ZXCVBNM" },
  { role: "unit", title: "Train", keys: "QWERTY" },
  { role: "research", title: "Research", keys: "UIOPL" },
];
/** With more, the tiles are small, so that all are in view. */
const MOST_LARGE_TILES = 10;

export class Menu {
  /** @type {Map<number, {node: HTMLElement, lack: HTMLElement, key: string}>} by kind */
  tiles = new Map();

  /** @param {Command} command */
  constructor(command) {
    this.command = command;
    this.node = element("div", "", ...SECTIONS.flatMap((section) => this.#section(section)));
    this.node.classList.toggle("compact", this.tiles.size > MOST_LARGE_TILES);
  }

  /** @param {(typeof SECTIONS)[number]} section */
  #section({ role, title, keys }) {
    const { kinds } = this.command.war.stage;
    const numbers = kinds.flatMap((kind, number) => (kind.role === role ? number : []));
    const nodes = numbers.map((number, place) => this.#tile(number, keys[place] ?? ""));
    if (!nodes.length) return [];
    return [element("h3", "", title), element("div", `tiles for-${role}`, ...nodes)];
  }

  /** @type {(number: number, key: string) => HTMLElement} */
  #tile(number, key) {
    const { looks, stage } = this.command.war;
    const kind = stage.kinds[number];
    const size = kind.role === "unit" ? 1.5 * nominalSize(looks[number]) : 24;
    const node = tile(
      kind.name,
      key,
      (pen) => drawKind(pen, looks[number], size, liveryOf(stage.seat), 0),
      () => this.command.buy(number),
    );
    const lack = element("span", "lack");
    if (kind.role === "research") node.append(element("span", "effect", effectOf(stage, number)));
    node.append(...pricesOf(stage, kind).map((price) => element("span", "price", price)), lack);
    node.title = summaryOf(stage, number);
    this.tiles.set(number, { node, lack, key });
    return node;
  }

  /**
   * Say whether the key is a tile's.
   * @param {string} key
   */
  press(key) {
    const found = [...this.tiles].find(([, it]) => it.key === key.toUpperCase());
    if (found) this.command.buy(found[0]);
    return Boolean(found);
  }

  update() {
    const { war, armed } = this.command;
    for (const [number, { node, lack }] of this.tiles) {
      const obstacle = war.obstacleTo(number);
      const { share, words } = this.#progressOf(number);
      setText(lack, words || (obstacle.startsWith("Short") ? "" : obstacle));
      setShare(node, "--done", share);
      node.ariaDisabled = String(Boolean(obstacle));
      node.ariaPressed = String(armed === number);
    }
  }

  /**
   * How far research has come, or how much of a cooldown has passed.
   * @type {(number: number) => {share: number, words?: string}}
   */
  #progressOf(number) {
    const { stage, frame } = this.command.war;
    const { role, build_time } = stage.kinds[number];
    if (role === "ability") {
      const wait = frame.cooldowns[number];
      const isReady = !frame.obstacles[number];
      return { share: wait || isReady ? 1 - wait / build_time : 0, words: isReady ? "Ready" : "" };
    }
    const yard = role === "research" && frame.yards.find(({ queue }) => queue[0] === number);
    if (!yard) return { share: Number(frame.researched.includes(number)) };
    return { share: yard.work / build_time, words: `${Math.ceil(build_time - yard.work)} s left` };
  }
}
