/** Says who plays, which game is on show, and how such games go. */

/** @import { Showing } from "studio/watch/screen.js" */
import { counted, inputById } from "studio/controls.js";
import { byId, setText } from "viewer/page/dom.js";

/**
 * @typedef {object} Count As `count_wins` in studio/watching.py gives it.
 * @property {string} side
 * @property {{wins: number, games: number, rate: number, low: number, high: number}} win_rate
 * @property {number} draws
 * @property {boolean} games_differ
 * @property {number} typical the number of the first game with the most common result
 */

/** @typedef {{replay: any, players: string[], jitter: number}} Played */

/** @param {string} text */
export function captionOnly(text) {
  for (const id of ["watch-players", "watch-rate"]) setText(byId(id), "");
  setText(byId("watch-result"), text);
}

/** @type {(showing: Showing, played: Played, number: number, isChanged: boolean) => void} */
export function captionGame(showing, { replay, players }, number, isChanged) {
  const { name = "A found player, on your drawing", cast } = showing;
  const against = typeof cast[1] === "object" ? showing.against : players[1];
  const who = `${name}${isChanged ? ", with your changes" : ""}${against ? `, against ${against}` : ""}`;
  setText(byId("watch-players"), who);
  byId("watch-players").title = who;
  setText(byId("watch-result"), `Game ${counted(number)} on ${replay.title}. ${replay.result}.`);
  inputById("watch-number").valueAsNumber = number;
}

/**
 * @param {string} command names the scenario and the players; "" until their files are written
 * @param {string} options
 */
export function captionCommand(command, options) {
  setText(byId("watch-command"), command && `${command} ${options}`);
  inputById("watch-export").disabled = Boolean(command);
}

/** @type {(showing: Showing, played: Played, number: number) => string} */
export const matchOptions = ({ seed = "0" }, { jitter }, number) =>
  `--seed ${seed} --jitter ${jitter} --games 1 --replay game.html --replay-game ${number}`;

/** @param {Count | null} count null while the games are being played */
export function captionRate(count) {
  setText(byId("watch-rate"), count ? rateInWords(count) : "Counting wins…");
}

/** @param {Count} count */
function rateInWords({ side, win_rate: { wins, games, rate, low, high }, draws, games_differ }) {
  const whose = side[0].toUpperCase() + side.slice(1);
  const drawn = draws ? `, with ${counted(draws)} drawn` : "";
  const record = `${whose} won ${counted(wins)} of ${counted(games)} ${games === 1 ? "game" : "games"}${drawn}`;
  if (!games_differ && games > 1) return `${record}. All ended alike, so they count as one.`;
  return `${record}: ${share(rate)} (95% interval ${share(low)} to ${share(high)})`;
}

/** @param {number} value */
const share = (value) => `${(100 * value).toFixed(1)}%`;
