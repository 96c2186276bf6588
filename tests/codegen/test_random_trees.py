"""Exported trees agree with Python. `benchmarks/export_agreement.py` tries many more."""

import numpy as np
import pytest

from searoom.codegen.languages import LANGUAGES
from searoom.spatial.movement import MODELS
from searoom.spatial.tree.loading import KINDS

import toolchains
from forest import random_tree

GRIDS = [(moves, wrap) for moves in MODELS for wrap in (False, True)] + [(8, "x"), (4, "y")]


def trees_of(seed):
    """Many small trees in one sum, since each build takes a while."""
    random = np.random.default_rng(seed)
    return sum(random_tree(random, 2) for _ in range(6))


@pytest.mark.parametrize(("seed", "grid"), list(enumerate(GRIDS)), ids=str)
def test_random_trees_agree_on_each_grid(seed, grid, tmp_path):
    language = list(LANGUAGES)[(seed + seed // 4) % 4]
    toolchains.check(tmp_path, *toolchains.of_tree(trees_of(seed), *grid, seed=seed), language)


def test_those_trees_have_every_node():
    found = {node.operator for seed in range(len(GRIDS)) for node in trees_of(seed).walk()}
    assert found == set(KINDS)
