import numpy as np
import pytest
from coverage_checks import check_coverage
from scipy import stats

from searoom.reports.nash import nash_mixture
from searoom.reports.ratings import StartEffects, ratings

CYCLE = np.array([[0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5]])


def table_of(elo):
    return 1 / (1 + 10 ** ((np.array(elo) - np.array(elo)[:, None]) / 400))


def elo_of(scores, games=10**9):
    return [rating.elo for rating in ratings(scores, games, StartEffects.unmeasured(len(scores)))]


def figures(found):
    return [(rating.elo, rating.low, rating.high) for rating in found]


def test_ratings_recover_the_elo_behind_a_table():
    assert elo_of(table_of([-300, 50, 250])) == pytest.approx([-300, 50, 250], abs=0.01)


@pytest.mark.parametrize("starts_matter", [False, True])
@pytest.mark.parametrize(
    ("players", "reach", "games"),
    [(2, 600, 100), (4, 100, 60), (4, 1200, 100), (8, 1000, 10), (20, 1000, 100), (6, 300, 2)],
)
def test_elo_covers_the_truth_in_a_round_robin(players, reach, games, starts_matter):
    random, truth, found = np.random.default_rng(0), np.linspace(-reach, reach, players), []
    is_above = np.triu(np.ones((players, players)), 1)[..., None]
    trials = max(400 // players, 50)
    for _ in range(trials):
        form = random.normal(size=(players, games))
        shared = stats.norm.cdf((form[:, None] - form) / 2**0.5)
        luck = shared if starts_matter else random.random(shared.shape)
        won = (luck < table_of(truth)[..., None]) * is_above
        points = won + (is_above - won).swapaxes(0, 1)
        by_round = points.sum(axis=1).reshape(players, -1, 2).sum(axis=2)
        starts = StartEffects.of_points(by_round, np.full(games // 2, 2))
        found += figures(ratings(points.mean(axis=2) + np.eye(players) / 2, games, starts))
    check_coverage(found, np.tile(truth, trials), 2 if games >= 60 and reach < 100 * players else 4)


@pytest.mark.parametrize("starts_matter", [False, True])
@pytest.mark.parametrize(
    ("players", "games", "worst", "best"),
    [(20, 100, 0.2, 0.8), (20, 100, 0.01, 0.05), (3, 100, 0.02, 0.98), (8, 10, 0.1, 0.9)],
)
def test_elo_covers_the_truth_against_fixed_defenders(players, games, worst, best, starts_matter):
    random, chances, found = np.random.default_rng(0), np.linspace(worst, best, players), []
    for _ in range(60):
        wins = 1.0 * (random.random((1 if starts_matter else players, games)) < chances[:, None])
        scores = (1 + wins.mean(axis=1)[:, None] - wins.mean(axis=1)) / 2
        found += figures(ratings(scores, games, StartEffects.of_wins(wins, np.ones(games))))
    truth = elo_of((1 + chances[:, None] - chances) / 2)
    check_coverage(found, np.tile(truth, 60), 2 if best > 0.1 and games > 10 else 3)


@pytest.mark.parametrize(("players", "games"), [(12, 10**6), (100, 2), (100, 100)])
def test_clean_sweeps_have_finite_ratings_in_order(players, games):
    sweeps = np.tril(np.ones((players, players)), -1) + np.eye(players) / 2
    found = np.array(figures(ratings(sweeps, games, StartEffects.unmeasured(players))))
    assert np.isfinite(found).all()
    # Only neighbours tell of each other, so each gap is near that of a pair alone.
    alone = 400 * np.log10(2 * games + 1)
    assert np.diff(found[:, 0]) == pytest.approx(alone, rel=0.3)


def test_a_cycle_is_mixed_evenly_and_a_copy_shares_its_originals_part():
    assert nash_mixture(CYCLE) == pytest.approx([1 / 3] * 3)
    doubled = nash_mixture(CYCLE[np.ix_([0, 0, 1, 2], [0, 0, 1, 2])])
    assert doubled == pytest.approx([1 / 6, 1 / 6, 1 / 3, 1 / 3])
    assert nash_mixture(np.full((2, 2), 0.5)) == pytest.approx([0.5, 0.5])


def test_copies_share_alike_in_any_field():
    random = np.random.default_rng(0)
    for size in (*range(2, 20), 50, 51):
        above = np.triu(random.integers(3 if size % 2 else 101, size=(size, size)), 1)
        leads = (above - (1 if size % 2 else 50)) * np.triu(np.ones((size, size)), 1)
        originals = random.integers(size, size=min(2 * size, 100))
        scores = 0.5 + (leads - leads.T)[np.ix_(originals, originals)] / (2 if size % 2 else 100)
        mixture = nash_mixture(scores)
        assert np.abs(mixture - mixture[:, None])[originals == originals[:, None]].max() < 1e-5
        assert (scores @ mixture).max() == pytest.approx(0.5)


def test_the_mixture_is_as_even_as_a_player_outside_it_allows():
    scores = np.array([[0.5, 0.5, 0.6], [0.5, 0.5, 0.2], [0.4, 0.8, 0.5]])
    assert nash_mixture(scores) == pytest.approx([0.75, 0.25, 0])


def test_no_player_beats_the_mixture():
    random = np.random.default_rng(0)
    for size in range(1, 40):
        above = np.triu(random.integers(11, size=(size, size)) / 10, 1)
        scores = above + np.tril(1 - above.T, -1) + np.eye(size) / 2
        mixture = nash_mixture(scores)
        assert mixture.sum() == pytest.approx(1)
        assert (scores @ mixture).max() == pytest.approx(0.5)
