import functools
import json

import numpy as np
import pytest

import searoom
from searoom._files import read_json
from searoom.arena.match import PlayerFactory
from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.evolution.tree_gp import Grammar, changed, rows_of
from searoom.games.lagoon.catalogue import BUILT_IN
from searoom.imai import GENES, Genome, Imai, grammar
from searoom.imai.genome import BITS
from searoom.imai.trees import TREES
from searoom.jit import columns

from fleets import FLEET, imai, lagoon

SEEDS = np.arange(8, dtype=np.uint64)
TASKS = ("attack", "defend", "capture")


def classic(**keys):
    scenario = open_scenario("lagoon/classic").scenario
    return lagoon(
        size=None, land=scenario.land, bases=scenario.bases, points=scenario.points, **keys
    )


def made(game, player):
    """Return the mean number of each kind that a player finishes against the defender."""
    outcomes = game.play([player, game.builtin_player("defender", 1)], SEEDS, 1)
    return dict(zip(game.catalogue.names, outcomes["made"][:, 0].mean(axis=0), strict=False))


def wanting(size):
    return {f"{task}.size": size for task in TASKS} | {f"{task}.fussiness": 1 for task in TASKS}


def test_bit_strings_and_values_convert_both_ways():
    for seed in range(20):
        bits = np.random.default_rng(seed).integers(2, size=BITS)
        assert np.array_equal(Genome.from_bits(bits).bits(), bits)
    highest = Genome.from_bits(np.ones(BITS, int)).document()["genes"]
    assert highest == {gene.name: gene.high for gene in GENES}
    first_high_bit = Genome.from_bits(np.eye(BITS, dtype=int)[0]).values[GENES[0].name]
    assert first_high_bit == pytest.approx(GENES[0].high * 64 / 127)
    with pytest.raises(InputError, match=f"{BITS} bits"):
        Genome.from_bits(np.ones(5, int))


def test_genes_alone_give_a_horde_of_cheap_boats():
    counts = made(classic(), imai(**wanting(0), technology=0, industry=3))
    assert counts["scout"] > 60
    assert counts["scout"] > 10 * sum(counts[name] for name in FLEET[1:])


def test_genes_alone_give_a_rush_up_the_tech_tree():
    game = classic(time_limit=240)
    counts = made(game, imai(**wanting(1), technology=4, patience=60, standards=0.9, fortify=0))
    assert counts["destroyer"] >= 1
    assert counts["assault"] + counts["scout"] < 1


def test_genes_alone_give_a_turtle():
    never_attack = {f"attack.{prize}": 0 for prize in ("production", "economy", "base", "units")}
    stay_close = {"capture.distance": 2, "capture.enemy": 0, "move.depth": 0.1, "move.forward": 0}
    walls = {"fortify": 4, "defend.front": 2, "defend.sites": 4, "defend.caution": 8}
    game, farthest = classic(), []
    replay = game.record(
        [imai(**never_attack, **stay_close, **walls), game.builtin_player("defender", 1)], 0, 1
    )
    own = [piece for piece in replay.pieces if piece.side == [0]]
    farthest = [np.hypot(piece.x[-1] - 54, piece.y[-1] - 9) for piece in own]
    assert sum(replay.kinds[piece.kind].name == "turret" for piece in own) >= 5
    assert min(farthest) > 20


@pytest.mark.parametrize("name", ["scout", "assault", "frigate"])
def test_doubling_a_price_makes_it_build_fewer(name):
    game = classic()
    cost = columns(game.catalogue.kinds)["cost"][game.catalogue.names.index(name)]
    dearer = classic(
        changes={"ships": {name: {"cost": {"oil": 2 * cost[0], "power": 2 * cost[1]}}}}
    )
    # Well under half, so it chooses others, and does not just get fewer for the same money.
    assert made(dearer, imai())[name] < 0.4 * made(game, imai())[name]


def test_renaming_everything_changes_no_game(tmp_path):
    text = BUILT_IN.read_text()
    for number, name in enumerate(
        [*FLEET, "oil", "power", "shipyard", "generator", "headquarters"]
    ):
        text = text.replace(name, f"x{number}")
    (tmp_path / "renamed.toml").write_text(text)
    games = classic(), classic(catalogue=str(tmp_path / "renamed.toml"))
    assert games[1].catalogue.names[0] == "x0"
    assert len({game.play([imai(), imai()], SEEDS[:2], 1).tobytes() for game in games}) == 1


@pytest.mark.parametrize("bit", [0, 1])
def test_genomes_at_either_end_finish_their_games(bit):
    extreme = imai(**Genome.from_bits(np.full(BITS, bit)).values)
    outcomes = classic().play([extreme, extreme], SEEDS[:2], 1)
    assert (outcomes["seconds"] > 60).all()
    assert not outcomes["refused_orders"].any()


def test_a_saved_genome_is_a_player(tmp_path):
    Genome.random(3).save(tmp_path / "mine.json")
    by_file = searoom.match("lagoon/open", tmp_path / "mine.json", "rusher", games=3)
    by_object = searoom.match("lagoon/open", searoom.imai.Imai(Genome.random(3)), "rusher", games=3)
    assert by_file.digest == by_object.digest


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"player": "imai", "genes": {"loyality": 1}}, 'Did you mean "loyalty"'),
        ({"player": "imai", "genes": {"walls": 0}}, "is a feature.* 0: wall.zeal"),
        ({"player": "imai", "genes": {"loyalty": 9}}, "loyalty: should be from 0 to 2"),
        ({"game": "flag", "boats": []}, "not an IMAI's file"),
    ],
)
def test_a_mistake_in_a_players_file_is_named(tmp_path, document, message):
    (tmp_path / "p.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=f"p.json: .*{message}"):
        searoom.match("lagoon/open", tmp_path / "p.json", "rusher")


def test_the_fixed_trees_are_sentences_of_the_grammar():
    for task in TASKS:
        assert grammar.tree_of(grammar.code_of(TREES[task])) == TREES[task]


def test_evolved_trees_are_saved_read_played_and_shown_as_formulas(tmp_path):
    random, rules = np.random.default_rng(0), Grammar(grammar.ARITIES, 24)
    game = open_scenario("lagoon/open")
    layout, (space,) = game.family.layout, game.family.spaces()
    shape = layout.first_codes
    for _ in range(12):
        for _ in range(4):
            shape = [changed(rules, random, code, shape) for code in shape]
        genome = layout.player(np.r_[space.sample(random, 1)[0], rows_of(shape, 24).ravel()])
        genome.save(tmp_path / "grown.json")
        read = Genome.from_document(read_json(tmp_path / "grown.json"), "grown.json")
        assert read.trees == genome.trees != Genome(genome.values).trees
        names = [line.partition(" = ")[0] for line in str(read.trees["attack"]).splitlines()[1:]]
        assert len(set(names)) == len(names)
        players = [
            PlayerFactory("grown", functools.partial(Imai, read)),
            game.builtin_player("rusher", 1),
        ]
        assert game.play(players, np.zeros(1, np.uint64), 1)["refused_orders"].sum() < 20


@pytest.mark.parametrize(
    ("trees", "message"),
    [
        ({"atack": {"node": "terrain"}}, 'Did you mean "attack"'),
        ({"move": {"node": "input", "key": "from hom"}}, 'Did you mean "from home"'),
        ({"move": {"node": "influence", "radius": 3, "side": "mine"}}, "side: 'mine' is unknown"),
        ({"move": {"node": "influence", "radius": "$breadth"}}, 'has no "breadth"'),
        ({"move": {"node": "distance"}}, 'no "distance"'),
        ({"move": {"node": "influence", "radius": 3, "relation": "foe"}}, 'no "relation"'),
        ({"move": {"node": "remember", "half_life": 1, "of": {"node": "terrain"}}}, '"remember"'),
        ({"move": {"node": "sum", "of": [{"node": "terrain"}] * 100}}, "limit of 100"),
    ],
)
def test_a_tree_that_the_imai_cannot_run_is_refused(trees, message):
    with pytest.raises(InputError, match=f"p.json: trees.*{message}"):
        Genome.from_document({"player": "imai", "genes": {}, "trees": trees}, "p.json")


def test_a_tree_of_curves_and_comparisons_plays_and_is_shown():
    home = {"node": "input", "key": "from home"}
    curve = {"node": "curve", "points": [[0, 1], [9, 3]], "of": home}
    ratio = {"node": "quotient", "of": [home, curve]}
    tree = {"node": "compare", "sign": "<", "of": [ratio, {"node": "terrain"}]}
    game = lagoon(time_limit=30, points=[(30, 30)])
    player = game.family.read({"player": "imai", "genes": {}, "trees": {"capture": tree}}, "p", 0)
    assert "points=0→1 9→3) < terrain" in repr(game.record([player, player], 0, 0))


def test_a_tree_with_no_input_and_with_capitals_plays_and_is_shown():
    tree = {"node": "influence", "Side": ["Neutral", "enemy"], "kind": "Site", "radius": 4}
    game = lagoon(time_limit=30, points=[(30, 30)])
    player = game.family.read({"player": "imai", "genes": {}, "trees": {"Capture": tree}}, "p", 0)
    replay = game.record([player, player], 0, 0)
    assert "influence(side=neutral|enemy, kind=site, radius=4)" in repr(replay)
