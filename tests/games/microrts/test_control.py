"""The genes of unit control: what they do, whose they are, and how they are stored."""

import json

import numpy as np
import pytest

import searoom
from searoom.arena.match import DRAW, PlayerFactory
from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.games.microrts.control import CONTROL_GENES
from searoom.games.microrts.game import MicroRtsImai
from searoom.imai import Genome, Imai, ImaiFamily
from searoom.imai.player import OrdersWithControl

from tiles import against, tiles

SMALL = "microrts/basesWorkers8x8A"
FOR_WALLS = ("hunt radius", "forage radius", "digging", "jostling")


def staged(picture, give, control, bot="Passive", seed=0, **keys):
    def with_control(orders, places):
        return OrdersWithControl(orders._view, give(orders, places).table(), control)

    return against(tiles(picture, **keys), with_control, bot, seed)


def charge(kind, point):
    return lambda orders, places: orders.attack_move(places(kind), point)


def recruit(control):
    return PlayerFactory("recruit", lambda: Imai(Genome(MicroRtsImai.start.values, None, control)))


def outcomes(game, *players):
    return game.play(players, np.array([1 << 40, 2 << 40], np.uint64), 0).tobytes()


@pytest.fixture(scope="module")
def mixed_fight():
    game = tiles(
        "$......... .B..W...l. ...R.L.h.. ..HR...r.. ...W.L.rw. ..K...l.b. ..W...w..$", cycles=300
    )
    rival = game.builtin_player("microrts/LightRush", 1)
    return lambda control: outcomes(game, recruit(control), rival)


def whole_game(control):
    game = open_scenario("microrts/TwoBasesBarracks16x16")
    return outcomes(game, recruit(control), game.builtin_player("microrts/LightRush", 1))


def test_writing_out_the_defaults_changes_nothing(mixed_fight):
    assert mixed_fight({gene.name: gene.default for gene in CONTROL_GENES}) == mixed_fight({})


@pytest.mark.parametrize(
    "gene", [g for g in CONTROL_GENES if g.name not in FOR_WALLS], ids=lambda g: g.name
)
def test_each_gene_changes_play(gene, mixed_fight):
    play = whole_game if gene.name in ("lull", "arrival radius", "detour") else mixed_fight
    others = {"threat": -0.5} if gene.name == "threat margin" else {}
    ends = [play({**others, gene.name: value}) for value in gene.extremes]
    assert ends[0] != ends[1]


@pytest.mark.parametrize("seat", [0, 1])
def test_a_seat_has_its_own_genes(seat):
    game = open_scenario(SMALL)
    match, view = game.start(0, 0), game.start(0, 0).observe(seat)
    match.give(seat, recruit({"duty": 1}).make().act(view))
    duties = [match.world.controls[side].duty for side in (seat, 1 - seat)]
    assert duties == [1, 0.15]


@pytest.mark.parametrize(("weight", "lost"), [(-4, 1), (4, 0)])
def test_target_health_chooses_between_the_weak_and_the_strong(weight, lost):
    end = staged("wLb ###", lambda orders, _: orders, {"target health": weight}, cycles=7)
    assert end["lost_value"][1] == lost


@pytest.mark.parametrize(("digging", "winner"), [(0, DRAW), (0.05, DRAW), (1, 0)])
def test_digging_opens_a_wall_of_deposits_once_it_is_time(digging, winner):
    end = staged("B.W$.. ...#.w", charge("worker", (5, 1)), {"digging": digging})
    assert end["winner"] == winner


def test_nobody_digs_while_there_is_a_way_round():
    end = staged("B.W$.w ......", charge("worker", (5, 0)), {"digging": 1})
    assert (end["winner"], end["harvested"][0]) == (0, 0)


@pytest.mark.parametrize(("radius", "lost"), [(0, 0), (8, 0), (20, 1)])
def test_a_piece_that_is_cut_off_hunts_within_its_radius(radius, lost):
    end = staged(
        "############### w..........L#.b", charge("light", (14, 1)), {"hunt radius": radius}
    )
    assert end["lost_value"][1] == lost


def test_long_guns_go_up_to_a_wall_of_deposits_and_shoot_over_it():
    ends = [staged("R...$w ######", charge("ranged", (5, 0)), {"hunt radius": r}) for r in (0, 1)]
    assert [end["winner"] for end in ends] == [DRAW, 0]


@pytest.mark.parametrize(("radius", "harvested"), [(0, 0), (8, 6)])
def test_a_gatherer_that_is_cut_off_forages(radius, harvested):
    end = staged("$.WB#.b #######", charge("worker", (6, 0)), {"forage radius": radius})
    assert end["harvested"][0] == harvested


@pytest.mark.parametrize(("jostling", "winner"), [(0, DRAW), (0.5, 0)])
def test_jostling_lets_friends_pass_each_other(jostling, winner):
    def cross(orders, places):
        first, second = places("light")
        return orders.attack_move(first, (13, 1)).attack_move(second, (0, 1))

    picture = "#.############ .LL..........w"
    assert staged(picture, cross, {"jostling": jostling}, cycles=3000)["winner"] == winner


def test_a_genome_and_its_file_hold_the_same_player():
    family = MicroRtsImai(open_scenario(SMALL))
    levels = np.random.default_rng(0).integers(128, size=len(family.genes))
    document = json.loads(json.dumps(family.document(levels, 0)))
    assert list(document["control"]) == [gene.name for gene in CONTROL_GENES]
    rival = family.game.builtin_player("microrts/WorkerRush", 1)
    players = family.factory(levels), family.read(document, "a file", 0)
    assert len({outcomes(family.game, player, rival) for player in players}) == 1
    again = family.starting_from({0: document})
    assert again.document(again.genome(document, "a file", 0), 0) == document


def test_another_game_keeps_the_control_genes_and_evolves_none():
    document = Genome(control={"duty": 1.0}).document()
    family = ImaiFamily(open_scenario("lagoon/open")).starting_from({0: document})
    assert len(family.genes) == 70
    assert family.document(family.genome(document, "a file", 0), 0) == document


@pytest.mark.parametrize(
    ("control", "message"),
    [
        ({"dutty": 1}, 'control: there is no gene "dutty". Did you mean "duty"'),
        ({"lull": 0}, "control: lull: should be from 30 to 400"),
        ({"detour": 2.5}, "control: detour: should be a whole number"),
    ],
)
def test_a_bad_control_gene_is_named(control, message, tmp_path):
    genome = Genome(control=control)
    genome.save(tmp_path / "bad.json")
    for player in (tmp_path / "bad.json", Imai(genome)):
        with pytest.raises(InputError, match=message):
            searoom.match(SMALL, player, "Passive", games=1, workers=1)
