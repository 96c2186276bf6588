/** Assembles the screen on which runs are browsed. */

/** @import { Point } from "viewer/model/types.js" */
import { counted, inputById, linkTo, onChange, setOptions } from "studio/controls.js";
import { curveOf } from "studio/curve.js";
import { ask } from "studio/link.js";
import { Tinker } from "studio/watch/tinker.js";
import { button, byId, element, setText } from "viewer/page/dom.js";

/** @typedef {(string | object)[]} Cast by seat: a built-in player's name, or a player's file */
/** @typedef {{scenario: object, cast: Cast}} Showing */

/**
 * @typedef {object} Run As studio/archive.py gives it.
 * @property {string} run
 * @property {string} title
 * @property {string} game
 * @property {string} kind
 * @property {number} games
 * @property {number} budget
 * @property {boolean} is_finished
 * @property {number} generations
 * @property {Record<string, Point[]>} curves
 * @property {any} scenario
 * @property {string | null} page
 * @property {Cast[]} casts
 * @property {string[]} rivals whom a lone champion may be shown against
 */

class Watching {
  tinker = new Tinker();
  /** @type {Run | null} */
  #run = null;
  #hasShown = false;

  constructor() {
    inputById("generation").addEventListener("input", () => this.#name());
    onChange("generation", () => this.#showGeneration());
    onChange("rival", () => this.#showGeneration());
  }

  /** @param {Showing} showing */
  show = (showing) => {
    [this.#run, this.#hasShown] = [null, true];
    byId("run").hidden = true;
    location.hash = "watch";
    this.tinker.show(showing);
  };

  async enter() {
    /** @type {Run[]} */
    const runs = await ask("runs");
    byId("no-runs").hidden = runs.length > 0;
    byId("runs").replaceChildren(...runs.map((run) => element("li", "", this.#item(run))));
    if (runs.length && !this.#hasShown) await this.#open(runs[0].run);
  }

  leave() {
    this.tinker.theatre.playback.pause();
  }

  /** @param {Run} run */
  #item({ run, title, kind, games, is_finished }) {
    const about = `${title}: ${kind}, ${counted(games)} games${is_finished ? "" : " so far"}`;
    const item = button(
      "item",
      () => this.#open(run),
      element("b", "", run),
      element("span", "hint", about),
    );
    item.dataset.run = run;
    item.ariaPressed = String(run === this.#run?.run);
    return item;
  }

  /** @param {string} name */
  async #open(name) {
    /** @type {Run} */
    const run = await ask("run", { run: name });
    [this.#run, this.#hasShown] = [run, true];
    for (const item of byId("runs").querySelectorAll("button"))
      item.ariaPressed = String(item.dataset.run === name);
    byId("run").hidden = false;
    byId("run-curve").replaceChildren(curveOf(run.curves, run.budget));
    Object.assign(inputById("generation"), { max: run.generations, value: run.generations });
    setOptions(byId("rival"), run.rivals);
    byId("rival-field").hidden = !run.rivals.length;
    linkTo("run-page", run.page);
    this.#name();
    await this.#showGeneration();
  }

  /** The slider's last stop is the champion. */
  #name() {
    const [number, count] = [inputById("generation").valueAsNumber, this.#run?.generations ?? 0];
    const name = number < count ? `The best of generation ${counted(number + 1)}` : "The champion";
    setText(
      byId("generation-name"),
      number < count ? name : `${name}, after generation ${counted(count)}`,
    );
  }

  async #showGeneration() {
    const [run, generation] = [this.#run, inputById("generation").valueAsNumber];
    if (!run) return;
    const isEarlier = generation < run.generations;
    const cast = isEarlier ? await ask("generation", { run: run.run, generation }) : run.casts[0];
    if (!cast) setText(byId("watch-caption"), "This run has no champion to show.");
    const rival = run.rivals.length ? [inputById("rival").value] : [];
    if (cast) await this.tinker.show({ scenario: run.scenario, cast: [...cast, ...rival] });
  }
}

export const mountWatching = () => new Watching();
