"""`micro`, and a Python player, on levels."""

import numpy as np
import pytest

from searoom.arena.match import PlayerFactory, play
from searoom.games.flag.dangers import Dangers
from searoom.games.flag.pilots import FLOCK, FlagMicro
from searoom.jit import columns
from searoom.micro import Tactics

from staging import stage

SEEDS = np.arange(4, dtype=np.uint64)
# A tower at (4, 5) sees over its own island, and not past the reef at x = 9.
ISLAND = ["." * 16] * 3 + ["...###...#......"] * 5 + ["." * 16] * 3


def outcomes(game, name="veteran"):
    return game.play([game.builtin_player(name, 0)], SEEDS, 1)


def first_views(game, seat=0):
    """Return each pilot's stride and the units that it sees, at the first decision."""
    player, found = FlagMicro(game).player(FLOCK), []

    def note(situation, count):
        for asker in columns(situation.askers)[:count]:
            found.append(
                (asker["stride"], columns(situation.units)[asker["first"] : asker["stop"]])
            )

    player.on_decision = note
    player.act(game.start(0, 0).observe(seat))
    return found


def voyage(game, tactics=FLOCK):
    """Return the entities at each second, and the outcome."""
    match, player, seen = game.start(0, 0), FlagMicro(game).player(tactics), []
    while not match.over:
        view = match.observe(0)
        seen.append(view.entities)
        match.give(0, player.act(view))
        match.advance(10)
    return np.array(seen), match.outcome[0]


def cover(game):
    view = game.start(0, 0).observe(0)
    foes = view.entities[game.scenario.attackers.count : game.scenario.boat_count]
    poses = np.column_stack([foes[key] for key in ("x", "y", "heading_x", "heading_y")])
    return Dangers(game.scenario, 0, view.terrain).cover(poses, foes["alive"])


def test_each_boat_is_seen_with_its_own_capabilities():
    types = {
        "scout": {"speed": 2, "health": 30, "damage": 5, "arc": 180},
        "mortar": {"damage": 7, "min_range": 2, "splash": 1.5},
    }
    game = stage(
        [[10, 10]],
        attack={"boats": [{"type": "scout", "at": [10, 12], "facing": 180}]},
        defence={"boats": [{"type": "mortar", "at": [11, 9]}]},
        types=types,
    )
    (stride, view), (scouts_stride, scouts_view) = first_views(game)
    assert (stride, scouts_stride) == pytest.approx((1.8, 3))
    fields = ["full_health", "damage", "min_range", "splash", "arc_limit"]
    assert view[fields].tolist() == [(100, 20, 0, 0, 0), (30, 5, 0, 0, 1), (100, 7, 2, 1.5, 0)]
    assert (view["can_be_hit"][2], scouts_view["can_be_hit"][2]) == (True, False)


def test_a_tower_is_seen_and_feared_over_its_own_land_only():
    defence = {"on_land": True, "range": 9}
    game = stage([[7, 5], [11, 5]], [[4, 5]], flag=(15, 0), land=ISLAND, defence=defence)
    assert [view["is_foe"].sum() for _, view in first_views(game)] == [1, 0]
    assert cover(game)[5, [1, 7, 11]].tolist() == [1, 1, 0]


def test_a_route_fears_each_gun_by_its_own_range_least_range_arc_and_damage():
    types = {
        "mortar": {"range": 8, "min_range": 3, "arc": 90, "damage": 60},
        "decoy": {"damage": 0},
    }
    boats = [{"type": "mortar", "at": [16, 10], "facing": 180}, {"type": "decoy", "at": [3, 20]}]
    guns = cover(stage([[16, 30]], [[28, 20], [3, 3]], defence={"boats": boats}, types=types))
    assert guns[[5, 11, 14, 18, 20], 16].tolist() == [0, 0, 3, 3, 0]
    assert guns[20, [3, 22, 25]].tolist() == [0, 0, 1]


def test_a_route_fears_all_of_a_patrol_and_of_a_sweep():
    boats = [
        {"at": [4, 5], "patrol": [[4, 5], [26, 5]]},
        {"at": [16, 20], "facing": 180, "sweep": 180},
    ]
    guns = cover(stage([[16, 30]], defence={"boats": boats, "arc": 60}))
    assert guns[5, 4:27].all()
    assert guns[[23, 20, 17], [16, 19, 16]].tolist() == [0.25, 0.25, 0]


@pytest.mark.parametrize("name", ["recruit", "veteran"])
def test_boats_go_on_to_the_next_flag(name):
    keys = {"flags": [[4, 4], [28, 20]], "goal": {"take": "all"}, "time_limit": 120}
    assert outcomes(stage([[16, 28], [18, 28]], **keys), name)["flags_taken"].tolist() == [3] * 4


def test_boats_make_for_the_nearest_flag_if_any_will_do():
    ends = outcomes(stage([[4, 28], [6, 28]], flags=[[4, 18]], time_limit=16))
    assert (ends["winner"] == 0).all()


@pytest.mark.parametrize(("seconds", "parts"), [(32, True), (90, False)])
def test_a_fleet_parts_only_if_it_has_no_time_for_a_tour(seconds, parts):
    keys = {"flags": [[2, 6]], "goal": {"take": "all"}, "time_limit": seconds}
    seen, outcome = voyage(stage([[15, 28], [17, 28]], flag=(30, 6), **keys))
    assert outcome["winner"] == 0
    assert (np.ptp(seen["x"][:, :2], axis=1).max() > 10) == parts


def test_escorts_keep_just_ahead_of_a_slow_freighter():
    attack = {"boats": [{"type": "freighter", "at": [16, 28]}]}
    keys = {"types": {"freighter": {"speed": 0.5}}, "goal": {"escort": 3}, "time_limit": 90}
    game = stage([[14, 29], [18, 29]], flag=(16, 2), attack=attack, **keys)
    seen, outcome = voyage(game, Tactics({"to goal": -1}))
    assert outcome["winner"] == 0
    leads = seen["y"][15:40, 2:3] - seen["y"][15:40, :2]
    assert 0 < leads.min() < leads.max() < 6


@pytest.mark.parametrize("stealth", [None, 0.5])
def test_an_unarmed_lookout_is_a_threat_only_where_stealth_is_the_goal(stealth):
    keys = {"defence": {"damage": 0, "range": 6}, "goal": {"stealth_seconds": stealth}}
    game = stage([[16, 26]], [[16, 16]], flag=(16, 2), **keys)
    ((_, view),) = first_views(game)
    assert view["damage"][1] == (200 if stealth else 0)
    assert (outcomes(game, "recruit")["winner"] == 0).all()


def test_an_unarmed_boat_does_not_stop_to_fire():
    game = stage([[16, 18]], [[16, 16]], attack={"damage": 0}, defence={"damage": 0, "arc": 90})
    assert voyage(game, Tactics(FLOCK.genes | {"fire": 4}))[1]["winner"] == 0


def test_a_player_that_minds_a_crowd_loses_less_to_splash():
    defence = {"splash": 2, "damage": 5, "range": 30, "health": 1e5}
    game = stage([[15, 28], [16, 28], [17, 28]], [[16, 0]], flag=(16, 6), defence=defence)
    wary = Tactics(FLOCK.genes | {"crowd": -4, "crowd radius": 0, "to friends": -0.5})
    heedless = Tactics(wary.genes | {"crowd": 0})
    lost = [300 - voyage(game, tactics)[1]["attacker_health"] for tactics in (wary, heedless)]
    assert lost[0] < 0.7 * lost[1]


@pytest.mark.parametrize("movers", [[], [[20, 8]]])
def test_guards_among_moving_defenders_keep_their_orders(movers):
    defence = {"moves": True, "boats": [{"at": [4, 10], "patrol": [[4, 10], [4, 20]]}]}
    game = stage([[28, 30]], movers, defence=defence, time_limit=30)
    assert len(first_views(game, 1)) == len(movers)
    replay = game.record([game.builtin_player("veteran", seat) for seat in (0, 1)], 0, 0)
    assert max(replay.pieces[1 + len(movers)].y) > 18
    choices = [choice for layer in replay.choices if layer.side for choice in layer.choices]
    assert {choice.unit for choice in choices} == ({1} if movers else set())


def test_a_python_player_can_read_the_level():
    views = []

    class Still:
        def act(self, view):
            views.append(view)

    defence = {"boats": [{"at": [10, 13], "sweep": 10}], "damage": 0, "arc": 200, "min_range": 1}
    goal = {"escort": 2, "stealth_seconds": 2.5}
    game = stage([[10, 10], [1, 1]], defence=defence, attack={"damage": 0}, goal=goal)
    play(game.start(0, 0), [PlayerFactory("still", Still)])
    assert [view.seen_seconds for view in views] == [0, 1, 2]
    assert (views[0].goal.take, views[0].goal.stealth_seconds) == ("any", 2.5)
    rows = views[0].capabilities[["arc", "min_range", "is_guard", "takes_flags"]].tolist()
    assert rows == [(360, 0, 0, 0), (360, 0, 0, 1), (200, 1, 1, 0), (0, 0, 0, 0)]


def test_the_replay_of_a_boat_that_can_barely_move_has_only_finite_scores():
    game = stage([[8, 8]], [[10, 8]], attack={"speed": 5e-324}, time_limit=2)
    choices = game.record([game.builtin_player("veteran", 0)], 0, 0).choices[0].choices
    assert np.isfinite([choice.move_scores.totals for choice in choices]).all()
