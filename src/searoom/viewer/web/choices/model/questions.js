/** A choice as two questions, what to do and whom to go for, each with its options side by side. */

import { bearing, TURN } from "viewer/draw/pen.js";
/** @import { Formulas, Point, Replay, Scores, UnitChoice } from "viewer/model/types.js" */
import { isLevel } from "viewer/level/model/level.js";

/**
 * @typedef {object} Option
 * @property {string} key the same for the same option in a unit's other choices
 * @property {string} label
 * @property {number} score
 * @property {boolean} [isOutOfReach]
 * @property {number[]} parts one for each of the question's terms
 */

/** @typedef {Option & {point: Point | null}} Action A move has the `point` that it leads to. */
/** @typedef {Option & {piece: number, isShot: boolean}} Foe */

/**
 * @template {Option} [Kind=Option]
 * @typedef {object} Question
 * @property {string[]} terms
 * @property {Kind[]} options the one that was taken, and then the rest, best first
 * @property {Kind | undefined} rival the one to compare it with, unless the viewer picks another
 */

/** @typedef {{action: Question<Action>, foe: Question<Foe>}} Questions */

const WAYS = [
  "east",
  "south-east",
  "south",
  "south-west",
  "west",
  "north-west",
  "north",
  "north-east",
];

/** @type {(replay: Replay, formulas: Formulas, choice: UnitChoice) => Questions} */
export function questionsOf(replay, formulas, choice) {
  return { action: actionQuestion(formulas, choice), foe: foeQuestion(replay, formulas, choice) };
}

/**
 * It fired only because no move beat standing, and then firing costs nothing.
 * @param {UnitChoice} choice
 */
export const firesAsItStands = ({ fires, fire_scores }) => fires && fire_scores.totals[0] < 0;

/** @type {(formulas: Formulas, choice: UnitChoice) => Question<Action>} */
function actionQuestion({ move_terms, fire_terms }, choice) {
  const { moves, move_scores, fire_scores } = choice;
  const ways = waysOf(moves);
  const all = moves.map((point, move) => ({
    key: `move ${move}`,
    label: move ? ways[move] : "stand",
    score: move_scores.totals[move],
    parts: [...partsOf(move_scores, move), ...fire_terms.map(() => 0)],
    point: move ? point : null,
  }));
  // A game may put staying in the place of a move that is barred.
  const options = all.filter(
    (it, move) => move === choice.move || String(it.point) !== String(moves[0]),
  );
  const [stand] = all;
  const fire = {
    key: "fire",
    label: "fire",
    score: stand.score + fire_scores.totals[0],
    parts: [...partsOf(move_scores, 0), ...partsOf(fire_scores, 0)],
    point: null,
  };
  const hasFire = choice.shot >= 0 && !firesAsItStands(choice);
  if (hasFire) options.push(fire);
  if (firesAsItStands(choice)) stand.label = "stand and fire";
  const ranks = ranked(options, choice.fires && hasFire ? fire : all[choice.move]);
  // A unit that can fire never just stands.
  const rival = ranks.slice(1).find((it) => !hasFire || it !== stand) ?? ranks[1];
  return { terms: [...move_terms, ...fire_terms], options: ranks, rival };
}

/** @type {(replay: Replay, formulas: Formulas, choice: UnitChoice) => Question<Foe>} */
function foeQuestion(replay, { foe_terms }, choice) {
  const { pieces, kinds } = replay;
  const foes = choice.foes.map((piece, place) => ({
    key: `foe ${piece < 0 ? `at ${place}` : piece}`,
    label: kinds[pieces[piece]?.kind]?.name ?? "foe",
    score: choice.foe_scores.totals[place],
    parts: partsOf(choice.foe_scores, place),
    piece,
    isOutOfReach: !choice.in_reach.includes(place),
    isShot: choice.fires && place === choice.shot,
  }));
  const options = foes.length ? ranked(foes, foes[choice.target]) : [];
  for (const [rank, foe] of options.entries()) {
    // A level's boats bear their own numbers, which a rank would contradict.
    foe.label = (isLevel(replay) && pieces[foe.piece]?.name) || `${foe.label} ${rank + 1}`;
  }
  return { terms: foe_terms, options, rival: options[1] };
}

/** @type {<Kind extends Option>(options: Kind[], taken: Kind) => Kind[]} */
function ranked(options, taken) {
  return options.toSorted(
    (one, other) => Number(other === taken) - Number(one === taken) || other.score - one.score,
  );
}

/** @type {(scores: Scores, option: number) => number[]} */
const partsOf = ({ parts }, option) => parts.map((ofTerm) => ofTerm[option] ?? 0);

/**
 * Name moves by the points of the compass, or in degrees from north if two would share a point.
 * @type {(moves: Point[]) => string[]}
 */
function waysOf(moves) {
  const turns = moves.map((to) => bearing(moves[0], to) / TURN + 1);
  const points = turns.map((turn) => WAYS[Math.round(turn * WAYS.length) % WAYS.length]);
  const used = points.filter((_, move) => String(moves[move]) !== String(moves[0]));
  if (new Set(used).size === used.length) return points;
  return turns.map((turn) => `at ${Math.round(360 * turn + 90) % 360}°`);
}
