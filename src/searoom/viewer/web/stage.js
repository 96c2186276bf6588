/** Joins a recorded game, the clock, the chart and the page's panels. */

/** @import { Layers } from "viewer/draw/chart.js" */
/** @import { Field, Replay } from "viewer/model/types.js" */
/** @import { GameView } from "viewer/page/view.js" */
import { Chart } from "viewer/draw/chart.js";
import { followAddress, mountAddress } from "viewer/page/address.js";
import { byId } from "viewer/page/dom.js";
import { Playback } from "viewer/playback.js";

/** @type {() => Replay} */
export const readReplay = () => JSON.parse(byId("replay").textContent ?? "");

/** @template {{influence: Field | null}} Scene */
export class Stage {
  #canvas = /** @type {HTMLCanvasElement} */ (byId("chart"));
  #stale = false;
  #draw = () => {};

  /** Several changes made by one event cost one drawing, and a paused page costs none. */
  invalidate = () => {
    if (this.#stale) return;
    this.#stale = true;
    queueMicrotask(() => {
      this.#stale = false;
      this.#draw();
    });
  };

  /**
   * @param {Replay} game
   * @param {Layers<Scene>} layers
   */
  constructor(game, layers) {
    this.chart = new Chart(this.#canvas, game, layers);
    this.playback = new Playback(game.times, this.invalidate);
    document.body.style.setProperty("--aspect", String(game.size[0] / game.size[1]));
  }

  /**
   * Play, unless the address names something to look at.
   * @param {GameView & {sceneAt: (time: number) => Scene}} view
   * @param {((scene: Scene) => void)[]} panels
   */
  open(view, panels) {
    const updateAddress = mountAddress(view, this.playback);
    this.#draw = () => {
      const scene = view.sceneAt(this.playback.time);
      this.chart.draw(scene);
      for (const update of panels) update(scene);
      updateAddress();
    };
    this.#fitChart();
    new ResizeObserver(() => this.#fitChart()).observe(this.#canvas);
    this.#watchDensity();
    if (!followAddress(location.href, view, this.playback) && !view.calm) this.playback.play();
  }

  #fitChart() {
    const { width, height } = this.#canvas.getBoundingClientRect();
    this.chart.camera.resize([Math.max(1, width), Math.max(1, height)]);
    this.invalidate();
  }

  /** Moving the window to a projector can change the pixels' density and leave its size alone. */
  #watchDensity() {
    const density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    density.addEventListener("change", () => this.#watchDensity(), { once: true });
    this.invalidate();
  }
}
