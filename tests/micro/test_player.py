import math

import numpy as np
import pytest

from searoom.arena import Catalogue, Orders, View
from searoom.errors import InputError
from searoom.jit import columns
from searoom.micro import Micro, Tactics
from searoom.micro.fighters import MAX_OF_SIDE, MOVE_COUNT, SIGHT
from searoom.micro.openings import FOCUS
from searoom.micro.situation import MAX_ASKERS
from searoom.spatial import distance_field

KINDS = {
    "archer": {"health": 40, "damage": 5, "range": 4, "speed": 1, "against": {"ghost": 0}},
    "ghost": {"health": 20, "damage": 3, "range": 1, "speed": 1},
    "cart": {"health": 30, "speed": 1},
    "tower": {"health": 90, "damage": 8, "range": 4},
    "barn": {"health": 60, "cost": 5, "built_by": "archer"},
    "mine": {"role": "site"},
}
CATALOGUE = Catalogue.of(["gold"], kinds=KINDS)
OPEN = np.ones((20, 40), bool)


def piece(name, x, y, kind="archer", **more):
    """Names in capitals are the foe's."""
    return {"id": name, "kind": kind, "side": int(name[0].isupper()), "x": x, "y": y, **more}


def view_of(pieces, time=0, terrain=OPEN):
    return View.of(0, time, 1000, terrain, CATALOGUE, pieces)


def by_unit(orders):
    listed = list(orders)
    assert len({order.unit for order in listed}) == len(listed)
    return {order.unit: order for order in listed}


class Script:
    """A strategy that answers each view with the next of some functions."""

    def __init__(self, *turns):
        self.turns = iter(turns)

    def act(self, view):
        return next(self.turns, lambda orders: None)(Orders(view))


def test_units_attack_the_weakest_foe_and_leave_the_unarmed_alone():
    pieces = [piece("a", 5, 5), piece("cart", 5, 6, "cart"), piece("tower", 4, 5, "tower")]
    pieces += [piece("Strong", 8, 5), piece("Weak", 8, 6, health=5)]
    (order,) = Micro(FOCUS).act(view_of(pieces))
    assert (order.unit, order.action, order.target) == ("a", "attack", "Weak")


def test_a_fighter_uses_an_ability_and_is_then_handed_back_its_order():
    volley = {"role": "ability", "built_by": "archer", "damage": 9, "range": 30}
    catalogue = Catalogue.of(["gold"], kinds=KINDS | {"volley": volley})
    turns = [lambda orders: orders.attack_move(0, (30, 5))]
    player = Micro(FOCUS, Script(*turns, *[lambda orders: orders.use(0, "volley", (8, 5))] * 2))
    fight = [piece("a", 5, 5), piece("B", 8, 5)]
    views = [
        View.of(0, n, 9, OPEN, catalogue, one) for n, one in enumerate([fight, fight, fight[:1]])
    ]
    actions = [[order.action for order in player.act(view)] for view in views]
    assert actions == [["attack"], ["use", "attack"], ["use", "attack_move"]]
    assert player.arena.longest_range == 4


def test_a_foe_that_cannot_be_hurt_is_not_attacked():
    pieces = [piece("a", 5, 5), piece("Ghost", 6, 5, "ghost", health=1), piece("B", 8, 5)]
    assert by_unit(Micro(FOCUS).act(view_of(pieces)))["a"].target == "B"


def test_with_no_foe_a_unit_stops_and_with_no_unit_the_orders_are_empty():
    assert [order.action for order in Micro(FOCUS).act(view_of([piece("a", 15, 9)]))] == ["stop"]
    assert list(Micro(FOCUS).act(view_of([]))) == []


@pytest.mark.parametrize("seconds", [0.1, 1, 3])
def test_a_unit_walks_round_a_wall_to_the_last_building(seconds):
    terrain = OPEN.copy()
    terrain[:17, 20] = terrain[16, 10:20] = False
    player, at = Micro(FOCUS), (17.0, 3.0)
    for turn in range(int(70 / seconds)):
        pieces = [piece("a", *at), piece("Barn", 23, 3, "barn")]
        (order,) = player.act(view_of(pieces, turn * seconds, terrain))
        if order.action != "move":
            break
        assert is_clear(terrain, at, order.point)
        share = min(seconds / math.dist(at, order.point), 1)
        at = tuple(np.add(at, share * np.subtract(order.point, at)).tolist())
    assert (order.action, order.target) == ("attack", "Barn")
    assert at[0] > 20


def is_clear(terrain, start, end):
    """Clip the line to each blocked cell's square, and to those round the map."""
    walls = np.argwhere(~np.pad(terrain, 1))[:, ::-1] - 1
    with np.errstate(divide="ignore"):
        times = np.array([walls + side - start for side in (-0.5, 0.5)]) / np.subtract(end, start)
    enters, leaves = times.min(axis=0).max(axis=1), times.max(axis=0).min(axis=1)
    return not (np.maximum(enters, 0) < np.minimum(leaves, 1)).any()


def crowd(random, terrain, count):
    cells = random.permutation(np.argwhere(terrain))[:count, ::-1]
    points = (cells + random.uniform(-0.45, 0.45, (count, 2))).tolist()
    names = [f"{'aB'[number % 2]}{number}" for number in range(count)]
    kinds = random.choice(["archer"] * 8 + ["cart", "tower", "barn"], count).tolist()
    return [piece(name, *at, kind) for name, at, kind in zip(names, points, kinds, strict=True)]


def askers_of(player, view):
    """Return each asker's units and moves."""
    found = []

    def keep(situation, count):
        moves = columns(situation.moves).reshape(-1, MOVE_COUNT)
        for number, asker in enumerate(situation.askers[:count]):
            found.append((situation.units[asker.first : asker.stop].copy(), moves[number].copy()))

    player.on_decision = keep
    player.act(view)
    return found


@pytest.mark.parametrize(("seed", "walls"), [(0, 0), (1, 0.1)])
def test_views_and_moves_agree_with_a_slow_reading(seed, walls):
    random = np.random.default_rng(seed)
    terrain = random.random((12, 14)) >= walls
    pieces = crowd(random, terrain, 100)
    askers = askers_of(Micro(FOCUS, look_ahead=2), view_of(pieces, terrain=terrain))
    own = [one for one in pieces if one["side"] == 0 and one["kind"] == "archer"]
    assert len(askers) == len(own) > MAX_ASKERS
    for me, (units, moves) in zip(own, askers, strict=True):
        at = me["x"], me["y"]
        assert units[0][["x", "y"]].item() == at == moves[0][["x", "y"]].item()
        for side in (0, 1):
            others = [
                p for p in pieces if p is not me and p["side"] == side and p["kind"] != "barn"
            ]
            points = sorted(((p["x"], p["y"]) for p in others), key=lambda to: math.dist(at, to))
            near = [to for to in points if math.dist(at, to) <= SIGHT * 4 + 2]
            expected = [to for to in near if is_clear(terrain, at, to)][:MAX_OF_SIDE]
            assert units[1:][units[1:]["is_foe"] == side][["x", "y"]].tolist() == expected
        for to in moves[["x", "y"]].tolist():
            assert is_clear(terrain, at, to)
            assert round(math.dist(at, to), 9) in (0, 0.5, 1, 2)


def test_the_goal_is_the_strategys_point_by_walking_distance():
    terrain = OPEN.copy()
    terrain[:17, 20] = False
    player = Micro(FOCUS, Script(lambda orders: orders.attack_move(0, (25, 3))), look_ahead=1)
    ((_, moves),) = askers_of(player, view_of([piece("a", 18, 3), piece("B", 15, 3)], 0, terrain))
    assert moves[0]["to_goal"] == pytest.approx(distance_field(terrain, (3, 25)).cost[3, 18])
    assert moves[0]["room"] == 1.5


def test_home_is_where_the_side_began_and_quiet_counts_decisions_without_a_foe():
    player, quiets = Micro(FOCUS), []
    player.act(view_of([piece("barn", 2, 9, "barn")]))
    for time, foe_x in enumerate([39, 39, 15, 39], start=1):
        ((_, moves),) = askers_of(player, view_of([piece("a", 12, 9), piece("B", foe_x, 9)], time))
        quiets.append(player.situation.askers[0].quiet)
    assert (moves[0]["to_home"], quiets) == (10, [0, 1, 2, 0])


def test_a_strategy_keeps_all_but_the_fighters_and_gets_them_back():
    player = Micro(FOCUS, Script(lambda orders: orders.attack_move([0, 1], (30, 9))))
    own = [piece("near", 5, 5), piece("far", 5, 18)]
    first = by_unit(player.act(view_of([*own, piece("Foe", 8, 5)])))
    assert (first["near"].target, first["far"].point) == ("Foe", (30, 9))
    assert list(by_unit(player.act(view_of([piece("Foe", 8, 5), *own], 1)))) == ["near"]
    (back,) = player.act(view_of(own[::-1], 2))
    assert (back.unit, back.action, back.point) == ("near", "attack_move", (30, 9))
    assert list(player.act(view_of(own, 3))) == []


def test_a_unit_goes_back_to_its_target_or_to_where_that_was():
    player = Micro(FOCUS, Script(lambda orders: orders.attack(0, 3).attack(1, 4)))
    own = [piece("a", 5, 5), piece("b", 5, 6), piece("idle", 5, 7)]
    barns = [piece("Gone", 30, 5, "barn"), piece("Barn", 30, 9, "barn")]
    player.act(view_of([*own, *barns, piece("Foe", 8, 6)]))
    back = by_unit(player.act(view_of([barns[1], *own], 1)))
    assert (back["a"].action, back["a"].point) == ("attack_move", (30, 5))
    assert (back["b"].action, back["b"].target) == ("attack", "Barn")
    assert back["idle"].action == "stop"


def test_a_new_order_or_one_to_build_is_not_overruled():
    turns = lambda orders: orders.build(1, "barn", (3, 3)), lambda orders: orders.move(0, (1, 1))
    player, own = Micro(FOCUS, Script(*turns)), [piece("a", 5, 5), piece("b", 5, 6)]
    first = by_unit(player.act(view_of([*own, piece("Foe", 8, 5)])))
    assert (first["a"].action, first["b"].action) == ("attack", "build")
    assert [order.point for order in player.act(view_of(own, 1))] == [(1, 1)]


def test_a_builder_is_left_alone_while_it_is_busy_with_that():
    player = Micro(FOCUS, Script(lambda orders: orders.build(0, "barn", (1, 1))))
    views = [
        view_of([piece("a", 5, 5, busy=busy), piece("Foe", 8, 5)], time)
        for time, busy in enumerate([False, True, True, False, True])
    ]
    actions = [[order.action for order in player.act(view)] for view in views]
    assert actions == [["build"], [], [], ["attack"], ["attack"]]


def test_a_fighter_that_changes_sides_gets_no_more_orders():
    player, others = Micro(FOCUS, Script()), [piece("Foe", 8, 5), piece("far", 30, 5)]
    assert list(by_unit(player.act(view_of([piece("a", 5, 5), *others])))) == ["a"]
    assert list(player.act(view_of([piece("a", 5, 5, side=1), *others], 1))) == []


@pytest.mark.parametrize("kind", [-1, len(KINDS), 10**9])
def test_a_kind_that_the_catalogue_lacks_is_refused(kind):
    view = view_of([piece("a", 5, 5), piece("Foe", 8, 5)])
    view.entities = view.entities.copy()
    view.entities["kind"][1] = kind
    with pytest.raises(InputError, match="entities: kind"):
        Micro(FOCUS).act(view)


def test_the_stride_follows_the_time_between_views():
    pieces, learning, told = [piece("a", 5, 9), piece("B", 35, 9)], Micro(FOCUS), 1.5
    learning.act(view_of(pieces, 10))
    assert [order.point for order in learning.act(view_of(pieces, 12))] == [(7, 9)]
    assert [order.point for order in Micro(FOCUS, look_ahead=told).act(view_of(pieces))] == [
        (6.5, 9)
    ]


def test_units_on_the_edge_in_a_wall_or_walled_in_get_orders():
    terrain = OPEN.copy()
    terrain[:, 20] = False
    pieces = [piece("edge", -0.5, 20), piece("wall", 20, 5), piece("cut off", 9, 9)]
    pieces += [piece("dead", 3, 3, health=0), piece("B", 40, 20)]
    orders = by_unit(Micro(FOCUS).act(view_of(pieces, terrain=terrain)))
    assert list(orders) == ["edge", "wall", "cut off"]
    assert orders["cut off"].point[0] > 9


def test_misuse_is_named():
    with pytest.raises(InputError, match="tactics: should be Tactics"):
        Micro("recruit")
    with pytest.raises(InputError, match="strategy: should be a player"):
        Micro(Tactics({}), Script)
    with pytest.raises(InputError, match="genes: should be a dict"):
        Tactics("recruit")
    with pytest.raises(InputError, match="view: should be a View"):
        Micro(FOCUS).act([piece("a", 1, 1)])
    with pytest.raises(InputError, match="look_ahead"):
        Micro(FOCUS, look_ahead=0)
    player, bare = Micro(FOCUS), view_of([])
    player.act(view_of([piece("a", 1, 1)], 5))
    with pytest.raises(InputError, match="one seat of one game"):
        player.act(view_of([], 4))
    bare.catalogue = None
    with pytest.raises(InputError, match="needs a catalogue"):
        Micro(FOCUS).act(bare)
