"""Catalogues, views, outcomes and orders, in plain Python's terms."""

import math
import re

import numpy as np
import pytest

from searoom import arena
from searoom.arena.catalogue import BUILDING, SITE, UNIT
from searoom.errors import InputError

from support import run_python

KINDS = {
    "soldier": {"cost": 50, "built_by": "barracks", "speed": 1, "health": 20, "damage": 8}
    | {"range": 6, "against": {"barracks": 0.5}},
    "barracks": {"health": 100, "vital": True},
    "well": {"role": "site", "income": {"water": 2}},
    "seam": {"role": "deposit", "income": 1},
}
CATALOGUE = arena.Catalogue.of(["gold", "water"], kinds=KINDS)
SOLDIER = {"id": 7, "kind": "soldier", "side": 0, "x": 1, "y": 0}


def view_of(*entities, **changes):
    arguments = {"seat": 0, "time": 0, "time_limit": 60, "terrain": ["...#", "...."]}
    return arena.View.of(**arguments | {"catalogue": CATALOGUE, "entities": entities} | changes)


def refuses(message):
    return pytest.raises(InputError, match=re.escape(message))


def test_importing_the_arena_loads_nothing_until_a_name_is_used():
    code = "import sys, searoom.arena; print('numpy' in sys.modules)"
    assert run_python(code).stdout.strip() == "False"
    assert [name for name in arena.__all__ if not hasattr(arena, name)] == []


def test_a_catalogue_derives_what_it_is_not_told():
    soldier, barracks, well, _ = CATALOGUE.kinds
    assert (soldier.role, barracks.role, well.role) == (UNIT, BUILDING, SITE)
    assert (soldier.cost.tolist(), well.income.tolist()) == ([50, 0, 0, 0], [0, 2, 0, 0])
    assert soldier.damage[:5].tolist() == [8, 4, 0, 0, 0]
    assert (soldier.built_by, barracks.built_by, barracks.value) == (0b10, 0, 50)
    assert (soldier.captures, barracks.captures) == (True, False)
    assert (CATALOGUE.scale, barracks.build_reach, soldier.build_reach) == (6 / 9, 8, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dammage": 1}, 'kinds.soldier: unknown key "dammage". Did you mean "damage"?'),
        ({"built_by": "barrack"}, 'built_by: "barrack" is unknown. Did you mean "barracks"?'),
        ({"requires": ["wel"]}, 'requires: "wel" is unknown. Did you mean "well"?'),
        ({"against": {"solder": 2}}, 'against: "solder" is unknown. Did you mean "soldier"?'),
        ({"cost": {"golds": 1}}, 'cost: "golds" is unknown. Did you mean "gold"?'),
        ({"cost": 0}, "kinds.soldier: cost: is missing"),
        ({"cost": -1}, "kinds.soldier: cost.(first resource): should be greater than"),
        ({"health": 0}, "health: should be greater than"),
        ({"health": math.nan}, "kinds.soldier: health: should be"),
        ({"build_time": 0}, "build_time: should be greater than"),
        ({"speed": 0}, "there is no unit"),
        ({"speed": 0, "role": "unit"}, "speed: a unit needs one"),
        ({"speed": 0, "gathers": True}, "gathers: only a unit can"),
        ({"role": "site"}, "built_by: a site cannot be built"),
        ({"role": "deposit", "built_by": []}, "income: is missing"),
        ({"span": 3}, 'span: only a kind with the role "building" has it'),
        ({"role": "ability", "damage": 0}, "kinds.soldier: does nothing. Give it `damage`"),
        ({"role": "research", "improves": "well"}, "an upgrade needs both"),
        ({"role": "research", "armour_factor": 2}, "an upgrade needs both"),
    ],
)
def test_a_bad_kind_is_refused_by_its_field(change, message):
    with refuses(message):
        arena.Catalogue.of(["gold", "water"], kinds=KINDS | {"soldier": KINDS["soldier"] | change})


@pytest.mark.parametrize(
    ("resources", "kinds", "message"),
    [
        ("gold", KINDS, "resources: should be a list of names"),
        (list("abcde"), KINDS, "resources: there may be up to 4"),
        (["gold", "gold"], KINDS, "each with a name of its own"),
        ([], KINDS, "the catalogue has no resources"),
        ([], ["soldier"], "kinds: should be a dict by name"),
        ([], {str(n): {"speed": 1} for n in range(33)}, "kinds: there may be up to 32"),
    ],
)
def test_a_catalogue_of_the_wrong_shape_is_refused(resources, kinds, message):
    with refuses(message):
        arena.Catalogue.of(resources, kinds=kinds)


def test_each_key_of_an_entity_reaches_its_field():
    given = {"id": 3, "side": 1, "x": 2.5, "y": 0.25, "heading_x": -0.6, "heading_y": 0.8}
    given |= {"speed": 1.5, "health": 9, "progress": 0.5, "target": 7, "busy": True, "hidden": True}
    (entity,) = view_of(given | {"kind": "barracks", "queue": ["soldier"] * 2}).entities
    derived = {"kind": 1, "range": 1, "queued": 2, "making": 0, "alive": True}
    assert dict(zip(entity.dtype.names, entity.item(), strict=True)) == given | derived


def test_an_entity_is_whole_and_idle_unless_it_says_otherwise():
    wells = [
        {"id": n, "kind": "well", "side": s, "x": 0, "y": 0} for n, s in enumerate([0, 1, None])
    ]
    view = view_of(SOLDIER, *wells, stock={"water": 3})
    assert view.entities[["health", "range", "making", "target"]][0].item() == (20, 6, -1, -1)
    assert view.entities[["side", "progress"]].tolist() == [(0, 1), (0, 1), (1, -1), (-1, 0)]
    assert (view.stock.tolist(), view_of(stock=5).stock.tolist()) == ([0, 3], [5, 0])


def test_terrain_may_be_text_lists_or_an_array_and_is_not_shared_with_the_game():
    cells = np.array([[1, 1], [1, 1], [1, 1], [0, 1]], bool).T
    views = [view_of(), view_of(terrain=cells.tolist()), view_of(terrain=cells)]
    wanted, cells[0, 0] = cells.tolist(), False
    assert [view.terrain.tolist() for view in views] == [wanted] * 3


def test_ids_of_any_sort_get_numbers_that_last():
    ids = ["a-1", ("a", 1), -1, 2**70, np.int64(4)]
    entities = [SOLDIER | {"id": one, "target": "a-1"} for one in ids]
    first, second = view_of(*entities).entities, view_of(*entities[::-1]).entities
    assert first["id"].tolist() == second["id"].tolist()[::-1]
    assert (len(set(first["id"])), first["id"].min()) == (5, 4)
    assert set(first["target"]) == {first["id"][0]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"helth": 1}, 'entities[1]: "helth" is unknown. Did you mean "health"?'),
        ({"kind": "solder"}, 'entities[1].kind: "solder" is unknown. Did you mean "soldier"?'),
        ({"kind": 99}, 'entities[1].kind: "99" is unknown'),
        ({"queue": ["solder"]}, 'entities[1].queue: "solder" is unknown'),
        ({"queue": "soldier"}, "entities[1].queue: should be a list of kinds"),
        ({"side": 2}, "With more than two sides"),
        ({"kind": "seam"}, "entities[1]: side: a deposit belongs to nobody"),
        ({"x": math.nan}, "entities[1].x: should be from -0.5 to 4, not nan"),
        ({"y": 3}, "entities[1].y: should be from -0.5 to 2, not 3"),
        ({"x": "1"}, "entities[1].x: should be a number"),
        ({"x": None}, "entities[1].x: should be a number"),
        ({"health": -1}, "entities[1].health: should be from 0"),
        ({"progress": 50}, "entities[1].progress: should be from -1 to 1"),
        ({"speed": math.inf}, "entities[1].speed: should be from 0"),
        ({"id": [1]}, "entities[1].id: should be a whole number, a string or a tuple"),
        ({"id": 7}, "id: 7 is given to two of them"),
    ],
)
def test_a_bad_entity_is_refused_by_its_place_and_field(change, message):
    with refuses(message):
        view_of(SOLDIER, SOLDIER | {"id": 8} | change)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"entities": [{"id": 1, "kind": "well", "x": 0}]}, "entities[0].y: is missing"),
        ({"entities": [(1, 2)]}, "entities[0]: should be a dict"),
        ({"entities": {7: SOLDIER}}, "entities: should be a list of dicts"),
        ({"seat": 2}, "seat: should be from 0 to 1"),
        ({"time": math.nan}, "time: should be"),
        ({"time_limit": 0}, "time_limit: should be"),
        ({"terrain": ["..", "."]}, "terrain: should be rows of one length"),
        ({"terrain": []}, "terrain: should be"),
        ({"terrain": "...."}, "terrain: should be"),
        ({"catalogue": KINDS}, "catalogue: should be from Catalogue.of"),
        ({"stock": {"golds": 1}}, 'stock: "golds" is unknown. Did you mean "gold"?'),
        ({"stock": math.inf}, "stock.gold: should be from"),
        ({"researched": "well"}, "researched: should be a list of kinds"),
        ({"researched": ["well"]}, 'researched: "well" does not have the role "research"'),
        ({"cooldowns": {"well": 1}}, 'cooldowns: "well" does not have the role "ability"'),
    ],
)
def test_a_bad_view_is_refused_by_its_field(change, message):
    with refuses(message):
        view_of(**change)


def test_orders_read_back_in_the_games_own_terms():
    hall = {"id": "hall", "kind": "barracks", "side": 0, "x": 0, "y": 0}
    view = view_of(hall, SOLDIER, SOLDIER | {"id": "b"}, SOLDIER | {"id": "foe", "side": 1})
    orders = arena.Orders(view).move([1, 2], (3, 1)).attack(1, 3).train(0, "soldier").stop(2)
    assert list(orders.build(1, "barracks", (2, 0))) == [
        ("move", 7, None, None, (3, 1)),
        ("move", "b", None, None, (3, 1)),
        ("attack", 7, "foe", None, None),
        ("train", "hall", None, "soldier", None),
        ("stop", "b", None, None, None),
        ("build", 7, None, "barracks", (2, 0)),
    ]


def test_outcomes_have_one_type_whatever_their_values():
    early = arena.outcome(None, 0, kills=[0, 0], turns=0, made=[[0, 0], [0, 0]])
    late = arena.outcome(1, 9.5, -0.25, made=[[1, 0], [2, 0]], turns=3.5, kills=(1, 2.5))
    assert early.dtype == late.dtype
    both = np.concatenate([early, late])
    assert both[["winner", "seconds", "lead"]].tolist() == [(-1, 0, 0), (1, 9.5, -0.25)]
    assert both["kills"].tolist() == [[0, 0], [1, 2.5]]
    assert CATALOGUE.value_made(both, 1)["soldier"].tolist() == [0, 100]


@pytest.mark.parametrize(
    "change",
    [
        {"winner": 2},
        {"lead": math.nan},
        {"lead": 300},
        {"kills": [1, 2, 3]},
        {"kills": "many"},
        {"made": [1, 2]},
    ],
)
def test_a_bad_outcome_is_refused_by_its_field(change):
    with refuses(f"{next(iter(change))}: should be"):
        arena.outcome(**{"winner": 0, "seconds": 1} | change)
