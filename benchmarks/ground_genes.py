"""What the group maps gain on flag/pincer, and the shore genes on flag/islands.

The same method runs with those genes, and with them held at 0, on the same seeds.
"""

import dataclasses
import sys

import numpy as np

from searoom._seeds import game_seeds
from searoom.arena.game import Game
from searoom.arena.match import wins
from searoom.arena.registry import open_scenario
from searoom.evolution.method import Lineup, Matches, Outcomes
from searoom.reports.intervals import MeanScore
from searoom.runs.workers import Threads, in_order

SEEDS = {"flag/pincer": 30, "flag/islands": 8}
BUDGETS = (10_000, 40_000)
FRESH_GAMES = 1000


def play(game: Game, matches: Matches, *, has_genes: bool) -> Outcomes:
    ((genomes, places),) = matches.lineups
    kept = has_genes | (np.arange(genomes.shape[-1]) <= game.scenario.boat_count)
    lineups = (Lineup(genomes * kept, places),)
    return game.family.play(dataclasses.replace(matches, lineups=lineups), [], 1.0)


def run(game: Game, seed: int, has_genes: bool) -> list[tuple[float, float]]:
    """Return the champion's wins and boats left on fresh games, at each budget."""
    method, played, figures = (
        game.family.training("default", {}, game.family.problem(seed, 0)).method,
        0,
        [],
    )
    for budget in BUDGETS:
        while played < budget:
            matches = method.ask(budget - played)
            method.tell(matches.ids, play(game, matches, has_genes=has_genes))
            played += len(matches)
        champion = Lineup(np.array(method.champions), np.zeros(FRESH_GAMES, np.int64))
        fresh = Matches((champion,), game_seeds(seed, "match", 0, FRESH_GAMES))
        outcomes = play(game, fresh, has_genes=has_genes)
        figures.append((100 * wins(outcomes).mean(), outcomes["attackers_left"].mean()))
    return figures


def main(name: str) -> None:
    game = open_scenario(name)
    jobs = [lambda s=s, g=g: run(game, s, g) for s in range(SEEDS[name]) for g in (True, False)]
    with Threads(None, 1) as pool:
        figures = np.reshape(list(in_order(pool, jobs)), (-1, 2, len(BUDGETS), 2))
    for (place, measure), _ in np.ndenumerate(figures[0, 0]):
        having, lacking = figures[:, :, place, measure].T
        gain = MeanScore.of((having - lacking).tolist())
        print(
            f"{name}, {BUDGETS[place]:,} games, {('% won', 'boats left')[measure]}: "
            f"{having.mean():.2f} with, {lacking.mean():.2f} without; "
            f"gain {gain.mean:+.2f} ({gain.interval})"
        )


if __name__ == "__main__":
    for scenario in sys.argv[1:] or SEEDS:
        main(scenario)
