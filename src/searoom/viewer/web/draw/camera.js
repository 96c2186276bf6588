/** Maps cells to the canvas's CSS pixels and back, with zoom and pan. */

/** @import { Point } from "viewer/model/types.js" */
import { clamp } from "viewer/numbers.js";

/** Pixels around the sea, for the border and the axis numbers. */
const MARGIN = 30;

/** Pixels a cell, at the closest zoom. */
const CLOSEST = 80;

export class Camera {
  zoom = 1;

  /** @param {Point} size the sea's width and height in cells */
  constructor(size) {
    this.size = size;
    /** @type {Point} */
    this.centre = [(size[0] - 1) / 2, (size[1] - 1) / 2];
    /** @type {Point} */
    this.canvasSize = [1, 1];
  }

  /** How much to enlarge text and lines, which grow with the screen but not with the zoom. */
  get unit() {
    return clamp(Math.min(...this.canvasSize) / 700, 0.85, 2);
  }

  /** Pixels a cell. */
  get scale() {
    return this.zoom * Math.min(this.#room(0) / this.size[0], this.#room(1) / this.size[1]);
  }

  get closestZoom() {
    return Math.max(1, (CLOSEST * this.zoom) / this.scale);
  }

  /** Pixels. Hulls are drawn larger than life, so that they show on any map. */
  get hullLength() {
    return clamp(1.8 * this.scale, 13 * this.unit, 68 * this.unit);
  }

  /** The part of the canvas that shows the sea. */
  get window() {
    const [width, height] = [this.#extent(0), this.#extent(1)];
    const left = (this.canvasSize[0] - width) / 2;
    const top = (this.canvasSize[1] - height) / 2;
    return { left, top, width, height, right: left + width, bottom: top + height };
  }

  /** @type {(point: Point) => Point} */
  toPixel([x, y]) {
    const { scale, centre, canvasSize } = this;
    return [
      canvasSize[0] / 2 + (x - centre[0]) * scale,
      canvasSize[1] / 2 + (y - centre[1]) * scale,
    ];
  }

  /** @type {(pixel: Point) => Point} */
  toPoint([x, y]) {
    const { scale, centre, canvasSize } = this;
    return [
      centre[0] + (x - canvasSize[0] / 2) / scale,
      centre[1] + (y - canvasSize[1] / 2) / scale,
    ];
  }

  /** @type {(pixel: Point) => Point | null} */
  cellAt([x, y]) {
    const { left, top, right, bottom } = this.window;
    if (x <= left || x >= right || y <= top || y >= bottom) return null;
    const point = this.toPoint([x, y]);
    return [Math.round(point[0]), Math.round(point[1])];
  }

  /** @param {Point} canvasSize */
  resize(canvasSize) {
    this.canvasSize = canvasSize;
    this.lookAt(this.centre);
  }

  /**
   * Come as near to centring `point` as the edges of the sea allow.
   * @param {Point} point
   */
  lookAt(point) {
    const [x, y] = [0, 1].map((axis) => {
      const half = this.#extent(axis) / this.scale / 2;
      return clamp(point[axis], half - 0.5, this.size[axis] - 0.5 - half);
    });
    this.centre = [x, y];
  }

  /** @param {Point} pixels */
  drag([right, down]) {
    this.lookAt([this.centre[0] - right / this.scale, this.centre[1] - down / this.scale]);
  }

  /**
   * @param {number} factor
   * @param {Point} anchor the pixel that stays where it is
   */
  zoomBy(factor, anchor = this.toPixel(this.centre)) {
    const point = this.toPoint(anchor);
    this.zoom = clamp(this.zoom * factor, 1, this.closestZoom);
    const [x, y] = this.toPixel(point);
    this.drag([anchor[0] - x, anchor[1] - y]);
  }

  /** @param {number} axis */
  #room(axis) {
    return Math.max(1, this.canvasSize[axis] - 2 * MARGIN * this.unit);
  }

  /** @param {number} axis */
  #extent(axis) {
    return Math.min(this.#room(axis), this.size[axis] * this.scale);
  }
}
