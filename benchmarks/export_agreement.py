"""Random trees on every grid, and random players, exported to every language and checked.

Usage: export_agreement.py (trees | players) [FIRST_SEED [COUNT]]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from searoom.codegen.languages import LANGUAGES
from searoom.codegen.sources import Export
from searoom.codegen.vectors import Vectors
from searoom.micro import Tactics
from searoom.micro.export.exporting import PlayerExport
from searoom.micro.export.trials import player_vectors
from searoom.micro.trees import GENES
from searoom.spatial.movement import MODELS

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import toolchains
from forest import random_tree

GRIDS = [(moves, wrap) for moves in MODELS for wrap in (False, True, "x", "y")]


def tree_of(seed: int) -> tuple[Export, Vectors]:
    random = np.random.default_rng(seed)
    tree = sum(random_tree(random, 3) for _ in range(3))
    return toolchains.of_tree(tree, *GRIDS[seed % len(GRIDS)], seed=seed)


def player_of(seed: int) -> tuple[Export, Vectors]:
    random = np.random.default_rng(seed)
    share = random.random() ** 2
    named = [gene for gene in GENES if random.random() < share]
    player = PlayerExport(Tactics({g.name: round(random.uniform(g.low, g.high), 2) for g in named}))
    return player.export("made"), player_vectors(player, seed)


def differences(export: Export, vectors: Vectors) -> list[str]:
    """Return the languages in which an export differs from Python, or does not build."""
    wrong = []
    for language in LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            try:
                toolchains.check(Path(folder), export, vectors, language)
            except AssertionError:
                wrong.append(language)
    return wrong


def main(kind: str, first: int = 10_000, count: int = 72) -> None:
    make, agreed = {"trees": tree_of, "players": player_of}[kind], 0
    for seed in range(first, first + count):
        if wrong := differences(*make(seed)):
            print(f"Seed {seed} differs in {', '.join(wrong)}.", flush=True)
        agreed += not wrong
    print(f"{agreed} of {count} {kind} agree in all of {', '.join(LANGUAGES)}.")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
