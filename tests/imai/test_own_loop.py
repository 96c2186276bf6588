"""The IMAI, called by a game that it has never met, through public names."""

import random

import pytest

from searoom import arena
from searoom.errors import InputError
from searoom.imai import Genome, Imai

KINDS = {
    "worker": {"cost": 20, "built_by": "hall", "speed": 1, "health": 10, "gathers": True},
    "soldier": {"cost": 50, "built_by": "hall", "speed": 1, "health": 40, "damage": 8},
    "hall": {"health": 300, "vital": True},
    "seam": {"role": "deposit", "health": 500, "income": 1},
}
CATALOGUE = arena.Catalogue.of(["gold"], kinds=KINDS)


def thing(own_id, kind, side, x, y):
    return {"id": own_id, "kind": kind, "side": side, "x": x, "y": y}


HALL, FOE = thing("hall", "hall", 0, 2, 2), thing("foe", "hall", 1, 13, 13)
SOLDIERS = [thing(f"s{n}", "soldier", 0, 4, 4) for n in range(6)]


def view_of(entities, seat=0, time=0, side=16, catalogue=CATALOGUE):
    return arena.View.of(seat, time, 100, ["." * side] * side, catalogue, entities, stock=60)


def test_it_gathers_trains_and_attacks_by_the_games_own_ids():
    others = [thing(("w", 1), "worker", 0, 3, 2), thing("seam", "seam", None, 5, 1)]
    orders = list(Imai(Genome()).act(view_of([HALL, FOE, *SOLDIERS, *others])))
    assert ("gather", ("w", 1), "seam", None, None) in orders
    assert ("attack_move", "s0", None, None, (13, 13)) in orders
    assert {order.unit for order in orders if order.action == "train"} == {"hall"}


def test_orders_stand_so_a_turn_may_have_none():
    player, view = Imai(Genome()), view_of([*SOLDIERS, FOE])
    first = player.act(view)
    given = list(first)
    assert (len(given), list(player.act(view)), list(first)) == (6, [], given)


def test_more_orders_can_be_added_to_its_own():
    orders = Imai(Genome()).act(view_of([*SOLDIERS, FOE])).stop(0)
    assert [order.action for order in orders] == ["attack_move"] * 6 + ["stop"]
    assert len(set(orders.table()["group"])) == 2


def test_ids_that_are_far_apart_all_get_orders():
    army = [soldier | {"id": 4096 * n} for n, soldier in enumerate(SOLDIERS)]
    orders = Imai(Genome()).act(view_of([*army, FOE]))
    assert {order.unit for order in orders} == {soldier["id"] for soldier in army}


def test_it_waits_until_it_owns_something_and_outlives_all_that_it_owns():
    player = Imai(Genome())
    turns = [[], [FOE], [HALL, FOE], [FOE], []]
    acted = [bool(list(player.act(view_of(turn, time=n)))) for n, turn in enumerate(turns)]
    assert acted == [False, False, True, False, False]


def test_an_enemy_that_is_out_of_sight_is_sought_opposite():
    orders = Imai(Genome({"move.depth": 0.9})).act(view_of([HALL, *SOLDIERS]))
    assert min(min(order.point) for order in orders if order.action == "move") > 8


@pytest.mark.parametrize(
    "change",
    [
        {"seat": 1},
        {"time": 0},
        {"catalogue": arena.Catalogue.of(["gold"], kinds=KINDS | {"wall": {}})},
    ],
)
def test_it_refuses_a_view_of_another_seat_or_game(change):
    player = Imai(Genome())
    player.act(view_of([HALL, FOE], time=5))
    with pytest.raises(InputError, match="one seat of one game"):
        player.act(view_of([HALL, FOE], **{"time": 6} | change))


def test_it_refuses_a_scale_too_small_for_the_map_and_names_one_that_serves():
    with pytest.raises(InputError, match=r"scale=1\.4 or more"):
        Imai(Genome()).act(view_of([HALL, FOE], side=128))
    catalogue = arena.Catalogue.of(["gold"], kinds=KINDS, scale=1.4)
    orders = Imai(Genome()).act(view_of([*SOLDIERS, FOE], side=128, catalogue=catalogue))
    assert {order.point for order in orders} == {(13, 13)}


def test_it_refuses_more_entities_than_it_has_room_for():
    with pytest.raises(InputError, match="up to 1024 entities"):
        Imai(Genome()).act(view_of([HALL | {"id": n} for n in range(1025)]))


def random_kinds(chance):
    names = list("abcdef")[: chance.randint(1, 6)]
    kinds = {}
    for name in names:
        role = "unit" if name == "a" else chance.choice(["unit", "building", "site", "deposit"])
        kind = {key: chance.choice([0, 0.01, 3, 1e4]) for key in ("damage", "range", "carries")}
        kind |= {key: chance.choice([0.01, 3, 1e4]) for key in ("health", "speed", "build_time")}
        kind |= {key: chance.random() < 0.3 for key in ("stores", "unqueued", "vital")}
        kind |= {"role": role, "gathers": role == "unit" and chance.random() < 0.5}
        kind["income"] = 2 if role == "deposit" else chance.choice([0, 2])
        if role in ("unit", "building") and chance.random() < 0.7:
            kind |= {"cost": chance.choice([0.01, 30]), "built_by": chance.choice(names)}
        kinds[name] = kind
    return kinds


@pytest.mark.parametrize("seed", range(4))
def test_any_view_that_the_builders_accept_gets_orders_that_make_sense(seed):
    chance, count = random.Random(seed), 0
    for _ in range(25):
        kinds, rows, columns = random_kinds(chance), chance.choice([1, 9]), chance.choice([1, 40])
        catalogue, player = arena.Catalogue.of(["gold"], kinds=kinds, scale=1), Imai()
        terrain = [[chance.random() < 0.7 for _ in range(columns)] for _ in range(rows)]
        for time in range(0, 12, 3):
            things = {}
            for n in chance.sample(range(150), chance.choice([0, 3, 120])):
                kind = chance.choice(list(kinds))
                side = None if kinds[kind]["role"] == "deposit" else chance.choice([0, 1, None])
                at = (chance.choice([-0.5, chance.uniform(0, end), end]) for end in (columns, rows))
                things[n] = thing(n, kind, side, *at) | {"health": chance.choice([0, 1, 50])}
                things[n]["queue"] = chance.choice([[], [], ["a"]])
            view = arena.View.of(1, time, 6, terrain, catalogue, things.values(), 90, seed=time)
            for order in player.act(view):
                count += 1
                assert things[order.unit]["side"] == 1
                assert (
                    order.kind is None
                    or kinds[order.kind]["built_by"] == things[order.unit]["kind"]
                )
                assert all(-2 < value < 42 for value in order.point or ())
    assert count > 100


@pytest.mark.parametrize("seat", [0, 1])
def test_a_site_trains_for_whichever_seat_holds_it(seat):
    guard = {"cost": 50, "health": 10, "damage": 5, "speed": 1, "built_by": "town"}
    kinds = {"guard": guard, "keep": {"health": 50, "vital": True}, "town": {"role": "site"}}
    entities = [
        {"id": 0, "kind": "keep", "side": seat, "x": 1, "y": 1},
        {"id": 1, "kind": "keep", "side": 1 - seat, "x": 18, "y": 18},
        {"id": 2, "kind": "town", "side": seat, "x": 2, "y": 1},
    ]
    catalogue = arena.Catalogue.of(["gold"], kinds=kinds)
    view = arena.View.of(seat, 0, 100, ["." * 20] * 20, catalogue, entities, 50)
    assert [(order.action, order.unit) for order in Imai(Genome()).act(view)] == [("train", 2)]
