/** The editor's tools, and what each does on the chart. */

import { ADAPTERS, sortsOf } from "studio/adapters/index.js";
/** @import { Handle, Sort, Tool } from "studio/adapters/types.js" */
/** @import { Board, Press } from "studio/board.js" */
/** @import { Draft } from "studio/draw/draft.js" */
/** @import { Piece } from "studio/draw/pieces.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { inputById, tile } from "studio/controls.js";
import { lengthOf } from "studio/draw/layers.js";
import { paint } from "studio/draw/painting.js";
import { pieceNear, piecesOf, place, pointsOf, remove, twinOf } from "studio/draw/pieces.js";
import { imageOf } from "studio/draw/symmetry.js";
import { toast } from "studio/notices.js";
import { COAST, INK, LAND } from "viewer/draw/palette.js";
import { circle, distance, fill, placed, stroke } from "viewer/draw/pen.js";
import { mix, neighbour } from "viewer/numbers.js";
import { byId, setText } from "viewer/page/dom.js";

const BRUSH = "[ and ] change the brush.";

/** @type {Tool[]} */
const COMMON = [
  {
    name: "Move",
    key: "V",
    hint: "Drag anything, or click a boat to edit it. Right-click, or press Delete, to remove.",
  },
  { name: "Land", key: "L", sign: "#", hint: `Paint land, which stops boats and shots. ${BRUSH}` },
  { name: "Water", key: "W", sign: ".", hint: `Paint land away. ${BRUSH}` },
];

/** Pixels from a handle within which a press takes it. */
const HANDLE_REACH = 9;

export class Tools {
  tool = COMMON[0];
  radius = 1.5;
  /** @type {Piece | null} */
  chosen = null;
  /** Called when another piece is chosen, though the drawing is as it was. */
  onChoose = () => {};
  /** @type {Handle | null} */
  #held = null;
  /** @type {Handle | null} what the last press took, which Delete then removes */
  #pressed = null;
  /** @type {Point[]} what moves with the chosen piece */
  #carried = [];
  /** @type {{table: object | null, drawing: string, id?: string}} */
  #known = { table: null, drawing: "" };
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
      release: (press) => this.#release(press),
      step: (press) => this.#step(press),
    };
  }

  get #mirrors() {
    return Boolean(ADAPTERS[this.draft.table.game].mirror) && inputById("mirror").checked;
  }

  get handles() {
    const [{ table }, { camera }] = [this.draft, this.board];
    const hullLength = lengthOf(camera, table) / camera.scale;
    return ADAPTERS[table.game].handles?.(this.draft, this.chosen, this.tool, hullLength) ?? [];
  }

  /** Undo and Save bring a new table, in which the chosen boat is found by its id. */
  update() {
    const [{ table, boats, notes }, known] = [this.draft, this.#known];
    if (table !== known.table) [this.#held, this.#pressed, this.#twin] = [null, null, null];
    if (this.chosen) {
      const { sort, at } = this.chosen;
      const points = notes.drawing === known.drawing ? sortsOf(table)[sort].list(table) : [];
      const index = points.includes(at) ? points.indexOf(at) : boats[sort]?.indexOf(known.id ?? "");
      this.chosen = points[index] ? { sort, index, at: points[index] } : null;
      if (this.chosen && this.chosen.at !== at) this.#carried = pointsOf(table, this.chosen);
    }
    const id = this.chosen ? boats[this.chosen.sort]?.[this.chosen.index] : undefined;
    this.#known = { table, drawing: notes.drawing, id };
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
    this.putDown();
  }

  /**
   * Moving is how a boat that was just placed is edited, so by default that keeps it chosen.
   * @param {Tool} tool
   */
  take(tool, keepsChosen = tool === COMMON[0]) {
    if (!keepsChosen) this.chosen = null;
    [this.tool, this.#held, this.#pressed, this.#carried] = [tool, null, null, []];
    for (const [it, made] of this.#tiles) made.ariaPressed = String(it === tool);
    setText(byId("tool-hint"), tool.hint);
    this.onChoose();
  }

  /** @param {Tool} tool taken up from a field, so the keys go to the chart */
  begin(tool, keepsChosen = false) {
    this.take(tool, keepsChosen);
    this.board.canvas.focus();
  }

  putDown() {
    this.take(COMMON[0], false);
  }

  /**
   * Say whether the key is a tool's.
   * @param {string} key
   */
  press(key) {
    const tool = [...this.#tiles.keys()].find((it) => it.key === key.toUpperCase());
    if (tool) this.take(tool);
    else if (key === "Escape") this.putDown();
    else if (key === "," || key === ".") this.#chooseNeighbour(key === "." ? 1 : -1);
    else if (key.toUpperCase() === "E") this.#editChosen();
    else if (key === "Delete" || key === "Backspace") this.#remove(this.#pressed ?? this.chosen);
    else if (key === "[") this.radius = Math.max(0.5, this.radius - 1);
    else if (key === "]") this.radius = Math.min(12.5, this.radius + 1);
    else return false;
    this.board.invalidate();
    return true;
  }

  /** @param {1 | -1} direction */
  #chooseNeighbour(direction) {
    const pieces = piecesOf(this.draft.table);
    const place = neighbour(
      [...pieces.keys()],
      pieces.findIndex(({ at }) => at === this.chosen?.at),
      direction,
    );
    [this.chosen, this.#held, this.#carried] = [pieces[place ?? 0] ?? null, null, []];
    this.#pressed = null;
    if (this.chosen) this.board.moveCursor(this.chosen.at);
    this.onChoose();
  }

  #editChosen() {
    document.getElementById("chosen")?.querySelector("select")?.focus();
  }

  /** @param {Press} press */
  #press({ point, pixel, isOrder, isKey }) {
    // A field that is being typed in must hand in its value before another boat is chosen.
    this.board.canvas.focus();
    const { table } = this.draft;
    const { camera } = this.board;
    const reach = Math.max(0.6, (0.5 * lengthOf(camera, table)) / camera.scale);
    const near = pieceNear(table, point, reach);
    const wasHeld = this.#held;
    this.#held = this.#handleNear(point, near, isKey);
    this.#pressed = this.#held;
    if (isOrder) return this.#remove(this.#held ?? near);
    if (isKey && wasHeld) this.#held = null;
    if (this.#held || (isKey && wasHeld)) return undefined;
    if (!near && !camera.cellAt(pixel)) return undefined;
    this.#last = this.board.cellOf(point);
    if (this.tool.sign) return this.#paintTo(this.#last);
    this.#use([...this.#last], near, isKey);
    return this.draft.touch();
  }

  /** @type {(point: Point, near: Piece | null, isKey: boolean) => Handle | null} */
  #handleNear(point, near, isKey) {
    if (isKey && this.tool !== COMMON[0]) return null;
    const reach = Math.max(isKey ? 0.75 : 0, HANDLE_REACH / this.board.camera.scale);
    const gap = (/** @type {{at: Point}} */ { at }) => distance(at, point);
    const [nearest] = this.handles.sort((one, other) => gap(one) - gap(other));
    return nearest && gap(nearest) <= Math.min(reach, near ? gap(near) : reach) ? nearest : null;
  }

  /** @type {(cell: Point, near: Piece | null, isKey: boolean) => void} */
  #use(cell, near, isKey) {
    const [{ table }, { sort, use }] = [this.draft, this.tool];
    if (use) {
      const { chosen, held = null } = use(this.draft, cell, this.chosen, near);
      [this.chosen, this.#held, this.#carried] = [chosen, held, []];
      return;
    }
    const isLetGo = isKey && near?.at === this.chosen?.at && this.#carried.length > 0;
    if (sort && near?.sort !== sort) this.chosen = this.#place(sort, cell);
    else this.chosen = isLetGo ? null : near;
    this.#carried = this.chosen ? pointsOf(table, this.chosen) : [];
    this.#twin = this.chosen && this.#mirrors ? twinOf(table, this.chosen) : null;
  }

  /** @type {(sort: string, cell: Point) => Piece} */
  #place(sort, cell) {
    const { table } = this.draft;
    const piece = place(this.draft, sort, cell, this.tool);
    const image = imageOf(table, cell);
    const { count, list } = sortsOf(table)[sort];
    if (this.#mirrors && count === 2) list(table)[1 - piece.index] = image;
    else if (this.#mirrors && distance(image, cell) > 0) place(this.draft, sort, image, this.tool);
    return piece;
  }

  /** @param {Press} press */
  #drag({ point }) {
    const cell = this.board.cellOf(point);
    if (this.#held) this.#moveHandle(point);
    if (this.#held || !this.#last || distance(cell, this.#last) === 0) return;
    if (this.tool.sign) this.#paintTo(cell);
    else this.#moveTo(cell);
    this.#last = cell;
  }

  /** @param {Press} press */
  #release({ isKey }) {
    this.#last = null;
    if (!isKey) this.#held = null;
    this.draft.settle();
  }

  /**
   * The keyboard's cursor carries what it has picked up, until Enter lets it go.
   * @param {Press} press
   */
  #step({ point }) {
    const isCarrying =
      this.tool === COMMON[0] && this.chosen && distance(point, this.chosen.at) <= 1.5;
    if (this.#held) this.#moveHandle(point);
    else if (isCarrying) this.#moveTo(point);
    else return;
    this.draft.settle();
  }

  /** @param {Point} point */
  #moveHandle(point) {
    this.#held?.move(point, this.board.cellOf(point));
    this.draft.touch();
  }

  /** @param {Point} cell */
  #moveTo(cell) {
    if (!this.#carried.length) return;
    for (const point of this.#carried) Object.assign(point, cell);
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

  /** @param {Piece | Handle | null} thing */
  #remove(thing) {
    if (!thing) return;
    if ("remove" in thing) thing.remove();
    else {
      const twin = this.#mirrors ? twinOf(this.draft.table, thing) : null;
      if (!remove(this.draft, thing)) toast("A scenario needs that. Drag it elsewhere.");
      if (twin) remove(this.draft, twin);
      this.chosen = null;
    }
    [this.#held, this.#pressed] = [null, null];
    this.draft.settle();
  }
}

/** @type {(pen: Pen, tool: Tool, sort?: Sort) => void} */
function drawTool(pen, { sign, icon }, sort) {
  if (icon) {
    icon(pen);
  } else if (sort) {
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
