import numpy as np
import pytest

from searoom.evolution import team_operators
from searoom.evolution.operators import (
    creep_or_reset,
    flip_bits,
    one_point_crossover,
    rank_selection,
    roulette_selection,
    two_point_crossover,
)
from searoom.genes import GeneTable

GENES = GeneTable(5, 11, -50, 50)


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("fitness", "ranks"),
    [
        ([-5, 1e9, -7, 0], [2, 4, 1, 3]),
        ([0, 0, 0, 0], [2.5] * 4),
        ([-3, -3, -1, -9], [2.5, 2.5, 4, 1]),
    ],
)
def test_selection_follows_rank_whatever_the_sign_and_ties_share(random, fitness, ranks):
    picks = rank_selection(random, np.array(fitness, float), 50_000)
    assert np.bincount(picks) / 5000 == pytest.approx(ranks, abs=0.08)


def test_crossover_swaps_one_stretch_at_the_given_rate(random):
    zeros = np.zeros((5000, 5, 11), np.int8)
    children = two_point_crossover(random, zeros, zeros + 1, 0.3).reshape(2, 5000, 55)
    assert (children.sum(axis=0) == 1).all()
    assert children[0].any(axis=1).mean() == pytest.approx(0.3, abs=0.02)
    assert np.abs(np.diff(children[0])).sum(axis=1).max() == 2


def test_a_tenth_of_genes_mutate_and_a_tenth_of_those_leap(random):
    mutated = creep_or_reset(random, np.zeros((5000, 5, 11), np.int8), GENES, 0.1, 0.1)
    assert (mutated == 1).mean() == pytest.approx(0.045, abs=0.002)
    assert (mutated == -1).mean() == pytest.approx(0.045, abs=0.002)
    assert (np.abs(mutated) > 1).mean() == pytest.approx(0.01, abs=0.001)
    assert (mutated.min(), mutated.max()) == (-50, 50)


@pytest.mark.parametrize("edge", [-50, 50])
def test_no_mutation_leaves_the_range_or_changes_its_input(random, edge):
    genomes = np.full((2000, 5, 11), edge, np.int8)
    for mutated in (
        creep_or_reset(random, genomes, GENES, 1, 0),
        team_operators.mutate_teams(random, genomes, GENES),
    ):
        assert mutated.dtype == np.int8
        assert np.abs(mutated).max() == 50
    assert (genomes == edge).all()


@pytest.mark.parametrize("operator", dict.fromkeys(team_operators.OPERATORS))
def test_a_team_operator_keeps_a_like_minded_team_alike(random, operator):
    teams = GENES.draw(random, 200, 1, 11).repeat(5, axis=1)
    changed = operator(random, teams, GENES)
    assert (changed == changed[:, :1]).all()
    assert (changed != teams).any(axis=1).sum(axis=1).max() <= 2
    assert (operator(random, mixed := GENES.sample(random, 200), GENES) != mixed).any()


@pytest.mark.parametrize(
    ("fitness", "odds"),
    [
        ([1, 3, 0], [0.25, 0.75, 0]),
        ([0, 0], [0.5, 0.5]),
        ([-2, -1, 1], [0, 0.25, 0.75]),
        ([-1, -1], [0.5, 0.5]),
    ],
)
def test_roulette_picks_in_proportion_to_fitness(fitness, odds):
    picks = roulette_selection(np.random.default_rng(0), np.array(fitness, float), 20_000)
    assert np.bincount(picks, minlength=len(odds)) / 20_000 == pytest.approx(odds, abs=0.01)


def test_one_point_crossover_cuts_once_at_its_rate():
    zeros = np.zeros((10_000, 9), np.uint8)
    children = one_point_crossover(np.random.default_rng(0), zeros, zeros + 1, 0.75)
    assert (np.diff(children.astype(int)) >= 0).all()
    assert set(children.sum(axis=1).tolist()) == set(range(9))
    assert children.any(axis=1).mean() == pytest.approx(0.75, abs=0.02)


def test_a_child_has_two_bit_flips_on_average():
    flipped = flip_bits(np.random.default_rng(0), np.zeros((10_000, 371), np.uint8), 2)
    assert flipped.sum(axis=1).mean() == pytest.approx(2, abs=0.05)
