"""What the IMAI decides, and why."""

import base64
import dataclasses

import numpy as np
import pytest

from searoom.arena import orders
from searoom.arena.catalogue import BUILDING, DEPOSIT, ROLES, UNIT, Capability, Catalogue
from searoom.arena.registry import open_scenario
from searoom.arena.view import Entity, View
from searoom.imai import Genome, Imai
from searoom.imai.static_maps import study
from searoom.imai.trees import ATTRIBUTES
from searoom.jit import columns, new_records
from searoom.spatial import Entities, World

from fleets import lagoon, with_fleets

# One scout will do for a capture.
BOLD = {"capture.caution": 0, "capture.size": 0}


def turn(view, player=None, **genes):
    """Run one whole loop on one view. Return the orders and the reasons."""
    player = player or Imai(Genome(genes))
    *early, given = (player.act(view) for _ in range(3))
    assert early == [None, None]
    return [] if given is None else given.table(), player.explain()


def goal(decision, label):
    return next(goal for goal in decision.goals if goal.label == label)


def midgame(seed=0, seconds=200):
    game = open_scenario("lagoon/classic")
    match, players = game.start(seed, 1), [game.builtin_player("balanced", 0).make() for _ in "ab"]
    while match.observe(0).time < seconds:
        for seat, player in enumerate(players):
            given = player.act(match.observe(seat))
            if given is not None:
                match.give(seat, given)
        match.advance(15)
    return match.observe(0)


def test_benefit_flows_from_a_capture_to_a_scout_to_a_shipyard_to_gathering():
    given, decision = turn(open_scenario("lagoon/classic").start(0, 0).observe(0), **BOLD)
    links = {
        (decision.goals[link.source].label, decision.goals[link.target].label)
        for link in decision.links
    }
    assert links >= {
        ("capture point", "train scout"),
        ("train scout", "build shipyard"),
        ("build shipyard", "gather oil"),
    }
    assert goal(decision, "build shipyard").note == "ordered"
    assert sorted(given["action"]) == [orders.ATTACK_MOVE, orders.ATTACK_MOVE, orders.BUILD]
    assert len(set(given["group"])) == 3


def test_without_a_spatial_objective_nothing_has_any_benefit():
    view = lagoon().start(0, 0).observe(0)
    walled_in = dataclasses.replace(view, terrain=np.zeros_like(view.terrain))
    nothing = dict.fromkeys(
        ("attack.production", "attack.economy", "attack.base", "attack.units"), 0
    )
    given, decision = turn(walled_in, **nothing)
    assert len(given) == 0
    assert not any(goal.benefit for goal in decision.goals)


@pytest.mark.parametrize("seed", range(3))
def test_its_trees_give_the_maps_that_the_spatial_toolkit_gives(seed):
    view, player = midgame(seed), Imai(Genome.random(seed))
    _, decision = turn(view, player)
    things, kinds = view.entities, columns(view.catalogue.kinds)[view.entities["kind"]]
    table = dict(
        zip(ATTRIBUTES, study(view.catalogue).attributes[things["kind"]].T.copy(), strict=True)
    )
    for name in ("strength", "value"):
        table[name] *= things["health"] / kinds["health"]
    table["build_reach"] *= (things["progress"] >= 1) | (kinds["role"] > BUILDING)
    sides = np.array(["own", "enemy", "neutral"])[things["side"]]
    entities = Entities(
        np.column_stack([things["x"], things["y"]]), sides, np.array(ROLES)[kinds["role"]], **table
    )
    grid, maps = player._static_maps
    world = World(grid, entities, terrain=maps["terrain"] > 0, inputs=maps)
    for shown, tree in zip(decision.trees, player.genome.trees.values(), strict=True):
        root, expected = shown.nodes[-1], tree.evaluate(world)
        levels = np.frombuffer(base64.b64decode(root.cells), np.uint8).reshape(grid.shape)
        assert (
            np.abs(root.low + levels * (root.high - root.low) / 255 - expected).max()
            <= 0.01 * root.high
        )


def test_benefit_is_raw_benefit_times_matching_times_ratio_of_strength():
    match = with_fleets(lagoon(points=[(40, 30)]), ["frigate"], [])
    _, decision = turn(match.observe(0), **{"capture.size": 0.25, "capture.fussiness": 1})
    capture = goal(decision, "capture point")
    assert capture.benefit == pytest.approx(
        capture.raw_benefit * (1 - 0.99 * 0.5) * capture.ratio, rel=1e-3
    )


@pytest.mark.parametrize(("frigates", "goes"), [(3, False), (9, True)])
def test_an_objective_is_feasible_only_past_its_threshold(frigates, goes):
    match = with_fleets(lagoon(points=[(69, 29)]), ["frigate"] * frigates, ["frigate"] * 4)
    _, decision = turn(match.observe(0), **{"capture.threshold": 1.5, "attack.units": 0})
    capture = goal(decision, "capture point")
    assert capture.chosen == goes
    assert not goes or capture.ratio >= 1.5


def test_it_saves_up_for_something_dear_only_if_it_has_the_patience():
    view = dataclasses.replace(midgame(), stock=np.array([200.0, 100.0]))
    big = {
        f"{task}.{gene}": 1
        for task in ("attack", "defend", "capture")
        for gene in ("size", "fussiness")
    }
    fates = {}
    for patience in (0, 60):
        _, decision = turn(view, **big, patience=patience, standards=0, technology=4, economy=0)
        fates[patience] = [goal.note for goal in decision.goals if goal.task in ("train", "build")]
    assert "saving up" in fates[60]
    assert "saving up" not in fates[0]
    assert fates[60].count("ordered") < fates[0].count("ordered")


def test_it_does_not_change_its_mind_when_nothing_has_changed():
    view, player = midgame(), Imai(Genome())
    moves = [
        [o for o in turn(view, player)[0] if o["action"] <= orders.ATTACK_MOVE] for _ in range(6)
    ]
    assert len(moves[0]) > 5
    assert moves[2:] == [[]] * 4


def test_it_keeps_to_an_objective_though_another_becomes_a_little_better():
    def second_choice(loyalty):
        game, player = (
            lagoon(points=[(40, 10), (10, 40)]),
            Imai(Genome({"loyalty": loyalty, **BOLD})),
        )
        for place in ((27, 23), (23, 27)):
            view = with_fleets(game, ["scout"], [], places=(place, place)).observe(0)
            entities = view.entities.copy()
            entities[["x", "y"]][1] = place
            entities.flags.writeable = False
            _, decision = turn(dataclasses.replace(view, entities=entities), player)
        return decision.goals[decision.groups[0].goal].point

    assert (second_choice(0), second_choice(0.6)) == ((10, 40), (40, 10))


def tile_game(hall_at=(3, 3), **catalogue):
    """A game with no ships, oil or points: workers harvest and build, and a hall trains them."""
    kinds = new_records(Capability, 5)
    worker, soldier, hall, barracks, mine = range(5)
    for kind, role, cost, maker, damage in (
        (worker, UNIT, 1, hall, 1),
        (soldier, UNIT, 2, barracks, 8),
        (hall, BUILDING, 10, worker, 0),
        (barracks, BUILDING, 5, worker, 0),
    ):
        row = kinds[kind]
        row.role, row.value, row.built_by, row.limit, row.build_time = role, cost, 1 << maker, 99, 5
        row.cost[0], row.damage[:4], row.health, row.range, row.speed = (
            cost,
            damage,
            3 * cost,
            1,
            role == UNIT,
        )
    kinds[worker].gathers, kinds[hall].vital, kinds[hall].build_reach = True, True, 6
    kinds[worker].carries, kinds[hall].stores = 1, True
    kinds[mine].role, kinds[mine].health, kinds[mine].income[0] = DEPOSIT, 50, 0.2
    things = columns(new_records(Entity, 7))
    things[["kind", "side", "x", "y"]] = [
        *((hall, 0, *hall_at), (worker, 0, 2, 2), (worker, 0, 4, 4), (mine, -1, 0, 0)),
        *((hall, 1, 12, 12), (worker, 1, 13, 13), (mine, -1, 15, 15)),
    ]
    things["id"], things["alive"], things["progress"], things["making"] = range(7), True, 1, -1
    things["health"] = columns(kinds)["health"][things["kind"]]
    things.flags.writeable = columns(kinds).flags.writeable = False
    names = ("a", "b", "c", "d", "e")
    return View(
        0,
        0,
        300,
        np.ones((16, 16), bool),
        names,
        things,
        0,
        Catalogue(names, ("r",), kinds, **catalogue),
        np.array([20.0]),
    )


def test_it_builds_trains_and_harvests_in_a_game_of_another_sort():
    view, player = tile_game(), Imai(Genome({**BOLD, "technology": 4, "standards": 0}))
    given, _ = turn(view, player)
    by_action = {order["action"]: order for order in given}
    assert (by_action[orders.TRAIN]["unit"], by_action[orders.TRAIN]["kind"]) == (0, 0)
    assert by_action[orders.BUILD]["kind"] == 3
    assert (given["unit"] == by_action[orders.BUILD]["unit"]).sum() == 1
    given, _ = turn(dataclasses.replace(view, stock=np.zeros(1)), **BOLD)
    assert 3 in given["target"][given["action"] == orders.GATHER]


def test_in_a_hurry_every_call_is_a_whole_turn():
    given = Imai(Genome(BOLD)).act(tile_game(is_hurried=True))
    assert given.table().tolist() == turn(tile_game(), **BOLD)[0].tolist()


@pytest.mark.parametrize(("supply", "crowding", "crew"), [(0.2, 3, 1), (3, 3, 2), (3, 1, 1)])
def test_the_crew_is_what_the_producers_need_and_the_field_has_room_for(supply, crowding, crew):
    view = dataclasses.replace(tile_game((2, 0), scale=1 / 3), stock=np.zeros(1))
    given, _ = turn(view, supply=supply, crowding=crowding)
    assert (given["action"] == orders.GATHER).sum() == crew


@pytest.mark.parametrize(("warning", "builds"), [(5, True), (40, False)])
def test_it_puts_off_building_while_the_enemy_could_soon_be_at_its_door(warning, builds):
    view = dataclasses.replace(tile_game(scale=1 / 3), stock=np.array([5.5]))
    given, _ = turn(view, **BOLD, technology=4, economy=0, warning=warning, nerve=1)
    assert (orders.BUILD in given["action"]) == builds


@pytest.mark.parametrize("hall_at", [(2, 2), (0, 13)])
def test_it_builds_a_store_by_a_field_only_if_the_haul_is_long(hall_at):
    view = tile_game(hall_at, scale=1 / 3)
    view.catalogue.kinds.flags.writeable = True
    view.catalogue.kinds[2].build_reach = 99
    given, _ = turn(view, expansion=4, economy=0, industry=0, **{"capture.fear": 0.5})
    stores = given[(given["action"] == orders.BUILD) & (given["kind"] == 2)]
    assert [np.hypot(*at) < 4 for at in stores[["x", "y"]].tolist()] == [True] * (hall_at[1] > 2)
