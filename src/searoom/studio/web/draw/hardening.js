/** "Close the leaks": start `harden`, show what came of it, and put its placement in the drawing. */

/** @import { Boats, Draft, Table } from "studio/draw/draft.js" */
/** @import { Drawn } from "studio/draw/pieces.js" */
/** @import { Status } from "studio/draw/search.js" */
import { ADAPTERS } from "studio/adapters/index.js";
import { counted, inputById, linkTo, onClick } from "studio/controls.js";
import { isTable } from "studio/draw/merging.js";
import { ask, attempt, Refusal } from "studio/link.js";
import { byId, setText } from "viewer/page/dom.js";

/** @typedef {{run: string, searched: Table, placed: Table, boats: Boats}} Placement */
/** @typedef {{win_rate: {rate: number, low: number, high: number}, replay: string}} Judged */
/** @typedef {{before: Judged, after: Judged, page: string, is_better: boolean, summary: string}} Verdict */
/** @typedef {Omit<Placement, "placed"> & {placed: Table | null, verdict: Verdict | null}} Found As studio/hardenings.py gives it. */

const STAGES = /** @type {const} */ (["before", "after"]);

export class Hardening {
  /** @type {Table | null} the drawing with the placement, if that would change it */
  proposal = null;
  /** @type {{drawing: string, found: Found | null}} */
  #known = { drawing: "", found: null };
  /** Why it would not start, which holds until the drawing changes. */
  #refusal = { table: "", text: "" };

  /**
   * @param {Draft} draft
   * @param {() => Promise<void>} follow
   */
  constructor(draft, follow) {
    this.draft = draft;
    this.follow = follow;
    onClick("harden", () => this.start());
    onClick("hardening-apply", () => this.#apply());
  }

  get found() {
    return this.#known.drawing === this.draft.notes.drawing ? this.#known.found : null;
  }

  get #rules() {
    return ADAPTERS[this.draft.table.game].hardening;
  }

  async start() {
    const { table, identity, savedOrigin: origin } = this.draft;
    const [games, sent] = [Number(inputById("harden-games").value) || null, JSON.stringify(table)];
    const answer = await attempt("harden", { draft: table, games, identity, origin });
    this.#refusal = { table: sent, text: answer instanceof Refusal ? answer.message : "" };
    await this.follow();
  }

  async fetch() {
    const { identity } = this.draft;
    const found = this.#rules ? await ask("hardening", { identity }) : null;
    this.#known = { drawing: identity.drawing, found };
  }

  #apply() {
    this.#place(this.draft);
    this.draft.settle();
  }

  /** @param {Drawn} drawn */
  #place(drawn) {
    const { found } = this;
    if (found?.placed) this.#rules?.apply(drawn, { ...found, placed: found.placed });
  }

  /** @type {(table: Table, boats: Boats) => Table} */
  #withPlacement(table, boats) {
    const copy = structuredClone({ table, boats });
    this.#place(copy);
    return copy.table;
  }

  /** @type {(status: Status, isPlayable: boolean) => void} */
  update(status, isPlayable) {
    const { table, boats } = this.draft;
    const obstacle = this.#rules?.obstacle(table) ?? "";
    const isRefused = this.#refusal.text && this.#refusal.table === JSON.stringify(table);
    byId("harden-starts").hidden = !this.#rules;
    setText(byId("harden-obstacle"), obstacle);
    setText(byId("harden-refusal"), isRefused ? this.#refusal.text : "");
    for (const button of document.querySelectorAll(".starts-hardening"))
      button.toggleAttribute("disabled", !isPlayable || status.is_running || Boolean(obstacle));
    const { found } = this;
    const placed = found && this.#withPlacement(table, boats);
    this.proposal = placed && !isAlike(placed, table) ? placed : null;
    byId("hardening").hidden = !found;
    if (found) this.#show(found, status.run === found.run ? status : null);
  }

  /** @type {(found: Found, status: Status | null) => void} */
  #show(found, status) {
    const { run, verdict } = found;
    const isRunning = Boolean(status?.is_running);
    const progress = { max: status?.budget || 1, value: status?.games ?? 0, hidden: !isRunning };
    Object.assign(byId("hardening-progress"), progress);
    setText(byId("hardening-note"), noteOn(found, status));
    byId("hardening-rates").hidden = !verdict;
    if (verdict) showRates(run, verdict);
    linkTo("hardening-page", verdict && `${run}/${verdict.page}`);
    setText(byId("hardening-fit"), isRunning ? "" : this.#fit(found));
    byId("hardening-offer").hidden = !this.proposal;
    const className = verdict?.is_better ? "main" : "plain";
    Object.assign(byId("hardening-apply"), { className, hidden: isRunning });
  }

  /**
   * Say whether the result is about the drawing as it is now.
   * @param {Found} found
   */
  #fit({ searched, boats, placed, verdict }) {
    const { table } = this.draft;
    if (!placed || isAlike(table, searched)) return "";
    if (isAlike(table, this.#withPlacement(searched, boats)))
      return "Your drawing has this placement.";
    const figures = verdict ? ", so these figures are not for it" : "";
    const kept = this.proposal
      ? " Apply moves and adds defenders, and keeps your other edits."
      : "";
    return `You have edited the drawing since this search began${figures}.${kept}`;
  }
}

/** @type {(found: Found, status: Status | null) => string} */
function noteOn({ verdict, placed }, status) {
  if (status?.error) return status.error;
  if (verdict) return verdict.summary;
  if (status?.is_running) {
    const count = `${counted(status.games)} of ${counted(status.budget)} games`;
    return status.games
      ? `${count}, ${status.note}`
      : "Starting, which takes a while the first time";
  }
  return placed
    ? "Stopped. The best placement so far has not been judged."
    : "Stopped before any placement was tried.";
}

/** @type {(share: number) => string} to a tenth, as in the summary */
const points = (share) => (100 * share).toFixed(1);

/** @type {(run: string, verdict: Verdict) => void} */
function showRates(run, verdict) {
  for (const stage of STAGES) {
    const { rate, low, high } = verdict[stage].win_rate;
    setText(byId(`${stage}-rate`), `${points(rate)}%`);
    setText(byId(`${stage}-interval`), `${points(low)}–${points(high)}%`);
    linkTo(`${stage}-replay`, `${run}/${verdict[stage].replay}`);
  }
}

/**
 * Names, the order of keys, and keys that are null make no difference to a game.
 * @type {(one: Table, other: Table) => boolean}
 */
function isAlike(one, other) {
  /** @type {(key: string, value: any) => any} */
  const tidied = (_, value) => {
    if (!isTable(value)) return value;
    const keys = Object.keys(value).filter((key) => value[key] !== null);
    return Object.fromEntries(keys.sort().map((key) => [key, value[key]]));
  };
  const [ours, theirs] = [one, other].map((it) => JSON.stringify({ ...it, name: "" }, tidied));
  return ours === theirs;
}
