/** Choosing things with a click or a box, as in any real-time strategy game. */

/** @import { Press } from "studio/board.js" */
/** @import { Target } from "viewer/battle/draw/pieces.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point } from "viewer/model/types.js" */
import { toast } from "studio/notices.js";
import { Groups } from "studio/play/groups.js";
import { GOLD, INK } from "viewer/draw/palette.js";
import { distance, faded, fill, nearestTo, stroke } from "viewer/draw/pen.js";

/** Pixels that a press may wander and still be a click. */
const CLICK_SLACK = 5;

export class Selection {
  /** @type {Set<number>} */
  ids = new Set();
  /** @type {{from: Press, to: Point} | null} */
  #box = null;
  #groups;

  /** @param {string} gameId */
  constructor(gameId) {
    this.#groups = new Groups(gameId);
  }

  /** @param {number[]} ids */
  set(ids) {
    this.ids = new Set(ids);
  }

  /** @param {Press} press */
  begin(press) {
    this.#box = { from: press, to: press.pixel };
  }

  /** @param {Press} press */
  drag({ pixel }) {
    if (this.#box) this.#box.to = pixel;
  }

  /**
   * A box takes boats before anything else. A double click takes all of one kind.
   * @param {Target[]} own
   */
  end(own) {
    if (!this.#box) return;
    const { from, to } = this.#box;
    this.#box = null;
    const isInside = (/** @type {Target} */ { pixel }) =>
      pixel.every((at, axis) => (at - from.pixel[axis]) * (at - to[axis]) <= 0);
    const clicked = nearestTo(own, to);
    const isClick = distance(from.pixel, to) <= CLICK_SLACK;
    const alike = own.filter((it) =>
      from.twice ? it.kind.name === clicked?.kind.name : it === clicked,
    );
    const boxed = own.filter(isInside);
    const boats = boxed.filter(({ kind }) => kind.role === "unit");
    const taken = isClick ? alike : boats.length ? boats : boxed;
    if (from.adds && isClick && clicked && this.ids.delete(clicked.index)) return;
    this.set([...(from.adds ? this.ids : []), ...taken.map(({ index }) => index)]);
  }

  /**
   * A digit recalls a group, and with Ctrl or Shift makes one. Say what was done.
   * @param {KeyboardEvent} event
   * @param {number[]} living the ids of all that can be selected
   */
  groupKey({ code, ctrlKey, shiftKey, metaKey }, living) {
    const digit = /^Digit(\d)$/.exec(code)?.[1];
    if (!digit) return null;
    const isMaking = ctrlKey || shiftKey || metaKey;
    const wanted = isMaking ? [...this.ids] : this.#groups.get(digit);
    const ids = wanted.filter((id) => living.includes(id));
    if (!ids.length) {
      const lack = isMaking ? "Nothing is selected" : `Group ${digit} is empty`;
      toast(`${lack}. Select something, then press Ctrl+${digit}.`);
      return "empty";
    }
    if (isMaking) {
      this.#groups.set(digit, ids);
      return "made";
    }
    const isAgain = this.ids.size > 0 && [...this.ids].every((id) => ids.includes(id));
    this.set(ids);
    return isAgain ? "again" : "recalled";
  }

  /** @param {Pen} pen */
  drawBox(pen) {
    if (!this.#box) return;
    const [[left, top], [right, bottom]] = [this.#box.from.pixel, this.#box.to];
    pen.beginPath();
    pen.rect(left, top, right - left, bottom - top);
    fill(pen, faded(GOLD, 0.18));
    stroke(pen, INK, 1);
  }
}
