/** What the viewer has asked to see, and the scene that follows from it. */

/** @import { PlannedReplay, Point, Profile } from "viewer/model/types.js" */
/** @import { PlansScene } from "viewer/plans/draw/layers.js" */
/** @import { InfluenceMap } from "viewer/plans/model/influence.js" */
import { isPennant, isTaken } from "viewer/level/model/level.js";
import { neighbour } from "viewer/numbers.js";
import { View } from "viewer/page/view.js";
import { courseAt, deckNumber, entitiesOf } from "viewer/plans/model/entities.js";
import { influenceAt } from "viewer/plans/model/influence.js";

export class PlansView extends View {
  ranges = true;
  pace = { shellsPerSecond: 1.6, sinkingSeconds: 1.4 };
  /** @type {InfluenceMap | null} */
  #influence = null;

  get profiles() {
    return /** @type {PlannedReplay} */ (this.replay).plans.profiles;
  }

  /** Places in the replay's pieces, side by side as the list shows them. */
  get boats() {
    const { pieces, kinds } = this.replay;
    const boats = pieces.flatMap(({ kind }, index) => (kinds[kind].role === "unit" ? index : []));
    return boats.sort((one, other) => pieces[one].side[0] - pieces[other].side[0]);
  }

  /** @param {1 | -1} direction */
  chooseNeighbour(direction) {
    this.choose(neighbour(this.boats, this.chosen, direction));
  }

  /** @param {string} name a boat's name, or its number, which means the first side's */
  chooseByName(name) {
    const namesOf = (/** @type {Profile} */ boat) => [boat.name, deckNumber(boat)];
    const found = this.boats.find((index) => namesOf(this.profiles[index]).includes(name));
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
    return this.chosen === null ? {} : { boat: this.profiles[this.chosen].name };
  }

  /**
   * Boats afloat come before wrecks.
   * @type {(pixel: Point, time: number) => number | null}
   */
  pieceAt(pixel, time) {
    const { present, lost } = this.battleAt(time);
    const afloat = present.filter(({ kind }) => kind.role === "unit");
    const wrecks = lost.filter((it) => !isPennant(it));
    return super.pieceAt(pixel, time, afloat) ?? super.pieceAt(pixel, time, wrecks);
  }

  /** @type {(time: number) => PlansScene} */
  sceneAt(time) {
    const scene = super.sceneAt(time);
    const { frame } = scene.battle;
    const replay = /** @type {PlannedReplay} */ (this.replay);
    const entities = entitiesOf(replay, scene.battle);
    const afloat = entities.filter(({ kind, lostAt }) => kind.role === "unit" && lostAt === null);
    const captured = scene.battle.present.filter(isPennant).some(isTaken);
    const chosen = this.chosen === null ? null : entities[this.chosen];
    const owner =
      chosen?.plan && chosen.lostAt === null ? { plan: chosen.plan, side: chosen.side } : null;
    const influence = owner && influenceAt(replay, owner, frame, this.#influence);
    this.#influence = influence;
    const course = chosen && courseAt(chosen, frame);
    const probed = influence && this.pointer && this.camera.cellAt(this.pointer);
    return { ...scene, replay, entities, afloat, captured, chosen, course, influence, probed };
  }
}
