/** Keyboard shortcuts. One table both binds them and lists them on the page. */

/** @import { View } from "viewer/page/view.js" */
/** @import { Playback } from "viewer/playback.js" */
import { byId, element } from "viewer/page/dom.js";

/**
 * @typedef {object} Shortcut
 * @property {string[]} caps what the page shows
 * @property {string} meaning
 * @property {Record<string, (event: KeyboardEvent) => void>} keys by `KeyboardEvent.key`
 */

/** @type {(view: View, playback: Playback) => void} */
export function mountKeys(view, playback) {
  const shortcuts = [...playbackShortcuts(playback), ...viewShortcuts(view, playback)];
  for (const { caps, meaning } of shortcuts) {
    const term = element("dt", "", ...caps.map((cap) => element("kbd", "", cap)));
    byId("key-list").append(term, element("dd", "", meaning));
  }
  const actions = new Map(shortcuts.flatMap(({ keys }) => Object.entries(keys)));
  addEventListener("keydown", (event) => {
    const action = actions.get(event.key);
    // Some layouts need AltGr for brackets, and Windows reports it as Ctrl with Alt.
    const modified = event.metaKey || event.ctrlKey !== event.altKey;
    if (!action || modified) return;
    event.preventDefault();
    action(event);
  });
}

/** @type {(playback: Playback) => Shortcut[]} */
function playbackShortcuts(playback) {
  /** @type {(direction: number) => (event: KeyboardEvent) => void} */
  const skip = (direction) => (event) =>
    playback.seek(playback.time + direction * (event.shiftKey ? 10 : 1));
  return [
    { caps: ["Space"], meaning: "play, pause", keys: { " ": () => playback.toggle() } },
    { caps: ["←", "→"], meaning: "1 second", keys: { ArrowLeft: skip(-1), ArrowRight: skip(1) } },
    {
      caps: ["Home", "End"],
      meaning: "start, end",
      keys: { Home: () => playback.seek(0), End: () => playback.seek(playback.duration) },
    },
    {
      caps: [",", "."],
      meaning: "1 frame",
      keys: { ",": () => playback.step(-1), ".": () => playback.step(1) },
    },
    {
      caps: ["[", "]"],
      meaning: "speed",
      keys: { "[": () => playback.shiftSpeed(-1), "]": () => playback.shiftSpeed(1) },
    },
  ];
}

/** @type {(view: View, playback: Playback) => Shortcut[]} */
function viewShortcuts(view, playback) {
  /** @type {(direction: 1 | -1) => () => void} */
  const zoom = (direction) => () => view.zoom(direction, playback.time);
  const digits = [..."123456789"].map((digit) => [digit, () => view.chooseByName(digit)]);
  const toggleRanges = () => view.toggleRanges();
  return [
    { caps: ["−", "+"], meaning: "zoom", keys: { "-": zoom(-1), "+": zoom(1), "=": zoom(1) } },
    { caps: ["1–9"], meaning: "pick a boat", keys: Object.fromEntries(digits) },
    {
      caps: ["↑", "↓"],
      meaning: "next boat",
      keys: { ArrowUp: () => view.chooseNeighbour(-1), ArrowDown: () => view.chooseNeighbour(1) },
    },
    { caps: ["Esc"], meaning: "no boat", keys: { Escape: () => view.choose(null) } },
    { caps: ["R"], meaning: "ranges", keys: { r: toggleRanges, R: toggleRanges } },
  ];
}
