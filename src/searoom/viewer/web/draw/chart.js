/** Draws one scene on a canvas, layer by layer. It has no clock and no controls. */

/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { InfluenceMap } from "viewer/model/influence.js" */
/** @import { Course, Moment, Piece } from "viewer/model/moment.js" */
/** @import { Point, Replay } from "viewer/model/types.js" */
import { drawBoats, drawRanges } from "viewer/draw/boats.js";
import { Camera } from "viewer/draw/camera.js";
import { traceCoastline } from "viewer/draw/coastline.js";
import { drawShots, drawSinkings, drawWrecks } from "viewer/draw/combat.js";
import { drawFlagRings, drawFlags } from "viewer/draw/flag.js";
import { drawBorder, drawGraticule } from "viewer/draw/graticule.js";
import { Heatmap } from "viewer/draw/heatmap.js";
import { drawHalo, drawObjective, drawPath, drawProbedCell } from "viewer/draw/intent.js";
import { drawLand, drawShallows } from "viewer/draw/land.js";
import { SEA } from "viewer/draw/palette.js";
import { freshPen } from "viewer/draw/pen.js";
import { drawTracks, drawWakes } from "viewer/draw/wakes.js";

/**
 * @typedef {object} Scene Everything that one picture shows.
 * @property {Replay} replay
 * @property {Moment} moment
 * @property {Piece | null} chosen
 * @property {Course | null} course the chosen boat's
 * @property {InfluenceMap | null} influence the chosen boat's
 * @property {Point | null} probed the cell whose value is being explained
 * @property {boolean} ranges whether to show firing ranges
 * @property {boolean} calm whether to leave out decorative motion
 */

/** What lies above the border, from the bottom up. */
const UPPER_LAYERS = [
  drawTracks,
  drawWrecks,
  drawPath,
  drawShots,
  drawBoats,
  drawHalo,
  drawSinkings,
  drawObjective,
  drawFlags,
  drawProbedCell,
];

export class Chart {
  #canvas;
  #coastline;
  #heatmap;
  // Coasts are slow to stroke, so they are kept as pictures until the camera moves.
  #water = document.createElement("canvas");
  #land = document.createElement("canvas");
  #viewpoint = "";

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Point} size in cells
   * @param {string[] | null} land
   */
  constructor(canvas, size, land) {
    this.camera = new Camera(size);
    this.#canvas = canvas;
    this.#coastline = land ? traceCoastline(land) : new Path2D();
    this.#heatmap = new Heatmap(size);
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { camera } = this;
    const pen = this.#clearedPen(scene.influence !== null);
    pen.save();
    clipToSea(pen, camera);
    if (scene.influence) this.#heatmap.draw(pen, camera, scene.influence);
    else pen.drawImage(this.#water, 0, 0, ...camera.canvasSize);
    drawGraticule(pen, camera);
    drawWakes(pen, camera, scene);
    pen.drawImage(this.#land, 0, 0, ...camera.canvasSize);
    if (scene.ranges) drawRanges(pen, camera, scene);
    drawFlagRings(pen, camera, scene);
    pen.restore();
    drawBorder(pen, camera);
    pen.save();
    // With the whole sea in view, a boat at its edge may overhang the border and stay whole.
    if (camera.zoom > 1) clipToSea(pen, camera);
    for (const drawLayer of UPPER_LAYERS) drawLayer(pen, camera, scene);
    pen.restore();
  }

  /**
   * The boat nearest to a pixel, if one is within reach of it. Boats afloat come before wrecks.
   * @type {(moment: Moment, pixel: Point) => Piece | null}
   */
  boatAt(moment, [x, y]) {
    const reach = Math.max(12, 0.55 * this.camera.hullLength);
    const near = moment.pieces.flatMap((piece) => {
      const [boatX, boatY] = this.camera.toPixel(piece.point);
      const distance = Math.hypot(boatX - x, boatY - y);
      if (piece.entity.kind !== "boat" || distance > reach) return [];
      return [{ piece, rank: distance + (piece.sunkAt === null ? 0 : reach) }];
    });
    return near.sort((one, other) => one.rank - other.rank)[0]?.piece ?? null;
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
    water.fillStyle = SEA;
    water.fillRect(0, 0, ...camera.canvasSize);
    drawShallows(water, camera, this.#coastline);
    const land = freshPen(this.#land, camera.canvasSize, devicePixelRatio);
    drawLand(land, camera, this.#coastline, muted);
  }
}

/** @type {(pen: Pen, camera: Camera) => void} */
function clipToSea(pen, { window: { left, top, width, height } }) {
  pen.beginPath();
  pen.rect(left, top, width, height);
  pen.clip();
}
