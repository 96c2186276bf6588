/** Paints an influence map, one flat colour a cell. */

/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { InfluenceMap } from "viewer/model/influence.js" */
/** @import { Point } from "viewer/model/types.js" */
import { influenceColour } from "viewer/draw/palette.js";
import { freshPen } from "viewer/draw/pen.js";

/** Shades on each side of zero. */
const SHADES = 255;

/** Each shade's red, green, blue and alpha bytes as one word. */
const COLOURS = new Uint32Array(
  Uint8Array.from(
    Array.from({ length: 2 * SHADES + 1 }, (_, shade) => [
      ...influenceColour(shade / SHADES - 1),
      255,
    ]).flat(),
  ).buffer,
);

export class Heatmap {
  /** @type {InfluenceMap | null} */
  #painted = null;
  #pen;
  #image;

  /** @param {Point} size in cells */
  constructor(size) {
    this.#pen = freshPen(document.createElement("canvas"), size, 1);
    this.#image = new ImageData(...size);
  }

  /** @type {(pen: Pen, camera: Camera, map: InfluenceMap) => void} */
  draw(pen, camera, map) {
    if (map !== this.#painted) this.#paint(map);
    const { size, scale } = camera;
    pen.save();
    pen.imageSmoothingEnabled = scale < 1;
    pen.drawImage(
      this.#pen.canvas,
      ...camera.toPixel([-0.5, -0.5]),
      size[0] * scale,
      size[1] * scale,
    );
    pen.restore();
  }

  /** @param {InfluenceMap} map */
  #paint(map) {
    const pixels = new Uint32Array(this.#image.data.buffer);
    for (let cell = 0; cell < pixels.length; cell++) {
      pixels[cell] = COLOURS[Math.round((map.values[cell] / map.limit + 1) * SHADES)];
    }
    this.#pen.putImageData(this.#image, 0, 0);
    this.#painted = map;
  }
}
