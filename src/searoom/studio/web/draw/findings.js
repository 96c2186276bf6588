/** A run's tactics, and how each does on the drawing as it is now. No other figure is ever shown. */

/** @import { Boats, Draft, Table } from "studio/draw/draft.js" */
/** @import { Trace } from "studio/draw/layers.js" */
/** @import { Cast, Showing } from "studio/watch/screen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { fleetsOf } from "studio/adapters/index.js";
import { counted, percent } from "studio/controls.js";
import { attempt, latest, Refusal } from "studio/link.js";
import { button, byId, element, setText } from "viewer/page/dom.js";

/** @typedef {{number: number, name: string, player: object}} Tactic */
/** @typedef {string | object | null} Defence the player of defenders that move */

/**
 * @typedef {object} Found As studio/retrying.py gives it.
 * @property {string} run
 * @property {Table} scenario as it was searched
 * @property {{boats: Boats}} fleets
 * @property {Defence} defence
 * @property {number | null} jitter the run's, unless that is the default
 * @property {number | null} published the games behind its gallery, if it has one
 * @property {Tactic[]} tactics
 */

/**
 * @typedef {object} Trial
 * @property {number} wins
 * @property {number} games
 * @property {number} rate
 * @property {number} low
 * @property {number} high
 * @property {boolean} games_differ
 * @property {Point[][]} tracks
 * @property {Cast} cast
 */

/** @typedef {{now: Trial | Refusal, before?: Trial | Refusal}} Result */

const COLOURS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#8a4fa3",
  "#8c6d00",
  "#c2185b",
  "#14304a",
  "#5d8a00",
];

export class Findings {
  /** @type {Found | null} */
  found = null;
  /** @type {Trace[]} */
  traces = [];
  /** @type {Defence} */
  #defence = null;
  #isPlayable = false;
  /** All that the results depend on, but for the tactics: a champion may be a moment old. */
  #terms = "";
  /** @type {Result[]} */
  #results = [];
  /** @type {Map<string, Trial | Refusal>} on the scenario as it was searched, by tactic */
  #befores = new Map();
  #tried = "";
  #listed = "";
  #bold = -1;

  /**
   * @param {Draft} draft
   * @param {() => void} onChange
   * @param {(showing: Showing) => void} watch
   */
  constructor(draft, onChange, watch) {
    this.draft = draft;
    this.onChange = onChange;
    this.watch = watch;
  }

  /** @type {(found: Found | null, defence: Defence, isPlayable: boolean) => void} */
  update(found, defence, isPlayable) {
    const { table, boats } = this.draft;
    this.found = found?.scenario.game === table.game ? found : null;
    [this.#defence, this.#isPlayable] = [defence, isPlayable];
    const listed = JSON.stringify([found?.run, found?.published, this.#tactics.length]);
    const player = typeof defence === "string" ? defence : Boolean(defence);
    const terms = JSON.stringify([
      listed,
      found?.fleets,
      found?.jitter,
      table,
      boats,
      player,
      isPlayable,
    ]);
    if (terms !== this.#terms) [this.#terms, this.#results, this.#tried] = [terms, [], ""];
    if (listed !== this.#listed) this.#list();
    this.#listed = listed;
    this.#show();
    this.#try();
  }

  get #tactics() {
    return this.found?.tactics ?? [];
  }

  #try = latest(async () => {
    const [found, results, defence] = [this.found, this.#results, this.#defence];
    const { table, boats } = this.draft;
    const tried = JSON.stringify([found, defence]);
    if (!found || !this.#isPlayable || !fleetsOf(table).length || tried === this.#tried) return;
    for (const [place, { player }] of found.tactics.entries()) {
      const now = await trial(found, player, { scenario: table, boats, defence });
      if (results !== this.#results) return;
      results[place] = { now };
      this.#show();
    }
    for (const [place, { player }] of found.tactics.entries()) {
      const before = await this.#before(found, player);
      if (results !== this.#results) return;
      results[place].before = before;
      this.#show();
    }
    this.#tried = tried;
  });

  /** @type {(found: Found, player: object) => Promise<Trial | Refusal>} */
  async #before(found, player) {
    const { run, scenario, fleets, defence } = found;
    const key = JSON.stringify([run, player, defence, found.jitter]);
    const known = this.#befores.get(key);
    const made = known ?? (await trial(found, player, { scenario, boats: fleets.boats, defence }));
    if (!(made instanceof Refusal)) this.#befores.set(key, made);
    return made;
  }

  /** Rows are kept while their figures change, so that no click on one is lost. */
  #list() {
    this.#bold = -1;
    this.#befores.clear();
    const rows = this.#tactics.map((_, place) => {
      const watch = button("plain", () => this.#watch(place), "Watch");
      const parts = [element("b", ""), element("span", ""), watch, element("span", "hint")];
      const row = element("li", "", ...parts);
      parts[3].title = "In brackets: the 95% interval of its true rate.";
      row.style.setProperty("--track", COLOURS[place % COLOURS.length]);
      for (const type of ["pointerenter", "focusin", "pointerleave", "focusout"]) {
        row.addEventListener(type, () => {
          this.#bold = type === "pointerenter" || type === "focusin" ? place : -1;
          this.#show();
        });
      }
      return row;
    });
    byId("found").replaceChildren(...rows);
  }

  /** @param {number} place */
  #castAt(place) {
    if (!fleetsOf(this.draft.table).length) return [this.#tactics[place].player];
    const now = this.#results[place]?.now;
    return now instanceof Refusal ? undefined : now?.cast;
  }

  /** @param {number} place */
  #watch(place) {
    const cast = this.#castAt(place);
    const name = `Tactic ${this.#tactics[place].number}, on your drawing`;
    const jitter = this.found?.jitter;
    if (cast) this.watch({ scenario: structuredClone(this.draft.table), cast, name, jitter });
  }

  #show() {
    this.#tactics.forEach((tactic, place) => {
      this.#fill(tactic, place);
    });
    this.traces = this.#results.flatMap(({ now }, place) => {
      if (now instanceof Refusal) return [];
      const colour = COLOURS[place % COLOURS.length];
      return [{ tracks: now.tracks, colour, isBold: place === this.#bold, wins: isWinner(now) }];
    });
    setText(byId("found-title"), this.found?.published ? "Ways through" : "The best found");
    byId("findings").hidden = !this.found?.published && !this.#tactics.length;
    setText(byId("found-note"), this.#summary());
    this.onChange();
  }

  /** @type {(tactic: Tactic, place: number) => void} */
  #fill({ number, name }, place) {
    const cells = /** @type {HTMLElement[]} */ ([...byId("found").children[place].children]);
    const [share, title, watch, detail] = cells;
    const result = this.#results[place];
    const now = result?.now instanceof Refusal ? undefined : result?.now;
    const isAwaited = !result && this.#isPlayable && fleetsOf(this.draft.table).length > 0;
    share.className = now ? (isWinner(now) ? "wins" : "stopped") : "";
    setText(share, now ? percent(now.rate) : isAwaited ? "…" : "");
    setText(title, this.found?.published ? `${number}. ${name}${this.#renumbering(name)}` : name);
    setText(detail, result ? detailOf(result) : "");
    watch.toggleAttribute("disabled", !this.#isPlayable || !this.#castAt(place));
  }

  /**
   * The gallery's name ends with a defender's number, which deleting a boat may have changed.
   * @param {string} name
   */
  #renumbering(name) {
    const was = Number(name.match(/defender (\d+)$/)?.[1]);
    if (!was || !this.found) return "";
    const now = this.draft.boats.defenders.indexOf(this.found.fleets.boats.defenders[was - 1]) + 1;
    return now === was ? "" : ` (now ${now || "gone"})`;
  }

  #summary() {
    const { found, traces } = this;
    const count = this.#tactics.length;
    if (!found) return "";
    if (!count) return `None found in ${counted(found.published ?? 0)} games, which is no proof.`;
    if (!this.#isPlayable) return "Not tried: mend the drawing's problem first.";
    if (!fleetsOf(this.draft.table).length) return "";
    if (this.#results.length < count) return "Playing them on your drawing as it is now…";
    if (!traces.length) return "";
    const winners = traces.filter(({ wins }) => wins).length;
    const tally = `${winners} of ${traces.length} ${winners === 1 ? "wins" : "win"} most games`;
    const advice = newcomers(this.draft.boats, found.fleets.boats) || "Move a boat to try again.";
    const jitter = found.jitter === null ? "" : `, with this run's jitter of ${found.jitter}`;
    return `${tally} against your drawing as it is now${jitter}. ${advice}`;
  }
}

/** @type {(trial: Trial) => boolean} */
const isWinner = ({ rate }) => rate > 0.5;

/** @type {(found: Found, tactic: object, terms: object) => Promise<Trial | Refusal>} */
function trial({ fleets, jitter }, tactic, terms) {
  return attempt("retry", { made_for: fleets, tactic, jitter, ...terms });
}

/** @param {Result} result */
function detailOf({ now, before }) {
  if (now instanceof Refusal) return `Not tried: ${now.message}`;
  const interval = `${Math.round(100 * now.low)}–${percent(now.high)}`;
  const hasChanged = before && !(before instanceof Refusal) && before.rate !== now.rate;
  const was = hasChanged ? ` Before edits: ${percent(before.rate)}` : "";
  if (!now.games_differ) return `${now.wins ? "Won" : "Lost"} one game: all are alike.${was}`;
  return `Won ${now.wins} of ${now.games} (${interval}).${was}`;
}

/** @type {(now: Boats, searched: Boats) => string} */
function newcomers(now, searched) {
  const names = Object.entries(now).flatMap(([side, ids]) =>
    ids.flatMap((id, n) => (searched[side]?.includes(id) ? [] : `${side.slice(0, -1)} ${n + 1}`)),
  );
  const isIdle = names.some((name) => name.startsWith("attacker"));
  const effect = `with a weight of 0${isIdle ? " (a new attacker holds still)" : ""}`;
  return names.length
    ? `New to them, ${effect}: ${names.join(", ")}. Search again to be sure.`
    : "";
}
