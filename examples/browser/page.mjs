// Plays the untuned and the tuned squad side by side, on one seed after another.

import { commander, loadExport } from "./commander.mjs";
import { draw } from "./draw.mjs";
import { playTurn } from "./enemy.mjs";
import { Fight } from "./fight.mjs";

const TURN_MILLISECONDS = 300;
const TURNS_BETWEEN_FIGHTS = 5;

class Panel {
  wins = 0;
  fights = 0;

  /** @param {string} name @param {unknown} Exported @param {number} seed */
  constructor(name, Exported, seed) {
    const canvas = /** @type {HTMLCanvasElement} */ (element(`#${name} canvas`));
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.tally = element(`#${name} output`);
    this.Exported = Exported;
    this.game = this.newGame(seed);
  }

  /** @param {number} seed */
  newGame(seed) {
    const fight = new Fight(seed);
    const player = commander(this.Exported, fight);
    return { fight, player, history: [structuredClone(fight.units)] };
  }

  /** @param {number} turns Since the fight began, with a fraction. */
  show(turns) {
    const { fight, history } = this.game;
    while (fight.turn <= turns && !fight.isOver()) this.#advance();
    draw(this.pen, history, Math.min(turns - fight.turn + 1, 1));
  }

  #advance() {
    const { fight, player, history } = this.game;
    playTurn(fight, player);
    history.push(structuredClone(fight.units));
    if (!fight.isOver()) return;
    this.fights++;
    this.wins += Number(fight.isWon());
    this.tally.textContent = `Won ${this.wins} of ${this.fights}`;
  }
}

/** @param {string} selector */
function element(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

function nextFight() {
  seed++;
  began = performance.now();
  for (const panel of panels) panel.game = panel.newGame(seed);
}

function frame() {
  const turns = (performance.now() - began) / TURN_MILLISECONDS;
  for (const panel of panels) panel.show(turns);
  element("#status").textContent = `Seed ${seed}`;
  if (panels.every(({ game }) => turns > game.fight.turn + TURNS_BETWEEN_FIGHTS)) nextFight();
  requestAnimationFrame(frame);
}

let seed = 1;
const panels = await Promise.all(
  ["Squad", "Tuned"].map(async (name) => new Panel(name, await loadExport(name), seed)),
);
let began = performance.now();
element("#next").addEventListener("click", nextFight);
frame();
