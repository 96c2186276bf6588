"""The scripted player under the frontier's rules. `playthrough.txt` holds its classic games."""

import math

import numpy as np
import pytest

from searoom.arena.match import PlayerFactory, wins
from searoom.arena.registry import open_scenario
from searoom.games.lagoon.scripted import abilities, army, forward, scouts, yards
from searoom.games.lagoon.scripted.player import CLASSIC, FRONTIER, Scripted
from searoom.games.lagoon.scripted.turn import Knowledge, Turn
from searoom.games.lagoon.scripted.waters import Waters

from fleets import lagoon, tell
from frontiers import STRAIT, frontier, obeys, piece, places, sees, staged, wait

CHANNEL = (29.5, 10)


def following(*rules):
    return Scripted(FRONTIER._replace(rules=rules))


def play(match, player, seconds):
    """It plays the first seat."""
    for _ in range(round(seconds / 1.5)):
        if not match.over:
            if (orders := player.act(match.observe(0))) is not None:
                match.give(0, orders)
            wait(match, 1.5)
    assert match.outcome["refused_orders"][0, 0] == 0


def made(match, name):
    return match.outcome["made"][0, 0, match.observe(0).kinds.index(name)]


def own(match, name):
    view = match.observe(0)
    return view.entities[places(view, name, 0)]


def remembered(match, knowledge):
    turn = Turn(match.observe(0), knowledge)
    things = turn.things[turn.enemy & turn.things["hidden"]]
    return {turn.view.kinds[one["kind"]]: (round(one["x"]), round(one["y"])) for one in things}


def test_it_remembers_a_ship_for_a_while_and_a_building_until_it_sees_it_gone():
    match = staged([("scout", 38, 10)], [("barge", 47, 6), ("laboratory", 47, 14)])
    knowledge = Knowledge(match.observe(0))
    assert remembered(match, knowledge) == {"headquarters": (56, 10)}
    tell(match, 0).move(1, (10, 10))
    wait(match, 15)
    assert remembered(match, knowledge)["barge"] == (47, 6)
    piece(match, 1, 2).harm = 1e6
    wait(match, 30)
    assert remembered(match, knowledge) == {"headquarters": (56, 10), "laboratory": (47, 14)}
    tell(match, 0).move(1, (38, 10))
    wait(match, 20)
    assert remembered(match, knowledge) == {"headquarters": (56, 10)}


def test_it_searches_out_a_base_that_is_not_opposite_its_own():
    game = frontier(land=[row + "." * 20 for row in STRAIT], bases=[(3, 10), (40, 2)])
    match = staged([("destroyer", 8, y) for y in range(4, 18, 2)], game=game)
    play(match, following(army.send_army), 300)
    assert match.outcome["destroyed"][0].tolist() == [0, 1]


def test_a_scout_takes_a_point_and_keeps_from_the_next_while_it_remembers_guns_there():
    match = staged([("scout", 10, 5)], [("frigate", 41, 17), ("frigate", 41, 15)])
    play(match, following(scouts.flee, scouts.take_points, army.send_army), 45)
    assert match.outcome["points_held"][0, 0] == 1
    assert own(match, "scout")["health"].tolist() == [70]


def test_a_spotter_lets_long_guns_fire_from_beyond_their_sight():
    blue = [("scout", 8, 18), *[("gunboat", 14, y) for y in (4, 5.5, 7, 8.5)]]
    harms = []
    for rules in ((), (scouts.spot_for_army,)):
        match = staged(blue, [("laboratory", 21, 6)])
        play(match, following(*rules), 15)
        harms.append(500 - piece(match, 1).health)
    assert harms == [0, 500]


def test_it_buys_an_upgrade_only_for_a_fleet_that_gains_enough():
    upgrades = []
    for count in (1, 6):
        match = staged([("laboratory", 3, 3), *[("gunboat", 10, 2 * y) for y in range(count)]])
        play(match, following(yards.research), 15)
        upgrades.append(made(match, "gunnery"))
    assert upgrades == [0, 1]


def test_it_unlocks_a_better_ship_and_trains_it():
    game = frontier({"ships": {"cruiser": {"health": 1e5}}})
    works = [("laboratory", 3, 3), ("advanced_shipyard", 8, 3), ("frigate", 12, 12)]
    match = staged(works, game=game)
    play(match, following(yards.research, yards.train_warships), 60)
    assert made(match, "hulls") == 1
    assert made(match, "cruiser") > 0


def test_a_passing_ship_lays_a_boom_that_keeps_a_raider_out():
    held = []
    for rules in ((), (forward.close_channels,)):
        match = staged([("shipyard", 3, 3), ("barge", 26, 10)], [("scout", 50, 10)])
        player = following(*rules)
        play(match, player, 9)
        tell(match, 0).move(2, (5, 18))
        tell(match, 1).move(1, (20, 3))
        wait(match, 45)
        held.append(match.outcome["points_held"][0, 1])
    assert held == [1, 0]
    (boom,) = own(match, "boom")
    assert math.dist((boom["x"], boom["y"]), CHANNEL) < 2


@pytest.mark.parametrize(("ship", "breaks"), [("scout", False), ("frigate", True)])
def test_warships_break_the_enemys_boom_and_a_scout_gives_it_up(ship, breaks):
    match = staged([(ship, 10, 10)], [("barge", 33, 10)])
    assert obeys(match, 1, "build", 0, "boom", CHANNEL)
    tell(match, 1).move(1, (52, 2))
    wait(match, 9)
    rules = (army.send_army,) if breaks else (scouts.take_points,)
    play(match, following(*rules), 120)
    assert match.outcome["points_held"][0, 0] == 1 + breaks
    assert piece(match, 1, 2).alive != breaks


def test_its_barrage_falls_on_the_crowd_and_is_kept_from_a_lone_ship():
    crowd = [("barge", 21, y) for y in (3, 4.5, 6)]
    blue = [("flagship", 14, 8), ("scout", 10, 10)]
    match = staged(blue, [("barge", 18, 16), *crowd])
    play(match, following(abilities.use_abilities), 6)
    assert [piece(match, 1, number).health for number in range(1, 5)] == [1000, 900, 900, 900]
    match = staged(blue, [("barge", 18, 16)])
    play(match, following(abilities.use_abilities), 6)
    assert sees(match, 0, "barge")
    assert made(match, "barrage") == 0


def test_its_smoke_spares_ships_that_are_under_fire():
    game = frontier({"ships": {"gunboat": {"sight": 9}}, "abilities": {"barrage": {"used_by": []}}})
    blue = [("flagship", 16, 10), ("barge", 16, 12), ("scout", 12, 11)]
    losses = []
    for rules in ((), (abilities.use_abilities,)):
        match = staged(blue, [("gunboat", 22.5, y) for y in (9, 11, 13)], game)
        play(match, following(*rules), 3)
        losses.append(2000 - piece(match, 0, 1).health - piece(match, 0, 2).health)
    assert losses[1] < losses[0] / 4


def test_it_repairs_ships_only_once_they_are_damaged():
    match = staged([("flagship", 12, 10), ("barge", 18, 10), ("barge", 18, 12)])
    player = following(abilities.use_abilities)
    play(match, player, 3)
    assert made(match, "repair") == 0
    piece(match, 0, 2).health = piece(match, 0, 3).health = 500
    play(match, player, 9)
    assert own(match, "barge")["health"].tolist() == [540, 540]


def test_it_replaces_a_lost_flagship():
    match = staged([("shipyard", 3, 3), ("shipyard", 8, 3), ("flagship", 12, 10)])
    piece(match, 0, 3).harm = 1e6
    play(match, following(yards.train_heroes), 21)
    assert len(own(match, "flagship")) == made(match, "flagship") == 1


@pytest.mark.parametrize(
    ("rule", "name"), [(forward.fortify, "turret"), (forward.found_base, "headquarters")]
)
def test_it_builds_a_gun_by_a_far_point_in_reach_of_a_ship_alone(rule, name):
    game = frontier({"ships": {"barge": {"captures": False}}}, points=[(36, 17)], time_limit=900)
    works = [("generator", 3, 3), ("advanced_shipyard", 8, 3)]
    match = staged([*works, ("barge", 36, 15)], game=game)
    wait(match, forward.FORT_TIME)
    play(match, following(rule), 105)
    gun = own(match, name)[-1]
    assert gun["progress"] == 1
    assert math.dist((gun["x"], gun["y"]), (36, 17)) <= forward.GUARDED


def test_both_corners_find_the_same_channels():
    game = open_scenario("lagoon/frontier")
    terrain = game.start(0, 0).observe(0).terrain
    first, second = (Waters(terrain).channels(8.0, np.array(base)) for base in game.scenario.bases)
    assert len(first) > 4
    assert np.allclose(first + second, np.array(terrain.shape[::-1]) - 1)


def games(game, rival, count):
    """Return the outcomes of `scripted` against a rival, and its seat in each."""
    players = [game.builtin_player("scripted", 0), rival]
    for seed in range(count):
        seat = seed % 2
        yield game.play(players[:: 1 - 2 * seat], np.array([seed], np.uint64), 1.0), seat


@pytest.mark.parametrize("scenario", ["lagoon/frontier", "lagoon/frontier-1"])
def test_it_beats_its_classic_rules_with_every_feature(scenario):
    game = open_scenario(scenario)
    played = list(games(game, PlayerFactory("classic", lambda: Scripted(CLASSIC)), 2))
    assert [wins(outcome, seat)[0] for outcome, seat in played] == [1, 1]
    assert not any(outcome["refused_orders"][0, seat] for outcome, seat in played)
    counts = sum(outcome["made"][0, seat] for outcome, seat in played)
    used = {name for name, count in zip(game.catalogue.names, counts, strict=False) if count}
    assert used >= {"boom", "turret", "gunnery", "barrage", "smoke", "repair"}


LABORATORY = {"cost": {"oil": 50}, "build_time": 4, "built_by": "headquarters", "radius": 0.5}
LABORATORY |= {"health": 500, "armour": "structure"}
SOME_FEATURES = {
    "fog": {"fog": True},
    "booms": {"changes": {"buildings": {"boom": LABORATORY | {"span": 8}}}},
    "forward building": {"changes": {"ships": {"scout": {"build_reach": 5}}}},
    "a yard behind research": {
        "changes": {
            "buildings": {"laboratory": LABORATORY, "shipyard": {"requires": "docks"}},
            "research": {"docks": {"cost": {"oil": 50}, "build_time": 5, "built_by": "laboratory"}},
        }
    },
    "an ability of a building": {
        "changes": {
            "abilities": {
                "salvo": {"used_by": "headquarters", "cooldown": 9, "range": 99, "radius": 5}
                | {"duration": 1, "damage": 30, "cost": {"power": 5}}
            }
        }
    },
}


@pytest.mark.parametrize("feature", SOME_FEATURES)
def test_it_plays_a_classic_catalogue_with_one_feature_added(feature):
    keys = {"size": None, "land": STRAIT, "bases": [(3, 10)], "points": [(20, 3), (14, 18)]}
    game = lagoon(**keys, mirror=True, time_limit=180, **SOME_FEATURES[feature])
    ((outcome, _),) = games(game, PlayerFactory("idle", following), 1)
    assert outcome["points_held"][0, 0] >= 3
    assert outcome["army_built"][0, 0] > 1000
    assert outcome["refused_orders"][0, 0] == 0
