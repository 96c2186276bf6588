"""The docs' examples, run as a reader would run them, on smaller budgets."""

import contextlib
import dataclasses
import importlib
import re
import shlex
import shutil
import sys
import webbrowser
from pathlib import Path

import pytest
import uvicorn
from matplotlib import pyplot
from sample_pages import sample_findings
from typer.testing import CliRunner

import searoom
from outpost.game import Outpost
from searoom import arena, evolution, spatial
from searoom.cli.commands import app
from searoom.games.flag.game import FlagGame
from searoom.games.lagoon.game import LagoonGame
from searoom.games.microrts.game import MicroRtsGame

pytestmark = pytest.mark.usefixtures("brief_verdicts")
ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"(?:Save\s+this\s+as\s+`(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
LINKING = [*PAGES, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("examples/*/README.md"))]
LONG_BUDGET = re.compile(r"(--games |--exploit |games=|games == |@)(\d\d+_?000)\b")
SHORT_BUDGET = re.compile(r"(--games |games=)(3_?000)\b")
# For the commands that play many games, and then explain each decision of one for its replay.
SHORT_GAMES = {
    LagoonGame: {"time_limit": 120},
    MicroRtsGame: {"cycles": 300},
    Outpost: {"time_limit": 70},
}


def shortened(line, request):
    if "--scheduler" in line:
        line = re.sub(r"tcp://\S+", request.getfixturevalue("address"), line)
    if "microrts" in line:
        return re.sub(r"--games \d{2,}", "--games 8", line) + " --workers 1"
    if "outpost" in line:
        return f"{line} --workers 1" + ("" if "--games" in line else " --games 100")
    if "lagoon" in line:
        return re.sub(r"--(games|exploit) \d{2,}", r"--\1 24", line)
    return with_fewer_games(line)


def with_fewer_games(text):
    """All long budgets shrink alike, as one line may extend another's run."""
    text = text.replace("for seed in range(5)", "for seed in range(2)")
    text = SHORT_BUDGET.sub(r"\g<1>600", text)
    return LONG_BUDGET.sub(lambda found: f"{found[1]}{int(found[2]) // 20}", text)


def loading_with(load, keys):
    return staticmethod(lambda table, source: load({**table, **keys}, source))


def run_python(text, names):
    """JAX would take far longer to optimise an episode than to play it."""
    with contextlib.ExitStack() as stack:
        if "import jax" in text:
            jax = importlib.import_module("jax")
            jax.config.update("jax_disable_most_optimizations", True)
            stack.callback(jax.config.update, "jax_disable_most_optimizations", False)
        exec(with_fewer_games(text), names)


def run_command(line):
    words = shlex.split(line, comments=True)[1:]
    with pytest.MonkeyPatch.context() as patch:
        for game, keys in SHORT_GAMES.items() if words[0] in ("evolve", "tournament") else ():
            patch.setattr(game, "load", loading_with(game.load, keys))
        result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    for game, games in ((FlagGame, 2000), (LagoonGame, 20)):
        monkeypatch.setattr(game, "info", dataclasses.replace(game.info, default_games=games))
    monkeypatch.setattr("searoom.training.pruning.LEAST_GAMES", {1: 16, 2: 4})
    shutil.copy(ROOT / "examples/methods.py", tmp_path)
    monkeypatch.delitem(sys.modules, "methods", raising=False)
    monkeypatch.setattr(uvicorn.Server, "run", lambda *_: None)  # or the studio would never end
    monkeypatch.setattr(webbrowser, "open", lambda _: True)
    # `test_reproduce.py` gives the same commands, with the real experiments.
    for paper in ("tactics", "strategy"):
        experiments = f"searoom.papers.{paper}.reproduce_{paper}"
        monkeypatch.setattr(experiments, lambda *_: sample_findings())
    pyplot.switch_backend("agg")
    names = {"__name__": "example", "__file__": "example.py"}
    for file, language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "python":
            run_python(text, names)
        elif language == "toml" and text.startswith("game ="):
            players = "Passive Passive --games 1 --workers 1" if "microrts" in text else "rush"
            players = "imai random --games 1 --workers 1" if "outpost" in text else players
            Path("example.toml").write_text(text, encoding="utf-8")
            run_command(f"searoom match example.toml {players}")
        elif language == "sh":
            for line in re.findall(r"^searoom .*", text, re.MULTILINE):
                run_command(shortened(line, request))


@pytest.mark.parametrize("page", LINKING, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", LINKING, ids=lambda page: page.name)
def test_links_to_headings_find_them(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#([^)]+)\)", page.read_text(encoding="utf-8")):
        text = (page.parent / file if file else page).read_text(encoding="utf-8").lower()
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", name).replace(" ", "-") for name in headings]


def test_the_reference_has_every_public_name():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = [*searoom.__all__, *arena.__all__, *spatial.__all__, *evolution.__all__]
    assert [name for name in names if not re.search(rf"`(searoom\.)?{name}\b", text)] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [
        page for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme
    ] == []


def test_the_code_names_only_pages_that_exist():
    sources = [*ROOT.glob("src/**/*.py"), *ROOT.glob("src/**/*.js"), *ROOT.glob("examples/*.py")]
    text = "".join(source.read_text(encoding="utf-8") for source in sources)
    named = re.findall(r"docs/[\w/-]+\.md", text)
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []
