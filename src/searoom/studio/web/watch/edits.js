/** The players on show, with the changes made to them. A change stays with its player until Reset. */

/** @import { Cast, Showing } from "studio/watch/screen.js" */
import { forget, recall, remember } from "studio/watch/memory.js";

export class Edits {
  /** @param {Showing} showing */
  constructor({ scenario, cast, run }) {
    this.game = scenario.game ?? "";
    this.original = cast;
    this.keys = cast.map((player) => ["edit", run, player]);
    /** @type {Cast} the sliders change it in place */
    this.cast = cast.map((player, seat) => recall(this.keys[seat]) ?? structuredClone(player));
  }

  get changedSeats() {
    const texts = this.original.map((player) => JSON.stringify(player));
    return this.cast.flatMap((player, seat) =>
      JSON.stringify(player) === texts[seat] ? [] : seat,
    );
  }

  keep() {
    for (const key of this.keys) forget(key);
    for (const seat of this.changedSeats) remember(this.keys[seat], this.cast[seat]);
  }

  reset() {
    this.cast = structuredClone(this.original);
  }

  /**
   * Every side that was changed, or else the one in view, unless that is a built-in player.
   * @param {number} inView
   */
  seatsToSave(inView) {
    const seats = this.changedSeats.length ? this.changedSeats : [inView];
    return seats.filter((seat) => typeof this.cast[seat] === "object");
  }

  /**
   * Two sides make one file, as a duel's champion does.
   * @param {number[]} seats
   */
  fileOf(seats) {
    return seats.length > 1 ? { sides: this.cast } : this.cast[seats[0]];
  }
}
