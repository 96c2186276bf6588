/** Assembles the screen on which a scenario is drawn and searched. */

import { ADAPTERS, FIRST_DRAWING } from "studio/adapters/index.js";
/** @import { Problem, Scene } from "studio/draw/layers.js" */
/** @import { Showing } from "studio/watch/screen.js" */
import { Board } from "studio/board.js";
import { inputById, onChange, onClick, onKey } from "studio/controls.js";
import { Draft } from "studio/draw/draft.js";
import { Files } from "studio/draw/files.js";
import { Form } from "studio/draw/form.js";
import { layersOf } from "studio/draw/layers.js";
import { Search } from "studio/draw/search.js";
import { Tools } from "studio/draw/tools.js";
import { ask, latest } from "studio/link.js";
import { toast } from "studio/notices.js";
import { byId, element, setText } from "viewer/page/dom.js";

/** @typedef {{folder: string, launch: string, named: string | null}} Hello */

const MOST_PROBLEMS = 3;

class Drawing {
  board = new Board(byId("draw-chart"));
  /** @type {Problem[]} */
  #problems = [];
  /** @type {object | null} */
  #notes = null;
  #shown = { game: "", size: "", land: "", reviewed: "" };

  /**
   * @param {Draft} draft
   * @param {(showing: Showing) => void} watch
   */
  constructor(draft, watch) {
    this.draft = draft;
    this.tools = new Tools(draft, this.board);
    this.form = new Form(draft, this.tools);
    this.tools.onChoose = () => {
      this.tools.update();
      this.form.update();
      this.board.invalidate();
    };
    this.search = new Search(draft, this.board.invalidate, watch);
    this.form.harden = () => this.search.hardening.start();
    draft.addEventListener("change", () => this.#update());
    this.files = new Files(draft, this.search.findings);
    onClick("undo", () => draft.travel("undo"));
    onClick("redo", () => draft.travel("redo"));
    onClick("harden-marks", () => this.form.reveal("Hardening"));
    onChange("show-ranges", this.board.invalidate);
    onChange("show-proposal", this.board.invalidate);
    onChange("mirror", () => {
      if (inputById("mirror").checked) ADAPTERS[draft.table.game].mirror?.(draft.table);
      draft.settle();
    });
    onKey(byId("draw-screen"), (event) => this.#key(event));
  }

  enter() {
    this.#update();
    this.search.list();
  }

  /** @param {KeyboardEvent} event */
  #key({ key, ctrlKey, metaKey, altKey, shiftKey }) {
    if (!ctrlKey && !metaKey) return !altKey && this.tools.press(key);
    const letter = key.toLowerCase();
    if (letter === "s") this.files.save();
    else if (letter === "z" && !shiftKey) this.draft.travel("undo");
    else if (letter === "z" || letter === "y") this.draft.travel("redo");
    else return false;
    return true;
  }

  #update() {
    const { table } = this.draft;
    const [size, land] = [table.size.join(), table.land.join()];
    this.tools.update();
    const isOtherGame = table.game !== this.#shown.game;
    if (isOtherGame) {
      this.form.show();
      this.tools.show();
      byId("mirroring").hidden = !ADAPTERS[table.game].mirror;
    }
    if (isOtherGame || size !== this.#shown.size)
      this.board.open(table, layersOf(table), () => this.#scene());
    else if (land !== this.#shown.land) this.board.chart?.setLand(table.land);
    Object.assign(this.#shown, { game: table.game, size, land });
    inputById("undo").disabled = !this.draft.can("undo");
    inputById("redo").disabled = !this.draft.can("redo");
    setText(byId("unsaved"), this.draft.isSaved ? "" : "Unsaved");
    this.form.update();
    this.search.update();
    if (this.draft.notes !== this.#notes) {
      inputById("mirror").checked = this.draft.notes.isMirrored;
      this.search.list();
    }
    this.#notes = this.draft.notes;
    this.board.invalidate();
    this.#review();
  }

  #review = latest(async () => {
    const reviewed = JSON.stringify(this.draft.table);
    if (reviewed === this.#shown.reviewed) return;
    const { problems, catalogue } = await ask("review", { draft: this.draft.table });
    [this.#problems, this.#shown.reviewed] = [problems, reviewed];
    this.form.catalogue = catalogue;
    this.search.isPlayable = problems.length === 0;
    const texts = this.#problems.slice(0, MOST_PROBLEMS).map(({ text }) => text);
    byId("problems").replaceChildren(...texts.map((text) => element("li", "", text)));
    this.form.update();
    this.search.update();
    this.board.invalidate();
  });

  /** @returns {Scene} */
  #scene() {
    const { table } = this.draft;
    const { pointer } = this.board;
    const { tool, radius, chosen, handles } = this.tools;
    return {
      influence: null,
      table,
      chosen,
      problems: this.#problems,
      traces: this.search.findings.traces,
      proposal: inputById("show-proposal").checked ? this.search.hardening.proposal : null,
      handles,
      showsRanges: inputById("show-ranges").checked,
      catalogue: this.form.catalogue,
      brush: tool.sign && pointer ? { at: this.board.cellOf(pointer), radius } : null,
    };
  }
}

/** @type {(hello: Hello, watch: (showing: Showing) => void) => Promise<Drawing>} */
export async function mountDrawing({ folder, launch, named }, watch) {
  const draft = new Draft(folder, await ask("open_drawing", { name: FIRST_DRAWING }));
  const drawing = new Drawing(draft, watch);
  if (named && localStorage.getItem("searoom launch") !== launch) {
    localStorage.setItem("searoom launch", launch);
    const opening = drawing.files.open(named);
    if (draft.isSaved) await opening.catch(({ message }) => toast(message));
  }
  return drawing;
}
