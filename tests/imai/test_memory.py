"""What the IMAI remembers and expects under fog, and where it sends its scouts."""

import base64
import dataclasses
import math

import numpy as np
import pytest

from searoom.arena import orders
from searoom.imai import Genome, Imai
from searoom.imai.memory import STALE
from searoom.imai.trees import IN_SIGHT, UNSEEN
from searoom.spatial import Influence

from frontiers import frontier, obeys, piece, staged, strait
from oracles import touches_blocked
from turns import goal, turn

LOOKOUT, AWAY = ("scout", 36, 10), ("scout", 10, 3)


def moment(time, blue=(), red=(), health=None):
    """The same red things have the same ids in each."""
    match = staged(blue, red)
    if health:
        piece(match, 1).health = health
        match.advance(0)
    return dataclasses.replace(match.observe(0), time=time)


def ghosts(player, view, name):
    player.act(view)
    remembered = player.explain_memory().ghosts
    return [(one.x, one.y, one.weight) for one in remembered if view.kinds[one.kind] == name]


def first_map(view, player):
    """Return the attack tree's map, from 0 to 1, and the x and y of its cells."""
    decision = turn(view, player)[1]
    root = decision.trees[0].nodes[-1]
    levels = np.frombuffer(base64.b64decode(root.cells), np.uint8).reshape(decision.shape)
    rows, columns = decision.cell_size * np.indices(decision.shape)
    values = root.low + levels * (root.high - root.low) / 255
    return values, decision.origin[0] + columns, decision.origin[1] + rows


def test_a_ship_fades_from_memory_and_a_building_does_not():
    player, red = Imai(Genome({"memory": 100})), [("barge", 42, 10), ("laboratory", 42, 5)]
    assert ghosts(player, moment(0, [LOOKOUT], red), "barge") == []
    for time, weight in ((25, 0.75), (90, 0.1)):
        assert ghosts(player, moment(time, [AWAY]), "barge") == [(42, 10, weight)]
    assert ghosts(player, moment(100, [AWAY]), "barge") == []
    assert ghosts(player, moment(500, [AWAY]), "laboratory") == [(42, 5, 1)]


def test_what_is_seen_again_is_not_counted_twice():
    player = Imai(Genome({"memory": 100}))
    player.act(moment(0, [LOOKOUT], [("barge", 42, 10)]))
    assert ghosts(player, moment(10, [AWAY], [("barge", 15, 3)]), "barge") == []
    assert ghosts(player, moment(20, [LOOKOUT]), "barge") == [(15, 3, 0.9)]


def test_a_building_is_forgotten_once_its_place_is_seen_empty():
    player = Imai(Genome())
    player.act(moment(0, [LOOKOUT], [("laboratory", 42, 5)]))
    assert ghosts(player, moment(10, [AWAY]), "laboratory")
    assert not ghosts(player, moment(20, [LOOKOUT]), "laboratory")
    assert not ghosts(player, moment(30, [AWAY]), "laboratory")


@pytest.mark.parametrize(("health", "expected"), [(200, []), (1000, [(46, 10, 0.98)])])
def test_a_ship_that_vanishes_has_sunk_if_it_was_hurt_and_else_makes_for_home(health, expected):
    player = Imai(Genome({"memory": 100}))
    player.act(moment(0, [LOOKOUT], [("barge", 42, 10)], health))
    assert ghosts(player, moment(2, [LOOKOUT]), "barge") == expected


def test_it_expects_a_base_opposite_its_own_until_it_sees_the_real_one():
    game, player = frontier(bases=[(3, 4), (56, 4)]), Imai(Genome())

    def bases(time, *blue):
        view = dataclasses.replace(staged(blue, [], game).observe(0), time=time)
        return [ghost[:2] for ghost in ghosts(player, view, "headquarters")]

    assert bases(0) == [(56, 16)]
    assert bases(10, ("barge", 52, 2)) == []
    assert bases(20) == [(56, 4)]


def test_it_attacks_a_base_that_it_has_never_seen_and_not_its_own():
    prize = Influence("enemy", "building", radius=6, weight="vital")
    trees = {"attack": prize, "capture": 0 * IN_SIGHT, "defend": 0 * IN_SIGHT}
    # The enemy's scout is the first of its things that the player sees.
    view = moment(0, [("frigate", 10, 10)] * 30, [("scout", 12, 12)])
    given, _ = turn(view, Imai(Genome({"attack.threshold": 0.2}, trees)))
    assert set(given[["x", "y"]][given["action"] == orders.ATTACK_MOVE].tolist()) == {(56, 10)}


@pytest.mark.parametrize(("time", "x"), [(STALE - 1, None), (STALE + 1, 39)])
def test_a_point_long_unseen_on_the_far_side_is_taken_for_the_enemys(time, x):
    player = Imai(Genome(trees={"capture": Influence("enemy", "site", radius=4)}))
    captures = [
        one.point[0] for one in turn(moment(time), player)[1].goals if one.task == "capture"
    ]
    assert captures == ([x] if x else [])


def test_a_point_that_was_seen_held_is_remembered_so():
    match = staged([("scout", 14, 3)])
    match.whole.war.pieces[-2].side = 1
    match.advance(0)
    player = Imai(Genome(trees={"capture": Influence("enemy", "site", radius=4)}))
    turn(match.observe(0), player)
    assert goal(turn(moment(5), player)[1], "capture point").point == (20, 3)


def test_suspicion_and_memory_each_add_to_the_resistance_that_it_expects():
    def ratio(suspicion, memory):
        genes = {"capture.reinforcements": 1, "capture.caution": 2, "capture.threshold": 0.2}
        genes |= {"capture.enough": 3, "suspicion": suspicion, "memory": memory}
        trees = {"capture": Influence("neutral", "site", radius=4)}
        trees |= dict.fromkeys(("attack", "defend", "scout"), 0 * IN_SIGHT)
        player, blue = Imai(Genome(genes, trees)), [("frigate", 20, 10)]
        turn(moment(0, [LOOKOUT], [("frigate", 42, 10)]), player)
        return max(one.ratio or 0 for one in turn(moment(10, blue), player)[1].goals)

    assert 0 < ratio(1.5, 0) < ratio(0, 0) > ratio(0, 200) > 0


def test_its_map_of_sight_is_the_oracles():
    view = moment(0, [("scout", 26.2, 6.3)])
    seen, x, y = first_map(view, Imai(Genome(trees={"attack": IN_SIGHT})))
    for cell in np.ndindex(seen.shape):
        point, eyes = (x[cell], y[cell]), [((26.2, 6.3), 12), ((3, 10), 10)]
        near = [eye for eye, sight in eyes if math.dist(eye, point) <= sight]
        assert seen[cell] == any(not touches_blocked(view.terrain, eye, point) for eye in near)


def test_a_place_counts_as_more_unseen_with_time():
    player = Imai(Genome(trees={"attack": UNSEEN}))
    turn(moment(0, [LOOKOUT]), player)
    unseen, x, y = first_map(moment(STALE / 4, [AWAY]), player)
    at = [unseen[(x == across) & (y == 10)].item() for across in (4.5, 36.5, 54.5)]
    assert at == pytest.approx([0, 0.25, 1], abs=0.01)


def test_its_own_barrage_is_neither_an_eye_nor_a_thing_to_defend():
    match = staged([("flagship", 15, 10)])
    assert obeys(match, 0, "use", 1, "barrage", (24.5, 10))
    trees = {"attack": IN_SIGHT, "defend": Influence("own", "ability", radius=4)}
    player = Imai(Genome(trees=trees))
    seen, x, _ = first_map(match.observe(0), player)
    assert not seen[x > 21].any()
    assert [one.label for one in player.explain().goals if one.task == "defend"] == ["defend"]


def test_only_the_ships_that_see_farthest_scout_and_they_go_where_it_has_not_looked():
    trees = dict.fromkeys(("attack", "defend", "capture"), 0 * IN_SIGHT)
    trees["scout"] = UNSEEN * Influence(kind="site", radius=6)
    view = moment(0, [("scout", 18, 5), ("frigate", 33, 10)])
    given, decision = turn(view, Imai(Genome({"scout.zeal": 1}, trees)))
    (scouting,) = (one for one in decision.goals if one.task == "scout")
    assert scouting.note == "1 scout"
    assert np.hypot(*np.subtract(scouting.point, strait().scenario.points[1])) < 2
    assert given[["action", "x"]][given["unit"] == 1].tolist() == [(orders.MOVE, scouting.point[0])]
