"""What is said of a run on several scenarios, and of a game that draws its own starts."""

import dataclasses
import json

import pytest
from skirmish_game import Skirmish
from typer.testing import CliRunner

import searoom
from outpost.game import Outpost
from outpost.game import Scenario as OutpostScenario
from searoom.arena.game import Scenario
from searoom.cli import printing
from searoom.cli.commands import app
from searoom.reports.summary import SCENARIOS_SHOWN

QUIET = {"workers": 1, "progress": False}
SMALL = {"games": 8, "settings": {"population": 8, "games_each": 1}, **QUIET}
LOST = "<b>lost"


class Rigged(Skirmish):
    """The archers have won before it begins, or in the scenario LOST have lost."""

    info = dataclasses.replace(Skirmish.info, has_chance=False)

    def start(self, seed, jitter):
        fight = super().start(seed, jitter)
        for unit in fight.side(0 if self.name == LOST else 1):
            unit["health"] = 0
        fight.over = True
        return fight


def test_each_scenario_has_its_own_rate_and_the_worst_are_shown(tmp_path, capsys, open_page):
    names = [*(f"map {number} of many" for number in range(20)), LOST]
    result = searoom.evolve(*(Rigged(Scenario(name=name)) for name in names), out=tmp_path, **SMALL)
    assert result.verdict.wins_as_written is None
    printing.show_json(result)
    listed = json.loads(capsys.readouterr().out)["verdict"]["by_scenario"]
    rates = {one["scenario"]: one["win_rate"]["rate"] for one in listed}
    assert rates == {name: name != LOST for name in names}
    printing.show_run(result)
    printed = capsys.readouterr().out
    assert printed.startswith("21 scenarios: 8 games")
    assert f"worst {SCENARIOS_SHOWN} of 21 scenarios, in 1 game each\n  {LOST}  " in printed
    assert printed.count("\n  map ") == SCENARIOS_SHOWN - 1
    page = open_page(tmp_path / "report.html")
    assert page.locator("#scenarios .name").first.inner_text() == LOST
    assert len(page.locator("h1").inner_text()) < 60


def test_with_two_seats_the_scenarios_add_up_to_the_verdict(tmp_path):
    games = [Outpost(OutpostScenario(name=name, time_limit=16)) for name in ("a", "b")]
    verdict = searoom.evolve(*games, family="micro", out=tmp_path, **SMALL).verdict
    one, other = (part.win_rate for part in verdict.by_scenario)
    assert one.games == other.games == verdict.champion.games / 2
    assert one.wins + other.wins == verdict.champion.wins


@pytest.mark.parametrize(("game", "starts"), [(Skirmish, ""), (Rigged, ", with starts as written")])
def test_a_caption_claims_no_starts_that_the_game_may_have_drawn(tmp_path, game, starts):
    searoom.match(game, "focus", games=1, replay=tmp_path / "game.html", **QUIET)
    assert f'Game 1 of 1{starts} (seed 0)."' in (tmp_path / "game.html").read_text()


def test_a_matchs_means_name_their_sides(capsys):
    result = searoom.match(Skirmish, "focus", games=1, **QUIET)
    printing.show_match(dataclasses.replace(result, means={"health": [0.6, 0.04]}))
    assert "mean health: Blue 0.60, Red 0.04" in capsys.readouterr().out


def test_the_list_names_smaxs_maps():
    assert "smax/5m_vs_6m" in CliRunner().invoke(app, ["list"]).stdout
