"""`flag/generated-N`."""

import hashlib
import json

import numpy as np
import pytest

import searoom
from searoom.arena.registry import open_scenarios
from searoom.errors import InputError
from searoom.games.flag.formations import DEFENCES
from searoom.games.flag.generator import generate


@pytest.fixture(scope="module")
def games():
    return open_scenarios([f"flag/generated-{seed}" for seed in range(48)])


def test_a_seed_always_gives_the_same_scenario():
    """The shipped veteran's figures are of these, and users name them in their own work."""
    tables = json.dumps([generate(seed) for seed in (0, 3, 4, 10**18 - 1)])
    assert hashlib.sha256(tables.encode()).hexdigest()[:16] == "b56acb4109c14245"


def test_they_have_every_shape_and_many_sizes(games):
    assert {game.name.split()[-1] for game in games} == set(DEFENCES)
    assert {len(game.scenario.attackers.at) for game in games} == set(range(2, 13))
    assert len({game.scenario.size for game in games}) > 30
    assert 8 <= sum(bool(game.scenario.land) for game in games) <= 24


def test_the_flag_is_in_reach_and_no_boat_starts_under_fire(games):
    for game in games:
        attackers, defenders = game.scenario.attackers, game.scenario.defenders
        gaps = np.linalg.norm(np.array(attackers.at)[:, None] - defenders.at, axis=2)
        assert game.why_unwinnable(0) is None
        assert gaps.min() > max(attackers.range, defenders.range) + 2


def test_they_need_tactics(games):
    def wins(name):
        outcomes = [
            game.play([game.builtin_player(name, 0)], np.arange(4, dtype=np.uint64), 1)
            for game in games
        ]
        return np.mean([one["winner"] == 0 for one in outcomes])

    assert wins("rush") < 0.45
    assert 0.6 < wins("convoy") < 0.92


@pytest.mark.parametrize("name", ["generated", "generated-N", "generated--1", "generated-1.5"])
def test_a_name_without_a_seed_is_refused(name):
    with pytest.raises(InputError, match="generated-N"):
        searoom.match(f"flag/{name}", "rush", games=1)
