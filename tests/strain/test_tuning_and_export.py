"""Spoilt files for `tune` and `export`, and spoilt answers from a tuned program."""

import io
import json

import numpy as np
import pytest

import searoom
from searoom import spatial
from searoom.codegen.trees.limits import MAX_INPUTS
from searoom.codegen.variants import MAX_VARIANTS
from searoom.errors import GameFailedError, InputError
from searoom.genes import decode
from searoom.training.gene_files import read_gene_file, write_tuned_copy
from searoom.training.program import MAX_LINE, _is_answer, _lines_of, _score_in

from forest import random_tree
from straining import pick, share_that_runs, spoilt_bytes, spoilt_document, write_spoilt

GENES = {
    "rate": {"low": 0.001, "high": 1, "log": True, "bits": 8},
    "cost": {"low": 0, "high": 500, "step": 25, "whole": True, "default": 100},
    "stance": {"options": ["hold", 2, True], "default": 2},
}
MICRO = {"player": "micro", "genes": {"To_goal": -1, "fire": 0}}


def check_tuned_copy(random, path):
    """The copy is written when the whole search is over, so it may not be refused."""
    genes, file = read_gene_file(path)
    values = decode(genes, np.array([random.integers(2**gene.bits) for gene in genes]))
    try:
        again, _ = read_gene_file(write_tuned_copy(path.parent / "run", file, values))
    except InputError as error:
        raise AssertionError(file.text) from error
    assert {gene.name: gene.default for gene in again} == values


@pytest.mark.parametrize(
    ("name", "sample"),
    [("own.toml", {"genes": GENES}), ("own.json", {"genes": GENES}), ("own.json", MICRO)],
)
def test_files_of_genes(tmp_path, name, sample):
    def case(random):
        check_tuned_copy(random, write_spoilt(random, sample, tmp_path / name))

    assert share_that_runs(case, 60) > 0.03


@pytest.mark.parametrize(
    "text",
    [
        "[genes]\na.low = 0\na.high = 1\nb.low = 0\nb.high = 1 # last",
        "[genes]\na.low = 0\nb.low = 0\na.high = 1\nb.high = 1\n",
        "genes.a.low = 0\ngenes.a.high = 1\ngenes.b = { low = 0, high = 1 }\n",
        "genes = { a = { low = 0, high = 1 }, b.low = 0, b.high = 1 }\n",
        "[genes.a]\nlow = 0\nhigh = 1\n[tree]\nnode = 'terrain'\n[genes.b]\noptions = [1, 2]",
        "[Genes]\n'a b' = {LOW=0,High=1,Default=1}\n\"a.b\" = { options = ['x', 'y'] }",
    ],
)
def test_the_tuned_copy_has_the_values_however_the_genes_were_laid_out(tmp_path, text):
    (tmp_path / "own.toml").write_text(f"# mine\n{text}")
    check_tuned_copy(np.random.default_rng(0), tmp_path / "own.toml")
    assert (tmp_path / "run/own.toml").read_text().startswith("# mine")


@pytest.mark.parametrize("entry", ["3", "[0, 9]"])
def test_a_value_or_a_pair_is_no_range(tmp_path, entry):
    (tmp_path / "own.toml").write_text(f"[genes]\nrange = {entry}")
    with pytest.raises(InputError, match=r"such as { low = 0.* lacks its key .player"):
        read_gene_file(tmp_path / "own.toml")


def test_trees_through_export(tmp_path):
    def case(random):
        sample = json.loads(json.dumps(spatial.tree_to_dict(random_tree(random, 1))))
        sample["genes"] = sample.get("genes", {}) | GENES
        path = write_spoilt(random, sample, tmp_path / "tree.json")
        language = pick(random, "c", "csharp", "gdscript", "javascript")
        done = searoom.export(path, language, out=tmp_path, only=pick(random, "map", "queries"))
        assert np.isfinite([float(word) for word in done.vectors.read_text().split()]).all()

    assert share_that_runs(case, 30) > 0.03


def test_a_tree_at_the_limits_of_choices_and_inputs_is_exported(tmp_path):
    keys = searoom.Choice("key", [f"map {number}" for number in range(MAX_VARIANTS)])
    assert MAX_VARIANTS == MAX_INPUTS
    done = searoom.export(spatial.Input(keys), "c", out=tmp_path, only="map")
    assert f"map_{MAX_INPUTS - 1}" in done.file.read_text()


def test_half_a_character_is_not_exported(tmp_path):
    with pytest.raises(InputError, match="is no character"):
        searoom.export(spatial.Distance(kind="\ud800"), "c", out=tmp_path)


def test_a_long_log_of_ids_and_scores_is_no_answer():
    log = b'{"units": [' + b", ".join([b'{"id": 1, "score": 2}'] * 20_000) + b"]}\n"
    (line,) = (line for lines in _lines_of(io.BytesIO(log)) for line in lines)
    assert len(line) < len(log) - 1
    assert not _is_answer(line)


def test_a_flood_with_no_line_end_is_not_held_and_hides_no_answer():
    answer = b'{"id": 7, "score": 1}'
    stream = io.BytesIO(b"x" * 100 * MAX_LINE + answer + b"\n" + answer)
    flood, last = (line for lines in _lines_of(stream) for line in lines)
    assert len(flood) < 4 * MAX_LINE
    assert (_is_answer(flood), last) == (False, answer)


def test_an_id_may_come_back_as_text():
    assert _score_in(b'{"id": "7", "score": 2}', 7) == 2
    with pytest.raises(GameFailedError, match="wrong id"):
        _score_in(b'{"id": "8", "score": 2}', 7)


def test_answers():
    def case(random):
        answer = {"id": 7, "score": 1.5, "note": ["a"]}
        line = pick(
            random,
            spoilt_bytes(random, json.dumps(answer).encode()),
            json.dumps(spoilt_document(random, answer)).encode(),
        )
        if _is_answer(line):
            assert abs(_score_in(line, 7)) <= 1e100

    assert 0.3 < share_that_runs(case, 300) < 0.9
