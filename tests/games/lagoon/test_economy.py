import numpy as np
import pytest

from searoom.arena.orders import Order
from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.jit import columns, record_dtype

from fleets import lagoon, ships, tell, with_fleets

RICH = {"start": {"stock": {"oil": 9000, "power": 9000}}}


def count(match, name, seat=0):
    view = match.observe(seat)
    things = view.entities[view.entities["kind"] == view.kinds.index(name)]
    return int(((things["side"] == seat) & (things["progress"] >= 1)).sum())


def place_of(match, name):
    view = match.observe(0)
    return int(np.argmax(view.entities["kind"] == view.kinds.index(name)))


def refused(match):
    match.advance(0)
    return match.outcome["refused_orders"][0, 0]


def test_a_point_is_taken_after_eight_seconds_and_then_pays():
    match = with_fleets(lagoon(points=[(50, 30)]), ["scout"], [])
    match.advance(75)
    assert match.outcome["points_held"].tolist() == [[0, 0]]
    match.advance(5)
    before = match.observe(0).stock - match.observe(1).stock
    match.advance(100)
    assert match.outcome["points_held"].tolist() == [[1, 0]]
    assert (match.observe(0).stock - match.observe(1).stock - before).tolist() == [15, 0]


def test_a_contested_point_is_taken_by_neither():
    game = lagoon(
        points=[(50, 30)], changes={"ships": {"scout": {"health": 1e5}}, "point": {"radius": 12}}
    )
    match = with_fleets(game, ["scout"], ["scout"], places=((49, 30), (51, 30)))
    match.advance(200)
    assert match.outcome["points_held"].tolist() == [[0, 0]]


def test_buildings_rise_one_at_a_time_and_ships_wait_their_turn():
    match = lagoon(changes=RICH).start(0, 0)
    tell(match, 0).build(0, "shipyard", (8, 3)).build(0, "generator", (3, 8))
    match.advance(145)
    assert count(match, "shipyard") == 0
    match.advance(5)
    assert (count(match, "shipyard"), count(match, "generator")) == (1, 0)
    yard = place_of(match, "shipyard")
    tell(match, 0).train(yard, "assault").train(yard, "assault").rally(yard, (20, 20))
    history = [
        (match.advance(10), count(match, "assault"), count(match, "generator"))[1:]
        for _ in range(40)
    ]
    assert [history.index(state) + 1 for state in ((1, 0), (1, 1), (2, 1))] == [7, 12, 14]
    boats = match.observe(0).entities[ships(match, 0)[2:]]
    assert np.hypot(boats["x"] - 20, boats["y"] - 20).max() < 4


@pytest.mark.parametrize(
    ("changes", "kind", "point"),
    [
        (RICH, "advanced_shipyard", (8, 3)),
        ({"start": {"stock": {"oil": 179}}}, "shipyard", (8, 3)),
        (RICH, "shipyard", (14, 3)),
        (RICH, "shipyard", (4, 4)),
        (RICH, "shipyard", (-2, 3)),
        (RICH, "scout", (8, 3)),
        (RICH | {"buildings": {"shipyard": {"limit": 0}}}, "shipyard", (8, 3)),
    ],
    ids=["prerequisite", "money", "reach", "taken", "off the map", "a ship", "limit"],
)
def test_what_cannot_be_built_is_refused_and_costs_nothing(changes, kind, point):
    match = lagoon(changes=changes).start(0, 0)
    before = match.observe(0).stock
    tell(match, 0).build(0, kind, point)
    assert refused(match) == 1
    assert np.array_equal(match.observe(0).stock, before)


def test_a_queue_holds_five_and_only_what_its_yard_can_make():
    match = lagoon(changes=RICH).start(0, 0)
    tell(match, 0).build(0, "shipyard", (8, 3))
    match.advance(150)
    orders, yard = tell(match, 0), place_of(match, "shipyard")
    for kind in ("cruiser", "turret", *["scout"] * 6):
        orders.train(yard, kind)
    assert refused(match) == 3
    assert match.observe(0).entities[yard]["queued"] == 5


@pytest.mark.parametrize("seed", range(3))
def test_resources_are_conserved(seed):
    game = open_scenario("lagoon/classic")
    kinds, match = columns(game.catalogue.kinds), game.start(seed, 1)
    players = [game.builtin_player(name, 0).make() for name in ("balanced", "scripted")]
    expected = np.array([match.observe(seat).stock for seat in (0, 1)])
    while not match.over:
        for seat, player in enumerate(players):
            orders = player.act(match.observe(seat))
            if orders is not None:
                match.give(seat, orders)
        owned = columns(match.war.sides)["owned"][:, : len(kinds)].copy()
        match.advance(0)
        expected -= (columns(match.war.sides)["owned"][:, : len(kinds)] - owned) @ kinds["cost"][
            :, :2
        ]
        for _ in range(3):
            if not match.over:
                was = match.observe(0).entities
                match.advance(5)
                expected += income(was, match.observe(0).entities, kinds) / 2
        assert np.array([match.observe(seat).stock for seat in (0, 1)]) == pytest.approx(expected)
        assert expected.min() >= 0


def income(before, after, kinds):
    """A building earns from the pulse after it is finished; a point from the one that takes it."""
    earns = np.isin(after["id"], before["id"][before["progress"] >= 1]) | (
        kinds["role"][after["kind"]] == 2
    )
    return np.array(
        [kinds["income"][after["kind"][earns & (after["side"] == s)], :2].sum(0) for s in (0, 1)]
    )


def test_ordering_the_enemys_ships_is_an_error():
    match = lagoon().start(0, 0)
    with pytest.raises(InputError, match="nothing of yours"):
        tell(match, 0).move(ships(match, 1), (5, 5))
    with pytest.raises(InputError, match='Did you mean "shipyard"'):
        tell(match, 0).build(0, "shipyrd", (5, 5))


def test_orders_of_any_bits_leave_the_game_sound():
    game, random = lagoon(changes=RICH, points=[(9, 9)], time_limit=200), np.random.default_rng(0)
    match = game.start(0, 1)
    while not match.over:
        for seat in (0, 1):
            orders = np.zeros(400, record_dtype(Order))
            for field in ("action", "unit", "group", "kind", "target"):
                orders[field] = random.integers(
                    -2, 12 + len(match.observe(0).entities) * (field == "unit"), 400
                )
            places = np.array(game.scenario.bases[seat]) + random.normal(0, 6, (400, 2))
            orders["x"], orders["y"] = places.T * random.choice([1, 1, 1, np.nan, 1e300], 400)
            match.give(seat, orders)
        match.advance(15)
    things = match.observe(0).entities
    assert match.outcome["made"].sum() > 10
    assert (np.abs(things["x"] - 59.5).max(), np.abs(things["y"] - 29.5).max()) <= (60, 30)
    assert match.observe(0).stock.min() >= 0
