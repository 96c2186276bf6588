"""JavaScript's functions that take a world as plain data."""

import json

import numpy as np
import pytest

import searoom
from searoom import Choice, Gene
from searoom.spatial import Distance, Entities, Grid, Influence, Input, Terrain, World

import toolchains

LOOT = Influence(
    kind="chest", radius=5, weight="gold", falloff=Choice("shape", ["linear", "inverse"])
)
TREE = (
    LOOT - Gene("fear", 0, 5) * Distance("them", around_walls=True) + Input("noise")
) * Terrain()
OPEN = np.arange(12).reshape(3, 4) != 5
UNITS = [
    {"x": 0, "y": 1, "side": "us", "kind": "chest", "gold": 3},
    {"x": 6, "y": 4, "side": "them"},
]
WORLD = {"rows": 3, "columns": 4, "cellSize": 2, "entities": UNITS, "inputs": {"noise": [1] * 12}}


def answers(tree, folder, calls):
    """Return what each call gives, or its error."""
    searoom.export(tree, "javascript", out=folder, name="tree", only=["map", "queries"])
    tried = ", ".join(f"attempt(() => {call})" for call in calls)
    (folder / "main.mjs").write_text(
        'import { evaluate, evaluateQueries } from "./tree.mjs";\nconst memory = {};\n'
        "const attempt = (call) => { try { return call(); } catch (e) { return e.message; } };\n"
        f"console.log(JSON.stringify([{tried}]));"
    )
    return json.loads(toolchains.succeed(folder, "node", "main.mjs"))


def call(**changes):
    return f"evaluate({json.dumps(WORLD | changes)})"


def test_they_give_what_python_gives(tmp_path):
    entities = Entities([(0, 1), (6, 4)], ["us", "them"], ["chest", ""], gold=[3, 0])
    genes, terms = {"fear": 1.5, "shape": "inverse"}, {"inputs": {"noise": np.ones((3, 4))}}
    walled, bare = (
        World(Grid((3, 4), 2), entities, terrain=t, **terms) for t in (OPEN, OPEN | True)
    )
    calls = [call(genes=genes, terrain=t.tolist()) for t in (OPEN, OPEN.ravel(), OPEN * 1)]
    calls += [
        call(genes=genes),
        f"evaluateQueries({json.dumps(WORLD | {'genes': genes})}, [{{x: 1, y: 2}}])",
    ]
    *maps, plain, scores = answers(TREE, tmp_path, calls)
    np.testing.assert_allclose(maps, [TREE.evaluate(walled, genes).ravel()] * 3)
    np.testing.assert_allclose(plain, TREE.evaluate(bare, genes).ravel())
    np.testing.assert_allclose(scores, TREE.evaluate_at(bare, [(1, 2)], genes))


def test_a_wrong_world_is_named(tmp_path):
    wrong = {
        'no gene "faer"': {"genes": {"faer": 1}},
        'can be "lin"': {"genes": {"shape": "lin"}},
        "A gene should be a finite number": {"genes": {"fear": [1, 2]}},
        "Write cellSize": {"cell_size": 2},
        "should have 4 cells": {"terrain": OPEN.T.tolist()},
        'but an entity has "Chest"': {"entities": [UNITS[0] | {"kind": "Chest"}]},
        'no input "noise"': {"inputs": {}},
        "has 2 cells, not 3 × 4": {"terrain": [True, False]},
        "not text": {"terrain": ["....", ".#..", "...."]},
        'reads "gold", which no entity has': {"entities": UNITS[1:]},
        '"gold" should be a finite number': {"entities": [UNITS[0] | {"gold": "3"}]},
        "x and y should be finite": {"entities": [{"side": "us", "kind": "a", "gold": 1}]},
    }
    messages = answers(TREE, tmp_path, [call(**changes) for changes in wrong.values()])
    assert [
        words for words, message in zip(wrong, messages, strict=True) if words not in message
    ] == []


def test_a_memory_does_not_keep_the_last_calls_genes_or_terrain(tmp_path):
    tree = (Gene("size", 0, 4, default=1) * Terrain()).remember(0)
    world = "evaluate({rows: 1, columns: 2, memory, time: 0, %s})"
    calls = [world % "genes: {size: 3}, terrain: [1, 0]", world % ""]
    assert answers(tree, tmp_path, calls) == [[3, 0], [1, 1]]


def test_a_memory_lasts_from_call_to_call(tmp_path):
    world = "evaluate({rows: 1, columns: 1, memory, time: %d, entities: %s})"
    calls = [world % (0, "[{x: 0, y: 0}]"), world % (5, "[]"), world % (1, "[]"), call()]
    first, faded, back, without = answers(Influence(radius=2).remember(5), tmp_path, calls)
    assert (first, faded) == ([1], [pytest.approx(0.5)])
    assert "gone back" in back
    assert "needs a memory" in without
