"""Random trees on every grid, exported to every language and checked against Python.

Usage: export_agreement.py [FIRST_SEED [COUNT]]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from searoom.codegen.languages import LANGUAGES
from searoom.spatial.movement import MODELS

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import toolchains
from forest import random_tree

GRIDS = [(moves, wrap) for moves in MODELS for wrap in (False, True, "x", "y")]


def differences(seed: int) -> list[str]:
    """Return the languages in which a seed's tree differs from Python."""
    random = np.random.default_rng(seed)
    tree = sum(random_tree(random, 3) for _ in range(3))
    made, wrong = toolchains.of_tree(tree, *GRIDS[seed % len(GRIDS)], seed=seed), []
    for language in LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            try:
                toolchains.check(Path(folder), *made, language)
            except AssertionError:
                wrong.append(language)
    return wrong


def main(first: int = 10_000, count: int = 96) -> None:
    agreed = 0
    for seed in range(first, first + count):
        if wrong := differences(seed):
            print(f"Seed {seed} differs in {', '.join(wrong)}.", flush=True)
        agreed += not wrong
    print(f"{agreed} of {count} trees agree in all of {', '.join(LANGUAGES)}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
