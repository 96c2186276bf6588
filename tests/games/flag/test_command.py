"""The leader, the shore and groups. A row is: attackers, defenders, the flag, shore, areas."""

import numpy as np
import pytest

import searoom
from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.evolution.method import Lineup, Matches
from searoom.games.sea.chart import water_grid

from oracles import dijkstra, path_cost
from staging import history, influence_map, plans, random_stage, stage, start, watch

ISLAND = ["." * 12 + ("#" if 8 <= row < 24 else ".") * 4 + "." * 16 for row in range(32)]


def doomed_leader(**attack):
    """Boat 1 is soon sunk if it goes for the defender."""
    return stage(
        [[3, 24], [20, 29], [26, 29]],
        [[3, 18]],
        flag=(20, 2),
        attack={"damage": 0, **attack},
        defence={"damage": 1000, "range": 2},
    )


def test_once_the_leader_sinks_the_others_plan_nothing_and_coast_past_their_destination():
    game = doomed_leader(leader=1)
    weights = [[0, 0, 0, -50, 0], [0, 0, 0, 0, -50], [0, -50, 0, 0, 0]]
    match, boats = history(game, weights)
    lost = boats.afloat[:, 0].argmin()
    assert 0 < lost < 80
    assert (boats.plans[lost:] == boats.plans[lost]).all()
    follower = boats[lost:, 2]
    assert follower.speed[:120].min() > 0.1
    assert follower.x[-1] < follower.destination_x[0] - 5
    assert match.outcome[["winner", "leader_sunk"]].tolist() == [(0, 1)]
    assert plans(game, weights)[1].startswith("the flag, then drift (takes the flag")
    assert "drift without their leader" in watch(game, weights).events[0].text


def test_boats_adrift_slow_to_the_drift_speed_once_their_path_ends():
    weights = [[0, 0, 0, -50, 0], [0, 0, 0, 0, -50], [0, -50, 0, 0, 0]]
    _, boats = history(doomed_leader(leader=1, drift_speed=0.4), weights)
    follower = boats[boats.afloat[:, 0].argmin() :, 2]
    is_sailing = follower.waypoint < follower.route_length
    assert follower.speed[is_sailing].max() > 0.1
    assert follower.speed[~is_sailing][25:60] == pytest.approx(0.04)


def test_a_leader_who_lives_changes_nothing_and_neither_does_another_boats_loss():
    weights = [[0, 0, 0, -50, 0], [0, 0, 0, 0, -50], [0, -50, 0, 0, 0]]
    _, plain = history(doomed_leader(), weights)
    match, led = history(doomed_leader(leader=2), weights)
    assert not plain.afloat[-1, 0]
    assert np.array_equal(plain.x, led.x)
    assert match.outcome["leader_sunk"] == 0


def test_new_orders_do_not_reach_boats_that_are_adrift():
    match = start(doomed_leader(leader=1), [[0, 0, 0, -50, 0], [0] * 5, [0] * 5])
    match.advance(150)
    match.give(0, [0, 0, 0, 0, -50])
    match.advance(1000)
    assert (match.outcome["winner"], match.battle.boats[1].x) == (1, 20)


def test_the_shore_fades_from_the_cells_beside_land_out_to_the_boats_reach():
    match = start(stage([[2, 30]], land=ISLAND), [0, 0, -40, 20])
    match.advance(0)
    assert influence_map(match, 0)[15, 16:22].tolist() == [-40, -30, -20, -10, 0, 0]
    assert influence_map(match, 0)[31].tolist() == [0] * 32  # the map's edge is no shore


@pytest.mark.parametrize(("shore", "offing"), [(-20, (0, 1.6)), (0, (3, 5)), (40, (6, 9))])
def test_a_boat_hugs_ignores_or_shuns_a_coast(shore, offing):
    game = stage([[19, 30]], flag=(19, 1), land=ISLAND, time_limit=90)
    match, boats = history(game, [0, -50, shore, 10 if shore < 0 else 30])
    alongside = boats.x[(boats.y > 13) & (boats.y < 18)] - 15
    assert match.outcome["winner"] == 0
    assert offing[0] < alongside.min() <= alongside.max() < offing[1]


def test_a_boat_that_values_the_shore_most_makes_for_it():
    assert plans(stage([[25, 15]], land=ISLAND), [0, -10, -30, 10]) == ["make for the shore"]


def test_the_flag_is_the_objective_even_in_an_area_that_is_lower():
    game = stage([[14, 30]], flag=(16, 1), attack={"groups": [[1]]}, areas=(1, 2))
    assert plans(game, [0, -15, -20, 0])[0].startswith("the flag (takes")


def two_groups():
    groups = {"groups": [[2, 1], [3]]}
    return stage(
        [[14, 30], [16, 30], [18, 30], [20, 30]], flag=(16, 1), attack=groups, areas=(3, 3)
    )


def test_each_group_steers_by_the_areas_of_its_first_boat_and_a_loner_by_none():
    rows = np.zeros((4, 5 + 9), int)
    rows[:, 4], rows[:, 5 + 4] = -50, [0, 40, 40, 40]
    rows[1, 5 + 5] = rows[2, 5 + 3] = 40
    _, boats = history(two_groups(), rows)
    assert (boats.x[:, :2].min(axis=0) < 11).all()
    assert boats.x[:, 2].max() > 21
    assert 15.9 < boats.x[:, 3].min() <= boats.x[:, 3].max() <= 20


@pytest.mark.parametrize("seed", range(8))
def test_the_route_is_the_cheapest_over_shore_and_areas(seed):
    game, (weights,) = random_stage(seed, land=True, ground=True)
    mover, entities = len(weights) - 1, game.scenario.boat_count + 1
    weights[mover, entities - 1] = -50
    ground_alone = start(game, weights * (np.arange(weights.shape[1]) >= entities))
    match = start(game, weights)
    match.advance(0), ground_alone.advance(0)
    floor = min(influence_map(ground_alone, mover).min(), 0)
    cost = 10 + np.maximum(influence_map(match, mover) - floor, 0)
    cost[~water_grid(game.rules.chart)] = np.inf
    match.advance(1)
    nodes = match.battle.routes[mover, : match.battle.boats[mover].route_length]
    cells = np.stack(np.divmod(nodes, game.rules.chart.stride), axis=1) - 1
    assert path_cost(cost, cells) == pytest.approx(dijkstra(cost, cells[0])[tuple(cells[-1])])


@pytest.mark.parametrize("name", ["flag/islands", "flag/pincer", "flag/leader"])
def test_a_genome_and_its_file_play_the_same_games(name):
    game = open_scenario(name)
    genomes = game.family.problem(0, 0).spaces[0].sample(np.random.default_rng(0), 6)
    seeds = np.arange(6, dtype=np.uint64)
    trained = game.family.play(Matches((Lineup(genomes, np.arange(6)),), seeds), [], 1)
    for genome, seed, outcome in zip(genomes, seeds[:, None], trained, strict=True):
        player = game.family.read(game.family.document(genome, 0), "file", 0)
        assert game.play([player], seed, 1)[0] == outcome


def test_both_sides_evolve_with_land_and_groups(tmp_path):
    path = tmp_path / "both.toml"
    path.write_text(
        'game = "flag"\nflag = [3, 0]\nland = ["....", ".#..", "....", "...."]\ntime_limit = 5\n'
        "[attackers]\nat = [[0, 3]]\n[defenders]\nat = [[3, 1], [2, 0]]\nmoves = true\n"
        "groups = [[2]]\n"
    )
    run = searoom.evolve(path, games=400, out=tmp_path / "run", progress=False).run
    assert searoom.match(path, run, games=3).games == 3
    assert (run / "champion.json").read_text().count('"areas"') == 1


def test_the_outcome_says_where_the_foremost_boat_crossed_the_line():
    game = stage([[12, 27]], [[4, 12], [20, 12]], flag=(12, 2), defence={"damage": 0})
    crossings = [history(game, [0, 0, 0, flag])[0].outcome for flag in (-50, 0)]
    assert [one[["crossing_x", "crossing_y"]].item() for one in crossings] == [(12, 12), (-1, -1)]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"attack": {"leader": 3}}, "attackers.leader: there is no boat 3"),
        ({"attack": {"leader": 0}}, "count from 1 to 2"),
        ({"attack": {"leader": True}}, "not true or false"),
        ({"attack": {"groups": [[1], [2, 1]]}}, "boat 1 is listed twice"),
        ({"attack": {"groups": [[1], []]}}, "a group is empty"),
        ({"attack": {"groups": [1, 2]}}, r"groups\[1\]: should be a list"),
        ({"defence": {"groups": [[1]]}}, "moves = true"),
        ({"defence": {"leader": 1}}, 'unknown key "leader"'),
        ({"areas": (17, 1)}, "areas"),
    ],
)
def test_a_bad_chain_of_command_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        stage([[1, 1], [2, 2]], [[9, 9]], **keys)


@pytest.mark.parametrize(
    ("groups", "message"),
    [([{"areas": [[0]]}], "has 1, but"), ([{"areas": [[0] * 3] * 2}] * 2, "3 rows of 3")],
)
def test_a_file_with_other_groups_is_refused(groups, message):
    boats = [{"attackers": [0] * 4, "defenders": [], "flag": -1}] * 4
    with pytest.raises(InputError, match=message):
        two_groups().family.read({"game": "flag", "boats": boats, "groups": groups}, "file", 0)
