/** Joins the recorded game, the clock, the chart and the page's panels. */

/** @import { Replay } from "viewer/model/types.js" */
import { Chart } from "viewer/draw/chart.js";
import { mountControls } from "viewer/page/controls.js";
import { byId } from "viewer/page/dom.js";
import { followFragment } from "viewer/page/fragment.js";
import { mountGuide } from "viewer/page/guide.js";
import { mountInspector } from "viewer/page/inspector.js";
import { mountKeys } from "viewer/page/keys.js";
import { mountPointer } from "viewer/page/pointer.js";
import { mountProbe } from "viewer/page/probe.js";
import { mountResult } from "viewer/page/result.js";
import { mountRoster } from "viewer/page/roster.js";
import { View } from "viewer/page/view.js";
import { Playback } from "viewer/playback.js";

/** @type {Replay} */
const replay = JSON.parse(byId("replay").textContent ?? "");
const canvas = /** @type {HTMLCanvasElement} */ (byId("chart"));
const chart = new Chart(canvas, replay.size, replay.land);
const view = new View(replay, chart, invalidate);
const playback = new Playback(replay.times, invalidate);
const panels = [
  mountControls(view, playback),
  mountRoster(view),
  mountInspector(view),
  mountResult(view, playback),
  mountPointer(view, playback),
  mountProbe(view),
];
let stale = false;

/** Several changes made by one event cost one drawing, and a paused page costs none. */
function invalidate() {
  if (stale) return;
  stale = true;
  queueMicrotask(() => {
    stale = false;
    const scene = view.sceneAt(playback.time);
    chart.draw(scene);
    for (const update of panels) update(scene);
  });
}

function fitChart() {
  const { width, height } = canvas.getBoundingClientRect();
  chart.camera.resize([Math.max(1, width), Math.max(1, height)]);
  invalidate();
}

/** Moving the window to a projector can change the pixels' density and leave its size alone. */
function watchDensity() {
  const density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
  density.addEventListener("change", watchDensity, { once: true });
  invalidate();
}

document.body.style.setProperty("--aspect", String(replay.size[0] / replay.size[1]));
mountGuide(replay);
mountKeys(view, playback);
fitChart();
new ResizeObserver(fitChart).observe(canvas);
watchDensity();
addEventListener("hashchange", () => followFragment(view, playback));
if (!followFragment(view, playback) && !view.calm) playback.play();
