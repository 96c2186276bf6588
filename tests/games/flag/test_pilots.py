"""`micro` in the flag game."""

import pickle
from types import SimpleNamespace

import numpy as np
import pytest

import searoom
from searoom.arena.match import PlayerFactory
from searoom.arena.registry import open_scenarios
from searoom.games.flag.safe_routes import SafeRoutes
from searoom.games.flag.waypoints import Waypoints
from searoom.micro import Tactics
from searoom.runs.processes import pack
from searoom.viewer import render_replay

from staging import stage

pytestmark = pytest.mark.usefixtures("brief_verdicts")
SEEDS = np.arange(6, dtype=np.uint64)
WALL = ["." * 20] * 8 + ["#" * 16 + "." * 4] + ["." * 20] * 8


def player(game, name="veteran"):
    return game.builtin_player(name, 0)


def wins(game, name="veteran", jitter=1):
    return np.mean(game.play([player(game, name)], SEEDS, jitter)["winner"] == 0)


def route(game, start):
    """Return the points from a start to the flag."""
    view, width = game.start(0, 0).observe(0), game.scenario.size[0] + 2
    (onward,), _ = SafeRoutes(game.scenario, 0).plan(view, view.entities[:-1])
    nodes = [(start[1] + 1) * width + start[0] + 1]
    while onward[nodes[-1]] != nodes[-1]:
        nodes.append(onward[nodes[-1]])
    return np.column_stack(np.divmod(nodes, width)[::-1]) - 1


def test_veteran_loses_less_than_half_as_often_as_convoy():
    games = [open_scenarios([f"flag/generated-{seed}"])[0] for seed in range(2000, 2200)]
    veteran, convoy = (
        np.mean([wins(game, name) for game in games]) for name in ("veteran", "convoy")
    )
    assert 1 - veteran < (1 - convoy) / 2


@pytest.mark.parametrize(("seconds", "goes_round"), [(60, True), (29, False)])
def test_the_route_goes_round_guns_if_there_is_time(seconds, goes_round):
    posts = [[x, 15] for x in range(10, 23, 3)]
    game = stage([[16, 28]], posts, flag=(16, 2), time_limit=seconds)
    points = route(game, (16, 28))
    assert points[-1].tolist() == [16, 2]
    assert (np.linalg.norm(points[:, None] - posts, axis=2).min() > 4) == goes_round


@pytest.mark.parametrize(
    "hull",
    [{}, {"speed": 0.3}, {"speed": 10, "acceleration": 20, "turn_rate": 600}, {"turn_rate": 30}],
)
def test_boats_of_any_hull_find_their_way_round_land(hull):
    game = stage([[2, 14], [5, 13]], flag=(2, 2), land=WALL, attack=hull, time_limit=300)
    assert wins(game, "recruit") == wins(game) == 1


def test_a_fleet_of_more_boats_than_decide_at_once_all_sails():
    game = stage([[2 + number % 20, 24 + number // 20] for number in range(70)], time_limit=90)
    replay = game.record([player(game)], 0, 0)
    assert replay.winner == 0
    assert all(boat.y[-1] < 20 for boat in replay.pieces[:70])


def test_boats_adrift_take_no_more_waypoints():
    attack = {"leader": 1, "drift_speed": 0}
    game = stage([[8, 20], [8, 30]], [[8, 17]], attack=attack, defence={"damage": 1000})
    (outcome,) = game.play([player(game)], SEEDS[:1], 0)
    assert (outcome["winner"], outcome["leader_sunk"], outcome["attackers_left"]) == (1, 1, 1)


def test_weights_steer_again_in_the_game_after_micro():
    (game,) = open_scenarios(["flag/line"])
    before = game.play([player(game, "convoy")], SEEDS, 1)
    game.play([player(game)], SEEDS, 1)
    assert game.play([player(game, "convoy")], SEEDS, 1).tolist() == before.tolist()


def test_the_replay_explains_the_game_that_was_counted():
    (game,) = open_scenarios(["flag/screen"])
    replay, (outcome,) = game.record([player(game)], 1, 1), game.play([player(game)], SEEDS[1:2], 1)
    assert (replay.winner, replay.times[-1]) == (outcome["winner"], outcome["seconds"])
    (layer,) = replay.choices
    assert {choice.unit for choice in layer.choices} == set(range(5))
    for choice in layer.choices:
        assert choice.move_scores.totals[choice.move] == max(choice.move_scores.totals)
        assert replay.pieces[choice.unit].is_present(replay.times.index(choice.time))
        assert all(5 <= foe < 14 for foe in choice.foes)


def test_one_run_trains_on_layouts_of_several_sizes_with_any_workers(tmp_path):
    names = [f"flag/generated-{seed}" for seed in (0, 4, 5)]
    settings = {"population": 8, "games_each": 3}
    terms = {"family": "micro", "games": 72, "settings": settings, "progress": False}
    one, two = (searoom.evolve(*names, workers=n, out=tmp_path / str(n), **terms) for n in (1, 2))
    assert one.digest == two.digest
    assert len(one.verdict.by_scenario) == 3
    assert Tactics.load(one.run).genes["to goal"] < 0


def test_both_sides_of_a_duel_can_be_micro(tmp_path):
    settings = {"population": 8, "games_each": 1}
    terms = {"family": "micro", "games": 32, "settings": settings, "progress": False}
    run = searoom.evolve("flag/duel", out=tmp_path / "run", **terms).run
    (game,) = open_scenarios(["flag/duel"])
    replay = game.record([player(game), game.builtin_player("recruit", 1)], 0, 1)
    assert [layer.side for layer in replay.choices] == [0, 1]
    assert searoom.match("flag/duel", run, "rush", games=2).win_rate.games == 2


def test_a_game_of_weights_and_micro_keeps_the_plans_and_the_choices():
    (game,) = open_scenarios(["flag/duel"])
    replay = game.record([player(game, "rush"), game.builtin_player("veteran", 1)], 0, 1)
    assert [layer.side for layer in replay.choices] == [1]
    assert "the flag" in replay.plans.summaries["boat 1"]
    steered = replay.plans.profiles[5].plan
    assert "micro" in steered.summary
    assert [route.points for route in steered.routes] == [[]]
    assert "viewer/choices/main.js" in render_replay(replay)


def test_explore_finds_ways_through_a_defence_by_micro(tmp_path):
    duel = stage([[4, 20]], [[28, 28]], flag=(4, 2), defence={"moves": True, "damage": 0})
    found = searoom.explore(duel, against="veteran", games=200, out=tmp_path, progress=False)
    assert "the flag" in found.tactics[0].plan["boat 1"]
    assert "viewer/plans/main.js" in found.tactics[0].replay.read_text(encoding="utf-8")


def test_a_tactic_evolved_against_micro_is_told_by_its_plans(tmp_path):
    duel = stage([[4, 20]], [[28, 28]], flag=(4, 2), defence={"moves": True}, time_limit=25)
    terms = {"games": 20, "settings": {"self_play": False}, "progress": False}
    result = searoom.evolve(duel, against=["veteran"], out=tmp_path, **terms)
    assert "steered by micro" in " ".join(result.verdict.plan.values())
    assert "viewer/plans/main.js" in (tmp_path / "replay.html").read_text(encoding="utf-8")


def test_a_player_can_be_sent_to_a_worker_after_it_has_played():
    (game,) = open_scenarios(["flag/screen"])
    here = game.play([player(game)], SEEDS, 1)
    sent, factory = pickle.loads(pack((game, player(game))))
    assert sent.play([factory], SEEDS, 1).tolist() == here.tolist()


def test_a_steered_defender_that_is_bound_away_from_the_flag_does_not_guard_it():
    game = stage([[4, 30]], [[4, 2]], flag=(4, 2), defence={"moves": True, "speed": 0.1})
    leaver = SimpleNamespace(act=lambda view: Waypoints(np.array([[0.0, 0.0], [30.0, 2.0]])))
    replay = game.record([player(game, "rush"), PlayerFactory("leaver", lambda: leaver)], 0, 0)
    assert "guarding the flag" not in replay.plans.named
