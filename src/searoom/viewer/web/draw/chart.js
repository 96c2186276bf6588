/** Draws one scene on a canvas, layer by layer. It has no clock and no controls. */

/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Field, Ground } from "viewer/model/types.js" */
import { Camera } from "viewer/draw/camera.js";
import { traceCoastline } from "viewer/draw/coastline.js";
import { drawBorder, drawGraticule } from "viewer/draw/graticule.js";
import { Heatmap } from "viewer/draw/heatmap.js";
import { drawLand, drawShallows } from "viewer/draw/land.js";
import { GROUNDS, MUTED_LAND } from "viewer/draw/palette.js";
import { freshPen, inCells } from "viewer/draw/pen.js";

/**
 * @template Scene
 * @typedef {(pen: Pen, camera: Camera, scene: Scene) => void} Layer
 */

/**
 * @template Scene
 * @typedef {object} Layers What a game draws, each list from the bottom up.
 * @property {Layer<Scene>[]} underLand
 * @property {Layer<Scene>[]} underBorder
 * @property {Layer<Scene>[]} upper
 */

/** @template {{influence: Field | null}} Scene */
export class Chart {
  #canvas;
  #layers;
  #scenery;
  #heatmap = new Heatmap();
  // Coasts are slow to stroke, so they are kept as pictures until the camera moves.
  #water = document.createElement("canvas");
  #land = document.createElement("canvas");
  #viewpoint = "";

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Ground} ground
   * @param {Layers<Scene>} layers
   */
  constructor(canvas, { size, land, scenery = "sea" }, layers) {
    this.camera = new Camera(size);
    this.#canvas = canvas;
    this.coastline = land ? traceCoastline(land) : new Path2D();
    this.#layers = layers;
    this.#scenery = scenery;
  }

  /** @param {string[]} land */
  setLand(land) {
    this.coastline = traceCoastline(land);
    this.#viewpoint = "";
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { camera } = this;
    const { influence } = scene;
    const pen = this.#clearedPen(influence !== null);
    pen.save();
    clipToSea(pen, camera);
    if (influence) inCells(pen, camera, () => this.#heatmap.draw(pen, influence));
    else copy(pen, this.#water);
    drawGraticule(pen, camera);
    for (const drawLayer of this.#layers.underLand) drawLayer(pen, camera, scene);
    copy(pen, this.#land);
    for (const drawLayer of this.#layers.underBorder) drawLayer(pen, camera, scene);
    pen.restore();
    drawBorder(pen, camera);
    pen.save();
    // With the whole sea in view, a boat at its edge may overhang the border and stay whole.
    if (camera.zoom > 1) clipToSea(pen, camera);
    for (const drawLayer of this.#layers.upper) drawLayer(pen, camera, scene);
    pen.restore();
  }

  /** @param {boolean} muted whether the land must make way for an influence map */
  #clearedPen(muted) {
    const { canvasSize, centre, zoom } = this.camera;
    const viewpoint = [canvasSize, centre, zoom, devicePixelRatio, muted].join();
    if (viewpoint !== this.#viewpoint) {
      this.#viewpoint = viewpoint;
      this.#paintGround(muted);
      return freshPen(this.#canvas, canvasSize, devicePixelRatio);
    }
    const pen = /** @type {Pen} */ (this.#canvas.getContext("2d"));
    pen.clearRect(0, 0, ...canvasSize);
    return pen;
  }

  /** @param {boolean} muted */
  #paintGround(muted) {
    const { camera } = this;
    const water = freshPen(this.#water, camera.canvasSize, devicePixelRatio);
    const { open, closed } = GROUNDS[this.#scenery];
    water.fillStyle = open;
    water.fillRect(0, 0, ...camera.canvasSize);
    if (this.#scenery === "sea") drawShallows(water, camera, this.coastline);
    const land = freshPen(this.#land, camera.canvasSize, devicePixelRatio);
    drawLand(land, camera, this.coastline, muted ? MUTED_LAND : closed);
  }
}

/**
 * Pixel for pixel, which is several times as fast as through the pen's scale.
 * @type {(pen: Pen, picture: HTMLCanvasElement) => void}
 */
function copy(pen, picture) {
  pen.save();
  pen.resetTransform();
  pen.drawImage(picture, 0, 0);
  pen.restore();
}

/** @type {(pen: Pen, camera: Camera) => void} */
function clipToSea(pen, { window: { left, top, width, height } }) {
  // A clip that cuts through pixels slows all that is drawn inside it.
  const [x, y, right, bottom] = [left, top, left + width, top + height].map(Math.round);
  pen.beginPath();
  pen.rect(x, y, right - x, bottom - y);
  pen.clip();
}
