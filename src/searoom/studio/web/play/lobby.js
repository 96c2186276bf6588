/** Choosing a game to play, and the record of those that were played. */

/** @import { Draft } from "studio/draw/draft.js" */
import { ADAPTERS, playableAmong } from "studio/adapters/index.js";
import { Board } from "studio/board.js";
import { addressOf, inputById, onChange, setOptions } from "studio/controls.js";
import { layersOf } from "studio/draw/layers.js";
import { ask } from "studio/link.js";
import { toast } from "studio/notices.js";
import { sentence } from "studio/play/ending.js";
import { byId, element, setText } from "viewer/page/dom.js";

const DRAWING = "The one on the drawing board";
const ENDS = ["won", "lost", "drawn"];

export class Lobby {
  /** @type {any} */
  #scenario = null;
  /** @type {object | null} its boats' ids, by which a run's champion is fitted to it */
  #identity = null;
  #preview = new Board(byId("preview"));
  /** Counts choices, so that a slow answer to an earlier one is dropped. */
  #choices = 0;
  /** Lists that are on their way. Each may change the choice, and takes it up when it comes. */
  #awaitedLists = 0;
  /** The drawing as it was when the lobby was last shown. */
  #drawing = "";

  /**
   * @param {Draft} draft
   * @param {(stage: any) => void} onBegin
   */
  constructor(draft, onBegin) {
    this.draft = draft;
    onChange("play-scenario", () => {
      // Its sides are not known until it is opened.
      inputById("play-seat").disabled = true;
      return this.#choose();
    });
    onChange("play-seat", () => this.#choose());
    byId("challenge").addEventListener("submit", async (event) => {
      event.preventDefault();
      const opponent = new FormData(/** @type {HTMLFormElement} */ (event.target)).get("opponent");
      const seat = Number(inputById("play-seat").value);
      inputById("begin").disabled = true;
      setText(byId("play-note"), "Setting up. The very first game takes a minute to compile.");
      try {
        const underWay = await ask("attend");
        if (underWay) toast("A game was under way in another tab. Finish it, or resign.");
        const terms = { scenario: this.#scenario, identity: this.#identity, opponent, seat };
        onBegin(underWay ?? (await ask("start", terms)));
      } finally {
        inputById("begin").disabled = false;
        setText(byId("play-note"), "");
      }
    });
  }

  async show() {
    this.#choices++;
    inputById("begin").disabled = true;
    this.#awaitedLists++;
    const lists = Promise.all(["scenarios", "games"].map((name) => ask(name)));
    const [{ files, built_in }, games] = await lists.finally(() => this.#awaitedLists--);
    const names = [...playableAmong(built_in), ...files];
    const list = inputById("play-scenario");
    const before = list.value || names[0];
    setOptions(list, [`Your drawing: ${this.draft.table.name}`, ...names], [DRAWING, ...names]);
    const isGone = before !== DRAWING && !names.includes(before);
    list.value = this.#isNewlyDrawn() ? DRAWING : isGone ? names[0] : before;
    showRecord(games);
    await this.#choose();
  }

  #isNewlyDrawn() {
    const { draft } = this;
    const before = this.#drawing;
    this.#drawing = JSON.stringify(draft.table);
    const isOwn = draft.can("undo") || !draft.isSaved || Boolean(draft.notes.file);
    return isOwn && this.#drawing !== before;
  }

  /** @param {string} name */
  async #open(name) {
    if (name === DRAWING) return { drawn: this.draft.table, identity: this.draft.identity };
    const { draft, drawing, boats, links } = await ask("open_drawing", { name });
    return { drawn: draft, identity: { drawing, boats, links } };
  }

  async #choose() {
    const choice = ++this.#choices;
    const name = inputById("play-scenario").value;
    inputById("begin").disabled = true;
    if (this.#awaitedLists) return;
    const { drawn, identity } = await this.#open(name);
    if (choice !== this.#choices) return;
    const { sides, ladder = [], madePlayable } = ADAPTERS[drawn.game];
    const { scenario, note } = madePlayable?.(drawn) ?? { scenario: drawn, note: "" };
    offerSides(sides, scenario.game !== this.#scenario?.game);
    [this.#scenario, this.#identity] = [scenario, identity];
    const bare = {
      influence: null,
      chosen: null,
      brush: null,
      proposal: null,
      problems: [],
      traces: [],
      handles: [],
      showsRanges: false,
      catalogue: null,
    };
    this.#preview.open(scenario, layersOf(scenario), () => ({ ...bare, table: scenario }));
    const seat = Number(inputById("play-seat").value);
    const { problems } = await ask("review", { draft: scenario });
    const { able = {}, unable = {} } = problems.length
      ? {}
      : await ask("opponents", { scenario, seat, identity });
    if (choice !== this.#choices) return;
    setText(byId("play-note"), problems[0]?.text ?? note);
    showOpponents(able, ladder);
    showUnable(unable);
    inputById("begin").disabled = problems.length > 0;
  }
}

/** @type {(sides: string[], isAnotherGame: boolean) => void} */
function offerSides(sides, isAnotherGame) {
  const list = inputById("play-seat");
  setOptions(list, sides, ["0", "1"]);
  if (isAnotherGame) list.value = "0";
  list.disabled = false;
}

/** @param {Record<string, string>} causes by the name of the file or run */
function showUnable(causes) {
  const items = Object.entries(causes).map(([name, cause]) =>
    element("li", "item", element("b", "", name), element("span", "hint", cause)),
  );
  byId("unable").hidden = !items.length;
  byId("unable-list").replaceChildren(...items);
}

/**
 * @param {Record<string, string>} opponents each with a line about it
 * @param {string[]} ladder those that come first
 */
function showOpponents(opponents, ladder) {
  const box = byId("opponents");
  const before =
    /** @type {HTMLInputElement | null} */ (box.querySelector(":checked"))?.value ?? "";
  const names = [
    ...new Set([...ladder.filter((name) => name in opponents), ...Object.keys(opponents)]),
  ];
  const rows = names.map((value) => {
    const checked = value === (names.includes(before) ? before : names[0]);
    const radio = element("input", { type: "radio", name: "opponent", value, checked });
    return element(
      "label",
      "",
      radio,
      element("b", { title: value }, value),
      element("span", "hint", opponents[value]),
    );
  });
  box.replaceChildren(element("legend", "", "Opponent"), ...rows);
}

/** @param {{latest: Record<string, string>[], tally: Record<string, Record<string, number>>}} games */
function showRecord({ latest, tally }) {
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const rows = Object.entries(tally).map(([name, ends]) =>
    row("td", [name, ...ENDS.map((end) => String(ends[end] ?? 0))]),
  );
  byId("no-games").hidden = latest.length > 0;
  byId("tally").replaceChildren(
    ...(rows.length ? [row("th", ["Against", "Won", "Lost", "Drawn"]), ...rows] : []),
  );
  const items = latest.map(({ page, title, opponent, end, result }) => {
    const link = element(
      page ? "a" : "div",
      "item",
      element("b", "", `${title} against ${opponent}: ${end}`),
      element("span", "hint", `${sentence(result)}${page ? " Watch it." : ""}`),
    );
    if (page) Object.assign(link, { href: addressOf(page), target: "_blank" });
    return element("li", "", link);
  });
  byId("past-games").replaceChildren(...items);
}
