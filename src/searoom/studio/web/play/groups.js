/** Control groups, which the browser keeps for the game under way. */

const KEY = "searoom control groups";

export class Groups {
  #gameId;

  /** @param {string} gameId */
  constructor(gameId) {
    this.#gameId = gameId;
  }

  /** @returns {Record<string, number[]>} */
  get #all() {
    const kept = JSON.parse(localStorage.getItem(KEY) ?? "null");
    return kept?.gameId === this.#gameId ? kept.groups : {};
  }

  /** @param {string} digit */
  get(digit) {
    return this.#all[digit] ?? [];
  }

  /** @type {(digit: string, ids: number[]) => void} */
  set(digit, ids) {
    const groups = { ...this.#all, [digit]: ids };
    localStorage.setItem(KEY, JSON.stringify({ gameId: this.#gameId, groups }));
  }
}
