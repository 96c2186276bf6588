/** The chosen boat's stations, each with what it does there. */

/** @import { Layer } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { PlansScene } from "viewer/plans/draw/layers.js" */
import { drawLabel } from "viewer/draw/label.js";
import { CARD, font, INK } from "viewer/draw/palette.js";
import { fill, placed, polyline, stroke, write } from "viewer/draw/pen.js";

/** @type {Layer<PlansScene>} */
export function drawStations(pen, camera, { chosen, battle }) {
  for (const [place, { x, y, last_frame }] of (chosen?.plan?.stops ?? []).entries()) {
    placed(pen, camera.toPixel([x, y]), 0, () => {
      pen.globalAlpha = battle.frame > last_frame ? 0.45 : 1;
      drawStation(pen, String(place + 1), camera.unit);
    });
  }
}

/**
 * Only those still to be left have a label. The upper one's goes above it, so that they never meet.
 * @type {Layer<PlansScene>}
 */
export function drawStationLabels(pen, camera, { chosen, battle }) {
  const { hullLength, unit, window } = camera;
  const stops = (chosen?.plan?.stops ?? []).filter((it) => battle.frame <= it.last_frame);
  const gap = 0.68 * hullLength + 17 * unit;
  let floor = window.top;
  for (const [rank, stop] of stops.toSorted((one, other) => one.y - other.y).entries()) {
    const [x, y] = camera.toPixel([stop.x, stop.y]);
    if (!camera.cellAt([x, y])) continue;
    const [above, below] = [y - gap, y + gap];
    const goesAbove = rank ? below + 12 * unit > window.bottom : above - 12 * unit > window.top;
    const middle = Math.max(goesAbove ? above : below, floor + 12 * unit);
    drawLabel(pen, camera, stop.label, [x, middle]);
    floor = middle + 10 * unit;
  }
}

/** @type {(pen: Pen, number: string, unit: number) => void} */
export function drawStation(pen, number, unit) {
  const half = 11.5 * unit;
  polyline(pen, [
    [0, -half],
    [half, 0],
    [0, half],
    [-half, 0],
  ]);
  pen.closePath();
  fill(pen, CARD);
  stroke(pen, INK, 1.8 * unit);
  write(pen, number, [0, 0.5], font(11 * unit, 700), INK);
}
