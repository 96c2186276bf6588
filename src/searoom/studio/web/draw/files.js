/** New, Open and Save. */

/** @import { Draft } from "studio/draw/draft.js" */
/** @import { Findings } from "studio/draw/findings.js" */
import { ADAPTERS, fleetsOf } from "studio/adapters/index.js";
import { onClick } from "studio/controls.js";
import { newId } from "studio/draw/ids.js";
import { ask, latest } from "studio/link.js";
import { askFileName, askReplacing, fileNameFor, pick, question, toast } from "studio/notices.js";
import { element } from "viewer/page/dom.js";

export class Files {
  /**
   * @param {Draft} draft
   * @param {Findings} findings
   */
  constructor(draft, findings) {
    this.draft = draft;
    this.findings = findings;
    onClick("new", () => this.#new());
    onClick("open", () => this.#pick());
    onClick("save", () => this.save());
    onClick("save-as", () => this.#saveAs());
  }

  async #new() {
    const blanks = Object.values(ADAPTERS).map(({ blank }) => blank);
    const picked = await pick("A new scenario", { "": blanks.map(({ title }) => title) });
    const blank = blanks.find(({ title }) => title === picked);
    if (!blank || !(await this.#mayReplace())) return;
    const table = await ask("open", { name: blank.scenario });
    this.draft.replace({
      draft: { ...table, ...blank.cleared(table), name: "My scenario" },
      drawing: newId(),
    });
  }

  async #pick() {
    const { files, maps, built_in, searched } = await ask("scenarios");
    const sections = {
      "In this folder": files,
      "Import from Tiled": maps,
      "Built in": built_in,
      "As searched": searched,
    };
    const name = await pick("Open a scenario", sections, "File name");
    if (name) await this.open(name);
  }

  /** @param {string} name */
  async open(name) {
    if (await this.#mayReplace()) this.draft.replace(await ask("open_drawing", { name }));
  }

  /** One save waits for the other, as it must know what that one left in the file. */
  save = latest(async () => {
    await this.#save();
  });

  get #hasTactics() {
    return fleetsOf(this.draft.table).length > 0 && Boolean(this.findings.found?.tactics.length);
  }

  /** Say whether it was saved. */
  #save() {
    const { file } = this.draft.notes;
    return file ? this.#write(file) : this.#saveAs();
  }

  async #saveAs() {
    const { notes, table } = this.draft;
    const checked = notes.savesTactics;
    const box = element("input", { type: "checkbox", checked });
    const offer = element("label", "check", box, "Save its tactics beside it, fitted to it");
    const suggestion = notes.file || `${fileNameFor(table.name)}.toml`;
    const name = await askFileName(suggestion, this.#hasTactics ? [offer] : []);
    if (name === null) return false;
    notes.savesTactics = box.checked;
    return this.#write(name);
  }

  /** @param {string} name */
  async #write(name) {
    const { draft } = this;
    const { notes, origin } = draft;
    const [table, identity] = [structuredClone(draft.table), structuredClone(draft.identity)];
    const run = notes.savesTactics && this.#hasTactics && this.findings.found?.run;
    const saved = await askReplacing("save_scenario", { name, draft: table, identity, origin });
    if (!saved) return false;
    const { file, boats } = saved;
    if (draft.notes === notes) draft.markSaved(table, saved);
    const lines = [`Saved as ${file}`];
    if (saved.is_merged) lines.push("What was changed in the file meanwhile is kept, and shown.");
    if (run) {
      const terms = { file, draft: saved.draft, boats, run, links: notes.links };
      lines.push(`Its tactics are in ${await ask("save_tactics", terms)}`);
    }
    toast(lines.join("\n"));
    return true;
  }

  async #mayReplace() {
    if (this.draft.isSaved) return true;
    const body = [element("p", "", `“${this.draft.table.name}” has changes that are in no file.`)];
    const answer = await question("Save it first?", body, ["Save", "Discard", "Cancel"]);
    return answer === "Save" ? this.#save() : answer === "Discard";
  }
}
