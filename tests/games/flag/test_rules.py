import itertools
from pathlib import Path

import numpy as np
import pytest

import searoom
from searoom._seeds import game_seeds
from searoom.arena.match import PlayerFactory
from searoom.arena.registry import open_scenario
from searoom.games.flag.rules import RULES_VERSION
from searoom.games.sea.chart import water_grid

from staging import factory, history, random_stage, stage

SEEDS = game_seeds(0, "test", 0, 400)
RALLY = [1, 0, 0, 0, -25, -9, 25, 50, 26, 46, 37, 30, 15, 2, -25]


def playthrough():
    game = open_scenario("flag/screen")
    match, boats = history(game, RALLY, seed=5, jitter=1)
    lines = [f"rules {RULES_VERSION}; every 2 s, each attacker's x,y:health>objective"]
    for tick in range(19, len(boats), 20):
        shown = (f"{b.x:.2f},{b.y:.2f}:{b.health:.0f}>{b.objective}" for b in boats[tick, :5])
        lines.append(f"{(tick + 1) // 10:2}  " + "  ".join(shown))
    lines.append(repr(match.outcome[0].tolist()))
    lines += [
        searoom.match("flag/two-rows", name, games=200).digest for name in game.family.presets
    ]
    return "\n".join(lines) + "\n"


def test_the_playthrough_is_unchanged():
    """If this fails on purpose, raise RULES_VERSION and write `playthrough()` to the file."""
    assert playthrough() == Path(__file__).with_name("playthrough.txt").read_text()


@pytest.mark.parametrize("value", [0, 50, -50])
def test_genomes_of_one_value_stay_home_until_time_runs_out(value):
    match, boats = history(open_scenario("flag/two-rows"), np.full(19, value))
    assert match.outcome[["winner", "seconds"]].tolist() == [(1, 50.0)]
    assert not boats.speed.any()


def test_two_boats_that_follow_each_other_meet_and_run_out_of_time():
    match, boats = history(stage([[4, 20], [24, 20]]), [[0, -50, 0], [-50, 0, 0]])
    assert match.outcome[["winner", "seconds"]].tolist() == [(1, 50.0)]
    assert abs(boats[-1, 0].x - boats[-1, 1].x) < 6


@pytest.mark.parametrize(("attackers", "defenders", "winner"), [(1, 13, 1), (13, 1, 0), (1, 0, 0)])
def test_uneven_sides_play(attackers, defenders, winner):
    game = stage(
        [[2 * n, 27] for n in range(attackers)], [[5 + 2 * n, 12] for n in range(defenders)]
    )
    for name in game.info.built_in_players:
        outcome = game.play([game.builtin_player(name, 0)], SEEDS[:1], 0)
        assert name in ("skirt", "recruit", "veteran") or outcome["winner"] == winner
        assert 0 < outcome["seconds"] <= 50


def test_skirt_still_goes_for_a_flag_that_defenders_cover():
    game = stage([[8, 27]], [[28, 2], [29, 3], [30, 2]], defence={"damage": 1})
    assert (game.play([game.builtin_player("skirt", 0)], SEEDS, 1)["winner"] == 0).all()


@pytest.mark.parametrize("seed", range(12))
def test_a_batch_and_the_match_loop_play_the_same_games(seed):
    game, weights = random_stage(seed, land=seed % 3 == 0, moves=seed % 2 == 0)
    batched = [factory(rows) for rows in weights]
    looped = [PlayerFactory(e.name, e.make, is_users=True) for e in batched]
    assert game.play(batched, SEEDS[:5], 1).tolist() == game.play(looped, SEEDS[:5], 1).tolist()


def test_a_game_leaves_nothing_behind_for_the_next():
    game = open_scenario("flag/screen")
    forward, backward = (
        game.play([factory([RALLY] * 5)], s, 1) for s in (SEEDS, SEEDS[::-1].copy())
    )
    assert forward.tolist() == backward[::-1].tolist()


def test_a_scenario_turned_to_the_other_corner_plays_the_same():
    def outcomes(turn):
        random, results = np.random.default_rng(0), []
        for _ in range(150):
            attackers, defenders = (turn(random.uniform(0, 31, (5, 2))).tolist() for _ in "ab")
            game = stage(attackers, defenders, flag=turn(np.array([29, 2])).tolist())
            weights = 25 * random.integers(-2, 3, (5, 11))  # few values, so that ties abound
            results.append(game.play([factory(weights)], SEEDS[:1], 0)[0].tolist()[:7])
        return np.array(results)

    assert outcomes(lambda p: p) == pytest.approx(outcomes(lambda p: 31 - p), abs=1e-6)


def test_neither_seat_has_the_edge_in_a_mirrored_fight():
    fleet = np.array([[4.2, 20.1], [7.3, 25.2], [3.1, 28.3]])
    game = stage(
        fleet.tolist(),
        (31 - fleet).tolist(),
        flag=(31 - fleet.mean(0)).tolist(),
        defence={"moves": True},
    )
    own, enemy = [0, 0, 0], [-50, -40, -40]
    _, boats = history(game, [*own, *enemy, 0], [*enemy, *own, 0])
    assert boats[-1].health.sum() < 400
    assert boats.health[:, :3] == pytest.approx(boats.health[:, 3:])


@pytest.mark.parametrize("seed", range(100))
def test_boats_find_the_flag_through_any_islands_and_never_touch_land(seed):
    cramped, _ = random_stage(seed, land=True)
    scenario = cramped.scenario
    # From sluggish to the limits that a scenario may state.
    figures = 10 ** np.random.default_rng(seed).uniform([-0.3, -1, 1], [1, 2, 2.95])
    stats = dict(zip(("speed", "acceleration", "turn_rate"), figures, strict=True))
    game = stage(
        scenario.attackers.at[:1],
        flag=scenario.flag,
        attack=stats,
        land=scenario.land,
        time_limit=400,
    )
    match, boats = history(game, [0, -50], seed=seed, jitter=1)
    cells = tuple(np.floor(axis + 0.5).astype(int) for axis in (boats.y, boats.x))
    assert water_grid(game.rules.chart)[cells].all()
    assert match.outcome["winner"] == 0


@pytest.mark.parametrize(
    ("scenario", "player"),
    list(itertools.product(["flag/screen", "flag/two-rows"], ["rush", "skirt"])),
)
def test_the_hard_scenarios_stop_the_obvious_tactics(scenario, player):
    assert searoom.match(scenario, player, games=500, jitter=1).win_rate.high < 0.15
