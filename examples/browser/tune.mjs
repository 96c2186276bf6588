// Plays a fight for each line from `searoom tune`.

import { stdin } from "node:process";
import { createInterface } from "node:readline";
import { commander, loadExport } from "./commander.mjs";
import { playTurn } from "./enemy.mjs";
import { Fight } from "./fight.mjs";

const Squad = await loadExport("Squad");
for await (const line of createInterface({ input: stdin })) {
  const { id, parameters, seed } = JSON.parse(line);
  const fight = new Fight(seed);
  const player = commander(Squad, fight, parameters);
  while (!fight.isOver()) playTurn(fight, player);
  console.log(JSON.stringify({ id, score: fight.score(), won: fight.isWon() }));
}
