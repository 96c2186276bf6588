"""The built-in player that changes its orders in mid-game."""

from pathlib import Path

import cloudpickle
import numpy as np
import pytest

import searoom
from searoom.arena.match import play
from searoom.envs import parallel_env

from staging import stage

LAYOUTS = sorted((Path(__file__).parents[3] / "benchmarks" / "layouts").glob("*.toml"))
SEEDS = np.arange(10, dtype=np.uint64)


def outcomes(game, name="convoy", games=10, jitter=1):
    return game.play([game.builtin_player(name, 0)], SEEDS[:games], jitter)


def plans(game):
    replay = game.record([game.builtin_player("convoy", 0)], 0, 0)
    return [plan.partition(" (")[0].partition(" [")[0] for plan in replay.plans.summaries.values()]


def test_it_wins_four_games_in_five_on_the_hard_layouts():
    hard = ["flag/two-rows", "flag/screen", *LAYOUTS]
    rates = [searoom.match(one, "convoy", games=60, workers=1).win_rate.rate for one in hard]
    assert len(rates) >= 7
    assert np.mean(rates) >= 0.8


def test_boats_gather_on_the_one_nearest_to_the_flag_and_then_go_for_it():
    assert plans(stage([[8, 27], [20, 27], [14, 27]])) == [
        "follow boat 2, then the flag",
        "wait, then the flag",
        "follow boat 2, then the flag",
    ]


def test_of_boats_about_as_near_it_takes_the_most_central():
    game = stage([[4, 30], [8, 30], [20, 30]], flag=(5, 2))
    assert plans(game)[1] == "wait, then the flag"


def test_nearness_is_by_water():
    land = ["." * 16] * 3 + ["#" * 14 + ".."] + ["." * 16] * 3
    game = stage([[1, 5], [9, 5]], flag=(1, 1), land=land)
    assert plans(game) == ["follow boat 2, then the flag", "wait, then the flag"]


def test_a_lone_boat_waits_for_nobody():
    game = stage([[8, 27]], [[20, 12]])
    assert outcomes(game).tolist() == outcomes(game, "rush").tolist()


@pytest.mark.parametrize("time_limit", [14, 20, 25])
def test_it_leaves_a_straggler_rather_than_run_out_of_time(time_limit):
    game = stage([[0, 31], [29, 14]], time_limit=time_limit)
    assert (outcomes(game)["winner"] == 0).all()


def test_it_goes_on_when_the_boat_that_it_gathers_on_is_sunk():
    game = stage([[2, 27], [4, 27], [24, 27]], [[27, 27]], defence={"damage": 100})
    assert outcomes(game, jitter=0)[["winner", "attackers_left"]].tolist() == [(0, 2)] * 10


@pytest.mark.parametrize("boats", [2, 30, 200])
def test_any_number_of_boats_reach_the_flag_together(boats):
    game = stage([[n % 20, 20 + n // 20] for n in range(boats)], time_limit=90)
    assert outcomes(game, games=1)["winner"] == 0
    ends = game._battle.memory.boats
    assert np.hypot(ends["x"] - 29, ends["y"] - 2).max() < 4


def test_its_defenders_guard_the_flag_as_those_of_rush_do():
    one, other = (searoom.match("flag/duel", "skirt", n, games=20) for n in ("convoy", "rush"))
    assert one.digest == other.digest


def test_it_plays_the_same_in_another_process():
    game = stage([[8, 27], [20, 27]], [[24, 12]])
    sent = cloudpickle.loads(cloudpickle.dumps(game.builtin_player("convoy", 0)))
    assert game.play([sent], SEEDS, 1).tolist() == outcomes(game).tolist()


def test_as_an_opponent_it_begins_each_episode_anew():
    env, lengths = parallel_env("flag/duel", opponent="convoy", side="defenders"), []
    for _ in range(2):
        env.reset(seed=0)
        lengths.append(0)
        while env.agents:
            env.step(dict.fromkeys(env.agents, 0))
            lengths[-1] += 1
    # A rush would be over in 25 s, and a game in which it never set out in 90.
    assert 30 < lengths[0] == lengths[1] < 50


def test_it_plays_the_same_game_watched_or_not():
    game = stage([[8, 27], [20, 27], [14, 27]], [[22, 12], [27, 8]])
    watched = game.start(0, 1)
    play(watched, [game.builtin_player("convoy", 0)], lambda _: None)
    assert watched.outcome.tobytes() == outcomes(game, games=1).tobytes()
