"""Types, guards and goals: the rules, each against a slow and obvious statement of it."""

import math

import numpy as np
import pytest

from searoom._seeds import game_seeds
from searoom.arena.match import PlayerFactory
from searoom.errors import InputError
from searoom.games.flag import plans, tracks
from searoom.games.flag.state import CHASING, ON_DUTY
from searoom.games.sea.chart import is_clear, water_grid

from staging import factory, history, influence_map, random_level, stage, start, ticks, watch

SEEDS = game_seeds(0, "test", 0, 6)
UNARMED = {"damage": 0}


def guarded(attackers, *guards, defence=None, **keys):
    return stage(attackers, defence={"boats": list(guards), **(defence or {})}, **keys)


def rush(game):
    return [0] * game.scenario.boat_count + [-50] * len(game.scenario.flag_points)


def idle(game):
    return [0] * game.scenario.entity_count


def off_heading(boat, x, y, heading=None):
    heading = math.atan2(boat.heading_y, boat.heading_x) if heading is None else heading
    return abs((math.degrees(math.atan2(y, x) - heading) + 180) % 360 - 180)


def could_fire(game, can, boat, enemy):
    x, y = enemy.x - boat.x, enemy.y - boat.y
    if not can.min_range <= math.hypot(x, y) <= can.range:
        return False
    if (x or y) and off_heading(boat, x, y) > can.arc / 2:
        return False
    if boat.on_land or enemy.on_land:
        return None  # `test_a_tower_sees...` has that rule
    return is_clear(game.rules.chart, boat.x, boat.y, enemy.x, enemy.y)


@pytest.mark.parametrize("seed", range(8))
def test_each_fires_at_the_closest_that_it_can_and_splash_hits_those_beside(seed):
    game, genes = random_level(seed, moves=seed % 2 == 1)
    cans = [member.can for seat in (0, 1) for member in game.scenario.members(seat)]
    match = start(game, *genes, seed=seed, jitter=1)
    health, shots = np.array([can.health for can in cans]), 0
    for tick, boats in enumerate(ticks(match)):
        afloat, places = health > 0, np.column_stack([boats.x, boats.y])
        for number in np.flatnonzero(afloat):
            gaps, target = np.hypot(*(places - places[number]).T), boats.target[number]
            foes = np.flatnonzero(afloat & (boats.side != boats.side[number]))
            if tick % 9 == 0:
                able = {n: could_fire(game, cans[number], boats[number], boats[n]) for n in foes}
                assert target < 0 or able[target] is not False
                assert all(target >= 0 and gaps[target] <= gaps[n] for n in foes if able[n])
            if target >= 0:
                beside = np.hypot(*(places[foes] - places[target]).T) <= cans[number].splash
                hit = foes[beside] if cans[number].splash else [target]
                health[hit] -= cans[number].damage / 10
                shots += 1
        health[health < 1e-9] = 0
        assert boats.health == pytest.approx(health)
    assert shots


def map_from_nothing(game, match, boats, mover, weights):
    cans = [member.can for seat in (0, 1) for member in game.scenario.members(seat)]
    values = np.zeros(game.scenario.size[::-1])
    for boat, can, weight in zip(boats, cans, weights, strict=False):
        column, row = math.floor(boat.x + 0.5), math.floor(boat.y + 0.5)
        turn = boat.footprint - boat.first_footprint
        heading = math.radians(22.5 * turn - 90) if boat.turns else None
        for y, x in np.ndindex(values.shape) if boat.afloat else ():
            gap = math.hypot(x - column, y - row)
            if gap == 0:
                values[y, x] += weight
            elif boat.side != boats[mover].side and can.min_range <= gap < can.range:
                is_ahead = off_heading(boat, x - column, y - row, heading) <= can.arc / 2
                values[y, x] += is_ahead * weight * (1 - gap / can.range)
    for flag, weight in zip(match.battle.flags, weights[len(boats) :], strict=False):
        values[int(flag.y), int(flag.x)] += weight * (not flag.is_removed)
    return values


@pytest.mark.parametrize("seed", range(6))
def test_maps_follow_each_enemys_range_and_arc_in_the_game_and_in_its_replay(seed):
    game, genes = random_level(seed, moves=seed % 2 == 1)
    for rows in genes:
        rows[:, game.scenario.shore_columns] = 0
    match, replay, compared = start(game, *genes), watch(game, *genes), 0
    for tick, boats in enumerate(ticks(match), start=1):
        for boat in boats[boats.turns & boats.afloat] if tick % 5 == 1 else ():
            turn = math.radians(22.5 * (boat.footprint - boat.first_footprint) - 90)
            slack = 11.25 + math.degrees(boat.turn)
            assert off_heading(boat, math.cos(turn), math.sin(turn)) <= slack + 1e-6
        for mover in np.flatnonzero(boats.keeps_map)[:2] if tick % 40 == 1 else ():
            values = influence_map(match, mover)
            expected = map_from_nothing(game, match, boats, mover, np.concatenate(genes)[mover])
            for other in (expected, tracks.influence_map(replay, mover, tick)):
                assert np.abs(values - other)[values < 1e5].max() < 0.2
            compared += 1
    assert compared


@pytest.mark.parametrize("seed", range(8))
def test_a_level_plays_alike_in_a_batch_in_any_order_and_in_the_match_loop(seed):
    game, genes = random_level(seed, moves=seed % 2 == 0)
    batched = [factory(rows) for rows in genes]
    looped = [PlayerFactory(one.name, one.make, is_users=True) for one in batched]
    game.play([factory(-rows) for rows in genes], SEEDS, 1)
    backward = game.play(batched, SEEDS[::-1].copy(), 1)[::-1]
    assert backward.tolist() == game.play(looped, SEEDS, 1).tolist()
    assert np.isfinite(game.fitness(backward, 0)).all()


@pytest.mark.parametrize("seed", range(12))
def test_a_patrol_visits_its_points_in_turn_through_any_islands(seed):
    scenario = random_level(seed)[0].scenario
    points = scenario.defenders.boats[0].patrol
    keys = {"land": scenario.land, "flag": scenario.flag, "time_limit": 300}
    guard = {"at": points[1], "patrol": points}
    game = guarded(scenario.attackers.at, guard, attack=UNARMED, defence=UNARMED, **keys)
    match = start(game, idle(game), seed=seed, jitter=1)
    match.battle.flags[0].x = -9  # so that no boat takes it by starting there
    boat, wanted, visits = match.battle.boats[-1], 2, 0
    while visits < 6 and not match.over:
        match.advance(2)
        assert water_grid(game.rules.chart)[int(boat.y + 0.5), int(boat.x + 0.5)]
        if math.dist((boat.x, boat.y), points[wanted]) < 1:
            wanted, visits = (wanted + 1) % 3, visits + 1
    assert visits == 6


@pytest.mark.parametrize(("facing", "is_hit"), [(0, 0), (90, 1), (130, 1), (140, 0), (-270, 1)])
def test_facing_is_clockwise_from_up(facing, is_hit):
    game = guarded([[13, 10]], {"at": [10, 10], "facing": facing}, defence={"arc": 90})
    assert history(game, idle(game))[1][0, 1].target == (0 if is_hit else -1)


@pytest.mark.parametrize(("sweep", "widest"), [(90, 45), (300, 150), (360, 180)])
def test_a_sweep_turns_as_far_to_either_side_and_stays_at_its_post(sweep, widest):
    game = guarded([[2, 30]], {"at": [10, 10], "facing": 90, "sweep": sweep})
    guard = history(game, idle(game))[1][:, 1]
    angles = np.degrees(np.arctan2(guard.heading_y, guard.heading_x))
    assert [angles.min(), angles.max()] == pytest.approx([-widest, widest], abs=6.1)
    assert (np.diff(np.unwrap(angles, period=360)) > -1e-6).all() == (sweep == 360)
    assert {*guard.x, *guard.y} == {10}


@pytest.mark.parametrize(("keys", "leash"), [({}, 5), ({"leash": 9}, 9)])
def test_a_guard_chases_to_the_end_of_its_leash_and_goes_back(keys, leash):
    guard = {"at": [4, 16], "facing": 90, "chase": 5, **keys}
    gun = {"damage": 0, "range": 1}
    game = guarded([[8, 16]], guard, flag=(62, 16), size=(64, 32), attack=UNARMED, defence=gun)
    guard = history(game, rush(game))[1][:, 1]
    assert leash <= np.hypot(guard.x - 4, guard.y - 16).max() <= leash + 2
    assert math.dist((guard[-1].x, guard[-1].y), (4, 16)) < 0.5
    assert (guard[-1].duty, guard[-1].speed, guard[-1].heading_x) == (ON_DUTY, 0, 1)


@pytest.mark.parametrize(
    ("at", "chases"), [([4, 1], True), ([5, 1], False), ([0, 1], False), ([1, 3], False)]
)
def test_a_guard_chases_only_what_is_near_ahead_and_not_behind_land(at, chases):
    guard = {"at": [1, 1], "facing": 135, "chase": 3}
    land = ["......", "......", ".#....", "......"]
    game = guarded([at], guard, flag=(5, 3), land=land, defence={"arc": 120, "range": 1})
    assert (history(game, idle(game))[1][0, 1].duty == CHASING) == chases


@pytest.mark.parametrize(("x", "chases"), [(11, False), (13, True)])
def test_a_guard_does_not_chase_what_is_under_its_least_range(x, chases):
    game = guarded([[x, 10]], {"at": [10, 10], "chase": 5}, defence={"min_range": 2})
    assert (history(game, idle(game))[1][0, 1].duty == CHASING) == chases


def test_a_guard_can_face_a_quarry_that_is_all_but_on_top_of_it():
    game = guarded([[1e-200, 0]], {"at": [0, 0], "facing": 90, "chase": 5}, time_limit=1)
    assert history(game, idle(game))[1][-1, 1].heading_x == 1


def test_a_patrol_takes_up_its_route_again_after_a_chase():
    guard = {"at": [2, 10], "patrol": [[2, 10], [28, 10]], "chase": 6}
    game = guarded([[12, 15], [0, 31]], guard, attack=UNARMED, time_limit=90)
    boats = history(game, idle(game))[1]
    assert not boats[-1, 0].afloat
    assert boats.y[:, 2].max() > 11
    assert boats.x[boats.afloat[:, 0].argmin() :, 2].max() > 27


@pytest.mark.parametrize(("x", "is_seen"), [(3, True), (0, True), (6, False)])
def test_a_tower_sees_and_is_seen_over_its_own_land_only(x, is_seen):
    game = guarded(
        [[x, 0]],
        {"at": [1, 0]},
        flag=(x, 2),
        land=[".##.#..", ".##.#..", "......."],
        attack={"range": 9},
        defence={"range": 9, "on_land": True},
    )
    boats = history(game, idle(game))[1]
    assert boats[0].target.tolist() == ([1, 0] if is_seen else [-1, -1])
    tower = start(game, seed=3, jitter=1).battle.boats[1]
    assert (tower.x, tower.y) == (1, 0)


def test_guards_keep_their_orders_among_defenders_that_move():
    guard = {"at": [2, 10], "patrol": [[2, 10], [28, 10]]}
    game = stage([[0, 31]], [[16, 20]], defence={"boats": [guard], "moves": True})
    boats = history(game, idle(game), rush(game))[1]
    assert boats.y[:, 1].min() < 4
    assert 7 < boats.y[:, 2].min() < boats.y[:, 2].max() < 13


@pytest.mark.parametrize(("take", "taken"), [("any", 1), ("all", 3)])
def test_any_flag_or_all_of_them_win(take, taken):
    game = stage([[2, 2]], flag=(20, 2), flags=[[8, 2], [20, 12]], goal={"take": take})
    outcome = history(game, rush(game))[0].outcome[0]
    assert (outcome["winner"], outcome["flags_taken"], outcome["progress"]) == (0, taken, 1)
    replay = watch(game, [rush(game) + [0] * 12])
    order = ["boat 1 takes flag 2", "boat 1 takes flag 1", "boat 1 takes flag 3"]
    assert [event.text for event in replay.events] == order[:taken]


def test_some_of_all_the_flags_lose_but_score_more_than_none():
    game = stage([[2, 2]], flag=(8, 2), flags=[[30, 30]], goal={"take": "all"})
    one, none = (history(game, [0, weight, 0])[0].outcome for weight in (-50, 0))
    assert (one["winner"], one["flags_taken"]) == (1, 1)
    assert game.fitness(one, 0) > game.fitness(none, 0)


def test_only_the_escorted_boat_wins_and_its_loss_ends_the_game():
    game = stage([[26, 2], [2, 2]], goal={"escort": 2})
    assert history(game, rush(game))[0].outcome["seconds"] > 20
    game = stage([[2, 30], [2, 2]], [[4, 2]], defence={"damage": 100}, goal={"escort": 2})
    assert history(game, idle(game))[0].outcome[["winner", "seconds"]].tolist() == [(1, 1.0)]


@pytest.mark.parametrize(("limit", "winner"), [(4.5, 1), (7, 0)])
def test_time_in_view_adds_up_and_counts_once_however_many_are_seen(limit, winner):
    keys = {"attack": UNARMED, "defence": {"damage": 0, "range": 1.8}}
    game = stage([[2, 2], [2, 2]], [[10, 2], [20, 2]], goal={"stealth_seconds": limit}, **keys)
    outcome = history(game, rush(game))[0].outcome[0]
    assert outcome["winner"] == winner
    assert outcome["seen_seconds"] == pytest.approx(min(limit, 2 * 3.6 / 1.2), abs=0.15)
    replay = watch(game, [rush(game) + [0] * 12] * 2)
    assert [event.kind for event in replay.events[:2]] == ["seen", "seen"]
    assert replay.alarm.seen[-1] == outcome["seen_seconds"]
    assert ("alarm" in replay.result) == winner


def test_time_in_view_counts_once_however_many_see():
    game = stage([[2, 2]], [[4, 2], [2, 4]], attack=UNARMED, goal={"stealth_seconds": 1})
    assert history(game, idle(game))[0].outcome["seconds"] == 1


def test_a_replay_with_too_many_cells_of_influence_keeps_the_strongest(monkeypatch):
    game = guarded([[2, 30]], {"at": [16, 16], "sweep": 360}, defence={"range": 9, "arc": 200})
    whole = watch(game, [rush(game) + [0] * 12])
    monkeypatch.setattr(plans, "MAX_FOOTPRINT_CELLS", 1000)
    cut = watch(game, [rush(game) + [0] * 12])
    every, kept = ([cell for one in r.plans.footprints[:-1] for cell in one] for r in (whole, cut))
    assert 800 < len(kept) <= 1000 < len(every)
    assert kept == [cell for cell in every if cell[2] >= min(share for *_, share in kept)]
    assert (len(whole.omissions), len(cut.omissions)) == (0, 1)


def test_rush_is_no_measure_of_the_time_that_several_boats_need_for_all_the_flags():
    keys = {"flag": (2, 2), "flags": [[30, 2]], "goal": {"take": "all"}, "time_limit": 20}
    assert "rush" not in stage([[10, 2], [12, 2]], **keys | {"time_limit": 19}).gallery().advice(0)
    assert "rush takes" in stage([[12, 2]], **keys).gallery().advice(0)


def test_a_goal_that_is_out_of_reach_is_not_blamed_on_every_boat():
    game = stage([[27, 2], [2, 30]], goal={"escort": 2}, time_limit=5)
    result = watch(game, [rush(game) + [0] * 12] * 2).result
    assert result.endswith("the time limit is too short for the goal")


def test_the_limit_on_moving_boats_says_why_still_ones_count():
    with pytest.raises(InputError, match=r"41 moving boats.* has orders, all count"):
        guarded([[1, 1]], *[{"at": [9, 9], "sweep": 90}] * 40, size=(512, 512))
