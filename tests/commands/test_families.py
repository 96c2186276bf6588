"""Games with several families of players."""

import json

import pytest
from skirmish_game import Skirmish
from typer.testing import CliRunner

import searoom
from outpost.game import Outpost, Scenario
from searoom.arena import GameInfo
from searoom.arena.registry import open_scenario
from searoom.cli.commands import app
from searoom.errors import InputError
from searoom.imai import Genome, Imai, ImaiFamily
from searoom.imai.genome import KNOWN_GENES
from searoom.imai.layout import Layout
from searoom.micro import Micro, MicroFamily
from searoom.micro.openings import FOCUS
from searoom.studio.archive import generation_cast
from searoom.studio.watching import watch
from searoom.studio.workspace import Workspace
from searoom.training.players import find_player

pytestmark = pytest.mark.usefixtures("brief_verdicts")
GAME = Outpost(Scenario(time_limit=16))
QUIET = {"workers": 1, "progress": False}
SMALL = {"games": 8, "settings": {"population": 8, "games_each": 1}, **QUIET}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("families")
    return {
        "micro": searoom.evolve(GAME, family=" Micro", out=folder / "micro", **SMALL),
        "imai": searoom.evolve(GAME, against=[folder / "micro"], out=folder / "imai", **SMALL),
    }


def test_a_run_evolves_its_family_and_is_judged_by_the_first_ones_players(runs):
    for family, result in runs.items():
        assert json.loads((result.run / "champion.json").read_text())["player"] == family
        assert (result.family, result.steps) == (family, None)
    assert list(runs["micro"].verdict.win_rates) == ["imai", "random"]


def test_presets_files_and_runs_go_to_their_own_family(runs):
    names = {
        Imai: ["imai", runs["imai"].run],
        Micro: ["focus", runs["micro"].run / "champion.json"],
    }
    for kind, players in names.items():
        for player in players:
            assert type(find_player(GAME, player).seated(GAME, 1).make()) is kind


def test_micro_has_a_strategy_only_in_a_game_with_an_economy():
    assert GAME.builtin_player("recruit", 0).make().strategy.genome.values == Genome().values
    assert Skirmish().builtin_player("recruit", 0).make().strategy is None


def test_micros_orders_are_all_obeyed_in_lagoon():
    result = searoom.match("lagoon/classic", "recruit", "balanced", games=2, **QUIET)
    plain = searoom.match("lagoon/classic", "balanced", "balanced", games=2, **QUIET)
    assert result.means != plain.means
    assert result.means["refused_orders"][0] <= max(plain.means["refused_orders"])


@pytest.mark.parametrize("start", ["recruit", Micro(FOCUS)])
def test_a_start_brings_its_family(tmp_path, start):
    assert searoom.evolve(GAME, start=start, out=tmp_path, **SMALL).family == "micro"


def test_a_run_resumes_in_its_family(tmp_path):
    short = searoom.evolve(GAME, family="micro", out=tmp_path / "a", **SMALL)
    whole = searoom.evolve(GAME, family="micro", out=tmp_path / "b", **SMALL | {"games": 16})
    assert searoom.resume(short.run, games=16, **QUIET).digest == whole.digest


def test_a_report_tells_the_families_apart(runs, tmp_path):
    report = searoom.report(*(result.run for result in runs.values()), out=tmp_path)
    assert [(run.family, run.method) for run in report.runs] == [(one, "default") for one in runs]
    assert [row.method for row in report.comparison] == ["micro default", "imai default"]


def test_the_studio_shows_a_generation_of_either(runs):
    workspace = Workspace(runs["micro"].run.parent)
    for family in runs:
        cast = generation_cast(workspace, family, 0)
        assert cast[0]["player"] == family
        assert bool(watch(workspace, GAME.document(), cast)["genes"]) == (family == "imai")


def test_the_studio_says_why_it_cannot_show_a_generation_with_fewer_genes(runs, monkeypatch):
    monkeypatch.setattr(ImaiFamily, "layout", Layout(KNOWN_GENES, ()))
    with pytest.raises(InputError, match="only its champion can be shown"):
        generation_cast(Workspace(runs["imai"].run.parent), "imai", 0)


def test_the_command_prints_steps_and_formulas(tmp_path):
    words = ["evolve", "skirmish_game:Skirmish", "--family", "micro", "--games", "8"]
    printed = CliRunner().invoke(app, [*words, "--workers", "1", "--out", str(tmp_path)]).stdout
    steps = searoom.report(tmp_path).runs[0].steps
    assert f"8 games and {steps:,} steps" in printed
    assert all(f"\n  {tree} =\n" in printed for tree in FOCUS.trees)


def test_a_family_that_does_not_fit_is_named(runs):
    with pytest.raises(InputError, match=r"outpost has none called 'mirco'.*\"micro\""):
        searoom.evolve(GAME, family="mirco")
    with pytest.raises(InputError, match='recruit is of the family "micro", so a search of "imai"'):
        searoom.evolve(GAME, family="imai", start="recruit")
    with pytest.raises(InputError, match='method: "paper" is unknown'):
        searoom.evolve(GAME, family="micro", method="paper")
    flag = open_scenario("flag/line")
    with pytest.raises(InputError, match=r"family 'imai', which the game flag .* has: weights"):
        find_player(flag, runs["imai"].run).seated(flag, 0)
    with pytest.raises(InputError, match="two have the same `name`"):
        GameInfo("twice", families=[MicroFamily, ImaiFamily, MicroFamily])
