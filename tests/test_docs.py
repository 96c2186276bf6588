"""The docs' examples, run as a reader would run them, on smaller budgets."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from matplotlib import pyplot
from typer.testing import CliRunner

import searoom
from searoom import spatial
from searoom.cli.commands import app
from searoom.games.flag.game import FlagGame

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?:Save\s+this\s+as\s+`(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def run_command(line):
    result = CliRunner().invoke(app, shlex.split(line, comments=True)[1:], catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(FlagGame, "default_games", 2000)
    pyplot.switch_backend("agg")
    names = {"__name__": "example"}
    for file, language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, names)
        elif language == "toml" and text.startswith("game ="):
            Path("example.toml").write_text(text, encoding="utf-8")
            run_command("searoom match example.toml rush")
        elif language == "sh":
            for line in re.findall(r"^searoom .*", text, re.MULTILINE):
                run_command(line)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_has_every_public_name():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = [*searoom.__all__, *spatial.__all__]
    assert [name for name in names if not re.search(rf"`(searoom\.)?{name}\b", text)] == []
