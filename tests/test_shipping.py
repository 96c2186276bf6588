"""The Godot and browser examples, and the tutorial that walks through them."""

import contextlib
import functools
import json
import re
import shlex
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from gdtoolkit.parser import parser as godot_4
from typer.testing import CliRunner

import searoom
from searoom.cli.commands import app

from toolchains import WARNINGS, run, succeed

ROOT = Path(__file__).parent.parent
EXAMPLES, STAND_INS = ROOT / "examples", ROOT / "tests/engines"
TUTORIAL = (ROOT / "docs/tutorials/shipping.md").read_text(encoding="utf-8")
GODOT, NODE = ["godot3-server", "-s", "tune.gd"], ["node", "tune.mjs"]
# One of the stand-ins' soldiers has the foe in range, and the other is a stride from it.
ORDERS = "attack 14\nmove 6 7\n"
WATCH_THE_SCENE = """extends SceneTree

func _init():
	var scene = load(ProjectSettings.get("application/run/main_scene")).instance()
	root.add_child(scene)
	yield(self, "idle_frame")
	var first = scene.fight
	for _turn in range(100):
		if scene.fight == first:
			scene._process(first.TURN)
			yield(scene, "draw")
	print("Drew a whole fight: ", first.is_over() and scene.fight != first)
	quit()
"""
PIXELS_OF_EACH_SIDE = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const pixels = new Uint32Array(data.buffer);
    return [0xffffb359, 0xff5980ff].map((colour) => pixels.filter((one) => one === colour).length);
}"""


def blocks(language, text=TUTORIAL):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def commands(language, text=TUTORIAL):
    return re.findall(r"^searoom .*", "".join(blocks(language, text)), re.MULTILINE)


def run_searoom(folder, line):
    words = shlex.split(line.replace("--games 5000", "--games 12 --workers 1"))[1:]
    with contextlib.chdir(folder):
        result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def copy_example(name, folder):
    made = shutil.ignore_patterns("exported", "runs", ".*")
    return shutil.copytree(EXAMPLES / name, folder / name, ignore=made)


def readme_commands(name):
    return commands("sh", (EXAMPLES / name / "README.md").read_text(encoding="utf-8"))


def genes_of(path):
    return json.loads(path.read_text())["genes"]


def answers(folder, command, parameters, seeds):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    found = []
    with subprocess.Popen(["timeout", "60", *command], cwd=folder, **pipes) as game:
        for seed in seeds:
            request = {"id": len(found), "parameters": parameters, "seed": seed}
            print(json.dumps(request), file=game.stdin, flush=True)
            found.append(json.loads(next(line for line in game.stdout if line.startswith("{"))))
        game.stdin.close()
        assert game.wait() == 0
    return found


@pytest.fixture(scope="module")
def godot(tmp_path_factory):
    folder = copy_example("godot", tmp_path_factory.mktemp("shipping"))
    assert run(folder, "godot3-server", "--version").stdout.startswith("3.")
    assert "treat_warnings_as_errors=true" in (folder / "project.godot").read_text()
    run_searoom(folder, readme_commands("godot")[0])
    return folder


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    folder = copy_example("browser", tmp_path_factory.mktemp("shipping"))
    succeed(folder, "node", "--version")
    for line in readme_commands("browser")[:2]:
        run_searoom(folder, line)
    return folder


def test_the_tutorial_quotes_the_example():
    assert blocks("json") == [(EXAMPLES / "godot/squad.json").read_text()]
    files = "commander.gd", "tune.gd"
    for block, name in zip(blocks("gdscript"), files, strict=True):
        assert block in (EXAMPLES / "godot" / name).read_text()


def test_godot_4s_grammar_takes_the_example(godot):
    scripts = list(godot.glob("*.gd"))
    assert len(scripts) == 6
    assert all(godot_4.parse(script.read_text()).children for script in scripts)


def test_the_tutorial_tunes_through_godot_and_checks_the_result(godot, tmp_path):
    folder = shutil.copytree(godot, tmp_path / "game")
    tune, export = commands("text")
    assert "Tuned in 12 games" in run_searoom(folder, tune)
    log = (folder / "runs/squad/program.log").read_text()
    assert "Godot Engine" in log
    assert "SCRIPT ERROR" not in log
    succeed(folder, *blocks("text")[-1].splitlines()[0].split())
    assert genes_of(folder / "squad.json") == genes_of(folder / "runs/squad/squad.json")
    run_searoom(folder, export)
    check = blocks("text")[-1].splitlines()[-1]
    assert re.search(r"\b(\d+) of the \1 lines", succeed(folder / "exported", *check.split()))


def test_node_tunes_the_browsers_squad(web, tmp_path):
    folder = shutil.copytree(web, tmp_path / "game")
    tune, export = readme_commands("browser")[2:]
    assert "Tuned in 12 games" in run_searoom(folder, tune)
    run_searoom(folder, export)
    assert (folder / "exported/tuned.mjs").read_text() != (web / "exported/tuned.mjs").read_text()


def test_both_engines_play_the_same_fight_for_a_seed(godot, web):
    genes, seeds = genes_of(godot / "tuned.json"), [0, 1, 2, 3, 2**31 - 1, 1]
    ours, theirs = answers(godot, GODOT, genes, seeds), answers(web, NODE, genes, seeds)
    assert ours == [pytest.approx(answer, abs=1e-5) for answer in theirs]
    scores = [answer["score"] for answer in ours]
    assert scores[1] == scores[-1] != scores[2]


@pytest.mark.parametrize("example", ["godot", "browser"])
def test_the_tuned_file_wins_more(example, web):
    untuned, tuned = (
        answers(web, NODE, genes_of(EXAMPLES / example / name), range(200))
        for name in ("squad.json", "tuned.json")
    )
    assert sum(game["won"] for game in tuned) > sum(game["won"] for game in untuned) + 10


def test_neither_side_has_the_better_seat(web):
    rules = ["node", ROOT / "benchmarks/simple_rules.mjs"]
    scores = [game["score"] for game in answers(web, rules, {}, range(1000))]
    assert abs(sum(score > 0 for score in scores) - sum(score < 0 for score in scores)) < 80


def test_godot_fails_a_game_whose_gene_was_not_exported(godot):
    assert answers(godot, GODOT, {"crowd": 1}, [0]) == [{"id": 0, "score": None}]


def test_the_scene_draws_one_fight_after_another(godot, tmp_path):
    folder = shutil.copytree(godot, tmp_path / "game")
    run_searoom(folder, readme_commands("godot")[-1])
    (folder / "watch.gd").write_text(WATCH_THE_SCENE)
    done = run(folder, "godot3-server", "-s", "watch.gd", timeout=30)
    assert "Drew a whole fight: True" in done.stdout
    assert "SCRIPT ERROR" not in done.stderr


@pytest.fixture
def site(web):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=web)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_the_page_plays_both_squads(web, site, browser):
    faults = []
    with browser.new_page(viewport={"width": 390, "height": 800}) as page:
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.add_init_script("window.now = 0; performance.now = () => window.now")
        page.goto(site)
        page.get_by_text("Seed 1").wait_for()
        canvases = page.locator("canvas").all()
        assert min(min(canvas.evaluate(PIXELS_OF_EACH_SIDE)) for canvas in canvases) > 3000
        assert page.evaluate("document.documentElement.scrollWidth") == 390

        page.evaluate("() => { now = 2500; return new Promise(requestAnimationFrame) }")
        left, right = (canvas.evaluate("canvas => canvas.toDataURL()") for canvas in canvases)
        assert left != right

        page.evaluate("now = 60000")
        page.get_by_text("Seed 2").wait_for()
        for name, tally in zip(("squad", "tuned"), page.locator("output").all(), strict=True):
            [game] = answers(web, NODE, genes_of(web / f"{name}.json"), [1])
            assert tally.inner_text() == f"Won {game['won']:d} of 1"
        page.get_by_role("button").click()
        page.get_by_text("Seed 3").wait_for()
    assert faults == []


def test_unitys_lines_give_orders(tmp_path):
    searoom.export(EXAMPLES / "godot/squad.json", "csharp", out=tmp_path)
    (tmp_path / "Commander.cs").write_text(*blocks("csharp"))
    sources = "Squad.cs", "Commander.cs", STAND_INS / "Unity.cs"
    succeed(tmp_path, "mcs", "-langversion:7.2", "-warnaserror", "-out:game.exe", *sources)
    assert succeed(tmp_path, "mono", "game.exe") == ORDERS


def test_unreals_lines_give_orders(tmp_path):
    searoom.export(EXAMPLES / "godot/squad.json", "c", out=tmp_path)
    (tmp_path / "tutorial.cpp").write_text(*blocks("cpp"))
    succeed(tmp_path, "g++", "-std=c++20", *WARNINGS, "-I.", STAND_INS / "unreal.cpp", "-o", "game")
    assert succeed(tmp_path, "./game") == ORDERS
