/** What the viewer has asked to see, and the scene that follows from it. */

import { distance } from "viewer/draw/pen.js";
import { neighbour } from "viewer/numbers.js";
import { View } from "viewer/page/view.js";
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Scene } from "viewer/plans/draw/layers.js" */
/** @import { InfluenceMap } from "viewer/plans/model/influence.js" */
/** @import { PlannedReplay } from "viewer/plans/model/types.js" */
/** @import { Point } from "viewer/model/types.js" */
import { influenceAt } from "viewer/plans/model/influence.js";
import { courseAt, deckNumber, momentAt } from "viewer/plans/model/moment.js";

export class PlansView extends View {
  /** @type {InfluenceMap | null} */
  #influence = null;

  /**
   * @param {PlannedReplay} replay
   * @param {Camera} camera
   * @param {() => void} onChange
   */
  constructor(replay, camera, onChange) {
    super(camera, onChange);
    this.replay = replay;
    /** Places in `PlannedReplay.entities`, side by side as the list shows them. */
    this.boats = replay.sides.flatMap((_, side) =>
      replay.entities.flatMap((it, index) => (it.kind === "boat" && it.side === side ? index : [])),
    );
  }

  /** @param {1 | -1} direction */
  chooseNeighbour(direction) {
    this.choose(neighbour(this.boats, this.chosen, direction));
  }

  /** @param {string} name a boat's name, or its number, which means the first side's */
  chooseByName(name) {
    const { entities } = this.replay;
    const found = this.boats.find((index) =>
      [entities[index].name, deckNumber(entities[index])].includes(name),
    );
    this.choose(name ? (found ?? null) : null);
  }

  /**
   * Follow an address such as #t=12.5&boat=2.
   * @param {URLSearchParams} fields
   */
  follow(fields) {
    this.chooseByName(fields.get("boat") ?? "");
    return fields.has("boat");
  }

  /** @returns {Record<string, string>} */
  addressFields() {
    return this.chosen === null ? {} : { boat: this.replay.entities[this.chosen].name };
  }

  /**
   * Boats afloat come before wrecks.
   * @type {(pixel: Point, time: number) => number | null}
   */
  pieceAt(pixel, time) {
    const reach = Math.max(12, 0.55 * this.camera.hullLength);
    const near = momentAt(this.replay, time).pieces.flatMap(({ index, entity, point, sunkAt }) => {
      const gap = distance(this.camera.toPixel(point), pixel);
      if (entity.kind !== "boat" || gap > reach) return [];
      return [{ index, rank: gap + (sunkAt === null ? 0 : reach) }];
    });
    return near.sort((one, other) => one.rank - other.rank)[0]?.index ?? null;
  }

  /** @type {(index: number, time: number) => Point} */
  pointOf(index, time) {
    return momentAt(this.replay, time).pieces[index].point;
  }

  /** @type {(time: number) => Scene} */
  sceneAt(time) {
    const { replay, ranges, calm, pointer } = this;
    const moment = momentAt(replay, time);
    const chosen = this.chosen === null ? null : moment.pieces[this.chosen];
    const plan = chosen?.sunkAt === null ? chosen.entity.plan : null;
    const influence = plan && influenceAt(replay, plan, moment.frame, this.#influence);
    this.#influence = influence;
    const course = chosen && courseAt(chosen, moment.frame);
    const probed = influence && pointer && this.camera.cellAt(pointer);
    return { replay, moment, chosen, course, influence, probed, ranges, calm };
  }
}
