/** Reads the dependency graph. */

/** @import { Decision, Link } from "viewer/rts/model/types.js" */
import { objectivesOf } from "viewer/rts/model/mind.js";

/** A link with less than this share of the strongest of its sort is faint. */
const FAINT = 0.08;

/**
 * Places in `Decision.goals`: the spatial ones, then those to train, to build and to gather.
 * @type {(decision: Decision) => number[][]}
 */
export function columnsOf(decision) {
  const { goals } = decision;
  const chained = ["train", "build", "gather"].map((task) =>
    goals.flatMap((goal, index) => (goal.task === task ? index : [])),
  );
  return [objectivesOf(decision).map(({ index }) => index), ...chained];
}

/**
 * Each link's benefit as a share of the most that reaches any goal of its target's task by one
 * link. Benefit gathers as it flows, so on one scale the first column's links would all vanish.
 * @type {(decision: Decision) => {link: Link, share: number, faint: boolean}[]}
 */
export function weighedLinks({ links, goals }) {
  return links.map((link) => {
    const peers = links.filter(({ target }) => goals[target].task === goals[link.target].task);
    const most = Math.max(...peers.map(({ benefit }) => benefit));
    const share = most > 0 ? Math.max(0, link.benefit) / most : 0;
    return { link, share, faint: share < FAINT };
  });
}
