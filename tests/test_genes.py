import collections
import json
import math

import numpy as np
import pytest

import searoom
from searoom import Choice, Gene
from searoom import spatial as sp
from searoom.errors import InputError
from searoom.genes import genes_document, level_of, read_genes


def every_value(gene):
    return [gene.decode(level) for level in range(2**gene.bits)]


def test_levels_are_even_steps_that_include_both_ends():
    assert every_value(Gene("g", -1, 2, bits=2)) == [-1, 0, 1, 2]
    assert every_value(Gene("g", 0.1, 0.3, bits=1)) == [0.1, 0.3]
    assert every_value(Gene("g", 0, 100, bits=2, whole=True)) == [0, 33, 67, 100]


@pytest.mark.parametrize("gene", [Gene("g", 1, 3, whole=True), Choice("g", [1, 2, 3])])
def test_whole_numbers_and_options_get_equal_shares(gene):
    counts = collections.Counter(every_value(gene))
    assert [type(value) for value in counts] == [int] * 3
    assert max(counts.values()) - min(counts.values()) <= 1


def test_genes_come_back_from_json_with_their_types():
    genes = (
        Gene("A b", -1, 2.5, 3, default=0),
        Gene("n", 0, 9, whole=True),
        Choice("c", [True, 2, "3", 4.5]),
    )
    again = read_genes(json.loads(json.dumps(genes_document(genes))))
    assert repr(again) == repr(genes)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Gene("g", 1, 1), "below high"),
        (lambda: Gene("g", 0, float("inf")), "high"),
        (lambda: Gene("g", 0, 1, bits=31), "bits"),
        (lambda: Gene("g", 0, 1, default=2), "default"),
        (lambda: Gene("g", 0, 1.5, whole=True), "whole number"),
        (lambda: Gene(0, 1, 2), "name"),
        (lambda: Choice("g", "ab"), "options"),
        (lambda: Choice("g", {"a", "b"}), "options"),
        (lambda: Choice("g", [1, float("nan")]), "options"),
        (lambda: Choice("g", [1, 2], default=3), "not one of"),
    ],
)
def test_a_bad_gene_is_refused(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_a_log_gene_multiplies_by_a_fixed_factor():
    assert every_value(Gene("g", 1e-6, 1, bits=2, log=True)) == [1e-6, 1e-4, 0.01, 1]
    assert every_value(Gene("g", 0.3, 7, bits=1, log=True)) == [0.3, 7]
    for low, high in [(1e-6, 1), (0.3, 0.31), (1e-300, 1e100)]:
        values = every_value(Gene("g", low, high, log=True))
        np.testing.assert_allclose(values, np.geomspace(low, high, 1024), rtol=1e-12)


def test_a_whole_log_gene_reaches_every_int():
    values = every_value(Gene("g", 1, 300, whole=True, log=True))
    assert list(dict.fromkeys(values)) == list(range(1, 301))
    assert {type(value) for value in values} == {int}
    assert values[len(values) // 2] == round(math.sqrt(300))


@pytest.mark.parametrize(
    ("gene", "written"),
    [
        (Gene("g", 0, 0.7, step=0.1), "[0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]"),
        (Gene("g", -0.35, 0.1, step=0.15), "[-0.35, -0.2, -0.05, 0.1]"),
        (Gene("g", 0, 1, step=1 / 3), f"[0.0, {1 / 3}, {2 / 3}, 1.0]"),
        (Gene("g", 5, 80, step=25, whole=True), "[5, 30, 55, 80]"),
        (Gene("g", 0, 3, step=1, bits=2), "[0.0, 1.0, 2.0, 3.0]"),
    ],
)
def test_stepped_values_are_as_people_write_them_and_get_equal_shares(gene, written):
    counts = collections.Counter(every_value(gene))
    assert json.dumps(list(counts)) == written
    assert max(counts.values()) - min(counts.values()) <= 1
    assert [gene.decode(level_of(gene, value)) for value in counts] == list(counts)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"low": 0, "log": True}, r"low \(0\) should be above 0"),
        ({"low": -1, "log": True}, r"low \(-1\) should be above 0"),
        ({"log": True, "step": 1}, "log or step, not both"),
        ({"step": 4}, "steps of 4 from 1 do not end on 10. A high of 13 would fit"),
        ({"step": 1e9}, "do not end on 10"),
        ({"step": 0}, "should be above 0"),
        ({"step": -3}, "should be above 0"),
        ({"step": math.nan}, "step"),
        ({"step": 0.5, "whole": True}, "step"),
        ({"step": 1, "bits": 3}, "more values than the 8 that 3 bits hold"),
        ({"step": 1e-320}, "Use a larger step"),
    ],
)
def test_a_scale_that_does_not_fit_is_refused_in_python_and_in_files(table, message):
    table = {"low": 1, "high": 10} | table
    for make in (lambda: Gene("g", **table), lambda: read_genes({"g": table})):
        with pytest.raises(InputError, match=f'gene "g".*{message}'):
            make()


def test_a_plain_gene_is_stored_without_the_keys_of_other_scales():
    assert json.dumps(genes_document([Gene("g", 0, 8, 4, True, 2)])) == (
        '{"g": {"low": 0, "high": 8, "bits": 4, "whole": true, "default": 2}}'
    )


@pytest.mark.parametrize("name", ["tree.toml", "tree.json"])
def test_a_trees_file_keeps_its_genes_scales(tmp_path, name):
    rate, cost = Gene("rate", 1e-6, 1, log=True), Gene("cost", 0, 1, step=0.1, default=0.3)
    tree = rate * sp.Input("a") - cost * sp.Input("b")
    tree.save(tmp_path / name)
    assert set(sp.load_tree(tmp_path / name).genes) == {rate, cost}


def decades_off(parameters):
    return abs(math.log10(parameters["rate"] / 1e-4))


def tuned(genes, out, games, **how):
    """Return the best parameters, and all that were tried."""
    tried = []

    def score(parameters):
        tried.append(parameters)
        return -decades_off(parameters) - abs(parameters.get("cost", 175) - 175) / 100

    with searoom.Tuner(genes, out=out, **how) as tuner:
        while tuner.games < games:
            game = tuner.ask()
            against = score(game.opponent) if game.opponent else 0
            tuner.tell(game, score(game.parameters) - against)
    return tuner.best, tried


def test_only_a_log_gene_finds_a_value_near_the_bottom_of_six_decades(tmp_path):
    even, _ = tuned([Gene("rate", 1e-6, 1)], tmp_path / "even", 200)
    log, _ = tuned([Gene("rate", 1e-6, 1, log=True)], tmp_path / "log", 200)
    assert decades_off(even) > 0.9
    assert log["rate"] == pytest.approx(1e-4, rel=0.02)


@pytest.mark.parametrize(
    ("method", "players"),
    [("default", 1), ("default", 2), ("ma-es", 1), ("random", 1), ("coevolution", 2)],
)
def test_every_method_tunes_both_scales_from_the_exact_defaults(tmp_path, method, players):
    genes = [
        Gene("rate", 1e-6, 1, log=True, default=0.03),
        Gene("cost", 0, 500, 0, 0, 410, step=25),
    ]
    best, tried = tuned(
        genes, tmp_path, 1500 if players == 2 else 500, method=method, players=players
    )
    assert decades_off(best) < 0.5
    assert abs(best["cost"] - 175) <= 50
    assert {one["cost"] for one in tried} <= {410, *range(0, 501, 25)}
    assert method == "coevolution" or {"rate": 0.03, "cost": 410} in tried
