/** The bar under the chart: play, the time line with its events, speed, zoom and ranges. */

/** @import { GameEvent } from "viewer/model/types.js" */
/** @import { View } from "viewer/page/view.js" */
/** @import { Playback } from "viewer/playback.js" */
import { deckNumber } from "viewer/model/moment.js";
import { byId, element, setShare, setText, wearLivery } from "viewer/page/dom.js";
import { seconds } from "viewer/page/words.js";
import { SPEEDS } from "viewer/playback.js";

/** @type {(view: View, playback: Playback) => () => void} */
export function mountControls(view, playback) {
  const actions = {
    play: () => playback.toggle(),
    slower: () => playback.shiftSpeed(-1),
    faster: () => playback.shiftSpeed(1),
    "zoom-out": () => view.zoom(-1, playback.time),
    "zoom-in": () => view.zoom(1, playback.time),
    ranges: () => view.toggleRanges(),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  const updateTimeline = mountTimeline(view, playback);
  return () => {
    const { zoom, closestZoom } = view.chart.camera;
    updateTimeline();
    byId("play").ariaLabel = playback.playing ? "Pause" : "Play";
    byId("ranges").ariaPressed = String(view.ranges);
    setText(byId("speed"), `${{ 0.25: "¼", 0.5: "½" }[playback.speed] ?? playback.speed}×`);
    byId("slower").toggleAttribute("disabled", playback.speed === SPEEDS[0]);
    byId("faster").toggleAttribute("disabled", playback.speed === SPEEDS.at(-1));
    byId("zoom-out").toggleAttribute("disabled", zoom === 1);
    byId("zoom-in").toggleAttribute("disabled", zoom > 0.999 * closestZoom);
  };
}

/** @type {(view: View, playback: Playback) => () => void} */
function mountTimeline(view, playback) {
  const scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
  scrubber.max = String(playback.duration);
  scrubber.addEventListener("input", () => {
    playback.pause();
    // The slider keeps fewer digits than a time has, and must still reach the very end.
    const time = scrubber.valueAsNumber;
    playback.seek(playback.duration - time < 1e-6 ? playback.duration : time);
  });
  byId("marks").append(...view.replay.events.map((event) => mark(event, view, playback)));
  byId("clock").style.minWidth = `${playback.duration.toFixed(1).length - 0.4}ch`;
  setText(byId("duration"), `/ ${seconds(playback.duration)}`);
  return () => {
    scrubber.value = String(playback.time);
    scrubber.ariaValueText = seconds(playback.time);
    setShare(scrubber, "--share", playback.time / (playback.duration || 1));
    setText(byId("clock"), playback.time.toFixed(1));
  };
}

/** @type {(event: GameEvent, view: View, playback: Playback) => HTMLElement} */
function mark(event, view, playback) {
  const number = event.kind === "sunk" ? deckNumber(view.replay.entities[event.entity]) : "";
  const button = element("button", `mark mark-${event.kind}`, number);
  button.title = `${seconds(event.time)}: ${event.text}`;
  button.ariaLabel = button.title;
  wearLivery(button, view.replay.entities[event.entity].side);
  setShare(button, "left", event.time / (playback.duration || 1));
  button.addEventListener("click", () => {
    playback.pause();
    playback.seek(event.time);
  });
  return button;
}
