/** The whole sea in small. A click looks there, and orders are given as on the chart. */

/** @import { Command } from "studio/adapters/lagoon/command.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { dimUnseen } from "viewer/battle/draw/fog.js";
import { isEffect } from "viewer/battle/model/battle.js";
import { COAST, INK, LAND, SEA } from "viewer/draw/palette.js";
import { faded, nearestTo } from "viewer/draw/pen.js";
import { element } from "viewer/page/dom.js";

const PIXELS = 280;
/** Pixels from an enemy's dot within which a click means it. */
const REACH = 4;
const COLOURS = ["#17498c", "#d0262c"];

export class Minimap {
  canvas = element("canvas", "minimap");
  #isLooking = false;

  /** @param {Command} command */
  constructor(command) {
    const { canvas } = this;
    const { size } = command.war.stage;
    this.command = command;
    this.scale = PIXELS / Math.max(...size);
    [canvas.width, canvas.height] = size.map((cells) => Math.round(cells * this.scale));
    canvas.ariaLabel = "The minimap";
    /** @type {(event: MouseEvent) => Point} */
    const pointOf = ({ offsetX, offsetY }) => [
      (offsetX / canvas.clientWidth) * size[0] - 0.5,
      (offsetY / canvas.clientHeight) * size[1] - 0.5,
    ];
    /** @param {PointerEvent} event */
    const look = (event) => {
      if (this.#isLooking && event.buttons === 1) command.board.camera.lookAt(pointOf(event));
      command.board.invalidate();
    };
    canvas.addEventListener("pointerdown", (event) => {
      const point = pointOf(event);
      const press = { point, isOrder: event.button === 2 || event.ctrlKey, adds: event.shiftKey };
      this.#isLooking = event.button !== 1 && !command.orderAt(press, this.#enemyAt(point));
      look(event);
    });
    canvas.addEventListener("pointermove", look);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** @param {Point} point */
  #enemyAt(point) {
    const { bodies, stage } = this.command.war;
    const reach = (REACH * stage.size[0]) / this.canvas.clientWidth;
    const enemies = [...bodies.values()]
      .filter((it) => it.side === 1 - stage.seat && it.kind.role !== "site" && !isEffect(it))
      .map(({ index, point: pixel }) => ({ id: index, pixel, reach }));
    return nearestTo(enemies, point)?.id;
  }

  draw() {
    const { war, board } = this.command;
    const pen = /** @type {Pen} */ (this.canvas.getContext("2d"));
    pen.setTransform(this.scale, 0, 0, this.scale, this.scale / 2, this.scale / 2);
    pen.fillStyle = SEA;
    pen.fillRect(-0.5, -0.5, ...war.stage.size);
    if (war.stage.has_fog) dimUnseen(pen, war.stage, war.own);
    pen.fillStyle = LAND;
    if (board.chart) pen.fill(board.chart.coastline);
    const bodies = [...war.remembered, ...war.bodies.values()].filter((it) => !isEffect(it));
    for (const { point, side, kind, isHidden } of bodies) {
      const width = (kind.role === "unit" ? 6 : 11) / this.scale;
      pen.fillStyle = faded(COLOURS[side] ?? COAST, isHidden ? 0.55 : 1);
      pen.fillRect(point[0] - width / 2, point[1] - width / 2, width, width);
    }
    const { left, top, right, bottom } = board.camera.window;
    const [from, to] = [board.camera.toPoint([left, top]), board.camera.toPoint([right, bottom])];
    [pen.strokeStyle, pen.lineWidth] = [INK, 2 / this.scale];
    pen.strokeRect(...from, to[0] - from[0], to[1] - from[1]);
  }
}
