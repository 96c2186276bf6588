/** What the viewer has asked to see, as far as that is the same in every game. */

import { targetsOf } from "viewer/battle/draw/pieces.js";
import { battleAt } from "viewer/battle/model/battle.js";
import { looksOf } from "viewer/battle/model/looks.js";
import { nearestTo } from "viewer/draw/pen.js";
/** @import { Battle, Body } from "viewer/battle/model/battle.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Field, Point, Replay } from "viewer/model/types.js" */
import { isLevel } from "viewer/level/model/level.js";

/**
 * @typedef {object} Scene What one picture shows, in any game.
 * @property {Replay} replay
 * @property {Battle} battle
 * @property {Body | null} chosen
 * @property {Field | null} influence the map that lies over the chart
 * @property {View["pace"]} pace
 * @property {boolean} ranges whether to show firing ranges
 * @property {boolean} calm whether to leave out decorative motion
 */

/**
 * @typedef {object} Addressed What each page adds.
 * @property {(fields: URLSearchParams) => boolean} follow shows what the address's fragment names,
 *   and tells whether it named anything
 * @property {() => Record<string, string>} addressFields what `follow` needs to show this again
 */

/** @typedef {View & Addressed} GameView */

const ZOOM_STEP = 1.6;

export class View {
  /** @type {number | null} a place in the replay's pieces */
  chosen = null;
  /** @type {Point | null} in the canvas's pixels */
  pointer = null;
  /** In the game's seconds: slow, because a battle is watched at several times its pace. */
  pace = { shellsPerSecond: 0.4, sinkingSeconds: 4 };
  #battle;
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

  /**
   * @param {Replay} replay
   * @param {Camera} camera
   * @param {() => void} onChange
   */
  constructor(replay, camera, onChange) {
    this.replay = replay;
    this.camera = camera;
    this.onChange = onChange;
    this.looks = looksOf(replay);
    this.ranges = isLevel(replay);
    this.#battle = battleAt(replay, this.looks, 0);
  }

  get calm() {
    return this.#reducedMotion.matches;
  }

  /** @param {number | null} index */
  choose(index) {
    this.chosen = index;
    this.onChange();
  }

  /** @param {number} index */
  toggle(index) {
    this.choose(index === this.chosen ? null : index);
  }

  /** @param {Point | null} pixel */
  point(pixel) {
    this.pointer = pixel;
    this.onChange();
  }

  toggleRanges() {
    this.ranges = !this.ranges;
    this.onChange();
  }

  /**
   * Zoom about the chosen piece, if there is one.
   * @param {1 | -1} direction
   * @param {number} time
   */
  zoom(direction, time) {
    this.camera.zoomBy(ZOOM_STEP ** direction);
    const { chosen } = this.sceneAt(time);
    if (chosen) this.camera.lookAt(chosen.point);
    this.onChange();
  }

  /** @param {number} time */
  battleAt(time) {
    if (this.#battle.time !== time) this.#battle = battleAt(this.replay, this.looks, time);
    return this.#battle;
  }

  /**
   * The nearest within reach.
   * @param {Point} pixel
   * @param {number} time
   */
  pieceAt(pixel, time, bodies = this.battleAt(time).present) {
    return nearestTo(targetsOf(this.camera, bodies), pixel)?.index ?? null;
  }

  /** @type {(time: number) => Scene} */
  sceneAt(time) {
    const { replay, pace, ranges, calm } = this;
    const battle = this.battleAt(time);
    const chosen = battle.byIndex.get(this.chosen ?? -1) ?? null;
    return { replay, battle, chosen, influence: null, pace, ranges, calm };
  }
}
