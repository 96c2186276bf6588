/** The panel that tells why the chosen unit did what it did. */

/** @import { Reasons, UnitScene, UnitView } from "viewer/choices/page/view.js" */
/** @import { Action } from "viewer/choices/model/questions.js" */
/** @import { Replay } from "viewer/model/types.js" */
/** @import { Playback } from "viewer/playback.js" */
import { isSkirmish } from "viewer/battle/model/battle.js";
import { firesAsItStands } from "viewer/choices/model/questions.js";
import { Comparison, DECIMALS } from "viewer/choices/page/comparison.js";
import { decisionBeside } from "viewer/decisions/model/decisions.js";
import { stepDecision } from "viewer/decisions/page/tabs.js";
import { influenceGradient } from "viewer/draw/palette.js";
import { byId, element, setText } from "viewer/page/dom.js";
import { minutes, seconds, signed } from "viewer/page/words.js";

/** @type {(view: UnitView, playback: Playback) => (scene: UnitScene) => void} */
export function mountUnitPanel(view, playback) {
  byId("unit-ramp").style.background = influenceGradient(0.7, -0.7);
  const parts = [mountHeading(view, playback), mountReasons()];
  return (scene) => {
    byId("unit").hidden = view.choices.tab !== "unit";
    if (view.choices.tab === "unit") for (const update of parts) update(scene);
  };
}

/** @type {(view: UnitView, playback: Playback) => (scene: UnitScene) => void} */
function mountHeading(view, playback) {
  byId("unit-earlier").addEventListener("click", () => stepDecision(view, playback, -1));
  byId("unit-later").addEventListener("click", () => stepDecision(view, playback, 1));
  return (scene) => {
    const { replay, reasons, battle } = scene;
    const piece = replay.pieces[view.chosen ?? -1];
    const side = piece && replay.sides[scene.chosen?.side ?? piece.side[0]];
    const name = piece
      ? [piece.name || replay.kinds[piece.kind].name, side?.name].filter(Boolean)
      : [];
    const age = reasons ? Math.floor(battle.time - reasons.choice.time) : 0;
    const when =
      reasons && `At ${timeOf(replay, reasons.choice.time)}${age > 0 ? ` (${age} s ago)` : ""}`;
    setText(byId("unit-name"), name.join(", ") || "No unit");
    setText(byId("unit-turn"), when ?? "No choice");
    setText(byId("verdict"), reasons ? verdictOf(reasons) : silenceOf(view, scene));
    byId("unit-earlier").toggleAttribute("disabled", !decisionBeside(view.turns, battle.time, -1));
    byId("unit-later").toggleAttribute("disabled", !decisionBeside(view.turns, battle.time, 1));
  };
}

/** @type {() => (scene: UnitScene) => void} */
function mountReasons() {
  const [action, foe] = ["why-action", "why-foe"].map((id) => new Comparison(byId(id)));
  /** @type {Reasons | null} */
  let shown = null;
  return ({ reasons }) => {
    byId("reasons").hidden = !reasons;
    if (!reasons || reasons === shown) return;
    if (reasons.choice.unit !== shown?.choice.unit) {
      for (const comparison of [action, foe]) comparison.forgetPick();
      const lines = reasons.formulas.text.split("\n").map((line) => element("p", "", line));
      byId("unit-formulas").replaceChildren(...lines);
    }
    shown = reasons;
    action.show(reasons.questions.action);
    foe.show(reasons.questions.foe);
  };
}

/** @param {Reasons} reasons */
function verdictOf(reasons) {
  return [actionVerdict(reasons), foeVerdict(reasons)].join(" ");
}

/** @param {Reasons} reasons */
function actionVerdict({ choice, questions: { action } }) {
  const [taken] = action.options;
  if (firesAsItStands(choice))
    return "No move beats standing still, so it loses nothing by firing.";
  if (!action.rival) return `Its only option is to ${verbOf(taken)}.`;
  const lead = signed(taken.score - action.rival.score, DECIMALS).replace("+", "");
  return `It chose to ${verbOf(taken)} rather than ${verbOf(action.rival)}, by ${lead}.`;
}

/** @param {Action} action */
const verbOf = ({ point, label }) => (point ? `move ${label}` : label);

/** @type {(replay: Replay, time: number) => string} */
const timeOf = (replay, time) => (isSkirmish(replay) ? seconds : minutes)(time);

/** @param {Reasons} reasons */
function foeVerdict({ questions: { foe } }) {
  const [target] = foe.options;
  if (!target) return "It sees no foe.";
  if (!target.isOutOfReach) return `Its target is ${target.label}.`;
  const shot = foe.options.find(({ isShot }) => isShot);
  return `Its target, ${target.label}, is out of reach${shot ? `, so it fires at ${shot.label}` : ""}.`;
}

/**
 * Why there is nothing to show.
 * @type {(view: UnitView, scene: UnitScene) => string}
 */
function silenceOf({ chosen, turns, replay }, scene) {
  const sides = replay.choices.map(({ side }) => replay.sides[side].name).join(" or ");
  const invitation = `Choose a unit of ${sides} on the chart, to see why it did what it did.`;
  if (chosen === null) return invitation;
  if (!turns.length) return `No choices of this one are recorded. ${invitation}`;
  if (scene.battle.time >= turns[0].time) return "It is gone. Step back to see its last choice.";
  return `Its first recorded choice comes at ${timeOf(replay, turns[0].time)}.`;
}
