"""Stations, in a game and in a tactic's file, and the tactics that they make possible."""

import json
import math

import numpy as np
import pytest

import searoom
from searoom.errors import InputError
from searoom.games.flag.methods import variation

from staging import factory, history, random_level, stage, watch

PATROL = {"at": [2, 10], "patrol": [[2, 10], [30, 10]]}
HARMLESS = {"attack": {"damage": 0}, "defence": {"damage": 0, "boats": [PATROL]}}


def genes(game, *stations):
    """Return the tactic in which each boat keeps these stations, and then makes for the flag."""
    sides = {side: [0] * getattr(game.scenario, side).count for side in ("attackers", "defenders")}
    boats = [sides | {"flag": -50, "stations": own} for own in stations]
    return game.family.genome({"game": "flag", "boats": boats}, "tactic.json", 0)


def story(game, *stations):
    return watch(game, genes(game, *stations)).plans


def test_a_boat_waits_at_its_station_until_the_moment():
    game = stage([[8, 27]], time_limit=100, **HARMLESS)
    boat = history(game, genes(game, [{"at": [20, 27], "until": 30}]))[1][:, 0]
    assert math.dist((boat[299].x, boat[299].y), (20, 27)) < 0.5
    assert boat[299].speed == 0 < boat[300].speed + boat[310].speed
    plans = story(game, [{"at": [20, 27], "until": 30}])
    assert plans.summaries["boat 1"].startswith("wait at [20, 27] until 30 s, then the flag (takes")
    assert plans.named["biding time"] == "boat 1 waits for its moment"


def test_a_boat_goes_by_stations_at_which_it_need_not_wait():
    game, stations = stage([[8, 27]], **HARMLESS), [{"at": [18, 27]}, {"at": [26, 20]}]
    match, boats = history(game, genes(game, stations))
    assert boats.speed[30:, 0].min() == pytest.approx(0.12)
    assert match.outcome["winner"] == 0
    assert story(game, stations).summaries["boat 1"].startswith("go by [18, 27], then go by [26,")


@pytest.mark.parametrize(
    ("keys", "x", "words"),
    [({"nearer_than": 10}, 16, "is within 10"), ({"farther_than": 17}, 2, "is over 17")],
)
def test_a_boat_waits_for_its_cue(keys, x, words):
    game = stage([[x, 18]], time_limit=100, **HARMLESS)
    stations = [{"cue": "Defender 1", **keys}]
    boats = history(game, genes(game, stations))[1]
    moment = boats[(boats.speed[:, 0] > 0).argmax()]
    gap = math.dist((moment[0].x, moment[0].y), (moment[1].x, moment[1].y))
    assert gap == pytest.approx(*keys.values(), abs=0.7)
    assert words in story(game, stations).summaries["boat 1"]


@pytest.mark.parametrize("distance", [{}, {"farther_than": 25}, {"nearer_than": 1}])
def test_a_boat_waits_for_its_cue_to_sink(distance):
    game = stage([[8, 27], [20, 20]], [[22, 20]], defence={"damage": 0}, goal={"escort": 1})
    stations = [{"cue": "defender 1", **distance}], [{"until": 50}]
    boats = history(game, genes(game, *stations))[1]
    assert 0 <= (boats.speed[:, 0] > 0).argmax() - boats.afloat[:, 2].argmin() <= 5
    assert story(game, *stations).summaries["boat 1"].startswith("wait until defender 1 sinks")


def test_a_station_on_land_is_the_nearest_water():
    land = ["..........", "......####", "......####", "......####"]
    game = stage([[0, 3]], flag=(9, 0), land=land, goal={"escort": 1})
    (stop,) = story(game, [{"at": [6, 3], "until": 20}]).profiles[0].plan.stops
    assert (stop.x, stop.y) == (5, 3)


@pytest.mark.parametrize("seed", range(10))
def test_any_genes_play_as_their_file_does(seed):
    game, (rows,) = random_level(seed)
    rows[:, game.scenario.station_columns] = np.random.default_rng(seed).integers(-50, 51, 12)
    document = json.loads(json.dumps(game.family.document(rows, 0)))
    seeds, read = np.arange(3, dtype=np.uint64), game.family.read(document, "file", 0)
    assert game.play([read], seeds, 1).tolist() == game.play([factory(rows)], seeds, 1).tolist()
    assert game.family.document(read.make().weights, 0) == document


@pytest.mark.parametrize(
    ("station", "message"),
    [
        ({"at": [40, 2]}, r"stations\[1\].at: \[40, 2\] is off the map"),
        ({"cue": "defendr 1"}, 'Did you mean "defender 1"'),
        ({"cue": "boat 1"}, "cannot wait for itself"),
        ({"nearer_than": 3}, "a distance but no cue"),
        ({"cue": "defender 1", "nearer_than": 3, "farther_than": 5}, "Keep one"),
        ({"untill": 3}, 'Did you mean "until"'),
    ],
)
def test_a_wrong_station_is_named(station, message):
    with pytest.raises(InputError, match=message):
        genes(stage([[8, 27]], **HARMLESS), [station])


def test_stations_are_refused_where_they_would_be_lost():
    with pytest.raises(InputError, match="no boat has stations"):
        genes(stage([[8, 27]]), [{"until": 3}])


@pytest.mark.parametrize("count", [0, 1, 200])
def test_founders_and_children_keep_to_the_genes_range(count):
    scenario, random = random_level(1)[0].scenario, np.random.default_rng(0)
    teams = variation(scenario).founders(random, count)
    for _ in range(20):
        parents, before = teams, teams.copy()
        teams = variation(scenario).children(random, parents, parents[::-1])
        assert np.array_equal(parents, before)
    assert teams.shape == (count, scenario.attackers.count, scenario.column_count)
    assert teams.dtype == np.int8
    assert np.abs(teams).max(initial=0) <= 50


def test_a_lure_is_named_and_a_guard_that_stays_is_not():
    guard = {"at": [16, 12], "chase": 6, "leash": 12}
    keys = {"attack": {"damage": 0}, "defence": {"damage": 0, "range": 2, "boats": [guard]}}
    game = stage([[11, 13], [25, 16]], flag=(14, 6), **keys)
    runner = [{"until": 4}, {"at": [17, 12]}]
    named = story(game, [{"at": [1, 16], "until": 50}], runner).named
    assert named["drawing a guard off"] == "boat 1 draws defender 1 out of the way of boat 2"
    game = stage([[1, 30], [25, 16]], flag=(14, 6), **keys)
    assert "drawing a guard off" not in story(game, [{"until": 50}], runner).named


@pytest.mark.parametrize(("until", "slips"), [(0, False), (12, True)])
def test_slipping_past_is_never_being_seen(until, slips):
    game = stage([[14, 22]], flag=(14, 2), **HARMLESS)
    assert ("slipping past" in story(game, [{"until": until}]).named) == slips


@pytest.mark.parametrize(("chase", "slips"), [(1, True), (9, False)])
def test_a_boat_that_is_chased_does_not_slip_past(chase, slips):
    guard = {"at": [12, 10], "facing": 90, "sweep": 4, "chase": chase}
    defence = {"arc": 10, "speed": 0.01, "turn_rate": 0.5, "boats": [guard]}
    game = stage([[20, 10]], flag=(12, 7), attack={"damage": 0}, defence=defence)
    assert ("slipping past" in story(game, []).named) == slips


@pytest.mark.parametrize(("sweep", "slips"), [(20, True), (0, False)])
def test_a_guard_that_would_chase_is_slipped_past_only_if_it_sweeps(sweep, slips):
    guard = {"at": [12, 10], "facing": 90, "sweep": sweep, "chase": 5}
    game = stage([[10, 20]], flag=(10, 2), defence={"arc": 40, "boats": [guard], "health": 1e6})
    assert ("slipping past" in story(game, []).named) == slips


@pytest.mark.parametrize("damage", [0, 1])
def test_a_boat_that_does_no_damage_is_not_said_to_fire(damage):
    keys = {"attack": {"damage": damage}, "defence": {"damage": damage}}
    game = stage([[10, 20]], [[12, 10]], flag=(10, 2), goal={"stealth_seconds": 30}, **keys)
    assert ("dart" in story(game, []).named) == bool(damage)
    summary = watch(game, [[0, -50] + [0] * 13]).plans.summaries["boat 1"]
    assert summary.startswith("attack" if damage else "head for")


@pytest.mark.parametrize(("apart", "is_named"), [(0.5, False), (3, True)])
def test_spreading_out_is_keeping_beyond_the_splash(apart, is_named):
    gun = {"range": 8, "splash": 2, "damage": 1}
    game = stage([[10, 20], [10 + apart, 20]], [[11, 14]], defence=gun)
    assert ("spreading out" in story(game, *[[{"until": 50}]] * 2).named) == is_named


@pytest.mark.parametrize(("facing", "is_named"), [(0, True), (180, False)])
def test_the_blind_side_is_outside_the_arc(facing, is_named):
    gun = {"arc": 90, "damage": 1, "boats": [{"at": [10, 17], "facing": facing}]}
    game = stage([[10, 20]], defence=gun)
    assert ("blind side" in story(game, [{"until": 50}]).named) == is_named


@pytest.mark.parametrize(("second", "is_named"), [([28, 20], True), ([3, 20], False)])
def test_splitting_up_is_taking_flags_far_apart(second, is_named):
    game = stage([[2, 20], second], flag=(2, 10), flags=[[28, 10]], goal={"take": "all"})
    assert ("splitting up" in story(game, [], []).named) == is_named


@pytest.mark.usefixtures("brief_verdicts")
def test_the_default_method_solves_a_level_that_the_rules_lose(tmp_path):
    run = searoom.evolve("flag/escort", games=15_000, out=tmp_path / "run", progress=False)
    champion, *rules = run.verdict.win_rates.values()
    assert champion.rate > 0.5
    assert max(rule.rate for rule in rules) < 0.1
    assert "blind side" in run.verdict.tactics
