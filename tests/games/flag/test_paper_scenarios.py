"""What the tactics paper says of its game, held against the scenarios that bear its name."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from searoom._seeds import game_seeds
from searoom.arena.registry import open_scenario
from searoom.games.flag.game import FlagGame

from oracles import dijkstra
from staging import factory, history

NAMES = "1", "2", "3", "nine", "leader", "duel"
FINENESS = 4  # points to a cell, where ranges are drawn


def paper(name, *, boats=None, guns=None, damage=None, wary=False):
    """Return a scenario, with only some attackers or defenders, or other boats on both sides.

    The statements are about the guns. A `wary` boat goes far out of its way to meet the fewest.
    """
    table = open_scenario(f"flag/paper-{name}").document()
    for side, kept in (("attackers", boats), ("defenders", guns)):
        table[side]["at"] = [table[side]["at"][n] for n in kept or range(len(table[side]["at"]))]
        table[side]["damage"] = damage or table[side]["damage"]
    if wary:
        table["paths"] = {"open_water": 1}
    return FlagGame.load(table, Path("paper.toml"))


def alone(game, fear=0):
    """Send the only boat to the flag. Return whether it arrives, and where and how it ends."""
    match, boats = history(game, [0, *[fear] * len(game.scenario.defenders.at), -50])
    return match.outcome["winner"].item() == 0, boats[-1, 0]


def play(game, player):
    return game.play([game.builtin_player(player, 0)], game_seeds(0, "test", 0, 300), 1)


def ranges(game):
    """Return `[defender, row, column]`: the points that each can hit, out to the map's edges."""
    axis = np.arange(32 * FINENESS + 1) / FINENESS - 0.5
    defenders = game.scenario.defenders
    return np.array([np.hypot(axis - x, axis[:, None] - y) <= 4 for x, y in defenders.at])


def ends(game):
    points = game.scenario.attackers.at[0], game.scenario.flag
    return [(round((y + 0.5) * FINENESS), round((x + 0.5) * FINENESS)) for x, y in points]


def can_pass_meeting_only(game, guns):
    waters, _ = ndimage.label(~np.delete(ranges(game), guns, axis=0).any(axis=0))
    start, flag = ends(game)
    return waters[start] == waters[flag]


def least_damage(game):
    """Return what a lone boat takes at full speed, on the best of all routes."""
    start, flag = ends(game)
    cells_under_fire = dijkstra(ranges(game).sum(axis=0) + 1e-9, start)[flag] / FINENESS
    return cells_under_fire / game.scenario.attackers.speed * game.scenario.defenders.damage


def survives_a_straight_dart(damage=None):
    arrives, boat = alone(paper("1", boats=[4], damage=damage))
    return arrives and boat.health < 100


def flank_with_its_second_gun_busy():
    return paper("2", guns=[0, *range(2, 8)])


@pytest.mark.parametrize("name", NAMES)
def test_both_sides_have_the_same_boat_in_every_scenario(name):
    first, scenario = paper("1").scenario, paper(name).scenario
    keys = "health", "damage", "range", "speed", "acceleration", "turn_rate"
    for fleet, key in itertools.product((scenario.attackers, scenario.defenders), keys):
        assert getattr(fleet, key) == getattr(first.attackers, key)
    assert (len(scenario.attackers.at), first.attackers.range) == (5, 4)
    assert scenario.time_limit == (90 if name == "duel" else 50)


def test_the_variants_differ_from_their_scenarios_as_the_paper_says():
    first, third, nine, leader, duel = (paper(name).scenario for name in ("1", *NAMES[2:]))
    assert len(nine.defenders.at) == 9
    assert len({round(x - y) for x, y in nine.defenders.at}) == 2
    assert (leader.defenders, leader.attackers.leader) == (third.defenders, 1)
    assert 0 < leader.attackers.drift_speed < leader.attackers.speed / 2
    assert duel.defenders.at == first.defenders.at
    assert (duel.defenders.moves, duel.paths.replan_distance) == (True, 0)


def test_in_scenario_1_a_lone_boat_survives_a_dart_and_can_skirt_the_edge():
    assert survives_a_straight_dart()
    arrives, boat = alone(paper("1", boats=[4], wary=True), fear=50)
    assert arrives
    assert boat.health > alone(paper("1", boats=[4]))[1].health + 30


def test_in_scenario_2_two_guns_cover_the_flank_and_three_or_more_all_else():
    game = paper("2")
    few = [guns for count in (0, 1, 2) for guns in itertools.combinations(range(8), count)]
    assert [guns for guns in few if can_pass_meeting_only(game, list(guns))] == [(0, 1)]


def test_in_scenario_2_a_lone_boat_sinks_even_on_the_flank_but_survives_one_gun():
    arrives, wreck = alone(paper("2", boats=[0], wary=True), fear=50)
    assert not arrives
    assert wreck.y < 1
    assert 0 < least_damage(flank_with_its_second_gun_busy()) < 100 < least_damage(paper("2"))


def test_in_scenario_3_a_boat_that_passes_the_first_row_is_sunk_by_the_second():
    assert len(paper("3").scenario.defenders.at) == 13
    assert least_damage(paper("3", guns=range(7))) < 100 < least_damage(paper("3"))


def test_scenario_3_stops_the_pairs_that_dart_through_scenario_2():
    assert play(paper("2", boats=[3, 4]), "skirt")["winner"].min() == 0
    for player in ("rush", "skirt", "convoy"):
        assert play(paper("3", boats=[3, 4]), player)["winner"].mean() > 0.98


@pytest.mark.parametrize("player", ["rush", "skirt"])
def test_each_scenario_is_harder_than_the_last(player):
    first, second, third = (play(paper(name), player) for name in "123")
    assert first["winner"].mean() <= second["winner"].mean() < third["winner"].mean()


def test_in_scenario_3_four_boats_can_sink_three_defenders_and_win_for_the_loss_of_one():
    games = play(paper("3", boats=[1, 2, 3, 4]), "convoy")
    is_as_in_figure_7 = (games["attackers_left"] == 3) & (games["defenders_left"] <= 10)
    assert (games["winner"][is_as_in_figure_7] == 0).any()


@pytest.mark.parametrize("name", ["2", "3"])
def test_no_weights_take_a_lone_boat_through(name):
    random, start = np.random.default_rng(0), np.zeros(1, np.uint64)
    for game in (paper(name, boats=[boat]) for boat in range(5)):
        tactics = random.integers(-20, 51, (200, 1, game.scenario.column_count))
        tactics[:, :, 0], tactics[:, :, -1] = 0, -50
        assert all(game.play([factory(rows)], start, 0)["winner"] == 1 for rows in tactics)


def test_the_damage_is_the_middle_of_what_the_statements_allow():
    chosen = paper("1").scenario.attackers.damage
    deadly = min(least_damage(paper(name)) for name in "23") / chosen
    passable = least_damage(flank_with_its_second_gun_busy()) / chosen
    allowed = [
        damage
        for damage in range(1, 31)
        if passable * damage < 100 < deadly * damage and survives_a_straight_dart(damage)
    ]
    assert allowed == [chosen - 1, chosen, chosen + 1]
