"""How the IMAI weighs the way to an objective, and keeps its fleet together."""

import functools

import numpy as np
import pytest

from searoom import spatial
from searoom.arena import orders
from searoom.arena.registry import open_scenario
from searoom.imai import Genome, Imai
from searoom.imai.static_maps import new_static_maps, voyages

from frontiers import STRAIT, frontier, staged
from turns import turn

OFF = dict.fromkeys(("navigation", "wariness", "impatience", "cohesion", "haste"), 0)
# It only captures, and fears nothing at a point.
CAPTOR = {
    **dict.fromkeys(("attack.production", "attack.economy", "attack.base", "attack.units"), 0),
    **dict.fromkeys(("defend.sites", "defend.buildings", "scout.zeal", "suspicion"), 0),
    **dict.fromkeys(("capture.caution", "capture.distance", "capture.fear", "fortify"), 0),
    "capture.fussiness": 0,
    "resistance_radius": 5,
}


@functools.cache
def game_with(*points):
    return frontier(points=list(points), mirror=False)


def captures(blue, red, points, **genes):
    """Return the action of each ship that is sent to a point, by that point."""
    view = staged(blue, red, game_with(*points)).observe(0)
    given, _ = turn(view, Imai(Genome(CAPTOR | OFF | genes)))
    sent = {}
    for action, x, y in given[["action", "x", "y"]].tolist():
        if (x, y) in points and action in (orders.MOVE, orders.ATTACK_MOVE):
            sent.setdefault((x, y), []).append(action)
    return sent


def test_voyages_are_the_lengths_of_paths_between_coarse_cells():
    static_maps = new_static_maps(
        np.array([[c == "." for c in row] for row in STRAIT]), (3, 10), (56, 10)
    )
    is_open, table = static_maps.maps["terrain"] > 0, voyages(static_maps)
    cells = np.random.default_rng(0).choice(np.flatnonzero(is_open), (30, 2))
    for start, goal in cells:
        path = spatial.find_path(
            is_open, *(divmod(int(c), is_open.shape[1]) for c in (start, goal))
        )
        assert table[start, goal] == pytest.approx(static_maps.grid.cell_size * path.cost)
    assert np.isfinite(table).all()


def test_voyages_on_a_symmetric_map_favour_no_seat():
    terrain = open_scenario("lagoon/frontier").start(0, 0).observe(0).terrain
    table = voyages(new_static_maps(terrain, (8, 52), (55, 11)))
    np.testing.assert_allclose(table, table[::-1, ::-1], rtol=1e-6)


def test_a_point_behind_land_is_as_far_as_the_way_round():
    behind_land, in_the_open = (34, 1), (12, 1)
    scene = [("frigate", 25, 1)], [], (behind_land, in_the_open)
    assert list(captures(*scene)) == [behind_land]
    assert list(captures(*scene, navigation=1)) == [in_the_open]


@pytest.mark.parametrize(
    ("red", "gene"), [([("boom", 29.5, 10)], "impatience"), ([("frigate", 30, 10)], "wariness")]
)
def test_what_bars_the_way_to_one_scout_does_not_to_a_fleet(red, gene):
    beyond, scout, fleet = ((45, 10),), [("scout", 22, 10)], [("frigate", 22, 10)] * 3
    assert captures(scout, red, beyond)
    assert not captures(scout, red, beyond, **{gene: 1})
    assert captures(scout + fleet, red, beyond, **{gene: 1})
    assert captures(scout, red, ((14, 3),), **{gene: 1})


@pytest.mark.parametrize(
    ("genes", "note"),
    [({"impatience": 1}, "the way is barred"), ({"capture.caution": 2}, "too few units to spare")],
)
def test_a_replay_says_why_nothing_was_sent(genes, note):
    view = staged([("scout", 22, 10)], [("boom", 29.5, 10)], game_with((45, 10))).observe(0)
    _, decision = turn(view, Imai(Genome(CAPTOR | OFF | genes)))
    assert [goal.note for goal in decision.goals if goal.task == "capture"] == [note]


def test_ships_near_one_that_is_sent_go_with_it():
    scene = [("frigate", 20, 9), ("frigate", 20, 11)], [], ((20, 2), (20, 19))
    assert sorted(map(len, captures(*scene).values())) == [1, 1]
    assert list(map(len, captures(*scene, cohesion=4).values())) == [2]


def test_only_a_small_party_goes_to_a_bare_point_without_fighting():
    point, scout = ((20, 2),), [("scout", 14, 9)]
    assert captures(scout, [], point) == {point[0]: [orders.ATTACK_MOVE]}
    assert captures(scout, [], point, haste=1) == {point[0]: [orders.MOVE]}
    assert captures([("destroyer", 14, 9)], [], point, haste=1) == {point[0]: [orders.ATTACK_MOVE]}
