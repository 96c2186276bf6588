"""A mistake in a game's calls gets a message, and not a wrong map."""

import json

import pytest

from searoom.spatial import Influence, Input, Terrain

import toolchains

TREE = Influence(relation="friend", radius=3, weight="gold").remember(2) + Input("a") * Terrain()
ERRORS = {
    "new Made()": '"rows" should be a whole number, not undefined',
    "new Made(2, 100 / 8)": '"columns" should be a whole number, not 12.5',
    "new Made(65536, 65536)": "up to 4096 x 4096",
    "new Made(2, 2, 1, NaN)": "origin finite",
    "ai.setBlocked(0.5, 0, true)": '"row" should be a whole number',
    "ai.evaluate(map, 0)": '"asker" should be a whole number',
    "ai.evaluate(map, undefined, 0)": "The time should be",
    "ai.evaluate([...map, 5], 0, 0)": "a number for each cell",
    "ai.addQuery(0, 0, 0); ai.evaluateQueries([1, 2], 0)": "a number for each cell",
    "ai.addQuery(0, 0, entity)": '"asker" should be a whole number',
    "ai.addQuery(0, 0, 0); ai.evaluateQueries(map, 0); ai.bestQuery(0)": '"count" should be',
    "ai.addQuery(1e300, 0, 0)": "up to 1e100",
    "ai.findObjectives([...map, 5])": "a number for each cell",
    "entity.gold = undefined; ai.evaluate(map, 0, 0)": "attributes should be finite",
}


@pytest.fixture(scope="module")
def made():
    return toolchains.of_tree(TREE, games=1)


def test_javascript_names_each_mistake(made, tmp_path):
    toolchains.write(tmp_path, *made, "javascript")
    start = "const ai = new Made(2, 2), entity = ai.addEntity(0, 0), map = [1, 2, 3, 4];"
    tries = (f"() => {{ {start} try {{ {c} }} catch (e) {{ return e.message; }} }}" for c in ERRORS)
    (tmp_path / "main.mjs").write_text(
        'import { Made } from "./made.mjs";'
        f"console.log(JSON.stringify([{','.join(tries)}].map((one) => one() ?? '')));"
    )
    messages = json.loads(toolchains.succeed(tmp_path, "node", "main.mjs"))
    pairs = zip(ERRORS.items(), messages, strict=True)
    assert {code: message for (code, words), message in pairs if words not in message} == {}


def test_c_refuses_a_grid_whose_cells_overflow_32_bits(made, tmp_path):
    toolchains.write(tmp_path, *made, "c")
    main = '#include "made.h"\nint main(void) { made_create(65536, 65537, 1, 0, 0); }'
    (tmp_path / "main.c").write_text(main)
    toolchains.succeed(tmp_path, "gcc", "main.c", "-lm")
    assert "up to 4096 x 4096" in toolchains.run(tmp_path, "./a.out").stderr
