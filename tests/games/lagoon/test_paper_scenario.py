"""What the strategy paper says of its game is so on `lagoon/paper`."""

import functools
import itertools

import numpy as np
import pytest

from searoom.arena.registry import open_scenario

from fleets import FLEET, fight, lagoon, tell, with_fleets, worth

PAPER = open_scenario("lagoon/paper")
THREE = ("balanced", "defender", "rusher")


@functools.cache
def played(first, second):
    factories = [PAPER.builtin_player(name, 0) for name in (first, second)]
    count = 20 if second in THREE else 10
    return PAPER.play(factories, np.arange(count, dtype=np.uint64), 1)


def test_its_map_is_classics():
    ours, classic = PAPER.document(), open_scenario("lagoon/classic").document()
    assert all(ours[key] == classic[key] for key in ("land", "bases", "points", "rule"))


@pytest.mark.parametrize(
    "pair", list(itertools.combinations([*THREE, "scripted"], 2)), ids="-".join
)
def test_virtually_all_games_last_the_ten_minutes(pair):
    assert (played(*pair)["seconds"] == 600).mean() >= 0.9


@pytest.mark.parametrize("pair", list(itertools.combinations(THREE, 2)), ids="-".join)
def test_balanced_beats_both_and_the_defender_beats_the_rusher(pair):
    assert (played(*pair)["winner"] == 0).mean() >= 0.6


@pytest.mark.parametrize("opponent", ["balanced", "defender"])
def test_a_failed_rush_leaves_a_weak_economy(opponent):
    outcomes = played(opponent, "rusher")
    failed = outcomes[outcomes["winner"] == 0]
    successful = played("rusher", "random")["total_income"][:, 0].mean()
    assert failed["total_income"][:, 1].mean() < 0.7 * successful
    assert failed["points_held"][:, 1].mean() < failed["points_held"][:, 0].mean() / 3


def test_a_rush_is_very_effective_against_the_unprepared():
    outcomes = played("rusher", "random")
    assert (outcomes["winner"] == 0).mean() >= 0.9
    assert outcomes["points_held"][:, 0].mean() > 10


@pytest.mark.parametrize(("kind", "count"), [("generator", 12), ("headquarters", 2)])
def test_income_can_be_bought_and_pays_for_itself_in_time(kind, count):
    """One side buys all that it may from its starting means, and the other does nothing."""
    match = lagoon(catalogue=PAPER.scenario.catalogue, bases=[(20, 30), (99, 29)]).start(0, 0)
    plots = itertools.cycle(itertools.product((14, 17, 23, 26), (24, 28, 32, 36)))
    tell(match, 0).build(0, "shipyard", (20, 24))
    while not match.over:
        match.advance(50)
        tell(match, 0).build(0, kind, next(plots))
    assert match.outcome["made"][0, 0, PAPER.catalogue.names.index(kind)] == count
    assert match.outcome["winner"] == 0
    assert match.observe(0).stock.sum() > 1.5 * match.observe(1).stock.sum()


@pytest.mark.parametrize(("smaller", "bigger"), list(itertools.combinations(FLEET, 2)))
def test_big_boats_beat_small_ones_and_swarms_of_the_smallest_beat_the_biggest(smaller, bigger):
    game = lagoon(catalogue=PAPER.scenario.catalogue)
    fleets = worth(smaller, 1860, game), worth(bigger, 1860, game)
    is_swarm = smaller in FLEET[:2] and bigger == FLEET[-1]
    assert fight(with_fleets(game, *fleets)) == (0 if is_swarm else 1)
