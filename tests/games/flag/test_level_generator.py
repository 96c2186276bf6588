"""`flag/generated-level-N`."""

import hashlib
import json

import numpy as np
import pytest

from searoom.arena.registry import open_scenario
from searoom.games.flag.level_generator import TYPES, generate_level


@pytest.fixture(scope="module")
def games():
    return [open_scenario(f"flag/generated-level-{seed}") for seed in range(20)]


def test_a_seed_always_gives_the_same_level():
    tables = json.dumps([generate_level(seed) for seed in (0, 1, 2, 3, 10**18 - 1)])
    assert hashlib.sha256(tables.encode()).hexdigest()[:16] == "86d3342f2644308c"


def test_they_have_every_type_order_and_goal(games):
    levels = [game.scenario for game in games]
    guards = [boat for level in levels for boat in level.defenders.boats]
    assert {name for level in levels for name in level.types} == set(TYPES)
    for order in ("patrol", "sweep", "chase"):
        assert any(getattr(boat, order) for boat in guards)
    goals = {
        (len(level.flags) > 1, level.goal.take, *map(bool, (goal.escort, goal.stealth_seconds)))
        for level in levels
        for goal in [level.goal]
    }
    assert len(goals) == 5
    assert len({level.land for level in levels}) == len(levels)


def test_they_can_be_won_in_time_but_not_by_rushing(games):
    assert [game.why_unwinnable(0) for game in games] == [None] * len(games)
    seeds = np.arange(4, dtype=np.uint64)
    outcomes = [game.play([game.builtin_player("rush", 0)], seeds, 1) for game in games]
    assert np.mean([each["winner"] == 0 for each in outcomes]) < 0.25


def test_gate_guards_face_the_attackers_however_the_level_is_turned(games):
    ahead = {0: (0, -1), 90: (1, 0), 180: (0, 1), 270: (-1, 0)}
    facings = set()
    for level in (game.scenario for game in games):
        for boat in level.defenders.boats:
            if boat.type in ("sentry", "cruiser"):
                offset = np.subtract(level.attackers.places[0], boat.at)
                assert offset @ ahead[boat.facing] > 8
                facings.add(boat.facing)
    assert facings == set(ahead)
