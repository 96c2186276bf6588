/** The editor's tools, and what each does on the chart. */

import { ADAPTERS, sortsOf } from "studio/adapters/index.js";
/** @import { Sort, Tool } from "studio/adapters/types.js" */
/** @import { Board, Press } from "studio/board.js" */
/** @import { Draft } from "studio/draw/draft.js" */
/** @import { Piece } from "studio/draw/pieces.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { inputById, tile } from "studio/controls.js";
import { lengthOf } from "studio/draw/layers.js";
import { paint, pieceNear, place, remove, twinOf } from "studio/draw/pieces.js";
import { imageOf } from "studio/draw/symmetry.js";
import { toast } from "studio/notices.js";
import { COAST, INK, LAND } from "viewer/draw/palette.js";
import { circle, distance, fill, placed, stroke } from "viewer/draw/pen.js";
import { mix } from "viewer/numbers.js";
import { byId, setText } from "viewer/page/dom.js";

const BRUSH = "[ and ] change the brush.";

/** @type {Tool[]} */
const COMMON = [
  { name: "Move", key: "V", hint: "Drag anything. Right-click it, or press Delete, to remove it." },
  { name: "Land", key: "L", sign: "#", hint: `Paint land, which stops boats and shots. ${BRUSH}` },
  { name: "Water", key: "W", sign: ".", hint: `Paint land away. ${BRUSH}` },
];

export class Tools {
  tool = COMMON[0];
  radius = 1.5;
  /** @type {Piece | null} */
  chosen = null;
  /** @type {Piece | null} */
  #twin = null;
  /** @type {Point | null} */
  #last = null;
  /** @type {Map<Tool, HTMLElement>} */
  #tiles = new Map();

  /**
   * @param {Draft} draft
   * @param {Board} board
   */
  constructor(draft, board) {
    this.draft = draft;
    this.board = board;
    board.hands = {
      press: (press) => this.#press(press),
      drag: (press) => this.#drag(press),
      release: () => this.#release(),
      step: (press) => this.#step(press),
    };
  }

  get #mirrors() {
    return Boolean(ADAPTERS[this.draft.table.game].mirror) && inputById("mirror").checked;
  }

  /** Lay out the tools of the draft's game. */
  show() {
    const { tools, sorts } = ADAPTERS[this.draft.table.game];
    const tiles = [...COMMON, ...tools].map((tool) => {
      const made = tile(
        tool.name,
        tool.key,
        (pen) => drawTool(pen, tool, sorts[tool.sort ?? ""]),
        () => this.take(tool),
      );
      return /** @type {const} */ ([tool, made]);
    });
    this.#tiles = new Map(tiles);
    byId("tools").replaceChildren(...this.#tiles.values());
    byId("tools").style.gridTemplateColumns = `repeat(${tiles.length === 6 ? 3 : 5}, 1fr)`;
    this.take(COMMON[0]);
  }

  /** @param {Tool} tool */
  take(tool) {
    [this.tool, this.chosen] = [tool, null];
    for (const [it, made] of this.#tiles) made.ariaPressed = String(it === tool);
    setText(byId("tool-hint"), tool.hint);
    this.board.invalidate();
  }

  /**
   * Say whether the key is a tool's.
   * @param {string} key
   */
  press(key) {
    const tool = [...this.#tiles.keys()].find((it) => it.key === key.toUpperCase());
    if (tool) this.take(tool);
    else if (key === "Escape") this.take(COMMON[0]);
    else if (key === "Delete" || key === "Backspace") this.#remove(this.chosen);
    else if (key === "[") this.radius = Math.max(0.5, this.radius - 1);
    else if (key === "]") this.radius = Math.min(12.5, this.radius + 1);
    else return false;
    this.board.invalidate();
    return true;
  }

  /** @param {Press} press */
  #press({ point, pixel, isOrder }) {
    const { table } = this.draft;
    const { camera } = this.board;
    const near = pieceNear(
      table,
      point,
      Math.max(0.6, (0.5 * lengthOf(camera, table)) / camera.scale),
    );
    const isLetGo = near?.at === this.chosen?.at && Number.isInteger(point[0] + point[1]);
    if (isOrder) return this.#remove(near);
    if (!near && !camera.cellAt(pixel)) return undefined;
    this.#last = this.board.cellOf(point);
    if (this.tool.sign) return this.#paintTo(this.#last);
    const isNew = this.tool.sort && near?.sort !== this.tool.sort;
    this.chosen = isNew && this.tool.sort ? this.#place(this.tool.sort, this.#last) : near;
    if (isLetGo && !isNew) this.chosen = null;
    this.#twin = this.chosen && this.#mirrors ? twinOf(table, this.chosen) : null;
    return this.draft.touch();
  }

  /** @type {(sort: string, cell: Point) => Piece} */
  #place(sort, cell) {
    const { table } = this.draft;
    const piece = place(this.draft, sort, [...cell]);
    const image = imageOf(table, cell);
    const { count, list } = sortsOf(table)[sort];
    if (this.#mirrors && count === 2) list(table)[1 - piece.index] = image;
    else if (this.#mirrors && distance(image, cell) > 0) place(this.draft, sort, image);
    return piece;
  }

  /** @param {Press} press */
  #drag({ point }) {
    const cell = this.board.cellOf(point);
    if (!this.#last || distance(cell, this.#last) === 0) return;
    if (this.tool.sign) this.#paintTo(cell);
    else this.#moveTo(cell);
    this.#last = cell;
  }

  #release() {
    this.#last = null;
    this.draft.settle();
  }

  /**
   * The keyboard's cursor carries what it has picked up, until Enter lets it go.
   * @param {Press} press
   */
  #step({ point }) {
    if (this.tool !== COMMON[0] || !this.chosen || distance(point, this.chosen.at) > 1.5) return;
    this.#moveTo(point);
    this.draft.settle();
  }

  /** @param {Point} cell */
  #moveTo(cell) {
    if (!this.chosen) return;
    Object.assign(this.chosen.at, cell);
    if (this.#twin) Object.assign(this.#twin.at, imageOf(this.draft.table, cell));
    this.draft.touch();
  }

  /** @param {Point} cell */
  #paintTo(cell) {
    const { table } = this.draft;
    const from = this.#last ?? cell;
    const steps = Math.max(1, Math.ceil(distance(from, cell)));
    for (let step = 1; step <= steps; step++) {
      const at = this.board.cellOf([
        mix(from[0], cell[0], step / steps),
        mix(from[1], cell[1], step / steps),
      ]);
      for (const centre of this.#mirrors ? [at, imageOf(table, at)] : [at]) {
        paint(table, centre, this.radius, this.tool.sign ?? ".");
      }
    }
    this.draft.touch();
  }

  /** @param {Piece | null} piece */
  #remove(piece) {
    if (!piece) return;
    const twin = this.#mirrors ? twinOf(this.draft.table, piece) : null;
    const leader = this.draft.table[piece.sort].leader;
    if (!remove(this.draft, piece)) toast("A scenario needs that. Drag it elsewhere.");
    if (leader && !this.draft.table[piece.sort].leader) {
      toast(`That was the leader, so the ${piece.sort} now have none. Name another, or undo.`);
    }
    if (twin) remove(this.draft, twin);
    this.chosen = null;
    this.draft.settle();
  }
}

/** @type {(pen: Pen, tool: Tool, sort?: Sort) => void} */
function drawTool(pen, { sign }, sort) {
  if (sort) {
    placed(pen, sort.iconOffset ?? [0, 0], 0, () => sort.draw(pen, 0, 28));
  } else if (sign) {
    circle(pen, [0, 0], 11);
    if (sign === "#") fill(pen, LAND);
    stroke(pen, COAST, 1.2, sign === "#" ? [] : [3, 3]);
  } else {
    pen.fillStyle = INK;
    pen.fill(new Path2D("M-5-11V8l5-5 3 8 3-1-3-8h6Z"));
  }
}
