/** Arrow keys slide the chart for as long as they are held. */

/** @import { Board } from "studio/board.js" */
import { ARROWS } from "studio/board.js";

const PIXELS_A_FRAME = 14;

/** @type {Set<string>} */
const held = new Set();
addEventListener("keyup", ({ key }) => held.delete(key));
addEventListener("blur", () => held.clear());

/**
 * Say whether the key is an arrow.
 * @type {(board: Board, key: string) => boolean}
 */
export function panBy(board, key) {
  if (!(key in ARROWS)) return false;
  const isSliding = held.size > 0;
  held.add(key);
  const slide = () => {
    for (const [right, down] of [...held].map((it) => ARROWS[it])) {
      board.camera.drag([-right * PIXELS_A_FRAME, -down * PIXELS_A_FRAME]);
    }
    board.invalidate();
    if (held.size) requestAnimationFrame(slide);
  };
  if (!isSliding) slide();
  return true;
}
