"""A scenario is called unwinnable only if it is, and the bound behind that is close."""

import itertools
import math
import re

import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

from searoom.arena.registry import builtin_scenarios, open_scenario
from searoom.envs import parallel_env
from searoom.errors import InputError
from searoom.games.flag.distances import least_distances
from searoom.games.flag.game import FlagGame
from searoom.games.flag.scenario import Setting
from searoom.games.sea.chart import is_clear, new_chart

from staging import TOO_FAR, random_stage, stage

WALL = ["." * 32] * 15 + ["#" * 30 + ".."] + ["." * 32] * 16
SEEDS = np.arange(30, dtype=np.uint64)


def changed(game, **keys):
    return FlagGame(Setting(game.scenario.model_copy(update=keys), game.rules.chart))


def quickest_win(game, jitter):
    outcomes = game.play([game.builtin_player("rush", 0)], SEEDS, jitter)
    return outcomes["seconds"][outcomes["winner"] == 0].min()


def exact_distance(is_water, start, goal):
    """Search the straight lines between points just off the corners of land."""
    chart, points = new_chart(is_water), [start, goal]
    for (y, x), down, across in itertools.product(np.argwhere(~is_water), (-1, 1), (-1, 1)):
        if np.pad(is_water, 1)[y + down + 1, x + across + 1]:
            points.append((x + 0.5001 * across, y + 0.5001 * down))
    lengths = [[math.dist(a, b) * is_clear(chart, *a, *b) for b in points] for a in points]
    return dijkstra(np.array(lengths), indices=0)[1]


@pytest.mark.parametrize("seed", range(25))
def test_the_distance_by_water_is_never_too_long_and_is_close(seed):
    random = np.random.default_rng(seed)
    is_water = random.random((9, 14)) > random.choice([0.05, 0.2, 0.35])
    waters, _ = ndimage.label(is_water)
    cells = np.argwhere(waters == np.bincount(waters[is_water]).argmax())[:, ::-1]
    start, goal = map(tuple, cells[[0, -1]] + random.uniform(-0.45, 0.45, (2, 2)) * (seed % 2))
    (least,), exact = (
        least_distances(is_water, [start], [goal], 0)[0],
        exact_distance(is_water, start, goal),
    )
    assert exact / 1.014 - (2 if seed % 2 else 0.43) <= least <= exact


@pytest.mark.parametrize("seed", range(40))
def test_a_game_that_was_won_in_its_last_tick_is_not_refused(seed):
    game, _ = random_stage(seed, land=seed % 4 > 0)
    agile = {"speed": (1, 4, 10)[seed % 3], "acceleration": 100, "turn_rate": 900}
    attackers = game.scenario.attackers.model_copy(update=agile if seed % 5 else {})
    defenders = game.scenario.defenders.model_copy(update={"at": []})
    game = changed(game, attackers=attackers, defenders=defenders, time_limit=200)
    for jitter in (0, 1, 6):
        assert changed(game, time_limit=quickest_win(game, jitter)).why_unwinnable(jitter) is None


def test_on_open_water_the_bound_is_the_very_tick():
    game = stage([[2, 5]], flag=(29, 5))
    seconds = quickest_win(game, 0)
    assert f"well above {seconds:g}," in changed(game, time_limit=seconds - 0.1).why_unwinnable(0)


def test_land_in_the_way_counts_nearly_in_full():
    game = stage([[2, 17]], flag=(2, 13), land=WALL, time_limit=100)
    seconds = quickest_win(game, 0)
    assert "round the land" in changed(game, time_limit=0.9 * seconds).why_unwinnable(0)


def test_a_wall_whose_cells_touch_only_at_corners_is_sailed_round():
    land = ["".join(".#"[x == y < 29] for x in range(32)) for y in range(32)]
    assert "round the land" in stage([[1, 4]], flag=(4, 1), land=land).why_unwinnable(1)


@pytest.mark.parametrize("slow", [{"speed": 1e-9}, {"acceleration": 1e-9}, {"speed": 5e-324}])
def test_boats_that_hardly_move_are_not_told_to_take_more_time(slow):
    assert "3600 s, is too short" in stage([[2, 27]], attack=slow).why_unwinnable(1)


def test_one_boat_in_reach_is_enough_though_its_leader_is_not():
    assert stage([[0, 31], [27, 4]], attack={"leader": 1}, time_limit=5).why_unwinnable(0) is None


@pytest.mark.parametrize("name", builtin_scenarios("flag"))
def test_no_built_in_scenario_is_refused(name):
    assert open_scenario(name).why_unwinnable(0) is None


def test_an_environment_names_the_cause_unless_its_jitter_lets_a_boat_arrive(tmp_path):
    (tmp_path / "far.toml").write_text(TOO_FAR)
    cause = (
        '"far" cannot be won. No boat can reach the flag in time. The nearest, boat 1, must sail '
        "at least 190 cells, and at speed 1.2 and acceleration 0.4 it covers 58.2 in the "
        "time_limit of 50 s. Raise time_limit well above 159.8,"
    )
    with pytest.raises(InputError, match=re.escape(cause)):
        parallel_env(tmp_path / "far.toml")
    assert parallel_env(tmp_path / "far.toml", jitter=150).possible_agents


def test_a_replay_of_an_unwinnable_game_says_so():
    game = stage([[2, 27]], time_limit=5)
    assert "no boat reach the flag" in game.record([game.builtin_player("rush", 0)], 0, 1).result


@pytest.mark.parametrize(
    ("turn_rate", "limit", "words"),
    [(60, 30, "No boat can reach"), (5, 60, "rush takes"), (1e-9, 60, "turn_rate"), (60, 60, None)],
)
def test_a_search_that_finds_nothing_is_told_whether_time_is_the_cause(turn_rate, limit, words):
    attack = {"turn_rate": turn_rate}
    game = stage([[2, 17]], [[4, 13]], flag=(2, 13), land=WALL, attack=attack, time_limit=limit)
    cause = game.gallery().advice(1)
    assert (words or "A longer search") in cause
