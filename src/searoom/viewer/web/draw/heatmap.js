/** Paints an influence map, one flat colour a cell. */

/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Field } from "viewer/model/types.js" */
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
  /** @type {Field | null} */
  #painted = null;
  #picture = document.createElement("canvas");

  /**
   * Draw with a pen that measures in the sea's cells.
   * @type {(pen: Pen, field: Field) => void}
   */
  draw(pen, field) {
    if (field !== this.#painted) this.#paint(field);
    const { size, origin, cellSize } = field;
    const [left, top] = origin.map((centre) => centre - cellSize / 2);
    pen.save();
    pen.imageSmoothingEnabled = pen.getTransform().a * cellSize < 1;
    pen.drawImage(this.#picture, left, top, size[0] * cellSize, size[1] * cellSize);
    pen.restore();
  }

  /** @param {Field} field */
  #paint(field) {
    const image = new ImageData(...field.size);
    const pixels = new Uint32Array(image.data.buffer);
    for (let cell = 0; cell < pixels.length; cell++) {
      pixels[cell] = COLOURS[Math.round((field.values[cell] / field.limit + 1) * SHADES)];
    }
    freshPen(this.#picture, field.size, 1).putImageData(image, 0, 0);
    this.#painted = field;
  }
}
