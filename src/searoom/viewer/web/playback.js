/** The replay's clock. It knows nothing of what is shown. */

import { positionAt } from "viewer/model/tracks.js";
import { clamp } from "viewer/numbers.js";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];

/** Seconds. A hidden tab gets no frames, and must not skip ahead when it returns. */
const LONGEST_STEP = 0.25;

export class Playback {
  time = 0;
  speed = 1;
  playing = false;
  #request = 0;

  /**
   * @param {number[]} times seconds, one per frame
   * @param {() => void} onChange
   */
  constructor(times, onChange) {
    this.times = times;
    this.duration = times[times.length - 1];
    this.onChange = onChange;
  }

  get ended() {
    return this.time >= this.duration;
  }

  play() {
    if (this.playing) return;
    if (this.ended) this.time = 0;
    this.playing = true;
    this.#request = requestAnimationFrame((now) => this.#advance(now, now));
    this.onChange();
  }

  pause() {
    cancelAnimationFrame(this.#request);
    this.playing = false;
    this.onChange();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  /** @param {number} time */
  seek(time) {
    this.time = clamp(time, 0, this.duration);
    if (this.ended) this.pause();
    else this.onChange();
  }

  /** @param {number} time */
  pauseAt(time) {
    this.pause();
    this.seek(time);
  }

  /**
   * Pause on the next or the previous recorded frame.
   * @param {1 | -1} direction
   */
  step(direction) {
    const frame = Math.round(positionAt(this.times, this.time)) + direction;
    this.time = this.times[clamp(frame, 0, this.times.length - 1)];
    this.pause();
  }

  /** @param {1 | -1} direction */
  shiftSpeed(direction) {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + direction] ?? this.speed;
    this.onChange();
  }

  /**
   * @param {number} before milliseconds
   * @param {number} now
   */
  #advance(before, now) {
    this.#request = requestAnimationFrame((next) => this.#advance(now, next));
    this.seek(this.time + Math.min((now - before) / 1000, LONGEST_STEP) * this.speed);
  }
}
