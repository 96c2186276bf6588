/** Reads the dependency graph. */

/** @import { Decision, Link } from "viewer/model/types.js" */
import { objectivesOf } from "viewer/decisions/model/decisions.js";

/** A main link has at least this share, and is among this many of its source's strongest. */
const LEAST_SHARE = 0.08;
const MOST_PER_SOURCE = 2;

/**
 * The graph's columns in the order that benefit flows, each with its places in `Decision.goals`.
 * @type {(decision: Decision, hasResearch: boolean) => {headings: string[], goals: number[]}[]}
 */
export function columnsOf(decision, hasResearch) {
  const chained = ["Train", ...(hasResearch ? ["Research"] : []), "Build", "Gather"].map(
    (name) => ({
      headings: [name],
      goals: decision.goals.flatMap(({ task }, index) =>
        task === name.toLowerCase() ? index : [],
      ),
    }),
  );
  const spatial = objectivesOf(decision).map(({ index }) => index);
  return [{ headings: ["Spatial", "raw, benefit"], goals: spatial }, ...chained];
}

/**
 * Each link's benefit as a share of the most that reaches any goal of its target's task by one
 * link. Benefit gathers as it flows, so on one scale the first column's links would all vanish.
 * A goal's strongest supply is always a main link, so that none seems to get benefit from nowhere.
 * @type {(decision: Decision) => {link: Link, share: number, main: boolean}[]}
 */
export function weighedLinks({ links, goals }) {
  return links.map((link) => {
    const peers = links.filter(({ target }) => goals[target].task === goals[link.target].task);
    const most = Math.max(...peers.map(({ benefit }) => benefit));
    const share = most > 0 ? Math.max(0, link.benefit) / most : 0;
    const stronger = links.filter(({ benefit }) => benefit > link.benefit);
    const leads = stronger.filter(({ source }) => source === link.source).length < MOST_PER_SOURCE;
    const supplies = !stronger.some(({ target }) => target === link.target);
    return { link, share, main: supplies || (leads && share >= LEAST_SHARE) };
  });
}
