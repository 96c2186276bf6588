/** Plays a replay on a board, and answers "why here?". A new replay takes up where the last stood. */

/** @import { Press } from "studio/board.js" */
/** @import { Layer } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point, Replay } from "viewer/model/types.js" */
/** @import { PlansScene } from "viewer/plans/draw/layers.js" */
import { Board } from "studio/board.js";
import { inputById, onChange, onClick, onKey } from "studio/controls.js";
import { explainBoat, explainTree } from "studio/watch/why.js";
import { LAYERS as BATTLE_LAYERS } from "viewer/battle/draw/layers.js";
import { BattleView } from "viewer/battle/page/view.js";
import { faded, polyline, stroke } from "viewer/draw/pen.js";
import { drawCursor } from "viewer/draw/symbols.js";
import { LEVEL_LAYERS } from "viewer/level/draw/layers.js";
import { isLevel } from "viewer/level/model/level.js";
import { blendAt, pointAt, positionAt } from "viewer/model/tracks.js";
import { byId, setText } from "viewer/page/dom.js";
import { minutes, seconds } from "viewer/page/words.js";
import { LAYERS as PLANS_LAYERS } from "viewer/plans/draw/layers.js";
import { PlansView } from "viewer/plans/page/view.js";
import { Playback } from "viewer/playback.js";

export class Theatre {
  board = new Board(byId("watch-chart"));
  playback = new Playback([0], () => {});
  /** @type {PlansView | BattleView | null} */
  view = null;
  /** @type {Point | null} */
  #asked = null;

  /** @param {(boat: number) => void} onPick */
  constructor(onPick) {
    this.board.hands = { press: (press) => this.#press(press, onPick) };
    const time = inputById("watch-time");
    time.addEventListener("input", () => this.playback.pauseAt(time.valueAsNumber));
    onClick("watch-play", () => this.playback.toggle());
    onClick("watch-speed", () => {
      this.playback.speed = this.playback.speed < 16 ? 2 * this.playback.speed : 1;
      this.board.invalidate();
    });
    onChange("watch-fog", () => this.#showFog());
    onKey(byId("watch-screen"), ({ key }) => {
      if (key === " ") this.playback.toggle();
      return key === " ";
    });
  }

  /** @type {(replay: any, goesOn: boolean) => void} */
  show(replay, goesOn) {
    const { time, speed, playing } = this.playback;
    const hasPlans = Boolean(replay.plans);
    this.playback.pause();
    this.playback = new Playback(replay.times, this.board.invalidate);
    byId("why").classList.toggle("tree", !hasPlans);
    if (hasPlans) this.#openPlans(replay);
    else this.#openBattle(replay);
    this.#showFog();
    this.playback.speed = goesOn ? speed : hasPlans ? 2 : 8;
    this.playback.seek(goesOn ? time : 0);
    if (!goesOn) this.#asked = null;
    if (goesOn ? playing && !this.playback.ended : !this.view?.calm) this.playback.play();
    inputById("watch-time").max = String(this.playback.duration);
  }

  /** It is the first side's, as the maps and the sliders are. */
  #showFog() {
    const view = this.view instanceof BattleView ? this.view : null;
    byId("watch-fog-field").hidden = !view?.hasFog;
    view?.seeAs(inputById("watch-fog").checked ? 0 : null);
  }

  /** @param {any} replay */
  #openPlans(replay) {
    const layers = { ...PLANS_LAYERS, underBorder: [...PLANS_LAYERS.underBorder, drawWholeTracks] };
    this.board.open(replay, layers, () => {
      const scene = view.sceneAt(this.playback.time);
      this.#tellSeen(replay);
      this.#tell(seconds(this.playback.time), explainBoat(scene, this.#asked));
      return { ...scene, probed: scene.influence && this.#asked };
    });
    const view = new PlansView(replay, this.board.camera, this.board.invalidate);
    this.view = view;
  }

  /** @param {any} replay */
  #openBattle(replay) {
    const layers = isLevel(replay) ? LEVEL_LAYERS : BATTLE_LAYERS;
    const upper = [...layers.upper, (/** @type {Pen} */ pen) => this.#drawAsked(pen)];
    this.board.open(replay, { ...layers, upper }, () => {
      const scene = view.sceneAt(this.playback.time);
      const told = explainTree(scene, this.#asked, view.choices.tab === "tree");
      this.#tellSeen(replay);
      this.#tell(minutes(this.playback.time), told);
      return scene;
    });
    const view = new BattleView(replay, this.board.camera, this.board.invalidate);
    this.view = view;
  }

  /** @type {(press: Press, onPick: (boat: number) => void) => void} */
  #press({ pixel, point, twice }, onPick) {
    const { view } = this;
    this.#asked = this.board.camera.cellAt(pixel) && this.board.cellOf(point);
    if (!(twice && view instanceof PlansView)) return;
    const boat = view.pieceAt(pixel, this.playback.time);
    if (boat !== null && view.profiles[boat].plan) onPick(boat);
  }

  /** @type {(clock: string, told: HTMLElement[]) => void} */
  #tell(clock, told) {
    const { playing, speed, time } = this.playback;
    setText(byId("watch-clock"), clock);
    setText(byId("watch-play"), playing ? "Pause" : "Play");
    setText(byId("watch-speed"), `${speed}×`);
    inputById("watch-time").valueAsNumber = time;
    const text = told.map((line) => line.textContent).join("");
    if (text !== byId("why").textContent) byId("why").replaceChildren(...told);
  }

  /** @param {Replay} replay */
  #tellSeen({ alarm, times }) {
    const seen = alarm ? blendAt(alarm.seen, positionAt(times, this.playback.time)) : 0;
    setText(byId("watch-seen"), alarm ? `Seen for ${seen.toFixed(1)} of ${alarm.limit} s` : "");
  }

  /** @param {Pen} pen */
  #drawAsked(pen) {
    if (this.#asked) drawCursor(pen, this.board.camera, this.#asked, 12);
  }
}

/**
 * The whole game at once, so that a change of weight shows even while it is paused.
 * @type {Layer<PlansScene>}
 */
function drawWholeTracks(pen, camera, { replay, entities }) {
  for (const { piece, livery } of entities.filter(({ plan }) => plan)) {
    const pixels = replay.times.map((_, frame) => camera.toPixel(pointAt(piece, frame)));
    polyline(pen, pixels);
    stroke(pen, faded(livery.line, 0.22), 1.5 * camera.unit);
  }
}
