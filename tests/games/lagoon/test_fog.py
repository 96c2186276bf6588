"""Nothing that is hidden reaches a view, a player's orders, or what ships do by themselves."""

import contextlib
import itertools

import numpy as np
import pytest

from searoom.arena.catalogue import RESEARCH
from searoom.arena.registry import open_scenario
from searoom.games.lagoon.sight import is_spotted
from searoom.games.lagoon.state import PULSE_TICKS, SIDE_SLOTS
from searoom.jit import columns

from fleets import tell
from frontiers import frontier, obeys, piece, places, sees, staged, wait

PARTS = ("pieces", "squads", "sides", "status", "effects")
COURSE = ["target", "fired_at", "post_x", "post_y", "aim_x", "aim_y", "top_speed", "stops"]


@contextlib.contextmanager
def undone(match):
    war = match.whole.war
    arrays = [*(columns(getattr(war, part)).view(np.uint8) for part in PARTS), war.lists, war.bands]
    saved = [array.copy() for array in arrays]
    yield columns(war.pieces)
    for array, content in zip(arrays, saved, strict=True):
        array[:] = content
    match.advance(0)


def slots_of(match, seat):
    slots = np.arange(seat * SIDE_SLOTS, (seat + 1) * SIDE_SLOTS)
    return slots[columns(match.whole.war.pieces)["alive"][slots]]


def hidden_from(match, seat):
    """Return the slots of the enemy's pieces that a seat's view lacks."""
    shown, slots = match.observe(seat).entities, slots_of(match, 1 - seat)
    seen = set(shown[["kind", "x", "y"]][shown["side"] == 1 - seat].tolist())
    pieces = columns(match.whole.war.pieces)[["kind", "x", "y"]][slots].tolist()
    return slots[np.array([one not in seen for one in pieces], bool)]


def change_what_is_hidden(match, seat, pieces, random):
    war, view, hidden = match.whole.war, match.observe(seat), hidden_from(match, seat)
    own, kinds = view.entities[view.entities["side"] == seat], columns(view.catalogue.kinds)
    spots = random.choice(np.argwhere(view.terrain)[:, ::-1], len(hidden))
    distances = np.hypot(spots[:, :1] - own["x"], spots[:, 1:] - own["y"])
    is_far = (distances > kinds["sight"][own["kind"]] + 3).all(axis=1)
    pieces["x"][hidden[is_far]], pieces["y"][hidden[is_far]] = spots[is_far].T
    pieces["health"][hidden] /= 2
    pieces["id"][hidden] += 3000
    pieces["alive"][hidden] = random.random(len(hidden)) < 0.7

    # Even of an enemy in sight, its work and its orders are hidden.
    enemies = slots_of(match, 1 - seat)
    pieces["queued"][enemies], pieces["squad"][enemies] = 1 - (pieces["queued"][enemies] > 0), -1
    side = war.sides[1 - seat]
    side.stock[:], side.ready_at[:] = 12345, 99999
    side.standing[np.flatnonzero(kinds["role"] == RESEARCH)] ^= 1
    points = pieces[2 * SIDE_SLOTS :]
    is_hidden = np.isin(points["id"], view.entities["id"][view.entities["hidden"]])
    points["side"][is_hidden] = random.choice([-1, 1 - seat], is_hidden.sum())
    points["progress"][is_hidden] = random.uniform(-1, 1)
    war.status[0].changed = True
    match.advance(0)


def contents(view):
    arrays = view.entities, view.stock, view.researched, view.cooldowns
    return view.time, view.seed, view.ids, *(array.tolist() for array in arrays)


def listed(orders):
    return None if orders is None else orders.table().tolist()


def turns(names, seconds):
    """Play `lagoon/frontier`. Yield the match before each turn, and the orders that were given."""
    game = open_scenario("lagoon/frontier")
    match = game.start(1, 1)
    players = [game.builtin_player(name, seat).make() for seat, name in enumerate(names)]
    while not match.over and match.observe(0).time < seconds:
        given = [player.act(match.observe(seat)) for seat, player in enumerate(players)]
        yield match, given
        for seat, orders in enumerate(given):
            if orders is not None:
                match.give(seat, orders)
        match.advance(match.decision_ticks)


def test_changing_what_is_hidden_changes_no_view_and_no_players_order():
    names, random, changed, ordered = ("balanced", "scripted"), np.random.default_rng(0), 0, 0
    twins = [open_scenario("lagoon/frontier").builtin_player(name, 0).make() for name in names]
    for match, given in turns(names, 300):
        for seat, twin in enumerate(twins):
            view, whole = match.observe(seat), match.whole.observe(seat)
            with undone(match) as pieces:
                change_what_is_hidden(match, seat, pieces, random)
                other = match.observe(seat)
                changed += match.whole.observe(seat).entities.tobytes() != whole.entities.tobytes()
            assert contents(other) == contents(view)
            assert listed(twin.act(other)) == listed(given[seat])
            ordered += bool(listed(given[seat]))
    assert min(changed, ordered) > 50


def courses_after_a_pulse(match, seat, pieces):
    """Unseen guns do hit, and unseen ships do capture. Neither is let happen here."""
    own = slots_of(match, seat)
    pieces["exposure"][own], pieces["progress"][2 * SIDE_SLOTS :] = 0, 0
    match.whole.war.status[0].changed = True
    match.advance(PULSE_TICKS)
    return pieces[COURSE][own].tolist()


def test_taking_away_what_is_hidden_changes_no_ships_target_or_course():
    shots = 0
    for match, _ in turns(("balanced", "scripted"), 300):
        for seat in range(2):
            hidden = hidden_from(match, seat)
            with undone(match) as pieces:
                ids = pieces["id"][hidden]
                courses = courses_after_a_pulse(match, seat, pieces)
                # One that was seen and sunk may have left its slot to a new ship in the fog.
                hidden = hidden[pieces["id"][hidden] == ids]
                hidden = np.intersect1d(hidden, hidden_from(match, seat))
            with undone(match) as pieces:
                pieces["alive"][hidden[pieces["half_span"][hidden] == 0]] = False
                assert courses_after_a_pulse(match, seat, pieces) == courses
            shots += sum(course[1] >= 0 for course in courses)
    assert shots > 20


def test_crews_see_what_their_player_sees():
    answers = set()
    for match, _ in itertools.islice(turns(("rusher", "scripted"), 300), None, None, 10):
        war = match.whole.war
        for seat in range(2):
            slots = slots_of(match, 1 - seat)
            spotted = [is_spotted(war, war.pieces[slot]) for slot in slots]
            assert spotted == np.isin(slots, hidden_from(match, seat), invert=True).tolist()
            answers |= set(spotted)
    assert answers == {False, True}


def track(match, seconds):
    """Return the first seat's view at every pulse."""
    return [contents(wait(match, 0.5) or match.observe(0)) for _ in range(2 * seconds)]


def test_a_gun_that_outranges_its_sight_needs_a_spotter():
    gunboat, barge = ("gunboat", 15, 3), ("barge", 22, 3)
    blind = staged([gunboat], [barge], frontier())
    assert track(blind, 5) == track(staged([gunboat], [], frontier()), 5)
    assert piece(blind, 1).health == 1000
    spotted = staged([gunboat, ("barge", 22, 7)], [barge])
    wait(spotted, 5)
    assert piece(spotted, 1).health == 900


def test_firing_gives_no_ship_away():
    match = staged([("gunboat", 15, 3), ("barge", 22, 7)], [("barge", 22, 3)])
    wait(match, 1)
    assert piece(match, 1).health < 1000
    assert not sees(match, 1, "gunboat")


def test_land_blocks_sight():
    assert sees(staged([("scout", 26, 10)], [("barge", 33, 10)]), 0, "barge")
    assert not sees(staged([("scout", 26, 3)], [("barge", 33, 3)]), 0, "barge")


def test_a_point_watches_for_its_owner_and_is_lost_to_sight_with_its_last_ship():
    match = staged([("barge", 20, 3)], [("barge", 24, 18)])
    wait(match, 8)
    tell(match, 0).move(1, (5, 3))
    assert match.observe(1).entities[["side", "hidden"]][-2].item() == (-1, True)
    wait(match, 12)
    assert not sees(match, 0, "barge")
    tell(match, 1).move(1, (23, 4))
    wait(match, 12)
    assert sees(match, 0, "barge")


def test_a_hunter_goes_to_where_it_last_saw_its_quarry():
    def hunt(refuge):
        match = staged([("gunboat", 15, 10)], [("barge", 20, 10)], frontier())
        tell(match, 0).attack(1, places(match.observe(0), "barge", 1)[0])
        wait(match, 0.5)
        quarry = piece(match, 1)
        quarry.x, quarry.y = quarry.post_x, quarry.post_y = quarry.aim_x, quarry.aim_y = refuge
        return track(match, 10), piece(match, 0)

    (north, hunter), (south, _) = hunt((25, 1)), hunt((25, 19))
    assert north == south
    assert np.hypot(hunter.x - 20, hunter.y - 10) < 2


def test_a_ship_does_not_turn_for_the_unseen_ship_that_replaces_its_victim():
    def course(trains):
        red = [("barge", 19, 3), ("shipyard", 15, 16)]
        match = staged([("gunboat", 15, 3)], red, frontier())
        assert not trains or obeys(match, 1, "train", 2, "barge")
        piece(match, 1).health = 100  # it sinks in the pulse in which the other is launched
        wait(match, 5)
        assert piece(match, 1).alive == trains
        return track(match, 1)

    assert course(True) == course(False)


def test_ships_steer_alike_until_they_see_a_boom():
    def approach(is_closed):
        match = staged([("gunboat", 12, 3)], [("barge", 33, 10)], frontier())
        assert not is_closed or obeys(match, 1, "build", 0, "boom", (29.5, 10))
        tell(match, 1).move(1, (50, 3))
        wait(match, 8)
        tell(match, 0).attack_move(1, (40, 18))
        return track(match, 12)

    closed, free = approach(True), approach(False)
    first_sight = next(n for n, view in enumerate(closed) if len(view[3]) > 2)
    assert first_sight > 10
    assert closed[:first_sight] == free[:first_sight]


@pytest.mark.parametrize(("builder_at", "is_built"), [((26, 3), True), ((33, 6), False)])
def test_only_a_building_that_is_seen_is_in_the_way(builder_at, is_built):
    game = frontier({"ships": {"barge": {"build_reach": 9}}})
    match = staged([("barge", *builder_at)], [("generator", 34, 3)], game)
    assert sees(match, 0, "generator") != is_built
    assert obeys(match, 0, "build", 0, "generator", (34, 3)) == is_built


def test_an_order_can_name_nothing_beyond_the_view():
    match = staged([("gunboat", 15, 3)], [("barge", 45, 3)])
    view = match.observe(0)
    table = np.repeat(tell(match, 0).attack(1, 0).table(), 4)
    table["target"] = len(view.entities), len(view.entities) + 1, -1, 2**63 - 1
    match.give(0, table)
    wait(match, 5)
    assert match.outcome["refused_orders"].tolist() == [[4, 0]]
    assert (piece(match, 0).x, piece(match, 0).y) == (15, 3)
