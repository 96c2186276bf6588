/** "Break my defence": start a search, and follow the runs that have searched this drawing. */

/** @import { Draft } from "studio/draw/draft.js" */
/** @import { Found } from "studio/draw/findings.js" */
/** @import { Run, Showing } from "studio/watch/screen.js" */
import { ADAPTERS } from "studio/adapters/index.js";
import { counted, inputById, linkTo, onChange, onClick, setOptions } from "studio/controls.js";
import { curveOf } from "studio/curve.js";
import { Findings } from "studio/draw/findings.js";
import { Hardening } from "studio/draw/hardening.js";
import { ask, attempt, latest, Refusal } from "studio/link.js";
import { byId, setText } from "viewer/page/dom.js";

/** @typedef {{run: string, is_running: boolean, games: number, budget: number, note: string, error: string}} Status */

const POLL_MILLISECONDS = 600;
const DEFENCES = Object.assign({}, ...Object.values(ADAPTERS).map(({ defences }) => defences));
const AS_SEARCHED = "as searched";

export class Search {
  isPlayable = false;
  /** @type {Status} */
  #status = { run: "", is_running: false, games: 0, budget: 0, note: "", error: "" };
  /** @type {{drawing: string, names: string[]}} the runs of a drawing, newest first */
  #own = { drawing: "", names: [] };
  /** The run that this page last began. It has no store in its first moment. */
  #begun = { drawing: "", name: "" };
  /** @type {Found | null} */
  #found = null;
  #timer = 0;

  /**
   * @param {Draft} draft
   * @param {() => void} redraw
   * @param {(showing: Showing) => void} watch
   */
  constructor(draft, redraw, watch) {
    this.draft = draft;
    this.findings = new Findings(draft, redraw, watch);
    this.hardening = new Hardening(draft, this.follow);
    this.#offerDefences(null);
    onChange("against", () => this.update());
    onChange("search-run", () => this.#choose());
    onClick("explore", () => this.#start("explore"));
    onClick("evolve", () => this.#start("evolve"));
    onClick("search-stop", () => ask("stop").then(this.follow));
    onClick("search-resume", () => ask("resume", { run: this.#chosen }).then(this.follow));
  }

  get #chosen() {
    return this.#own.drawing === this.draft.notes.drawing ? inputById("search-run").value : "";
  }

  get #terms() {
    return ADAPTERS[this.draft.table.game].search(this.draft.table);
  }

  update() {
    const { title, hint, evolve, explores, needsDefence } = this.#terms;
    setText(byId("search-title"), title);
    setText(byId("search-hint"), hint);
    setText(byId("evolve"), evolve);
    byId("against-field").hidden = !needsDefence;
    byId("explore").hidden = !explores;
    byId("evolve").className = explores ? "plain" : "main";
    const { is_running, run } = this.#status;
    const against = needsDefence ? inputById("against").value : null;
    inputById("evolve").disabled = !this.isPlayable || is_running;
    inputById("explore").disabled = !this.isPlayable || is_running || against === AS_SEARCHED;
    byId("search").hidden = !this.#chosen;
    byId("search-hint").hidden = Boolean(this.#chosen || this.hardening.found);
    byId("search-stop").hidden = !is_running;
    const isElsewhere = is_running && run !== this.#chosen && run !== this.hardening.found?.run;
    setText(byId("search-other"), isElsewhere ? `${run} is still searching.` : "");
    const found = this.#found?.run === this.#chosen ? this.#found : null;
    const defence = against === AS_SEARCHED ? (found?.defence ?? null) : against;
    this.hardening.update(this.#status, this.isPlayable);
    this.findings.update(found, defence, this.isPlayable);
  }

  /** @param {"explore" | "evolve"} how */
  async #start(how) {
    const against =
      this.#terms.needsDefence && how === "explore" ? inputById("against").value : null;
    const { table, identity, savedOrigin: origin } = this.draft;
    const name = await ask("search", { draft: table, how, against, identity, origin });
    this.#begun = { drawing: identity.drawing, name };
    this.#offerRuns(identity.drawing, this.#own.names);
    inputById("search-run").value = name;
    await this.#choose();
  }

  /** Ask which runs have searched the drawing. They know, whoever began them. */
  list = latest(async () => {
    this.#found = null; // its boats had the ids of an earlier opening
    const { identity } = this.draft;
    this.#offerRuns(identity.drawing, await ask("runs_of", { identity }));
    await this.#choose();
  });

  /** @type {(drawing: string, listed: string[]) => void} */
  #offerRuns(drawing, listed) {
    const begun = this.#begun.drawing === drawing ? [this.#begun.name] : [];
    this.#own = { drawing, names: [...new Set([...begun, ...listed])] };
    setOptions(byId("search-run"), this.#own.names);
  }

  #choose() {
    if (this.#found?.run !== this.#chosen) this.#describe(null);
    this.update();
    return this.follow();
  }

  /** A search goes on without the page, so a page that comes back asks how it stands. */
  follow = latest(async () => {
    clearTimeout(this.#timer);
    const [name, status] = [this.#chosen, await ask("status")];
    /** @type {(about: string, terms?: object) => any} */
    const tell = async (about, terms) => {
      const answer = name && (await attempt(about, { run: name, ...terms }));
      return answer instanceof Refusal ? null : answer;
    };
    const { links } = this.draft.notes;
    const [run, found] = await Promise.all([
      tell("run"),
      tell("findings", { links }),
      this.hardening.fetch(),
    ]);
    if (found && found.run !== this.#found?.run) this.#offerDefences(found);
    [this.#status, this.#found] = [status, found || null];
    if (name === this.#chosen) this.#describe(run || null);
    this.update();
    if (status.is_running) this.#timer = setTimeout(this.follow, POLL_MILLISECONDS);
  });

  /**
   * A run's tactics are first tried against the defenders that it searched against.
   * @param {Found | null} found
   */
  #offerDefences(found) {
    const defence = found?.defence;
    const isListed = typeof defence === "string" && Object.hasOwn(DEFENCES, defence);
    const own = defence && !isListed ? { [AS_SEARCHED]: "play as in this run" } : {};
    const offered = { ...DEFENCES, ...own };
    setOptions(byId("against"), Object.values(offered), Object.keys(offered));
    if (defence) inputById("against").value = isListed ? defence : AS_SEARCHED;
  }

  /** @param {Run | null} run */
  #describe(run) {
    const status = this.#status.run === this.#chosen ? this.#status : null;
    const state = status?.is_running ? status.note : run?.is_finished ? "finished" : "stopped";
    const note = run?.games
      ? [`${counted(run.games)} games`, state].filter(Boolean).join(": ")
      : status?.is_running && "Starting, which takes a while the first time";
    setText(byId("search-note"), status?.error || note || (run ? state : ""));
    Object.assign(byId("search-progress"), { max: run?.budget ?? 1, value: run?.games ?? 0 });
    byId("search-resume").hidden = this.#status.is_running || !run;
    setText(byId("search-resume"), run?.is_finished ? "Search longer" : "Resume");
    setText(
      byId("search-page"),
      run?.kind === "explore" ? "The gallery and the map of leaks" : "The full report",
    );
    linkTo("search-page", run?.page ?? null);
    byId("search-curve").replaceChildren(...(run ? [curveOf(run.curves, run.budget)] : []));
  }
}
