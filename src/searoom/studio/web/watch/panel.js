/** The panel beside the game: whose map is shown, that player's sliders, Reset and Save. */

/** @import { Gene } from "studio/watch/sliders.js" */
/** @import { Theatre } from "studio/watch/theatre.js" */
import { ADAPTERS } from "studio/adapters/index.js";
import { inputById, onClick } from "studio/controls.js";
import { saveAs } from "studio/notices.js";
import { Edits } from "studio/watch/edits.js";
import { geneSliders } from "studio/watch/sliders.js";
import { SPATIAL_TASKS } from "viewer/decisions/model/decisions.js";
import { button, byId, hint, setText } from "viewer/page/dom.js";
import { PlansView } from "viewer/plans/page/view.js";

/** @typedef {number | string | null} Subject a boat, a tree, or no map */

export class Panel {
  #edits = new Edits({ scenario: {}, cast: [] });
  /** @type {Subject} */
  #subject = null;
  /** The seat of the last subject that had one. */
  #seat = 0;
  /** @type {Gene[]} */
  #genes = [];
  /** @type {string[]} */
  #sides = [];

  /**
   * @param {Theatre} theatre
   * @param {() => void} onChange
   */
  constructor(theatre, onChange) {
    this.theatre = theatre;
    this.onChange = () => {
      this.#offerSaving();
      onChange();
    };
    onClick("untinker", () => {
      this.#edits.reset();
      byId("sliders").replaceChildren(...this.#sliders());
      this.onChange();
    });
    onClick("save-player", () => {
      const seats = this.#edits.seatsToSave(this.#seat);
      const name =
        seats.join() === "1"
          ? `my-${this.#sides[1]?.toLowerCase() ?? "opponent"}.json`
          : "my-player.json";
      return saveAs("save_player", name, { player: this.#edits.fileOf(seats) });
    });
  }

  /**
   * The subject stays, if the new game has it too.
   * @type {(edits: Edits, genes: Gene[]) => void}
   */
  open(edits, genes) {
    [this.#edits, this.#genes] = [edits, genes];
    const hasPlans = this.theatre.view instanceof PlansView;
    const subjects = this.#subjects().map(([subject]) => subject);
    this.#sides = this.theatre.view?.replay.sides.map(({ name }) => name) ?? [];
    byId("thoughts").hidden = !subjects.length;
    byId("together-field").hidden = !hasPlans;
    setText(
      byId("sliders-title"),
      hasPlans ? "Its weights: low attracts" : `${this.#sides[0]}'s genes`,
    );
    this.pick(subjects.includes(this.#subject) ? this.#subject : (subjects[0] ?? null));
  }

  /**
   * Changes that cannot be played can still be saved or taken back.
   * @param {Edits} edits
   */
  openWithoutGame(edits) {
    [this.#edits, this.#subject] = [edits, null];
    Object.assign(byId("tinker"), { inert: false, hidden: !edits.changedSeats.length });
    byId("thoughts").hidden = byId("together-field").hidden = true;
    byId("sliders").replaceChildren();
    this.#offerSaving();
  }

  /** @param {Subject} subject */
  pick(subject) {
    const { view } = this.theatre;
    this.#subject = subject;
    if (subject !== null)
      this.#seat = view instanceof PlansView ? view.replay.pieces[Number(subject)].side[0] : 0;
    const chips = [...this.#subjects(), /** @type {const} */ ([null, "no map"])].map(([it, name]) =>
      Object.assign(
        button("plain", () => this.pick(it), name),
        { ariaPressed: String(it === subject) },
      ),
    );
    const hadFocus = byId("subjects").contains(document.activeElement);
    byId("subjects").replaceChildren(...chips);
    if (hadFocus) chips.find(({ ariaPressed }) => ariaPressed === "true")?.focus();
    byId("sliders").replaceChildren(...this.#sliders());
    this.#offerSaving();
    this.update();
  }

  /** Lay the subject's map on the sea. */
  update() {
    const [{ view }, subject] = [this.theatre, this.#subject];
    if (view instanceof PlansView) view.choose(subject === null ? null : Number(subject));
    else view?.show({ tab: subject === null ? "battle" : "tree", tree: String(subject) });
    const plan = view instanceof PlansView && subject !== null && view.profiles[+subject].plan;
    setText(byId("subject-plan"), plan ? `Its plan: ${plan.summary}` : "");
  }

  /** @returns {[Subject, string][]} */
  #subjects() {
    const { view } = this.theatre;
    if (view instanceof PlansView)
      return view.profiles.flatMap(({ plan, name }, n) => (plan ? [[n, name]] : []));
    const mapped = view?.replay.decisions[0]?.flatMap(({ trees }) => trees) ?? [];
    const names = new Set([...SPATIAL_TASKS, ...mapped.map(({ name }) => name)]);
    const hasGenes = (/** @type {string} */ tree) =>
      this.#genes.some(({ name }) => name.startsWith(`${tree}.`));
    return [...names].filter(hasGenes).map((name) => [name, name]);
  }

  #sliders() {
    const [{ view }, subject, seat] = [this.theatre, this.#subject, this.#seat];
    const [player, original] = [this.#edits.cast[seat], this.#edits.original[seat]];
    if (subject === null) return [];
    if (typeof player !== "object") return [hint("A built-in player cannot be changed.")];
    if (!(view instanceof PlansView))
      return geneSliders(player, original, this.#genes, String(subject), this.onChange);
    const first = view.replay.pieces.findIndex(({ side }) => side[0] === seat);
    const sliders = ADAPTERS[this.#edits.game]?.planSliders;
    return sliders?.(player, original, Number(subject) - first, this.onChange, view.replay) ?? [];
  }

  #offerSaving() {
    const { cast, changedSeats } = this.#edits;
    const seats = this.#edits.seatsToSave(this.#seat);
    const hasChoice = cast.filter((player) => typeof player === "object").length > 1;
    const whom = seats
      .map((seat) => `the ${this.#sides[seat]?.toLowerCase() ?? `side ${seat + 1}`}`)
      .join(" and ");
    inputById("untinker").disabled = !changedSeats.length;
    byId("save-player").hidden = !seats.length;
    setText(byId("save-note"), hasChoice ? `Save writes ${whom}.` : "");
  }
}
