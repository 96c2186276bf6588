/** Cheaper strokes for a crowded sea, where no one sees the finer ones. */

/** @import { Battle, Body } from "viewer/battle/model/battle.js" */
/** @import { Camera } from "viewer/draw/camera.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
import { drawShip } from "viewer/battle/draw/ships.js";
import { faded, fill, freshPen, placed, TURN } from "viewer/draw/pen.js";
import { pointAt } from "viewer/model/tracks.js";

const CROWD = 60;
const HEADINGS = 64;
const MOST_PICTURES = 1000;

/** @type {Map<string, HTMLCanvasElement>} */
const pictures = new Map();

/** @param {Battle} battle */
export const isCrowded = ({ present }) => present.length > CROWD;

/**
 * Copy a ship from a picture that is kept for each heading: turning one costs as much as drawing it.
 * @type {(pen: Pen, camera: Camera, ship: Body, length: number) => void}
 */
export function stampShip(pen, camera, { point, heading, side, look, livery }, length) {
  const step = Math.round((heading / TURN) * HEADINGS) & (HEADINGS - 1);
  const { rank, peers, isHero, kind } = look;
  const key = [rank, peers, isHero, kind.reach, side, length, step, devicePixelRatio].join();
  const width = 2 * Math.ceil(0.56 * length + 2);
  if (pictures.size > MOST_PICTURES) pictures.clear();
  const picture = pictures.get(key) ?? document.createElement("canvas");
  if (!pictures.has(key)) {
    const own = freshPen(picture, [width, width], devicePixelRatio);
    const draw = () => drawShip(own, look, length, livery, 0);
    placed(own, [width / 2, width / 2], (step / HEADINGS) * TURN, draw);
    pictures.set(key, picture);
  }
  const [x, y] = camera.toPixel(point).map(Math.round);
  pen.drawImage(picture, x - width / 2, y - width / 2, width, width);
}

/**
 * A plain wedge from where the ship was at `position`.
 * @type {(pen: Pen, camera: Camera, ship: Body, position: number, length: number) => void}
 */
export function drawPlainWake(pen, camera, { piece, point, heading }, position, length) {
  const [x, y] = camera.toPixel(point);
  const [across, down] = [-0.2 * length * Math.sin(heading), 0.2 * length * Math.cos(heading)];
  pen.beginPath();
  pen.moveTo(...camera.toPixel(pointAt(piece, position)));
  pen.lineTo(x + across, y + down);
  pen.lineTo(x - across, y - down);
  fill(pen, faded("#ffffff", 0.6));
}
