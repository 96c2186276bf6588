import collections
import json

import pytest

from searoom import Choice, Gene
from searoom.errors import InputError
from searoom.genes import genes_document, read_genes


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
