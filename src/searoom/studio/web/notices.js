/** Short messages, and questions that wait for an answer. */

import { ask, Refusal } from "studio/link.js";
import { byId, element, setText } from "viewer/page/dom.js";

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const box = byId("toast");
  setText(box, text);
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.toggleAttribute("hidden", true), 2000 + 45 * text.length);
}

/** Whatever the studio refuses is shown, wherever it was asked. */
export function showRefusals() {
  addEventListener("unhandledrejection", (event) => {
    if (!(event.reason instanceof Refusal)) return;
    event.preventDefault();
    toast(event.reason.message);
  });
}

/**
 * Return the value of the button that was pressed, or "" for Escape. The first button is the default.
 * @type {(title: string, body: Node[], buttons: string[]) => Promise<string>}
 */
export function question(title, body, buttons) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
  setText(byId("dialog-title"), title);
  byId("dialog-body").replaceChildren(...body);
  const pressed = buttons.map((value, place) =>
    Object.assign(element("button", place ? "plain" : "main", value), { value }),
  );
  byId("dialog-buttons").replaceChildren(...pressed);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}

/**
 * Return the name that was picked, or "".
 * @type {(title: string, sections: Record<string, string[]>) => Promise<string>}
 */
export async function pick(title, sections) {
  const body = Object.entries(sections).flatMap(([heading, names]) => {
    const items = names.map((value) => Object.assign(element("button", "item", value), { value }));
    const list = element("div", "list", ...items);
    return names.length ? [...(heading ? [element("h3", "", heading)] : []), list] : [];
  });
  const picked = await question(title, body, ["Cancel"]);
  return picked === "Cancel" ? "" : picked;
}

/**
 * Ask for a file's name and save, replacing nothing unasked. Return the name, or "".
 * @type {(request: string, suggestion: string, content: object) => Promise<string>}
 */
export async function saveAs(request, suggestion, content) {
  const input = Object.assign(element("input", ""), { type: "text", value: suggestion });
  const label = element("label", "field", "File name", input);
  if ((await question("Save", [label], ["Save", "Cancel"])) !== "Save") return "";
  const terms = { name: input.value, ...content };
  let saved = "";
  try {
    saved = await ask(request, terms);
  } catch (error) {
    if (!(error instanceof Refusal && error.exists)) throw error;
    const warning = [element("p", "", error.message)];
    if ((await question("Replace it?", warning, ["Cancel", "Replace"])) !== "Replace") return "";
    saved = await ask(request, { ...terms, overwrite: true });
  }
  toast(`Saved as ${saved}`);
  return saved;
}

/** @param {string} title */
export const fileNameFor = (title) =>
  title
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-") ?? "";
