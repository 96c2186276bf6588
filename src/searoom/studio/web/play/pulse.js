/** Frames come ten times a second, and the picture glides from the last but one to the last. */

import { clamp } from "viewer/numbers.js";

export class Pulse {
  #arrivedAt = 0;
  #milliseconds = 100;
  #times = [0, 0];

  /** @param {{time: number, speed: number}} frame a new moment, not the same one told again */
  beat({ time, speed }) {
    this.#arrivedAt = performance.now();
    this.#times = [this.#times[1] || time, time];
    this.#milliseconds = (2000 * (time - this.#times[0])) / speed;
  }

  get isGliding() {
    return performance.now() < this.#arrivedAt + this.#milliseconds;
  }

  /** The game's time to draw now. */
  get time() {
    const share = clamp((performance.now() - this.#arrivedAt) / (this.#milliseconds || 1), 0, 1);
    return this.#times[0] + share * (this.#times[1] - this.#times[0]);
  }
}
