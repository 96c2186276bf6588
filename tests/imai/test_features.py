"""How the IMAI uses research, walls, abilities and forward building, and does without each."""

import ast
import dataclasses
import re

import numpy as np
import pytest

from searoom.arena import orders
from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.imai import Genome, Imai
from searoom.imai.features import FEATURES
from searoom.imai.trees import BUILDABLE, CHOKEPOINT, FROM_HOME
from searoom.spatial import Constant, Influence

from fleets import lagoon, with_fleets
from frontiers import STRAIT, frontier, obeys, piece, staged
from turns import goal, turn

YARDS = [("shipyard", 8, 3), ("advanced_shipyard", 8, 17), ("generator", 3, 15)]
LABORATORY = ("laboratory", 3, 3)
NOWHERE = dict.fromkeys(("wall", "fort", "yard", "strike", "conceal", "repair"), Constant(0))
SWITCHED_ON = {switch: 1 for feature in FEATURES.values() for switch in feature.switches}
# It buys all that is of any use.
SPENDER = {**SWITCHED_ON, "standards": 0, "patience": 60, "economy": 0, "industry": 0}
SPENDER |= {"technology": 0, "fortify": 1}


def decide(view, trees=None, **genes):
    return turn(view, Imai(Genome(SPENDER | genes, NOWHERE | (trees or {}))))


def ordered(view, given, action):
    rows = given[["kind", "x", "y"]][given["action"] == action].tolist() if len(given) else []
    return {view.kinds[kind]: (x, y) for kind, x, y in rows}


def links(decision):
    return {
        (decision.goals[one.source].label, decision.goals[one.target].label)
        for one in decision.links
    }


def test_benefit_flows_from_a_ship_to_its_research_to_a_laboratory():
    game = frontier({"ships": {"cruiser": {"health": 1e4}}}, points=[(20, 3)])
    genes = {"technology": 4, "capture.fussiness": 0}
    view = staged(YARDS, [], game).observe(0)
    given, decision = decide(view, **genes)
    assert links(decision) >= {
        ("train cruiser", "research hulls"),
        ("research hulls", "build laboratory"),
    }
    assert "laboratory" in ordered(view, given, orders.BUILD)

    match = staged([LABORATORY, *YARDS], [], game)
    assert "hulls" in ordered(view, decide(match.observe(0), **genes)[0], orders.TRAIN)
    assert obeys(match, 0, "train", 1, "hulls")
    assert not {"hulls", "cruiser"} & set(
        ordered(view, decide(match.observe(0), **genes)[0], orders.TRAIN)
    )
    match.advance(100)
    assert "cruiser" in ordered(view, decide(match.observe(0), **genes)[0], orders.TRAIN)


def test_an_upgrade_is_worth_more_to_a_larger_fleet_and_nothing_to_another_or_too_late():
    def worth(ship, count, time=0, research=1):
        view = staged([LABORATORY, *YARDS, *[(ship, 10, 10)] * count]).observe(0)
        _, decision = decide(dataclasses.replace(view, time=time), research=research)
        benefits = {one.label: one.benefit / one.cost for one in decision.goals if one.cost}
        ships = ("scout", "assault", "frigate", "gunboat", "barge", "flagship", "destroyer")
        best = max(benefits.get(f"train {name}", 0) for name in ships)
        return benefits.get("research gunnery", 0) / best

    assert worth("frigate", 12) > worth("frigate", 2) > 0
    assert worth("frigate", 2, research=3) == pytest.approx(3 * worth("frigate", 2), rel=1e-2)
    assert worth("assault", 12) == worth("frigate", 12, time=595) == 0


def test_a_boom_is_ordered_where_the_game_takes_it():
    match = staged([("barge", 27, 10), *YARDS])
    view, walls = match.observe(0), {"wall": CHOKEPOINT * BUILDABLE}
    x, y = ordered(view, decide(view, walls)[0], orders.BUILD)["boom"]
    assert STRAIT[0][round(x)] == "#"
    assert obeys(match, 0, "build", 0, "boom", (x, y))
    far = staged([("barge", 20, 10), *YARDS]).observe(0)
    assert "boom" not in ordered(view, decide(far, walls)[0], orders.BUILD)


def test_a_creek_is_no_chokepoint():
    land = [row[:32] + "#" + row[33:] if 4 <= y <= 16 else row for y, row in enumerate(STRAIT)]
    land[0] = "." * 60
    view = staged([("barge", 27, 10), *YARDS], [], frontier(land=land)).observe(0)
    given, _ = decide(view, {"wall": CHOKEPOINT * BUILDABLE})
    assert "boom" not in ordered(view, given, orders.BUILD)


@pytest.mark.parametrize(("reach", "least", "most"), [(1, 23, 25), (0.4, 20, 22), (0, 10, 13)])
@pytest.mark.parametrize(("tree", "kind"), [("fort", "turret"), ("yard", "shipyard")])
def test_guns_and_yards_go_to_their_trees_peaks_within_the_reach_that_it_uses(
    tree, kind, reach, least, most
):
    match = staged([("barge", 20, 10), *(YARDS if tree == "fort" else [])])
    view = match.observe(0)
    given, _ = decide(view, {tree: 9 * FROM_HOME * BUILDABLE}, reach=reach)
    x, y = ordered(view, given, orders.BUILD)[kind]
    assert least <= 3 + np.hypot(x - 3, y - 10) <= most
    assert obeys(match, 0, "build", 0, kind, (x, y))


STRIKE = {"strike": Influence("enemy", "unit", radius=4)}


def test_an_ability_is_aimed_at_its_trees_peak_in_range_once_it_is_ready():
    red = [("barge", 22.5, 10), ("barge", 22.5, 10), ("barge", 16.5, 4), *[("barge", 26.5, 16)] * 3]
    match = staged([("flagship", 15, 10), ("scout", 18, 10)], red)
    view = match.observe(0)
    assert ordered(view, decide(view, STRIKE)[0], orders.USE) == {"barrage": (22.5, 10)}
    assert obeys(match, 0, "use", 1, "barrage", (22.5, 10))
    assert ordered(view, decide(match.observe(0), STRIKE)[0], orders.USE) == {}


def test_of_equal_places_an_ability_takes_the_nearest():
    view = staged([("flagship", 15, 10.2)]).observe(0)
    assert ordered(view, decide(view, {"strike": Constant(1)})[0], orders.USE) == {
        "barrage": (14.5, 10)
    }


def test_it_uses_no_more_abilities_than_it_can_pay_for():
    dear = {"cost": {"power": 30}}
    changes = {"abilities": {"barrage": dear}, "start": {"stock": {"oil": 0, "power": 50}}}
    view = staged([("flagship", 15, 10)], [], frontier(changes)).observe(0)
    given, _ = decide(view, dict.fromkeys(("strike", "repair"), Constant(1)), patience=0)
    assert len(ordered(view, given, orders.USE)) == 1


@pytest.mark.parametrize(
    ("red", "health", "ability"),
    [([("frigate", 19, 10)] * 6, 1000, "barrage"), ([], 100, "repair"), ([], 1000, None)],
)
def test_the_fixed_trees_use_the_ability_that_fits(red, health, ability):
    match = staged([("flagship", 15, 10), *[("gunboat", 14, 10)] * 4], red)
    for number in range(1, 6):
        piece(match, 0, number).health = health
    match.advance(0)
    view = match.observe(0)
    used = set(ordered(view, turn(view)[0], orders.USE)) - {"smoke"}
    assert used == ({ability} if ability else set())


@pytest.mark.parametrize(("enemy", "answer"), [("destroyer", "scout"), ("scout", "frigate")])
def test_answering_favours_the_ship_that_beats_the_enemys(enemy, answer):
    view = with_fleets(lagoon(), ["scout"], [enemy] * 12).observe(0)

    def preference(answering):
        _, decision = turn(view, answering=answering)
        other = ({"scout", "frigate"} - {answer}).pop()
        return goal(decision, f"train {answer}").benefit / goal(decision, f"train {other}").benefit

    assert preference(6) > 1.5 * preference(0)


@pytest.mark.parametrize(
    ("raiding", "radius", "is_raided"), [(0, 8, False), (1, 8, True), (1, 16, False)]
)
def test_a_scout_raids_a_point_that_has_no_gun_within_its_radius(raiding, radius, is_raided):
    view = with_fleets(lagoon(points=[(57, 30)]), ["scout"], ["cruiser"]).observe(0)
    genes = {"resistance_radius": 20, "capture.fear": 0, "capture.distance": 0}
    _, decision = turn(view, raiding=raiding, raid_radius=radius, **genes)
    assert goal(decision, "capture point").chosen == is_raided


def test_a_run_without_place_has_trees_that_read_no_distance_or_threat():
    family = open_scenario("lagoon/classic").family
    training = family.training("default", {"without": "place"}, family.problem(0, 0))
    (genomes, _), _ = training.method.ask(4).lineups
    for genome in [*genomes, *training.method.champions]:
        formulas = " ".join(family.describe(family.document(genome, 0)).values())
        assert "sites" in formulas
        assert not re.search("from home|threat|support", formulas)
    with pytest.raises(InputError, match="place fixes the trees"):
        family.training("default", {"without": "place", "trees": True}, family.problem(0, 0))


def test_it_decides_alike_from_either_corner():
    blue = [
        ("flagship", 24.3, 9.1),
        ("scout", 26.2, 11.4),
        ("barge", 27.1, 9.3),
        LABORATORY,
        *YARDS,
    ]
    red = [("frigate", 31.2, 10.3), ("frigate", 33.4, 9.2), ("frigate", 32.3, 11.1)]

    def turned(things):
        return [(name, 59 - x, 20 - y) for name, x, y in things]

    views = staged(blue, red).observe(0), staged(turned(red), turned(blue)).observe(1)
    first, second = (turn(view, **SPENDER)[0] for view in views)
    assert first[["action", "unit", "kind"]].tolist() == second[["action", "unit", "kind"]].tolist()
    has_place = first["action"] != orders.TRAIN
    assert np.allclose((first["x"] + second["x"])[has_place], 59)
    assert np.allclose((first["y"] + second["y"])[has_place], 20)
    assert {orders.USE, orders.BUILD, orders.TRAIN} <= set(first["action"])


def test_renaming_everything_changes_no_game():
    game = open_scenario("lagoon/frontier")
    table = game.document()
    names = [*game.catalogue.names[:-1], *game.catalogue.resources]
    text = re.sub(
        rf"\b({'|'.join(names)})\b(?!': [\d.]+, 'hides')",  # "repair" is also a key
        lambda found: f"x{names.index(found[0])}",
        repr(table["catalogue"]),
    )
    renamed = lagoon(**table | {"catalogue": ast.literal_eval(text)})
    assert not set(names) & set(renamed.catalogue.names)
    players, seeds = [game.builtin_player("balanced", 0)] * 2, np.zeros(1, np.uint64)
    assert renamed.play(players, seeds, 1).tobytes() == game.play(players, seeds, 1).tobytes()


EAGER = {
    "scout": Influence(kind="site", radius=6),
    "wall": CHOKEPOINT * BUILDABLE,
    "fort": 9 * FROM_HOME * BUILDABLE,
    **dict.fromkeys(("strike", "conceal", "repair"), Constant(1)),
}


def features_used(values):
    """Show a chance for each to a player whose trees are as evolution may leave them."""
    game = frontier(points=[(20, 3)])
    blue = [("barge", 27, 10), ("flagship", 15, 10), ("scout", 9, 9), LABORATORY, *YARDS]
    blue += [("frigate", 10, 10)] * 9
    player = Imai(Genome(values, EAGER))
    turn(staged([*blue, ("scout", 36, 10)], [("barge", 42, 10)], game).observe(0), player)
    view = dataclasses.replace(staged(blue, [], game).observe(0), time=0.5)
    given, decision = turn(view, player)
    wanted = {one.label for one in decision.goals if one.benefit or one.raw_benefit}
    signs = {
        "memory": len(player.explain_memory().ghosts) > 1,
        "scouting": "scout" in wanted,
        "research": any(label.startswith("research") for label in wanted),
        "walls": "build boom" in wanted,
        "abilities": orders.USE in given["action"],
        "forward_building": player._state.states[view.kinds.index("turret")].site_x > 14,
    }
    return {name for name, is_used in signs.items() if is_used}


@pytest.mark.parametrize("feature", FEATURES)
def test_no_genome_of_a_run_without_a_feature_uses_it(feature):
    family = frontier().family
    problem = family.problem(0, 0)
    settings = {"without": feature.replace("_", " ").title(), "population": 8}
    matches = family.training("default", settings, problem).method.ask(1000)
    switches = FEATURES[feature].switches
    for genomes, _ in matches.lineups:
        for genome in genomes:
            values = Genome.from_document(family.document(genome, 0), "candidate").values
            assert not any(values[switch] for switch in switches)
    # A channel is out of reach without forward building.
    lost = {feature, "walls"} if feature == "forward_building" else {feature}
    shown = set(FEATURES) - {"routes"}  # which has tests of its own
    assert features_used(SPENDER | dict.fromkeys(switches, 0)) == shown - lost


@pytest.mark.parametrize(
    ("scenario", "feature", "message"),
    [("frontier", "wals", 'Did you mean "walls"'), ("classic", "walls", "has no walls to leave")],
)
def test_only_a_feature_of_the_game_can_be_left_out(scenario, feature, message):
    family = open_scenario(f"lagoon/{scenario}").family
    with pytest.raises(InputError, match=message):
        family.training("default", {"without": feature}, family.problem(0, 0))
