/** Opens the page at the moment and boat that its address names, as in #t=12.5&boat=2. */

/** @import { View } from "viewer/page/view.js" */
/** @import { Playback } from "viewer/playback.js" */

/**
 * @param {View} view
 * @param {Playback} playback
 * @returns {boolean} whether the address named a time or a boat
 */
export function followFragment(view, playback) {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has("t") && !fields.has("boat")) return false;
  playback.pause();
  playback.seek(Number.parseFloat(fields.get("t") ?? "") || 0);
  view.chooseByName(fields.get("boat") ?? "");
  return true;
}
