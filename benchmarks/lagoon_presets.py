"""Tune a built-in IMAI within the bounds of its style, and write its file.

Usage: lagoon_presets.py STYLE [GAMES]. The search starts from the file as it is, and plays against
the other built-in players as they are.
"""

import dataclasses
import functools
import sys
import tempfile
from typing import Any

import numpy as np

import searoom
from searoom._files import read_json
from searoom.arena.game import Game
from searoom.arena.match import PlayerFactory
from searoom.arena.registry import open_scenario
from searoom.games.lagoon.game import LagoonImai
from searoom.imai.genome import GENES, Genome
from searoom.imai.player import Imai

MAPS = ("classic", "classic", "strait", "archipelago", "open")
# For each style: its line, whom it trains against, and (low, high) for the genes that make it so.
STYLES: dict[str, tuple[str, tuple[str, ...], dict[str, tuple[float, float]]]] = {
    "rusher": (
        "Masses the basic combat ship, and attacks the enemy's base early and in force.",
        ("random", "random", "scripted"),
        {
            **dict.fromkeys(("attack.size", "defend.size"), (0.24, 0.26)),
            **dict.fromkeys(("attack.fussiness", "defend.fussiness"), (0.85, 1)),
            **dict.fromkeys(("attack.production", "attack.economy"), (2.5, 4)),
            **dict.fromkeys(("capture.neutral", "capture.enemy"), (0.1, 1)),
            **dict.fromkeys(("technology", "fortify"), (0, 0.2)),
            "capture.size": (0, 0.26),
            "capture.distance": (1, 2),
            "attack.distance": (0, 0.3),
            "attack.fear": (0, 0.05),
            "attack.threshold": (0.6, 1.3),
            "attack.caution": (0, 2),
            "attack.reinforcements": (0, 0.4),
            "economy": (0, 1),
            "thrift": (0, 0.02),
        },
    ),
    "defender": (
        "Expands early, guards its points, builds big ships, and attacks only when far ahead.",
        ("random", "rusher", "scripted"),
        {
            **dict.fromkeys(("attack.size", "defend.size"), (0.75, 1)),
            **dict.fromkeys(("attack.fussiness", "defend.fussiness"), (0.5, 1)),
            **dict.fromkeys(("technology", "fortify", "defend.sites"), (2, 4)),
            "patience": (15, 60),
            "attack.threshold": (2, 3),
            "attack.caution": (5, 8),
            "attack.reinforcements": (0.7, 1),
            "capture.neutral": (2, 4),
            "capture.enemy": (0, 0.3),
            "capture.threshold": (1.5, 3),
            "defend.front": (0.4, 2),
            "move.depth": (0.1, 0.45),
        },
    ),
    "balanced": (
        "Captures points all game long, assaults the enemy's too, and presses its advantage.",
        ("rusher", "defender", "scripted", "scripted"),
        {
            **dict.fromkeys(("capture.neutral", "capture.enemy"), (0.8, 4)),
            "attack.production": (0.5, 3),
            "attack.threshold": (0.8, 2),
            "attack.distance": (0, 0.8),
            **dict.fromkeys(("attack.size", "defend.size"), (0.35, 0.8)),
        },
    ),
}


@functools.cache
def game_on(name: str) -> Game:
    return open_scenario(f"lagoon/{name}")


def score(opponents: tuple[str, ...], values: dict[str, Any], seed: int) -> float:
    """A win, plus the lead in income as a share of all, so that near misses count."""
    random = np.random.default_rng(seed)
    game = game_on(random.choice(MAPS))
    ours = PlayerFactory("candidate", functools.partial(Imai, Genome(values)))
    factories = [ours, game.builtin_player(random.choice(opponents), 1)]
    (outcome,) = game.play(factories, np.array([seed], np.uint64), 1)
    own, theirs = outcome["total_income"]
    return (outcome["winner"] == 0) + (own - theirs) / (own + theirs)


def main(style: str, games: str = "3500") -> None:
    about, opponents, bounds = STYLES[style]
    genes, start = (
        [],
        Genome.from_document(read_json(LagoonImai.preset_folder / f"{style}.json"), style).values,
    )
    for gene in GENES:
        low, high = bounds.get(gene.name, gene.extremes)
        default = min(max(start[gene.name], low), high)
        genes.append(dataclasses.replace(gene, low=low, high=high, default=default))
    with tempfile.TemporaryDirectory() as folder:
        settings = {"starts": 4, "play_off": 40, "step": 0.12}
        play = functools.partial(score, opponents)
        result = searoom.tune(genes, play, games=int(games), out=folder, settings=settings)
    print(f"{style}: {result.untuned_score} untuned, {result.score} tuned")
    values = {name: round(value, 2) for name, value in result.parameters.items()}
    Genome(values).save(LagoonImai.preset_folder / f"{style}.json", about)


if __name__ == "__main__":
    main(*sys.argv[1:])
