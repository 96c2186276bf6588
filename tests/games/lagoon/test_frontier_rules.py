"""Research, booms, abilities and forward building."""

import numpy as np
import pytest
from scipy import ndimage

from searoom.games.lagoon.booms import can_meet, is_barred
from searoom.games.lagoon.queues import cancel_ship
from searoom.games.lagoon.state import PULSE_TICKS
from searoom.spatial.terrain import terrain_to_rows

from fleets import tell
from frontiers import frontier, obeys, piece, places, sees, staged, wait

LABORATORY = ("laboratory", 3, 3)


def has(match, research, seat=0):
    view = match.observe(seat)
    return view.researched[view.kinds.index(research)]


def harm_in(match, seconds, seat, number=1):
    before = piece(match, seat, number).health
    wait(match, seconds)
    return before - piece(match, seat, number).health


def test_research_takes_its_time_and_unlocks_a_ship_for_its_side_alone():
    yard = "advanced_shipyard"
    match = staged([LABORATORY, (yard, 8, 3)], [(yard, 50, 3)])
    assert obeys(match, 0, "train", 1, "hulls")
    assert match.observe(0).stock[0] == 1900
    wait(match, 9.5)
    assert not has(match, "hulls")
    assert not obeys(match, 0, "train", 2, "cruiser")
    wait(match, 0.5)
    assert (has(match, "hulls"), has(match, "hulls", 1)) == (True, False)
    assert obeys(match, 0, "train", 2, "cruiser")
    assert not obeys(match, 1, "train", 1, "cruiser")


def test_research_is_done_once_in_its_order_and_only_where_it_can_be():
    match = staged([LABORATORY, ("laboratory", 8, 3)])
    assert not obeys(match, 0, "train", 0, "gunnery")
    assert not obeys(match, 0, "build", 1, "gunnery", (6, 6))
    assert obeys(match, 0, "train", 1, "gunnery")
    assert not obeys(match, 0, "train", 2, "gunnery")
    assert not obeys(match, 0, "train", 2, "plating")
    wait(match, 10)
    assert not obeys(match, 0, "train", 2, "gunnery")
    assert obeys(match, 0, "train", 2, "plating")


def test_unfinished_research_falls_with_its_building_and_finished_research_stays():
    match = staged([LABORATORY, ("laboratory", 8, 3)])
    tell(match, 0).train(1, "hulls").train(1, "gunnery")
    wait(match, 15)
    piece(match, 0).harm = 1e6
    wait(match, 10)
    assert (has(match, "hulls"), has(match, "gunnery")) == (True, False)
    assert obeys(match, 0, "train", 1, "gunnery")
    assert match.whole.war.sides[0].ships == 0


def test_cancelled_research_is_refunded_and_can_be_begun_again():
    match = staged([LABORATORY])
    assert obeys(match, 0, "train", 1, "hulls")
    assert cancel_ship(match.whole.war, piece(match, 0), match.observe(0).kinds.index("hulls"))
    assert match.observe(0).stock[0] == 2000
    assert obeys(match, 0, "train", 1, "hulls")


def test_upgrades_change_the_damage_of_the_kinds_that_they_name():
    blue = [("gunboat", 15, 3), LABORATORY]
    game = frontier({"ships": {"barge": {"health": 1e4}, "gunboat": {"sight": 12}}})
    match = staged(blue, [("barge", 19, 3), ("laboratory", 50, 3)], game)
    tell(match, 0).train(2, "gunnery")
    tell(match, 1).train(2, "gunnery").train(2, "hulls")
    assert harm_in(match, 10, 1) == 200
    assert harm_in(match, 10, 1) == 300
    assert obeys(match, 1, "train", 2, "plating")
    assert harm_in(match, 10, 1) == 300
    assert harm_in(match, 10, 1) == 150


def test_an_upgrade_holds_for_ships_that_are_launched_later():
    match = staged([LABORATORY, ("shipyard", 8, 3)])
    tell(match, 0).train(1, "gunnery")
    wait(match, 10)
    tell(match, 0).train(2, "gunboat").train(2, "barge")
    wait(match, 10)
    assert [piece(match, 0, number).firepower for number in (3, 4)] == [1.5, 1]


def closed_strait(blue, game=None):
    match = staged(blue, [("barge", 33, 10)], game)
    assert obeys(match, 1, "build", 0, "boom", (30, 11.6))
    wait(match, 8)
    return match


def test_a_boom_lies_across_the_channel_from_shore_to_shore():
    boom = piece(closed_strait([]), 1, 2)
    assert (boom.x, boom.heading_x, boom.progress) == (30, 0, 1)
    assert boom.y - boom.half_span == pytest.approx(7.5, abs=0.5)
    assert boom.y + boom.half_span == pytest.approx(12.5, abs=0.5)


def test_a_boom_needs_a_channel_no_wider_than_its_span():
    for span, x, is_built in [(8, 36, False), (4, 30, False), (5, 30, True)]:
        match = staged([], [("barge", 33, 10)], frontier({"buildings": {"boom": {"span": span}}}))
        assert obeys(match, 1, "build", 0, "boom", (x, 10)) == is_built


def test_a_boom_stops_the_enemy_and_lets_its_own_side_through():
    match = closed_strait([("barge", 15, 10)])
    tell(match, 0).move(1, (45, 10))
    tell(match, 1).move(1, (18, 16))
    wait(match, 30)
    assert 28 < piece(match, 0).x < 30
    assert piece(match, 1).x < 20


def test_a_ship_that_a_boom_would_stop_within_a_pulse_is_tested_against_it():
    match, random, stopped = closed_strait([("barge", 15, 10)]), np.random.default_rng(0), 0
    boom, ship = piece(match, 1, 2), piece(match, 0)
    for _ in range(500):
        ship.x, ship.y = np.add((boom.x, boom.y), random.uniform(-5, 5, 2))
        ship.speed, ship.top_speed = random.uniform(0, 0.3, 2)
        ship.push_x, ship.push_y = random.uniform(-0.1, 0.1, 2)
        is_tested, angle = can_meet(boom, ship), random.uniform(0, 2 * np.pi)
        speed = max(ship.speed, ship.top_speed)
        for _ in range(PULSE_TICKS):
            before = ship.x, ship.y
            ship.x += speed * np.cos(angle) + ship.push_x
            ship.y += speed * np.sin(angle) + ship.push_y
            if is_barred(boom, ship, *before):
                stopped += 1
                assert is_tested
    assert stopped > 50


def test_a_foundation_stops_nobody():
    match = staged([("barge", 27, 9)], [("barge", 33, 12)])
    assert obeys(match, 1, "build", 0, "boom", (30, 10))
    tell(match, 0).move(1, (40, 9))
    wait(match, 6)
    assert piece(match, 1, 2).progress < 1
    assert piece(match, 0).x > 32


@pytest.mark.parametrize("action", ["move", "attack_move"])
def test_ships_break_a_boom_and_then_sail_on(action):
    match = closed_strait([("gunboat", 15, 4)])
    tell(match, 1).move(1, (50, 3))
    getattr(tell(match, 0), action)(1, (38, 18))
    boom, ship = piece(match, 1, 2), piece(match, 0)
    for _ in range(120):
        wait(match, 0.5)
        assert ship.x < 30 or not boom.alive
    assert np.hypot(ship.x - 38, ship.y - 18) < 2


@pytest.mark.parametrize("seed", range(12))
def test_no_crowd_of_fast_ships_slips_past_a_boom_in_a_ragged_channel(seed):
    random = np.random.default_rng(seed)
    y, x = np.indices((40, 40))
    ahead, aside = (x, y - 20) if seed % 2 else ((x + y) / 2, (x - y) / 1.4)
    banks = ndimage.uniform_filter(random.uniform(0, 5, x.shape), 2)
    land = terrain_to_rows((abs(ahead - 20) > 6) | (abs(aside) < banks))
    ends = [(2, 20), (37, 20)] if seed % 2 else [(2, 2), (37, 37)]
    racer = {"speed": 8, "acceleration": 100, "turn_rate": 900, "radius": random.uniform(0.1, 1)}
    changes = {"ships": {"barge": racer}, "buildings": {"headquarters": {"weapon": False}}}
    changes["buildings"]["headquarters"]["build_reach"] = 99
    match = staged([("barge", *ends[0])] * 20, [], frontier(changes, land=land, bases=ends))
    assert obeys(match, 1, "build", 0, "boom", 20 + random.uniform(-0.4, 0.4, 2))
    wait(match, 4)
    boom, farthest = piece(match, 1), []
    toward = np.array([boom.heading_y, -boom.heading_x])
    toward *= np.sign(toward @ np.subtract(ends[1], ends[0]))
    for _ in range(20):
        tell(match, 0).move(range(1, 21), ends[1] + random.uniform(-9, 9, 2))
        wait(match, 2)
        ships = match.observe(0).entities[1:21]
        farthest.append((np.c_[ships["x"] - boom.x, ships["y"] - boom.y] @ toward).max())
    assert -1.5 < max(farthest) < 0.5


def cooldown(match, ability, seat=0):
    view = match.observe(seat)
    return view.cooldowns[view.kinds.index(ability)]


@pytest.mark.parametrize("delay", [0, 0.3])
def test_a_barrage_harms_every_enemy_in_its_circle_for_its_duration(delay):
    red = [("barge", 22, 15), ("laboratory", 20, 17), ("barge", 24, 15)]
    match = staged([("flagship", 12, 15), ("barge", 20, 13)], red)
    wait(match, delay)
    assert obeys(match, 0, "use", 1, "barrage", (20, 15))
    assert sees(match, 1, "barrage")
    wait(match, 10)
    assert [piece(match, 1, number).health for number in (1, 2, 3)] == [900, 400, 1000]
    assert piece(match, 0, 2).health == 1000
    assert not sees(match, 1, "barrage")


def test_repair_heals_its_sides_ships_up_to_their_full_health():
    blue = [("flagship", 15, 15), ("barge", 17, 15), ("laboratory", 15, 17), ("barge", 19, 15)]
    match = staged(blue, [("barge", 15, 13)])
    hurt = [*(piece(match, 0, number) for number in range(1, 5)), piece(match, 1)]
    for thing, health in zip(hurt, (100, 990, 100, 100, 100), strict=True):
        thing.health = health
    assert obeys(match, 0, "use", 1, "repair", (15, 15))
    assert match.observe(0).stock.tolist() == [2000, 1970]
    wait(match, 10)
    assert [thing.health for thing in hurt] == [140, 1000, 100, 100, 100]


def test_smoke_hides_from_eyes_and_guns_but_not_from_close_by():
    match = staged([("flagship", 15, 15)], [("gunboat", 19.5, 15)])
    assert obeys(match, 0, "use", 1, "smoke", (14, 15))
    assert (sees(match, 1, "flagship"), sees(match, 0, "gunboat")) == (False, True)
    assert harm_in(match, 4, 0) == 0
    assert harm_in(match, 1, 0) == 20
    close = staged([("flagship", 15, 15)], [("barge", 17.4, 15)])
    assert obeys(close, 0, "use", 1, "smoke", (15, 15))
    assert sees(close, 1, "flagship")


def test_a_sides_casters_share_a_cooldown_that_is_each_abilitys_own():
    game = frontier({"abilities": {"barrage": {"used_by": ["flagship", "barge"]}}})
    match = staged([("flagship", 15, 15), ("barge", 15, 12)], [("flagship", 45, 5)], game)
    assert obeys(match, 0, "use", 1, "barrage", (20, 15))
    assert [cooldown(match, *asked) for asked in [("barrage",), ("smoke",), ("barrage", 1)]] == [
        20,
        0,
        0,
    ]
    wait(match, 19.9)
    assert not obeys(match, 0, "use", 2, "barrage", (20, 15))
    wait(match, 0.1)
    assert obeys(match, 0, "use", 2, "barrage", (20, 15))


@pytest.mark.parametrize(
    ("caster", "ability", "x", "changes"),
    [
        (1, "barrage", 25.1, {}),
        (2, "barrage", 20, {}),
        (1, "gunboat", 20, {}),
        (1, "repair", 20, {"start": {"stock": {"power": 29}}}),
        (1, "barrage", 20, {"abilities": {"barrage": {"requires": "gunnery"}}}),
    ],
    ids=["range", "caster", "no ability", "money", "research"],
)
def test_an_ability_that_cannot_be_used_costs_nothing(caster, ability, x, changes):
    match = staged([("flagship", 15, 15), ("barge", 15, 12)], [], frontier(changes))
    before = match.observe(0)
    assert not obeys(match, 0, "use", caster, ability, (x, 15))
    after = match.observe(0)
    assert (after.stock.tolist(), after.cooldowns.any()) == (before.stock.tolist(), False)


def test_a_side_has_one_hero_at_a_time():
    match = staged([("flagship", 15, 15), ("shipyard", 8, 3)])
    assert not obeys(match, 0, "train", 2, "flagship")
    piece(match, 0).harm = 1e6
    wait(match, 0.5)
    assert obeys(match, 0, "train", 1, "flagship")


def seconds_to_finish(match, number):
    building = piece(match, 0, number)
    return next(n / 2 for n in range(1, 99) if wait(match, 0.5) or building.progress == 1)


@pytest.mark.parametrize(("x", "seconds"), [(12, 4), (14, 8), (20, 8)])
def test_a_building_in_reach_of_a_ship_alone_rises_slowly(x, seconds):
    match = staged([("barge", 15, 10)])
    assert obeys(match, 0, "build", 0, "laboratory", (x, 10))
    tell(match, 0).move(1, (5, 18))
    assert seconds_to_finish(match, 2) == seconds


@pytest.mark.parametrize(("ship", "x"), [("barge", 20.1), ("gunboat", 17)])
def test_nothing_is_built_beyond_a_ships_reach(ship, x):
    assert not obeys(staged([(ship, 15, 10)]), 0, "build", 0, "laboratory", (x, 10))


@pytest.mark.parametrize(("x", "seconds"), [(12, 4), (18, 11)])
def test_a_hit_stalls_only_a_forward_building(x, seconds):
    match = staged([("barge", 15, 10)])
    assert obeys(match, 0, "build", 0, "laboratory", (x, 10))
    piece(match, 0, 2).harm = 1
    assert seconds_to_finish(match, 2) == seconds


def test_a_forward_building_under_fire_never_rises_and_holds_up_the_next():
    match = staged([("barge", 15, 3)], [("gunboat", 23, 3)], frontier())
    piece(match, 0).exposure = 0
    tell(match, 0).build(0, "laboratory", (19, 3)).build(0, "laboratory", (6, 6))
    wait(match, 4)
    assert [piece(match, 0, number).progress for number in (2, 3)] == [0, 0]
    assert seconds_to_finish(match, 3) == 4.5
    assert len(places(match.observe(0), "laboratory", 0)) == 1


def test_the_same_orders_give_the_same_game_in_either_seat():
    """The west and the east keep their ships and orders, and only swap seats."""

    def play(west):
        fleets = [
            [("flagship", 25, 10), ("gunboat", 26, 8.3), ("barge", 26, 12), ("laboratory", 27, 6)],
            [("flagship", 33, 10), ("gunboat", 32, 11), ("barge", 31, 9), ("laboratory", 50, 3)],
        ]
        order, seats = slice(None, None, 1 - 2 * west), (west, 1 - west)
        game = frontier(bases=[(3, 10), (56, 10)][order])
        match, history = staged(*fleets[order], game), []
        for seat, heading in zip(seats, (1, -1), strict=True):
            for number in (1, 2, 3):
                piece(match, seat, number).heading_x = heading
        tell(match, seats[0]).build(0, "boom", (29.5, 10)).train(4, "gunnery").use(
            1, "smoke", (25, 9)
        )
        tell(match, seats[1]).build(0, "laboratory", (29.5, 10)).use(1, "barrage", (26, 10))
        for second in range(40):
            wait(match, 1)
            for seat, goal in zip(seats, (36, 23), strict=True):
                tell(match, seat).attack_move([1, 2, 3], (goal, 10)).use(
                    1, ("repair", "barrage", "smoke")[second % 3], (29.5, 10)
                )
            things = [piece(match, seat, number) for seat in seats for number in range(6)]
            history.append([(one.x, one.y, one.health, one.progress) for one in things])
        return history, match.outcome["refused_orders"][0, list(seats)].tolist()

    (history, refusals), (swapped, swapped_refusals) = play(0), play(1)
    assert refusals == swapped_refusals
    # Two ships on one spot part by their ids, which moves every ship that is pushed by a hair.
    assert np.abs(np.subtract(history, swapped)).max() < 1e-3
    assert min(health for _, _, health, _ in history[-1][1:4]) < 1000


@pytest.mark.parametrize("seat", [0, 1])
def test_smoke_frees_no_site_in_the_moment_that_it_is_laid(seat):
    fleets = [[("flagship", 15, 15), ("laboratory", 18, 15)], [("barge", 22, 15)]]
    match = staged(*fleets[:: 1 - 2 * seat])
    tell(match, seat).use(1, "smoke", (18, 15))
    assert not obeys(match, 1 - seat, "build", 0, "laboratory", (18, 15))
