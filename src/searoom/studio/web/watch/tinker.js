/** Shows a game of some players, and plays it again whenever one of them is changed. */

/** @import { Cast, Showing } from "studio/watch/screen.js" */
/** @import { Gene } from "studio/watch/sliders.js" */
import { counted, onClick } from "studio/controls.js";
import { ask, latest } from "studio/link.js";
import { saveAs } from "studio/notices.js";
import { geneSliders, weightSliders } from "studio/watch/sliders.js";
import { Theatre } from "studio/watch/theatre.js";
import { FlagView } from "viewer/flag/page/view.js";
import { button, byId, element, setText } from "viewer/page/dom.js";
import { SPATIAL_TASKS } from "viewer/rts/model/mind.js";

export class Tinker {
  theatre = new Theatre((boat) => this.#pick(boat));
  /** @type {Showing} */
  #original = { scenario: {}, cast: [] };
  /** @type {Cast} */
  #cast = [];
  /** @type {number | null} which game of a match it is */
  #number = null;
  /** @type {number | string | null} a boat or a tree */
  #subject = null;
  /** @type {Gene[]} */
  #genes = [];
  #isNew = true;

  constructor() {
    onClick("watch-other", () => {
      this.#number = (this.#number ?? 0) + 1;
      this.#play();
    });
    onClick("untinker", () => {
      this.#cast = structuredClone(this.#original.cast);
      this.#pick(this.#subject);
      this.#play();
    });
    onClick("save-player", () =>
      saveAs("save_player", "my-player.json", { player: this.#cast[this.#seat] }),
    );
  }

  get #seat() {
    const { view } = this.theatre;
    return view instanceof FlagView ? (view.replay.entities[Number(this.#subject)]?.side ?? 0) : 0;
  }

  /** @param {Showing} showing */
  show(showing) {
    [this.#original, this.#cast] = [showing, structuredClone(showing.cast)];
    [this.#number, this.#isNew] = [null, true];
    return this.#play();
  }

  #play = latest(async () => {
    const [original, isNew] = [this.#original, this.#isNew];
    setText(byId("watch-caption"), "Playing the game…");
    const terms = { scenario: original.scenario, cast: this.#cast, number: this.#number };
    const { replay, number, wins, games, genes } = await ask("watch", terms).catch((error) => {
      setText(byId("watch-caption"), error.message);
      throw error;
    });
    if (original !== this.#original) return;
    [this.#genes, this.#isNew] = [genes, false];
    this.#number ??= number;
    this.theatre.show(replay, !isNew);
    const record =
      games > 1 ? ` The attackers win ${counted(wins)} of ${counted(games)} games like it.` : "";
    const whose = "entities" in replay ? "" : " The maps and genes are Blue's.";
    setText(byId("watch-caption"), `${replay.title}. ${replay.result}.${record}${whose}`);
    byId("transport").hidden = byId("tinker").hidden = false;
    if (isNew) this.#pick(this.theatre.view instanceof FlagView ? 0 : SPATIAL_TASKS[0]);
    else this.#point();
  });

  /** @param {number | string | null} subject */
  #pick(subject) {
    this.#subject = subject;
    const { view } = this.theatre;
    const isFlag = view instanceof FlagView;
    /** @type {[number | string, string][]} */
    const subjects = isFlag
      ? view.replay.entities.flatMap(({ mind, name }, n) => (mind ? [[n, name]] : []))
      : SPATIAL_TASKS.map((task) => [task, task]);
    const chips = [...subjects, /** @type {const} */ ([null, "no map"])].map(([it, name]) =>
      Object.assign(
        button("plain", () => this.#pick(it), name),
        { ariaPressed: String(it === subject) },
      ),
    );
    const hadFocus = byId("subjects").contains(document.activeElement);
    byId("subjects").replaceChildren(...chips);
    if (hadFocus) chips.find(({ ariaPressed }) => ariaPressed === "true")?.focus();
    setText(byId("sliders-title"), isFlag ? "Its weights: low attracts" : "Its genes");
    byId("together-field").hidden = !isFlag;
    byId("save-player").hidden = typeof this.#cast[this.#seat] !== "object";
    byId("sliders").replaceChildren(...this.#sliders());
    this.#point();
  }

  #sliders() {
    const [{ view }, subject, seat] = [this.theatre, this.#subject, this.#seat];
    const [player, original] = [this.#cast[seat], this.#original.cast[seat]];
    if (subject === null) return [];
    if (typeof player !== "object")
      return [element("p", "hint", "A built-in player cannot be changed.")];
    if (!(view instanceof FlagView))
      return geneSliders(player, original, this.#genes, String(subject), this.#play);
    const first = view.replay.entities.findIndex(({ side }) => side === seat);
    return weightSliders(player, original, Number(subject) - first, this.#play);
  }

  /** Lay the subject's map on the sea. */
  #point() {
    const [{ view }, subject] = [this.theatre, this.#subject];
    if (view instanceof FlagView) view.choose(subject === null ? null : Number(subject));
    else view?.show({ tab: subject === null ? "battle" : "tree", tree: String(subject) });
    const mind =
      view instanceof FlagView && subject !== null && view.replay.entities[+subject].mind;
    setText(byId("subject-plan"), mind ? `Its plan: ${mind.plan}` : "");
  }
}
