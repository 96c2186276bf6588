/** Plays a replay on a board, and answers "why here?". A new replay takes up where the last stood. */

/** @import { Press } from "studio/board.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Scene as FlagScene } from "viewer/flag/draw/layers.js" */
/** @import { Point } from "viewer/model/types.js" */
import { Board } from "studio/board.js";
import { fact, inputById, onClick, onKey } from "studio/controls.js";
import { INK, liveryOf } from "viewer/draw/palette.js";
import { circle, faded, polyline, stroke } from "viewer/draw/pen.js";
import { LAYERS as FLAG_LAYERS } from "viewer/flag/draw/layers.js";
import { partsAt } from "viewer/flag/model/influence.js";
import { FlagView } from "viewer/flag/page/view.js";
import { signed } from "viewer/flag/page/words.js";
import { pointAt } from "viewer/model/tracks.js";
import { byId, element, setText } from "viewer/page/dom.js";
import { Playback } from "viewer/playback.js";
import { LAYERS as RTS_LAYERS } from "viewer/rts/draw/layers.js";
import { valueAtPoint } from "viewer/rts/model/mind.js";
import { RtsView } from "viewer/rts/page/view.js";
import { brief, minutes } from "viewer/rts/page/words.js";

const MOST_PARTS = 5;

export class Theatre {
  board = new Board(byId("watch-chart"));
  playback = new Playback([0], () => {});
  /** @type {FlagView | RtsView | null} */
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
    onKey(byId("watch-screen"), ({ key }) => {
      if (key === " ") this.playback.toggle();
      return key === " ";
    });
  }

  /** @type {(replay: any, goesOn: boolean) => void} */
  show(replay, goesOn) {
    const { time, speed, playing } = this.playback;
    const isFlag = "entities" in replay;
    this.playback.pause();
    this.playback = new Playback(replay.times, this.board.invalidate);
    if (isFlag) this.#openFlag(replay);
    else this.#openRts(replay);
    this.playback.speed = goesOn ? speed : isFlag ? 2 : 8;
    this.playback.seek(goesOn ? time : 0);
    if (!goesOn) this.#asked = null;
    if (goesOn ? playing && !this.playback.ended : !this.view?.calm) this.playback.play();
    inputById("watch-time").max = String(this.playback.duration);
  }

  /** @param {any} replay */
  #openFlag(replay) {
    const layers = { ...FLAG_LAYERS, underBorder: [...FLAG_LAYERS.underBorder, drawWholeTracks] };
    this.board.open(replay, layers, () => {
      const scene = view.sceneAt(this.playback.time);
      const { influence } = scene;
      const parts = influence && this.#asked && partsAt(replay, influence, this.#asked);
      const lines = parts?.map(({ name, value }) => [name, signed(value, 1)]);
      const total = parts?.reduce((sum, { value }) => sum + value, 0) ?? 0;
      const hint = influence ? "Blue attracts and orange repels." : "Pick a boat that is afloat.";
      this.#tell(
        `${this.playback.time.toFixed(1)} s`,
        lines ? [["", signed(total, 1)], ...lines] : null,
        hint,
      );
      return { ...scene, probed: influence && this.#asked };
    });
    const view = new FlagView(replay, this.board.camera, this.board.invalidate);
    this.view = view;
  }

  /** @param {any} replay */
  #openRts(replay) {
    const upper = [...RTS_LAYERS.upper, (/** @type {Pen} */ pen) => this.#drawAsked(pen)];
    this.board.open(replay, { ...RTS_LAYERS, upper }, () => {
      const scene = view.sceneAt(this.playback.time);
      const { decision, tree, node } = scene;
      const asked = this.#asked;
      const named = tree?.nodes.filter(
        (it) => it !== node && it.children.length !== 1 && /^[a-z ]+$/.test(it.label),
      );
      const lines =
        decision && node && asked
          ? [
              node,
              ...(named ?? []).filter(({ label }) => !["sum", "product"].includes(label)).reverse(),
            ].map((it) => [it.label, brief(valueAtPoint(decision, it, asked) ?? 0)])
          : null;
      const hint = node ? "The deeper the orange, the more it wants to be there." : "Pick a tree.";
      this.#tell(minutes(this.playback.time), lines, hint);
      return scene;
    });
    const view = new RtsView(replay, this.board.camera, this.board.invalidate);
    this.view = view;
  }

  /** @type {(press: Press, onPick: (boat: number) => void) => void} */
  #press({ pixel, point }, onPick) {
    const { view } = this;
    const boat = view instanceof FlagView ? view.pieceAt(pixel, this.playback.time) : null;
    if (view instanceof FlagView && boat !== null && view.replay.entities[boat].mind) onPick(boat);
    else this.#asked = this.board.camera.cellAt(pixel) && this.board.cellOf(point);
  }

  /**
   * The first line is the whole, and the rest its parts.
   * @type {(clock: string, lines: string[][] | null, hint: string) => void}
   */
  #tell(clock, lines, hint) {
    const { playing, speed, time } = this.playback;
    setText(byId("watch-clock"), clock);
    setText(byId("watch-play"), playing ? "Pause" : "Play");
    setText(byId("watch-speed"), `${speed}×`);
    inputById("watch-time").valueAsNumber = time;
    const told = lines
      ? [
          fact(`Cell (${this.#asked?.join(", ")})`, lines[0][1], "b"),
          ...lines.slice(1, 1 + MOST_PARTS).map(([name, value]) => fact(name, value)),
          ...(lines[1] ? [] : [element("p", "hint", "Nothing reaches this cell.")]),
        ]
      : [element("p", "hint", `${hint} Click the sea to see what a cell's value is made of.`)];
    const text = told.map((line) => line.textContent).join("");
    if (text !== byId("why").textContent) byId("why").replaceChildren(...told);
  }

  /** @param {Pen} pen */
  #drawAsked(pen) {
    if (!this.#asked) return;
    circle(pen, this.board.camera.toPixel(this.#asked), 6);
    stroke(pen, INK, 2);
  }
}

/**
 * The whole game at once, so that a change of weight shows even while it is paused.
 * @type {(pen: Pen, camera: Camera, scene: FlagScene) => void}
 */
function drawWholeTracks(pen, camera, { replay }) {
  for (const boat of replay.entities.filter(({ mind }) => mind)) {
    polyline(
      pen,
      replay.times.map((_, frame) => camera.toPixel(pointAt(boat, frame))),
    );
    stroke(pen, faded(liveryOf(boat.side).line, 0.22), 1.5 * camera.unit);
  }
}
