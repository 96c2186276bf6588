/** What the viewer has asked to see, and the scene that follows from it. */

/** @import { Chart, Scene } from "viewer/draw/chart.js" */
/** @import { InfluenceMap } from "viewer/model/influence.js" */
/** @import { Point, Replay } from "viewer/model/types.js" */
import { influenceAt } from "viewer/model/influence.js";
import { courseAt, deckNumber, momentAt } from "viewer/model/moment.js";

const ZOOM_STEP = 1.6;

export class View {
  /** @type {number | null} a place in `Replay.entities` */
  chosen = null;
  /** @type {Point | null} in the canvas's pixels */
  pointer = null;
  ranges = true;
  /** @type {InfluenceMap | null} */
  #influence = null;
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

  /**
   * @param {Replay} replay
   * @param {Chart} chart
   * @param {() => void} onChange
   */
  constructor(replay, chart, onChange) {
    this.replay = replay;
    this.chart = chart;
    this.onChange = onChange;
    /** Places in `Replay.entities`, side by side as the list shows them. */
    this.boats = replay.sides.flatMap((_, side) =>
      replay.entities.flatMap((it, index) => (it.kind === "boat" && it.side === side ? index : [])),
    );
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

  /** @param {1 | -1} direction */
  chooseNeighbour(direction) {
    const place = this.chosen === null ? Math.min(0, -direction) : this.boats.indexOf(this.chosen);
    this.choose(this.boats.at((place + direction) % this.boats.length) ?? null);
  }

  /** @param {string} name a boat's name, or its number, which means the first side's */
  chooseByName(name) {
    const { entities } = this.replay;
    const found = this.boats.find((index) =>
      [entities[index].name, deckNumber(entities[index])].includes(name),
    );
    this.choose(name ? (found ?? null) : null);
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
   * Zoom about the chosen boat, if there is one.
   * @param {1 | -1} direction
   * @param {number} time
   */
  zoom(direction, time) {
    this.chart.camera.zoomBy(ZOOM_STEP ** direction);
    if (this.chosen !== null) {
      this.chart.camera.lookAt(momentAt(this.replay, time).pieces[this.chosen].point);
    }
    this.onChange();
  }

  /** @type {(time: number) => Scene} */
  sceneAt(time) {
    const { replay, ranges, calm, pointer } = this;
    const moment = momentAt(replay, time);
    const chosen = this.chosen === null ? null : moment.pieces[this.chosen];
    const mind = chosen?.sunkAt === null ? chosen.entity.mind : null;
    const influence = mind && influenceAt(replay, mind, moment.frame, this.#influence);
    this.#influence = influence;
    const course = chosen && courseAt(chosen, moment.frame);
    const probed = influence && pointer && this.chart.camera.cellAt(pointer);
    return { replay, moment, chosen, course, influence, probed, ranges, calm };
  }
}
