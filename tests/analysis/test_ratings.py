import numpy as np
import pytest

from searoom.analysis.ratings import nash_mixture, ratings

CYCLE = np.array([[0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5]])


def table_of(elo):
    return 1 / (1 + 10 ** ((np.array(elo) - np.array(elo)[:, None]) / 400))


def test_ratings_recover_the_elo_behind_a_table():
    found = ratings(table_of([-300, 50, 250]), 10**6, 0)
    assert [rating.elo for rating in found] == pytest.approx([-300, 50, 250], abs=0.01)


def test_the_intervals_cover_the_truth_about_as_often_as_they_claim():
    random, truth, covered = np.random.default_rng(0), [-120, 0, 20, 100], []
    for seed in range(100):
        above = np.triu(random.binomial(60, table_of(truth)) / 60, 1)
        found = ratings(above + np.tril(1 - above.T, -1) + np.eye(4) / 2, 60, seed)
        covered += [r.low <= elo <= r.high for r, elo in zip(found, truth, strict=True)]
    assert 0.9 <= np.mean(covered) <= 0.99


def test_clean_sweeps_have_finite_ratings_in_order():
    sweeps = np.tril(np.ones((12, 12)), -1) + np.eye(12) / 2
    elo = [rating.elo for rating in ratings(sweeps, 10**6, 0)]
    assert np.isfinite(elo).all()
    assert (np.diff(elo) > 0).all()


def test_a_cycle_is_mixed_evenly_and_a_copy_shares_its_originals_part():
    assert nash_mixture(CYCLE) == pytest.approx([1 / 3] * 3)
    doubled = nash_mixture(CYCLE[np.ix_([0, 1, 2, 2], [0, 1, 2, 2])])
    assert [*doubled[:2], doubled[2:].sum()] == pytest.approx([1 / 3] * 3)
    assert nash_mixture(np.full((2, 2), 0.5)) == pytest.approx([0.5, 0.5])


def test_no_player_beats_the_mixture():
    random = np.random.default_rng(0)
    for size in range(1, 40):
        above = np.triu(random.integers(11, size=(size, size)) / 10, 1)
        scores = above + np.tril(1 - above.T, -1) + np.eye(size) / 2
        mixture = nash_mixture(scores)
        assert mixture.sum() == pytest.approx(1)
        assert (scores @ mixture).max() == pytest.approx(0.5)
