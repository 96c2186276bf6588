import { BLUE, HEIGHT, NOBODY, WIDTH } from "./fight.mjs";

const COLOURS = ["#59b3ff", "#ff8059"];
const MARGIN = 1;
const TRAIL_TURNS = 8;

/**
 * @typedef {import("./fight.mjs").Unit} Unit
 * @typedef {CanvasRenderingContext2D} Pen
 */

/**
 * @param {Pen} pen
 * @param {Unit[][]} history The units after each turn so far.
 * @param {number} share How much of the last turn has passed.
 */
export function draw(pen, history, share) {
  const scale = pen.canvas.width / (WIDTH + 2 * MARGIN);
  pen.reset();
  pen.setTransform(scale, 0, 0, scale, MARGIN * scale, MARGIN * scale);
  pen.lineCap = "round";
  pen.lineJoin = "round";
  drawGrid(pen);
  const past = history.slice(-TRAIL_TURNS - 1, -1);
  const units = history[history.length - 1].map((unit, number) => {
    const { x, y } = past[past.length - 1][number];
    return { ...unit, x: x + (unit.x - x) * share, y: y + (unit.y - y) * share };
  });
  units.forEach((unit, number) => {
    const colour = COLOURS[unit.side];
    if (unit.health > 0) line(pen, [...past.map((turn) => turn[number]), unit], `${colour}30`, 0.2);
    else drawCross(pen, unit);
    if (unit.struck !== NOBODY && share < 1) drawShot(pen, unit, units[unit.struck], share);
  });
  for (const unit of units) if (unit.health > 0) drawUnit(pen, unit);
}

/** @param {Pen} pen @param {import("./fight.mjs").Point[]} points @param {string} colour @param {number} width */
function line(pen, points, colour, width) {
  pen.beginPath();
  for (const { x, y } of points) pen.lineTo(x, y);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/** @param {Pen} pen */
function drawGrid(pen) {
  pen.fillStyle = "#33445a";
  for (let x = 0; x <= WIDTH; x += 2) {
    for (let y = 0; y <= HEIGHT; y += 2) pen.fillRect(x - 0.04, y - 0.04, 0.08, 0.08);
  }
}

/** @param {Pen} pen @param {Unit} unit */
function drawCross(pen, { x, y, side }) {
  for (const slope of [-1, 1]) {
    const ends = [-0.3, 0.3].map((step) => ({ x: x + step, y: y + slope * step }));
    line(pen, ends, `${COLOURS[side]}70`, 0.12);
  }
}

/** @param {Pen} pen @param {Unit} from @param {Unit} to @param {number} share */
function drawShot(pen, from, to, share) {
  const ends = [share * 0.7, share * 0.7 + 0.3].map((part) => ({
    x: from.x + (to.x - from.x) * part,
    y: from.y + (to.y - from.y) * part,
  }));
  line(pen, [from, to], `${COLOURS[from.side]}40`, 0.04);
  line(pen, ends, from.side === BLUE ? "#d6ecff" : "#ffdccf", 0.1);
}

/** @param {Pen} pen @param {Unit} unit */
function drawUnit(pen, { x, y, side, kind, health }) {
  pen.beginPath();
  if (kind.name === "knight") pen.roundRect(x - 0.45, y - 0.45, 0.9, 0.9, 0.2);
  else pen.arc(x, y, 0.38, 0, 2 * Math.PI);
  pen.fillStyle = COLOURS[side];
  pen.fill();
  pen.fillStyle = "#0f141b";
  pen.fillRect(x - 0.45, y - 0.72, 0.9, 0.14);
  pen.fillStyle = "#e8f5e0";
  pen.fillRect(x - 0.45, y - 0.72, (0.9 * health) / kind.health, 0.14);
}
