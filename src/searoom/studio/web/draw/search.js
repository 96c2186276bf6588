/** "Break my defence": start a search, follow it, and try what it finds on the drawing as it is now. */

/** @import { Draft } from "studio/draw/draft.js" */
/** @import { Trace } from "studio/draw/layers.js" */
/** @import { Cast, Run, Showing } from "studio/watch/screen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { counted, inputById, linkTo, onClick, percent, setOptions } from "studio/controls.js";
import { curveOf } from "studio/curve.js";
import { ask, latest, Refusal } from "studio/link.js";
import { button, byId, element, setText } from "viewer/page/dom.js";

/** @typedef {{name: string, rate: number | null, tracks: Point[][], cast?: Cast}} Trial */

const POLL_MILLISECONDS = 600;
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

/** The title, the hint and the evolve button, by the sort of game. */
const WORDS = {
  posts: [
    "Break my defence",
    "Evolution looks for tactics that take the flag, even when the starts shift. It takes about half a minute.",
    "Evolve only the best",
  ],
  duel: [
    "Break my defence",
    "The defenders move, so choose how they play; or let both sides evolve against each other.",
    "Evolve both sides",
  ],
  lagoon: [
    "Evolve a player",
    "Players evolve against each other on this map. It takes some minutes, and you can play against the best so far.",
    "Start evolving",
  ],
};

export class Search {
  /** @type {Trace[]} */
  traces = [];
  isPlayable = false;
  /** @type {Run | null} */
  #run = null;
  #isRunning = false;
  #name = "";
  #timer = 0;

  /**
   * @param {Draft} draft
   * @param {() => void} onChange
   * @param {(showing: Showing) => void} watch
   */
  constructor(draft, onChange, watch) {
    this.draft = draft;
    this.onChange = onChange;
    this.watch = watch;
    setOptions(byId("against"), ["hunt the attackers", "guard the flag"], ["hunt", "rush"]);
    onClick("explore", () => this.#start("explore"));
    onClick("evolve", () => this.#start("evolve"));
    onClick("search-stop", () => ask("stop").then(this.follow));
    onClick("search-resume", () => ask("resume", { run: draft.notes.run }).then(this.follow));
  }

  get #sort() {
    const { game, defenders } = this.draft.table;
    return game === "lagoon" ? "lagoon" : defenders.moves ? "duel" : "posts";
  }

  update() {
    const sort = this.#sort;
    ["search-title", "search-hint", "evolve"].forEach((id, place) => {
      setText(byId(id), WORDS[sort][place]);
    });
    byId("against-field").hidden = sort !== "duel";
    byId("explore").hidden = sort === "lagoon";
    byId("evolve").className = sort === "lagoon" ? "main" : "plain";
    for (const id of ["explore", "evolve"])
      inputById(id).disabled = !this.isPlayable || this.#isRunning;
    const { notes, table } = this.draft;
    const isOwn = Boolean(this.#name) && this.#name === notes.run;
    byId("search").hidden = !isOwn && !this.#isRunning;
    byId("search-hint").hidden = !byId("search").hidden;
    byId("findings").hidden = !isOwn;
    if (!isOwn) this.traces = [];
    const isEarlier = notes.searched !== JSON.stringify(table);
    const earlier = isEarlier ? "This run searches the drawing as it was when it began." : "";
    setText(byId("search-age"), isOwn ? earlier : "This run searches another scenario.");
  }

  /** @param {"explore" | "evolve"} how */
  async #start(how) {
    const against = this.#sort === "duel" && how === "explore" ? inputById("against").value : null;
    const { notes, table } = this.draft;
    const searched = JSON.stringify(table);
    Object.assign(notes, { run: await ask("search", { draft: table, how, against }), searched });
    [this.traces, this.#run] = [[], null];
    for (const id of ["found", "search-curve", "found-title", "found-note"])
      byId(id).replaceChildren();
    this.draft.keep();
    await this.follow();
  }

  /** A search goes on without the page, so a page that comes back asks how it stands. */
  follow = latest(async () => {
    clearTimeout(this.#timer);
    const status = await ask("status");
    const run = status.is_running ? status.run : this.draft.notes.run;
    const before = this.traces.length && JSON.stringify(this.#run?.casts);
    // A run has no store in its first moment.
    this.#run = run ? await ask("run", { run }).catch(nullIfRefused) : null;
    this.#isRunning = status.is_running;
    this.#name = this.#run || status.is_running || status.error ? run : "";
    this.update();
    this.#describe(status.run === run ? status : {});
    if (status.is_running) this.#timer = setTimeout(this.follow, POLL_MILLISECONDS);
    if (JSON.stringify(this.#run?.casts) !== before) await this.retry();
  });

  /** @param {{note?: string, error?: string}} status */
  #describe({ note, error }) {
    const run = this.#run;
    const state = this.#isRunning ? note : run?.is_finished ? "finished" : "stopped";
    const played = run?.games
      ? `${counted(run.games)} games`
      : "Starting, which takes a while the first time";
    setText(byId("search-run"), this.#name);
    setText(byId("search-note"), error || [played, state].filter(Boolean).join(": "));
    Object.assign(byId("search-progress"), { max: run?.budget ?? 1, value: run?.games ?? 0 });
    byId("search-stop").hidden = !this.#isRunning;
    byId("search-resume").hidden = this.#isRunning || !run;
    setText(byId("search-resume"), run?.is_finished ? "Search longer" : "Resume");
    setText(
      byId("search-page"),
      run?.kind === "explore" ? "The gallery and the map of leaks" : "The full report",
    );
    linkTo("search-page", run?.page ?? null);
    if (run) byId("search-curve").replaceChildren(curveOf(run.curves, run.budget));
  }

  retry = latest(async () => {
    const run = this.#run;
    if (!run || !this.isPlayable || run.run !== this.draft.notes.run) return;
    const { casts } = run;
    const scenario = structuredClone(this.draft.table);
    /** @type {Trial[] | null} */
    const trials =
      run.game === "flag"
        ? await ask("retry", { scenario, casts, posts: run.scenario.defenders.at }).catch(
            nullIfRefused,
          )
        : casts.map((cast) => ({ name: "The champion", rate: null, tracks: [], cast }));
    if (!trials || this.#run?.run !== run.run) return;
    this.traces = trials.map(({ tracks, rate }, place) => {
      return {
        tracks,
        colour: COLOURS[place % COLOURS.length],
        isBold: false,
        wins: (rate ?? 0) >= 0.5,
      };
    });
    byId("found").replaceChildren(...trials.map((it, n) => this.#row(it, this.traces[n])));
    this.#sumUp(run, trials);
    this.onChange();
  });

  /** @type {(run: Run, trials: Trial[]) => void} */
  #sumUp({ games, kind, is_finished }, trials) {
    const tried = trials.filter(({ rate }) => rate !== null).length;
    const isGallery = is_finished && kind === "explore";
    const winners = this.traces.filter(({ wins }) => wins).length;
    const tally = `${winners} of ${tried} ${winners === 1 ? "wins" : "win"} most games`;
    setText(
      byId("found-title"),
      isGallery ? "Ways through" : is_finished ? "The best" : "The best so far",
    );
    const advice = `${tally} against your drawing as it is now. Move a defender to try them again.`;
    const none = is_finished ? `None found in ${counted(games)} games, which is no proof.` : "";
    setText(byId("found-note"), trials.length ? (tried ? advice : "") : none);
  }

  /** @type {(trial: Trial, trace: Trace) => HTMLElement} */
  #row({ name, rate, cast = [] }, trace) {
    const watch = () => this.watch({ scenario: structuredClone(this.draft.table), cast });
    const share = element("b", trace.wins ? "wins" : "stopped", rate === null ? "" : percent(rate));
    const row = element(
      "li",
      "",
      share,
      element("span", "", name),
      Object.assign(button("plain", watch, "Watch"), { disabled: !cast.length }),
    );
    row.style.setProperty("--track", trace.colour);
    for (const type of ["pointerenter", "focusin", "pointerleave", "focusout"]) {
      row.addEventListener(type, () => {
        trace.isBold = type === "pointerenter" || type === "focusin";
        this.onChange();
      });
    }
    return row;
  }
}

/** @param {unknown} error */
function nullIfRefused(error) {
  if (error instanceof Refusal) return null;
  throw error;
}
