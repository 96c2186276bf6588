/** The dependency graph: benefit flows from places to the units, buildings and income they need. */

/** @import { BattleScene } from "viewer/battle/draw/layers.js" */
/** @import { BattleView } from "viewer/battle/page/view.js" */
/** @import { Box } from "viewer/decisions/page/boxes.js" */
/** @import { Decision, Goal, Link } from "viewer/model/types.js" */
import { columnsOf, weighedLinks } from "viewer/decisions/model/chains.js";
import { objectivesOf } from "viewer/decisions/model/decisions.js";
import { boxOf } from "viewer/decisions/page/boxes.js";
import { mix } from "viewer/numbers.js";
import { byId, element, fact, svgElement } from "viewer/page/dom.js";
import { brief, factsOf, meritOf } from "viewer/page/words.js";

/** Pixels. */
const WIDEST_LINK = 6;
const LOOP = 26;

export class Graph {
  #box = byId("graph");
  /** @type {Decision | null} */
  #decision = null;
  /** @type {number | null} */
  #focus = null;
  /** @type {Map<number, HTMLElement>} by place in `Decision.goals` */
  #cards = new Map();
  #details = element("div", "goal-details");

  /** @param {BattleView} view */
  constructor(view) {
    this.view = view;
    new ResizeObserver(() => this.#join()).observe(this.#box);
  }

  /** @param {BattleScene} scene */
  update({ decision, focus }) {
    if (this.view.choices.tab !== "graph" || !decision) return;
    if (decision === this.#decision && focus === this.#focus) return;
    if (decision !== this.#decision) this.#build(decision);
    this.#decision = decision;
    this.#focus = focus;
    this.#highlight(decision.links);
    this.#spellOut(decision);
    this.#join();
  }

  /** @param {Decision} decision */
  #build(decision) {
    const tags = new Map(objectivesOf(decision).map(({ index, tag }) => [index, tag]));
    this.#cards.clear();
    const hasResearch = this.view.replay.kinds.some(({ role }) => role === "research");
    const columns = columnsOf(decision, hasResearch).map(({ headings, goals }) => {
      const cards = goals.map((goal) => {
        const made = card(decision.goals[goal], tags.get(goal));
        this.#watch(made, { decision, goal });
        this.#cards.set(goal, made);
        return made;
      });
      return element(
        "div",
        "column",
        element("h3", "spread", ...headings.map((text) => element("span", "", text))),
        element("div", "", ...cards),
      );
    });
    byId("goals").replaceChildren(...columns);
  }

  /** @type {(target: HTMLElement, focus: {decision: Decision, goal: number}) => void} */
  #watch(target, focus) {
    for (const type of ["pointerenter", "focus", "click"]) {
      target.addEventListener(type, (event) => {
        if (!isPassingTouch(event)) this.view.show({ focus });
      });
    }
    for (const type of ["pointerleave", "blur"]) {
      target.addEventListener(type, (event) => {
        if (this.view.choices.focus === focus && !isPassingTouch(event))
          this.view.show({ focus: null });
      });
    }
  }

  /** @param {Link[]} links */
  #highlight(links) {
    const ends = links.filter((it) => this.#isLit(it)).flatMap((it) => [it.source, it.target]);
    for (const [goal, made] of this.#cards) {
      const unrelated = this.#focus !== null && goal !== this.#focus && !ends.includes(goal);
      made.classList.toggle("dimmed", unrelated);
    }
  }

  /**
   * Where there is no room for lines, the goal in focus lists its figures and its links.
   * @param {Decision} decision
   */
  #spellOut(decision) {
    const { goals, links } = decision;
    this.#details.remove();
    if (this.#focus === null) return;
    const tags = new Map(objectivesOf(decision).map(({ index, tag }) => [index, ` (${tag})`]));
    const name = (/** @type {number} */ goal) => goals[goal].label + (tags.get(goal) ?? "");
    const leaves = (/** @type {Link} */ link) => Number(link.source === this.#focus);
    const flows = links
      .filter((link) => this.#isLit(link))
      .sort((one, other) => leaves(one) - leaves(other) || other.benefit - one.benefit)
      .map(({ source, target, benefit }) =>
        fact(
          target === this.#focus ? `From ${name(source)}` : `To ${name(target)}`,
          brief(benefit),
        ),
      );
    const figures = factsOf(goals[this.#focus]).map((figure) => fact(...figure));
    this.#details.replaceChildren(...figures, ...flows);
    this.#cards.get(this.#focus)?.after(this.#details);
  }

  /** @param {Link} link */
  #isLit({ source, target }) {
    return source === this.#focus || target === this.#focus;
  }

  /** Lines follow the cards, which the style sheet has placed. */
  #join() {
    const boxes = new Map([...this.#cards].map(([goal, made]) => [goal, boxOf(made, this.#box)]));
    byId("links").replaceChildren();
    byId("flows").replaceChildren();
    for (const { link, share, main } of this.#decision ? weighedLinks(this.#decision) : []) {
      const [from, to] = [boxes.get(link.source), boxes.get(link.target)];
      if (from && to && (main || this.#isLit(link))) this.#drawLink(link, share, from, to);
    }
  }

  /** @type {(link: Link, share: number, from: Box, to: Box) => void} */
  #drawLink(link, share, from, to) {
    const line = curve(from, to, share);
    const lit = this.#isLit(link);
    if (this.#focus !== null) line.classList.add(lit ? "lit" : "dimmed");
    byId("links").append(line);
    if (lit) byId("flows").append(flowLabel(line, link, link.source === this.#focus ? to : from));
  }
}

/**
 * A finger enters and leaves whatever it scrolls by. Only its click means something.
 * @param {Event} event
 */
function isPassingTouch(event) {
  return event instanceof PointerEvent && event.pointerType === "touch" && event.type !== "click";
}

/** @type {(goal: Goal, tag: string | undefined) => HTMLElement} */
function card(goal, tag) {
  // A column's heading already gives its task.
  const label = tag ? goal.label : goal.label.replace(`${goal.task} `, "");
  const fit = tag ? "clipped" : "";
  const made = element(
    "button",
    `goal row boxed ${tag ? "spatial" : "chained"}${goal.chosen ? " chosen" : ""}`,
    ...(tag ? [element("span", "pin", tag)] : []),
    element("span", `label ${fit}`, label),
    element("span", `note ${fit}`, goal.note),
    ...(goal.raw_benefit === null ? [] : [element("span", "raw", brief(goal.raw_benefit))]),
    element("b", "", brief(goal.benefit)),
  );
  if (!tag && goal.cost) {
    made.append(element("span", "merit", `÷ ${brief(goal.cost)} = ${meritOf(goal)}`));
  }
  const facts = factsOf(goal).map((fact) => fact.join(" "));
  made.title = [goal.label, goal.note, ...facts].filter(Boolean).join("\n");
  return made;
}

/**
 * Forward links are plain. One within a column loops out to its left, and it and one that runs
 * back are dashed and carry an arrowhead.
 * @type {(from: Box, to: Box, share: number) => SVGPathElement}
 */
function curve(from, to, share) {
  const forward = to.left > from.right;
  const within = !forward && to.right > from.left;
  const start = forward ? from.right : from.left;
  const end = forward || within ? to.left : to.right;
  const bend = within ? start - LOOP : (start + end) / 2;
  // Off the centre, so that links both ways between two cards stay apart.
  const drop = forward ? 0 : 10;
  const [first, last] = [from.y + drop, to.y + drop];
  const line = svgElement("path", {
    d: `M${start} ${first}C${bend} ${first} ${bend} ${last} ${end} ${last}`,
    class: forward ? "forward" : "back",
    "stroke-width": mix(0.7, WIDEST_LINK, share),
  });
  return /** @type {SVGPathElement} */ (line);
}

/**
 * The benefit goes beside the card that is not in focus, where the lines have spread out.
 * @type {(line: SVGPathElement, link: Link, far: Box) => SVGElement}
 */
function flowLabel(line, { benefit }, far) {
  const gap = (/** @type {DOMPoint} */ { x, y }) => Math.hypot(x - far.x, y - far.y);
  const [start, end] = [0, line.getTotalLength()].map((along) => line.getPointAtLength(along));
  const { x, y } = gap(start) < gap(end) ? start : end;
  const before = x < far.x;
  const place = { x: x + (before ? -6 : 6), y: y + 4, class: before ? "before" : "after" };
  return svgElement("text", place, brief(benefit));
}
