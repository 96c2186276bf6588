/** A chart that can be worked on: the replay's renderer, with a mouse and a keyboard cursor. */

/** @import { Layers } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Field, Ground, Point } from "viewer/model/types.js" */
import { Camera } from "viewer/draw/camera.js";
import { Chart } from "viewer/draw/chart.js";
import { drawCursor } from "viewer/draw/symbols.js";
import { clamp } from "viewer/numbers.js";

/** @typedef {{point: Point, pixel: Point, isOrder: boolean, adds: boolean, twice: boolean, isKey: boolean}} Press */
/** @typedef {Partial<Record<"press" | "drag" | "release" | "step", (press: Press) => void>>} Hands */

/** Pixels of scrolling that double the zoom. */
const WHEEL_PER_DOUBLING = 400;
const ZOOM_STEP = 1.4;
const DOUBLE_CLICK_MILLISECONDS = 350;

/** @type {Record<string, Point>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Board {
  camera = new Camera([2, 2]);
  /** @type {Hands} */
  hands = {};
  /** @type {Point | null} where the mouse or the keyboard's cursor is */
  pointer = null;
  /** Whether plain arrows are left to the screen, so that the cursor needs Shift. */
  sparesArrows = false;
  /** @type {Chart<any> | null} */
  chart = null;
  paint = () => {};
  #isStale = false;
  #showsCursor = false;
  /** @type {"hand" | "pan" | null} */
  #dragging = null;
  #pressedAt = 0;

  /** @param {HTMLElement} canvas */
  constructor(canvas) {
    this.canvas = /** @type {HTMLCanvasElement} */ (canvas);
    new ResizeObserver(() => this.#fit()).observe(canvas);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointerleave", () => this.#point(null));
    canvas.addEventListener("keydown", (event) => this.#key(event) && event.preventDefault());
  }

  /**
   * @template {{influence: Field | null}} Scene
   * @param {Ground} sea
   * @param {Layers<Scene>} layers
   * @param {() => Scene} sceneNow
   */
  open(sea, layers, sceneNow) {
    const upper = [...layers.upper, (/** @type {Pen} */ pen) => this.#drawCursor(pen)];
    const chart = new Chart(this.canvas, sea, { ...layers, upper });
    if (this.camera.size.join() === sea.size.join()) chart.camera = this.camera;
    [this.chart, this.camera] = [chart, chart.camera];
    this.paint = () => chart.draw(sceneNow());
    this.#fit();
  }

  /** Draw at the next frame, however often this is called before it. */
  invalidate = () => {
    if (this.#isStale) return;
    this.#isStale = true;
    requestAnimationFrame(() => {
      this.#isStale = false;
      if (this.canvas.checkVisibility()) this.paint();
    });
  };

  /** @type {(point: Point) => Point} */
  cellOf([x, y]) {
    const [width, height] = this.camera.size;
    return [clamp(Math.round(x), 0, width - 1), clamp(Math.round(y), 0, height - 1)];
  }

  /** @param {Point} point */
  moveCursor(point) {
    if (!this.camera.cellAt(this.camera.toPixel(point))) this.camera.lookAt(point);
    this.#point([...point], true);
  }

  #fit() {
    const { width, height } = this.canvas.getBoundingClientRect();
    if (width && height) this.camera.resize([width, height]);
    this.invalidate();
  }

  /** @param {Point | null} point */
  #point(point, showsCursor = false) {
    [this.pointer, this.#showsCursor] = [point, showsCursor];
    this.invalidate();
  }

  /** @type {(event: MouseEvent) => Press} */
  #pressOf({ offsetX, offsetY, button, shiftKey, ctrlKey }) {
    /** @type {Point} */
    const pixel = [offsetX, offsetY];
    // A Mac's right click may come as Ctrl and the left button.
    const isOrder = button === 2 || ctrlKey;
    return {
      point: this.camera.toPoint(pixel),
      pixel,
      isOrder,
      adds: shiftKey,
      twice: false,
      isKey: false,
    };
  }

  /** @param {PointerEvent} event */
  #down(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.#dragging = event.button === 1 || event.altKey ? "pan" : "hand";
    if (this.#dragging === "pan") return event.preventDefault();
    const twice = event.timeStamp - this.#pressedAt < DOUBLE_CLICK_MILLISECONDS;
    this.#pressedAt = event.timeStamp;
    this.hands.press?.({ ...this.#pressOf(event), twice });
    return this.invalidate();
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (this.#dragging === "pan") this.camera.drag([event.movementX, event.movementY]);
    if (this.#dragging === "hand") this.hands.drag?.(this.#pressOf(event));
    if (Math.hypot(event.movementX, event.movementY) > 4) this.#pressedAt = 0;
    this.#point(this.#pressOf(event).point);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    if (this.#dragging === "hand") this.hands.release?.(this.#pressOf(event));
    this.#dragging = null;
    this.invalidate();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    this.camera.zoomBy(2 ** (-event.deltaY / WHEEL_PER_DOUBLING), [event.offsetX, event.offsetY]);
    this.invalidate();
  }

  /** @param {KeyboardEvent} event */
  #key({ key, shiftKey, ctrlKey, metaKey }) {
    const cursor = this.cellOf(this.pointer ?? this.camera.centre);
    /** @type {(point: Point) => Press} */
    const pressAt = (point) => {
      const pixel = this.camera.toPixel(point);
      return {
        point,
        pixel,
        isOrder: shiftKey && key === "Enter",
        adds: false,
        twice: false,
        isKey: true,
      };
    };
    if (ctrlKey || metaKey) return false;
    if (key in ARROWS && (shiftKey || !this.sparesArrows)) {
      const next = this.cellOf([cursor[0] + ARROWS[key][0], cursor[1] + ARROWS[key][1]]);
      this.moveCursor(next);
      this.hands.step?.(pressAt(next));
    } else if (key === "Enter") {
      this.#point(cursor, true);
      this.hands.press?.(pressAt(cursor));
      this.hands.release?.(pressAt(cursor));
    } else if (["+", "=", "-"].includes(key)) {
      this.camera.zoomBy(ZOOM_STEP ** (key === "-" ? -1 : 1));
      this.invalidate();
    } else return false;
    return true;
  }

  /** @param {Pen} pen */
  #drawCursor(pen) {
    if (this.#showsCursor && this.pointer) drawCursor(pen, this.camera, this.pointer, 12);
  }
}
