/** New, Open and Save. */

/** @import { Draft } from "studio/draw/draft.js" */
import { onClick } from "studio/controls.js";
import { ask } from "studio/link.js";
import { fileNameFor, pick, question, saveAs } from "studio/notices.js";
import { element } from "viewer/page/dom.js";

/**
 * A new scenario is a built-in one with some of it cleared away.
 * @type {Record<string, [string, (table: any) => object]>}
 */
const BLANKS = {
  "Capture the flag": ["flag/line", ({ defenders }) => ({ defenders: { ...defenders, at: [] } })],
  "A Lagoon map": ["lagoon/open", () => ({ points: [] })],
};

/** @param {Draft} draft */
export function mountFiles(draft) {
  onClick("new", async () => {
    const picked = await pick("A new scenario", { "": Object.keys(BLANKS) });
    if (!picked || !(await mayReplace(draft))) return;
    const [name, cleared] = BLANKS[picked];
    const table = await ask("open", { name });
    draft.replace({ ...table, ...cleared(table), name: "My scenario" }, "");
  });
  onClick("open", async () => {
    const { files, built_in } = await ask("scenarios");
    const name = await pick("Open a scenario", { "In this folder": files, "Built in": built_in });
    if (!name || !(await mayReplace(draft))) return;
    draft.replace(await ask("open", { name }), files.includes(name) ? name : "");
  });
  onClick("save", () => save(draft));
}

/** @param {Draft} draft */
export async function save(draft) {
  const suggestion = draft.notes.file || `${fileNameFor(draft.table.name)}.toml`;
  const file = await saveAs("save_scenario", suggestion, { draft: draft.table });
  if (file) draft.markSaved(file);
  return Boolean(file);
}

/** @param {Draft} draft */
export async function mayReplace(draft) {
  if (draft.isSaved) return true;
  const body = [element("p", "", `“${draft.table.name}” has changes that are in no file.`)];
  const answer = await question("Save it first?", body, ["Save", "Discard", "Cancel"]);
  return answer === "Save" ? save(draft) : answer === "Discard";
}
