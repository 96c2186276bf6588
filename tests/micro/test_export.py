"""Exported players agree with Python, and behave as docs/how-to/export-micro.md says."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import searoom
from searoom.codegen.languages import LANGUAGES
from searoom.micro import Tactics, built_in_tactics
from searoom.micro.export.exporting import PlayerExport
from searoom.micro.export.trials import player_vectors
from searoom.micro.trees import GENES

import toolchains

PAGE = Path(__file__).parents[2] / "docs/how-to/export-micro.md"


def random_player(seed, share):
    random = np.random.default_rng(seed)
    named = [gene for gene in GENES if random.random() < share]
    return PlayerExport(Tactics({g.name: round(random.uniform(g.low, g.high), 2) for g in named}))


@pytest.fixture(scope="module")
def whole():
    """Every gene, in a fight so crowded that views are full, and in which units die."""
    player = random_player(0, 1)
    return player.export("whole"), player_vectors(player, team=22)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_player_with_every_gene_agrees(whole, language, tmp_path):
    toolchains.check(tmp_path, *whole, language)


def test_those_vectors_try_every_way_to_decide(whole):
    steps = {"_choose", "_decide", "_decide_all", "_decide_side", "_decide_in_halves"}
    assert steps | {"_remove_unit", "_set_genes"} <= set(whole[1].names())


@pytest.mark.parametrize(
    ("share", "language"),
    [(0, "c"), (0.1, "csharp"), (0.2, "gdscript"), (0.3, "javascript")],
)
def test_players_with_few_genes_or_none_agree(share, language, tmp_path):
    player = random_player(1, share)
    toolchains.check(tmp_path, player.export("few"), player_vectors(player, 1), language)


def test_the_vectors_catch_a_wrong_rule(whole, tmp_path):
    names = toolchains.write(tmp_path, *whole, "javascript")
    file = tmp_path / names.export
    file.write_text(file.read_text().replace("MAX_OF_SIDE = 16", "MAX_OF_SIDE = 15"))
    done = toolchains.run(tmp_path, "node", names.runner)
    assert (done.returncode, "differs" in done.stdout) == (1, True)


def test_named_genes_stay_even_at_0_and_what_nothing_reads_goes(whole):
    module = PlayerExport(Tactics({"to foe": 0, "fire if hurt": 1})).export("few").module
    assert list(module.records["GeneValues"].fields) == ["to_foe", "fire_if_hurt"]
    assert list(module.records["_Asker"].fields) == ["hurt"]
    unread = {"_planned_target", "_measure_gaps", "_measure_home", "_room_at", "_friends_within"}
    assert unread <= whole[0].module.functions.keys()
    assert not unread & module.functions.keys()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    searoom.export("smax/veteran", "javascript", out=folder / "exported")
    genes = {"to goal": -1, "to home": 0, "fire": 4, "target health": -1}
    searoom.export(Tactics(genes), "javascript", out=folder)
    return folder


def run_script(folder, text):
    (folder / "script.mjs").write_text(text, encoding="utf-8")
    return toolchains.succeed(folder, "node", "script.mjs")


def test_the_docs_examples_run(folder):
    blocks = re.findall(r"```js\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert re.fullmatch(
        r"((Go to|Fire at|Take move) [\d., ]+\n){2}", run_script(folder, "".join(blocks))
    )


START = """
const ai = new Micro(1);
const me = ai.addUnit("a", 0, 0, 10, 1, 2, 1);
const foe = ai.addUnit("b", 50, 0, 10, 1, 2, 1);
const order = () => [ai.units[me].fireAt, ai.units[me].moveX, ai.units[me].moveY];
const decided = () => { ai.decideAll(); return order(); };
const view = () => { ai.beginView(1, 0, 0, 0); ai.addSeen(false, 0, 0, 5, 1, 2); };
"""
ORDERS = {
    "": [-1, 1, 0],
    "ai.setGoal(me, 0, -9)": [-1, 0, -1],
    "ai.setField(-5, -5, 0.6, 5, 0); ai.setGoal(me, 0.5, 0)": [-1, 0.5, 0],
    "ai.setGene('to goal', 0); ai.setGene('to home', -1); ai.setHome('a', -7, 0)": [-1, -1, 0],
    "ai.removeUnit(foe)": [-1, 0, 0],
    "ai.units[foe].x = 2": [1, 0, 0],
    "ai.units[foe].x = 2.5": [1, 1, 0],
    "ai.units[foe].x = 2.5; ai.closing = 0": [-1, 1, 0],
    "ai.units[foe].x = 2; ai.units[me].sight = 1": [-1, 1, 0],
    "ai.units[foe].x = 2; ai.units[foe].health = 0": [-1, 0, 0],
    "ai.units[foe].x = 2; decided(); ai.units[me].health = 0": [-1, 0, 0],
    "ai.units[foe].x = 2; ai.units[me].speed = 0": [-1, 0, 0],
    "for (let n = 0; n < 200; n++) ai.addUnit('b', 0, 201 - n, 10, 1, 2, 1)": [201, 0, 0],
}
ANSWERS = {
    **{f"{setup}; return decided()": order for setup, order in ORDERS.items()},
    "ai.units[foe].x = 2; decided(); ai.units[me].target = foe; ai.removeUnit(foe);"
    "return [ai.addUnit('a', 1, 1, 1, 1, 1, 1), ai.units[me].target, order()[0]]": [1, -1, -1],
    "ai.setGoal(me, 9, 1); ai.prepare(me); ai.moves[1].isOpen = false; ai.moves[1].toGoal = NaN;"
    "ai.finish(); return ai.choice.move": 2,
    "ai.units[foe].x = 2; ai.prepare(me); ai.view[1].canBeHit = false; ai.finish();"
    "return order()": [-1, 1, 0],
    "view(); ai.addSeen(true, 3, 0, 1, 1, 2); ai.addSeen(true, 2, 0, 5, 1, 2); ai.addMove(0, 0);"
    "ai.choose(); return [ai.choice.fires, ai.choice.target, ai.choice.shot]": [True, 1, 2],
    "return ai.setGene('crowd', 1)": False,
}
ERRORS = {
    "new Micro()": "seconds between decisions",
    "ai.addUnit('a', 0, 0, 10, 1, 2)": "range and speed",
    "ai.units[foe].x = NaN; ai.decide(me)": "place and goal",
    "ai.units[foe].health = undefined; ai.decideAll()": "health",
    "ai.units[foe].target = 2; ai.decideAll()": "target",
    "ai.removeUnit(foe); ai.decide(foe)": "No unit has that number",
    "ai.removeUnit(foe); ai.units[foe].health = 1; ai.decideAll()": "was removed",
    "ai.decide(me); ai.finish()": "No unit is prepared",
    "ai.prepare(me); ai.addMove(1, 1); ai.finish()": "not added to",
    "ai.prepare(me); ai.moves[1].toGoal = Infinity; ai.finish()": "Strike out",
    "ai.setField(0, 0, -1, 5, 0)": "edges",
    "ai.setField(0, 0, 5, 5)": "cell size",
    "ai.beginView(0, 0, 0, 0)": "stride",
    "view(); ai.choose()": "begins with the asker",
    "view(); ai.addMove(0, 0); ai.view[0].target = 1; ai.choose()": "place in that view",
    "view(); ai.addSeen(true, 1, 1, 0, 1, 1); ai.addMove(0, 0); ai.choose()": "health above 0",
    "view(); for (;;) ai.addSeen(true, 1, 1, 1, 1, 1)": "up to 64 units",
    "view(); for (;;) ai.addMove(1, 1)": "up to 64 moves",
}


@pytest.fixture(scope="module")
def results(folder):
    """One process tries each piece of code on a new object."""
    tries = [
        f"() => {{ {START} try {{ {code} }} catch (error) {{ return error.message; }} }}"
        for code in (*ANSWERS, *ERRORS)
    ]
    script = f"""import {{ Micro }} from "./micro.mjs";
        console.log(JSON.stringify([{",".join(tries)}].map((one) => one())));"""
    return dict(zip([*ANSWERS, *ERRORS], json.loads(run_script(folder, script)), strict=True))


@pytest.mark.parametrize("code", ANSWERS)
def test_a_game_has_its_say(results, code):
    assert results[code] == ANSWERS[code]


@pytest.mark.parametrize("code", ERRORS)
def test_a_mistake_is_named(results, code):
    assert ERRORS[code] in results[code]


def test_a_built_in_player_is_found_by_name_and_scenario():
    assert str(built_in_tactics("Flag/Veteran")) != str(built_in_tactics("smax/veteran"))
    specialists = [built_in_tactics(f"smax/{name}/specialist") for name in ("2s3z", "3s5z")]
    assert specialists[0].genes != specialists[1].genes
