/** Assembles the screen on which a person plays: the lobby, or a game and its clock. */

/** @import { Draft } from "studio/draw/draft.js" */
import { Board } from "studio/board.js";
import { addressOf, inputById, onChange, onClick, onKey } from "studio/controls.js";
import { ask, onNews } from "studio/link.js";
import { question, toast } from "studio/notices.js";
import { Duel } from "studio/play/duel.js";
import { Lagoon } from "studio/play/lagoon.js";
import { Lobby } from "studio/play/lobby.js";
import { byId, element, setText } from "viewer/page/dom.js";
import { minutes } from "viewer/rts/page/words.js";

/** In halves of real time. */
const SPEEDS = [1, 2, 4, 8];
/** @type {Record<string, string>} */
const ENDINGS = { won: "You won", lost: "You lost", drawn: "A draw" };

class Playing {
  board = new Board(byId("play-chart"));
  /** @type {Lagoon | Duel | null} */
  game = null;
  #clock = { is_paused: true, speed: 2 };
  #limit = 0;
  #seed = 0;

  /** @param {Draft} draft */
  constructor(draft) {
    this.lobby = new Lobby(draft, (stage) => this.#sit(stage));
    this.board.sparesArrows = true;
    onNews("frame", ({ frame }) => this.#show(frame));
    onNews("mind", ({ decision }) => this.game instanceof Lagoon && this.game.think(decision));
    onNews("over", ({ saved }) => (saved ? this.#end(saved) : this.#sit(null)));
    onNews("trouble", ({ text }) => toast(text));
    onNews("moved", async () => {
      this.#clock.is_paused = true;
      if (!byId("table").checkVisibility()) return;
      await question("The game is in another tab", [], ["Bring it here"]);
      await this.enter();
    });
    onClick("pause", () => this.#pace({ is_paused: !this.#clock.is_paused }));
    onChange("speed", () => this.#pace({ speed: Number(inputById("speed").value) }));
    onClick("resign", () => this.#resign());
    document.addEventListener("visibilitychange", () => document.hidden && this.leave());
    onKey(byId("table"), (event) => this.#key(event));
  }

  async enter() {
    this.#sit(await ask("attend"));
  }

  leave() {
    if (this.game && !this.#clock.is_paused) this.#pace({ is_paused: true });
  }

  /** @param {any} stage */
  #sit(stage) {
    // Coming back to a game keeps its groups and its view.
    if (this.game && stage?.seed === this.#seed) return this.#show(stage.frame);
    this.#seed = stage?.seed;
    this.game?.close();
    this.game = null;
    byId("lobby").hidden = stage !== null;
    byId("table").hidden = stage === null;
    if (stage === null) return this.lobby.show();
    this.#limit = stage.time_limit ?? stage.replay.time_limit;
    this.board.camera.zoom = 1;
    this.game = new (stage.game === "lagoon" ? Lagoon : Duel)(stage, this.board);
    this.#show(stage.frame);
    return this.board.canvas.focus({ focusVisible: false });
  }

  /** @param {any} frame */
  #show(frame) {
    const { is_paused, speed, time } = frame;
    this.#clock = { is_paused, speed };
    setText(byId("pause"), is_paused ? (time < 0.2 ? "Start" : "Go on") : "Pause");
    setText(byId("clock"), `${minutes(time)} of ${minutes(this.#limit)}`);
    if (document.activeElement !== byId("speed")) inputById("speed").value = String(speed);
    this.game?.show(frame);
  }

  /** @param {{is_paused?: boolean, speed?: number}} change */
  #pace(change) {
    this.board.canvas.focus({ focusVisible: false });
    return ask("pace", { ...this.#clock, ...change });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const shift = { "[": -1, "]": 1 }[event.key];
    if (event.key === " ") this.#pace({ is_paused: !this.#clock.is_paused });
    else if (shift)
      this.#pace({ speed: SPEEDS[SPEEDS.indexOf(this.#clock.speed) + shift] ?? this.#clock.speed });
    else return this.game?.key(event) ?? false;
    return true;
  }

  async #resign() {
    await this.#pace({ is_paused: true });
    const body = [element("p", "", "Once you have begun, it counts as a loss and is saved.")];
    if ((await question("Resign?", body, ["Play on", "Resign"])) === "Resign") await ask("resign");
  }

  /** @param {Record<string, string>} saved */
  async #end({ end, result, page }) {
    this.#clock.is_paused = true;
    const link = Object.assign(element("a", "", "Watch the replay"), {
      href: addressOf(page),
      target: "_blank",
    });
    await question(ENDINGS[end], [element("p", "", `${result}. `, link)], ["Back to harbour"]);
    this.#sit(null);
  }
}

/** @param {Draft} draft */
export const mountPlaying = (draft) => new Playing(draft);
