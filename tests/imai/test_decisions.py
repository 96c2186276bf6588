"""What the IMAI decides, and why."""

import base64
import dataclasses

import numpy as np
import pytest

from searoom.arena import orders
from searoom.arena.catalogue import BUILDING, ROLES
from searoom.arena.registry import open_scenario
from searoom.imai import Genome, Imai
from searoom.imai.static_maps import study
from searoom.imai.trees import ATTRIBUTES, TREES
from searoom.jit import columns
from searoom.spatial import Entities, Influence, World

from fleets import lagoon, with_fleets
from turns import BOLD, SOLDIER, goal, tile_game, turn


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
    grid, maps, _ = player._static_maps
    world = World(grid, entities, terrain=maps["terrain"] > 0, inputs=maps)
    for shown, name in zip(decision.trees, TREES, strict=True):
        root, expected = shown.nodes[-1], player.genome.trees[name].evaluate(world)
        levels = np.frombuffer(base64.b64decode(root.cells), np.uint8).reshape(grid.shape)
        assert (
            np.abs(root.low + levels * (root.high - root.low) / 255 - expected).max()
            <= 0.01 * root.high
        )


def test_an_attribute_has_one_value_whether_it_weighs_or_scales_a_radius():
    def cells_reached(health):
        view = tile_game(more=[(SOLDIER, 1, 8, 8, {"health": health})])
        reach = Influence("enemy", "unit", radius=3, radius_by="value", falloff="constant")
        _, decision = turn(view, Imai(Genome(trees={"attack": reach})))
        levels = np.frombuffer(base64.b64decode(decision.trees[0].nodes[-1].cells), np.uint8)
        return np.count_nonzero(levels.reshape(16, 16)[:, 8])

    # It is worth 4/3 of an average unit when whole.
    assert (cells_reached(6), cells_reached(3)) == (9, 5)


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


@pytest.mark.parametrize(
    ("period", "is_hurried", "decides"),
    [(0, False, [2, 5]), (0, True, range(6)), (2, False, [0, 2, 4]), (3, True, [0, 3])],
)
def test_its_period_says_in_which_calls_it_decides(period, is_hurried, decides):
    player, view = Imai(Genome({"period": period})), tile_game(is_hurried=is_hurried)
    for call in range(6):
        given = player.act(view)
        assert (given is not None) == player.has_just_decided == (call in decides)
