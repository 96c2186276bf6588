"""Intervals from tallies, on games whose true odds are known."""

from types import SimpleNamespace

import numpy as np
import pytest
from coverage_checks import LEAST_COVERAGE, check_coverage

from searoom.arena import GameInfo
from searoom.training.series import MatchStats, Pairing, Series, pooled_score

OUTCOME = np.dtype([("winner", np.int64), ("seconds", np.float64)])
BOTH_SEATS = [Pairing(SimpleNamespace(info=GameInfo("staged")), [], seat) for seat in range(2)]


def tally_of(has_won, jitter=1.0, batches=1):
    stats = MatchStats(Series(BOTH_SEATS, len(has_won), 0, jitter))
    outcomes = np.zeros(len(has_won), OUTCOME)
    outcomes["winner"] = np.arange(len(has_won)) % 2 == has_won
    for batch in np.array_split(outcomes, batches):
        stats.add(batch)
    return stats


@pytest.mark.parametrize("starts_decide", [False, True])
@pytest.mark.parametrize(("games", "chance"), [(2, 0.5), (16, 0.5), (16, 0.93), (200, 0.7)])
def test_a_checkpoint_against_four_opponents_covers_the_truth(games, chance, starts_decide):
    luck = np.random.default_rng(0).random((200, 1 if starts_decide else 4, games))
    trials = np.broadcast_to(luck < chance, (200, 4, games))
    found = [pooled_score(map(tally_of, opponents)) for opponents in trials]
    check_coverage([(one.rate, one.low, one.high) for one in found], chance, 2.2)


@pytest.mark.parametrize("chance", [0.5, 0.7, 0.97])
@pytest.mark.parametrize("jitter", [0, 1])
def test_the_bound_on_exploitability_is_below_the_truth_and_near_it(chance, jitter):
    trials = np.random.default_rng(0).random((200, 200)) < chance
    bounds = np.array([tally_of(has_won, jitter).score.low for has_won in trials])
    assert np.mean(bounds <= chance) >= LEAST_COVERAGE
    assert np.median(bounds) > chance - 0.08


@pytest.mark.parametrize("batches", [1, 7, 100])
def test_only_the_seat_whose_games_differ_counts_them_all(batches):
    repeats = np.arange(100) % 2 == 0
    assert tally_of(repeats, 0, batches).score.independent_games == 2
    assert tally_of(repeats, 1, batches).score.independent_games == 100
    first_seat, both = (repeats ^ np.isin(np.arange(100), late) for late in ([96], [96, 97]))
    assert tally_of(first_seat, 0, batches).score.independent_games == pytest.approx(4, abs=0.1)
    assert tally_of(both, 0, batches).score.independent_games == 100


def test_repeats_add_nothing_to_a_pooled_score():
    few, many = (pooled_score([tally_of(np.ones(n, bool), 0)] * 4) for n in (2, 24))
    assert many.low == few.low < 0.5
