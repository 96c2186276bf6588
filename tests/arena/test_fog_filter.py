"""The filter between a game and its players, and the rule for walls, against slow oracles."""

import math

import numpy as np
import pytest
from scipy import ndimage

from searoom import Orders
from searoom.arena import Catalogue, FoggedMatch, View
from searoom.arena.channels import shortest_crossing
from searoom.arena.fog import PRIME, THROUGH_SMOKE, alias_of
from searoom.errors import InputError

from oracles import touches_blocked

KINDS = {
    "lookout": {"speed": 1, "sight": 7, "radius": 0.3},
    "hulk": {"speed": 1, "sight": 1.5, "radius": 1},
    "mole": {"speed": 1, "sight": 0},
    "hut": {"sight": 3, "radius": 0.6},
    "well": {"role": "site", "sight": 2.5},
    "smoke": {"role": "ability", "hides": True, "radius": 2},
}
CATALOGUE = Catalogue.of(kinds=KINDS, has_fog=True)


class Still:
    seed, decision_ticks, over = 3, 1, False

    def __init__(self, terrain, things, catalogue=CATALOGUE):
        self.scene, self.given = (terrain, catalogue, things), None

    def observe(self, seat):
        return View.of(seat, 0, 60, *self.scene)

    def give(self, seat, orders):
        self.given = list(orders)


def random_scene(random):
    is_open = random.random((9, 13)) > 0.15
    points = random.choice(np.argwhere(is_open)[:, ::-1], 16) + random.uniform(-0.5, 0.5, (16, 2))
    kinds, sides = random.choice(list(KINDS), 16).tolist(), random.integers(2, size=16).tolist()
    rows = zip(kinds, sides, points.tolist(), strict=True)
    things = [{"kind": kind, "side": side, "x": x, "y": y} for kind, side, (x, y) in rows]
    return is_open, [thing | {"id": number} for number, thing in enumerate(things)]


def point(thing):
    return thing["x"], thing["y"]


def hindrance(is_open, things, watcher, thing):
    """Return what keeps a watcher from seeing a thing, or None."""
    sight, kind = KINDS[watcher["kind"]].get("sight", 0), KINDS[thing["kind"]]
    to_edge = math.dist(point(watcher), point(thing)) - kind.get("radius", 0.5)
    if sight == 0 or to_edge > sight:
        return "distance"
    if touches_blocked(is_open, point(watcher), point(thing)):
        return "land"
    clouds = [point(other) for other in things if other["kind"] == "smoke"]
    is_veiled = "role" not in kind and any(math.dist(at, point(thing)) <= 2 for at in clouds)
    return "smoke" if is_veiled and to_edge > THROUGH_SMOKE else None


def test_a_seat_sees_what_the_oracle_sees():
    met = set()
    for seed in range(30):
        is_open, things = random_scene(np.random.default_rng(seed))
        seat = seed % 2
        own = [thing for thing in things if thing["side"] == seat]
        expected = [(*point(thing), False) for thing in own]
        for thing in (thing for thing in things if thing["side"] != seat):
            causes = {hindrance(is_open, things, watcher, thing) for watcher in own}
            met |= causes
            if None in causes or thing["kind"] == "well":
                expected.append((*point(thing), None not in causes))
        shown = FoggedMatch(Still(is_open, things)).observe(seat).entities
        assert sorted(shown[["x", "y", "hidden"]].tolist()) == sorted(expected)
        assert (shown["side"][shown["hidden"]] == -1).all()
    assert met == {"distance", "land", "smoke", None}


def test_orders_reach_the_game_in_its_own_ids():
    things = [
        {"id": "far", "kind": "hulk", "side": 1, "x": 19, "y": 0},
        {"id": "near", "kind": "hulk", "side": 1, "x": 5, "y": 0},
        {"id": "mine", "kind": "lookout", "side": 0, "x": 0, "y": 0},
    ]
    match = FoggedMatch(Still(["." * 20], things))
    view = match.observe(0)
    assert not {"far", "near"} & set(view.ids)
    match.give(0, Orders(view).attack(0, 1))
    assert [order[:3] for order in match.whole.given] == [("attack", "mine", "near")]
    match.give(0, None)
    assert len(match.whole.given) == 1


@pytest.mark.parametrize(("row", "count"), [("...#.", 2), ("..##.", 1)])
def test_a_thing_on_a_blocked_cell_is_hidden_only_by_other_cells(row, count):
    things = [
        {"id": 0, "kind": "lookout", "side": 0, "x": 1, "y": 0},
        {"id": 1, "kind": "hut", "side": 1, "x": 3, "y": 0},
    ]
    for seat in range(2):
        assert len(FoggedMatch(Still([row], things)).observe(seat).entities) == count


def test_aliases_are_all_different_and_in_no_order():
    aliases = [alias_of(number, (12345, PRIME - 1)) for number in range(2000)]
    assert len(set(aliases)) == 2000
    assert abs(np.corrcoef(range(2000), np.argsort(aliases))[0, 1]) < 0.1


def test_an_empty_map_gives_an_empty_view():
    assert len(FoggedMatch(Still([".."], [])).observe(0).entities) == 0


def test_fog_needs_a_catalogue_that_says_so():
    with pytest.raises(InputError, match="has_fog=True"):
        FoggedMatch(Still([".."], [], Catalogue.of(kinds=KINDS))).observe(0)


def crossing(is_open, x, y, span):
    bordered = np.pad(is_open, 1)
    return shortest_crossing(bordered.ravel(), bordered.shape[1], float(x), float(y), float(span))


def test_a_crossing_runs_from_shore_to_shore_and_is_the_same_from_the_other_corner():
    random, found = np.random.default_rng(0), 0
    is_open = ndimage.binary_opening(random.random((24, 30)) > 0.1) | (
        random.random((24, 30)) > 0.5
    )
    land = np.argwhere(~np.pad(is_open, 1))[:, ::-1] - 1
    cells = random.choice(np.argwhere(is_open)[:, ::-1], 3000)
    for start in cells + random.uniform(-0.5, 0.5, cells.shape):
        length, x, y, *way = crossing(is_open, *start, 6)
        mirrored = crossing(is_open[::-1, ::-1], *((29, 23) - start), 6)
        assert mirrored[0] == length
        if length <= 6:
            found += 1
            assert math.dist(mirrored[1:3], (29 - x, 23 - y)) < 1e-9
            assert is_open[round(y), round(x)]
            ends = np.add((x, y), np.outer([-length / 2, length / 2], way))
            assert np.abs(ends[:, None] - land).max(axis=2).min(axis=1).max() <= 0.511
    assert 500 < found < 3000
