import contextlib
import json
import shutil

import numpy as np
import pytest
from layout_checks import PHONE, layout_faults
from typer.testing import CliRunner

import searoom
from searoom.arena.registry import open_scenario
from searoom.cli.commands import app
from searoom.errors import InputError, StorageError
from searoom.games.lagoon.game import LagoonGame, LagoonImai
from searoom.imai import Genome, Imai
from searoom.reports.intervals import MeanScore
from searoom.runs.store import RunStore
from searoom.training import explaining

QUIET = {"workers": 1, "progress": False}
NAME = "</script><b>"
SHORT = f"""game = "lagoon"
name = "{NAME}"
time_limit = 30
size = [40, 24]
bases = [[4, 12], [35, 12]]
points = [[13, 4], [26, 19], [13, 19], [26, 4]]
"""
# It takes points by one leaf alone. Its other trees need the enemy, which it has no time to meet.
TAKER = Genome({"capture.enemy": 0, "capture.fear": 0, "capture.distance": 0, "move.depth": 0})
KEPT = {("capture", "neutral sites"), ("attack", "enemy economy"), (None, "retreat")}


@contextlib.contextmanager
def few_parts():
    """Yield a list of the players of every game that is played."""
    parts, played, start = LagoonImai.parts, [], LagoonGame._begin

    def some(self, document):
        return [part for part in parts(self, document) if (part.tree, part.name) in KEPT]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(LagoonImai, "parts", some)
        patch.setattr(explaining, "LEAST_WATCHED", 10)
        patch.setattr(LagoonGame, "_begin", lambda *terms: played.append(terms[2]) or start(*terms))
        yield patch, played


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    path = tmp_path_factory.mktemp("explain") / "short.toml"
    path.write_text(SHORT)
    return path


@pytest.fixture(scope="module")
def explained(scenario):
    with few_parts() as (_, played):
        out = scenario.with_name("taker")
        result = searoom.explain(scenario, Imai(TAKER), games=100, out=out, **QUIET)
    return result, played


def evolve(scenario, out, **more):
    terms = {"games": 16, "start": Imai(TAKER), "settings": {"population": 32}, **QUIET, **more}
    return searoom.evolve(scenario, out=out, **terms)


@pytest.fixture(scope="module")
def run(scenario):
    with few_parts() as (patch, _):
        patch.setattr(explaining, "PERCENT_OF_RUN", 400)
        return evolve(scenario, scenario.with_name("run"))


def test_a_needed_leaf_is_kept_and_an_idle_one_is_pruned(explained):
    result, played = explained
    found = result.explanation
    assert {one.label: one.finding for one in found.worths} == {
        "capture: neutral sites": "needed",
        "attack: enemy economy": "changed no game",
    }
    assert found.unused == ["retreat"]
    assert (found.pruned.removed, found.pruned.lead.mean) == (["attack: enemy economy"], 0)
    assert "economy" not in found.pruned.formulas["attack"]
    assert json.loads(result.pruned.read_text()) == found.pruned.document
    assert found.games == len(played) <= 100
    checked = played[-2 * found.pruned.games :]
    assert set(checked).isdisjoint(played[: -len(checked)])


def test_a_pruned_player_that_does_worse_is_not_kept(scenario, tmp_path):
    with few_parts() as (patch, _):
        patch.setattr(explaining, "_looks_worthless", lambda worth: True)
        result = searoom.explain(scenario, Imai(TAKER), games=90, out=tmp_path, **QUIET)
    assert result.explanation.tried == 2
    assert result.explanation.pruned.removed == ["attack: enemy economy"]


def test_a_run_is_explained_alike_on_any_workers_and_its_champion_is_untouched(
    scenario, run, tmp_path
):
    plain = evolve(scenario, tmp_path)
    assert plain.verdict.explanation is None
    assert (plain.digest, plain.verdict.win_rates) == (run.digest, run.verdict.win_rates)
    assert (tmp_path / "champion.json").read_text() == (run.run / "champion.json").read_text()
    with few_parts() as (patch, _):
        patch.setattr(explaining, "PERCENT_OF_RUN", 400)
        assert searoom.resume(tmp_path, workers=2, progress=False).verdict == run.verdict
    assert run.verdict.explanation.opponents == ["itself"]
    assert run.verdict.explanation.games <= 4 * run.games


def test_it_survives_resume_and_report_but_not_a_new_champion(run, tmp_path):
    copy = shutil.copytree(run.run, tmp_path / "run")
    page, pruned = (copy / "report.html").read_text(), (copy / "pruned.json").read_text()
    (copy / "pruned.json").unlink()
    assert searoom.report(copy).page.read_text() == page
    assert searoom.resume(copy, **QUIET).verdict == run.verdict
    assert searoom.resume(copy, games=18, **QUIET).verdict.explanation is None
    assert not (copy / "pruned.json").exists()
    assert (copy / "pruned.earlier.json").read_text() == pruned


def test_earlier_champions_are_met_once_each_and_itself_as_often(run, tmp_path):
    older = Genome({"retreat": 1}).document()
    with RunStore.open(shutil.copytree(run.run, tmp_path / "run"), write=True) as store:
        store.add_champion(0, 7, older)
        whole, earlier = store.metadata().champion, explaining.earlier_champions(store, run.games)
    assert [one.document for one in explaining.own_opponents(whole, earlier)] == [whole, older]


def test_a_damaged_explanation_is_named(run, tmp_path):
    with RunStore.open(shutil.copytree(run.run, tmp_path / "run"), write=True) as store:
        store.update(verdict=store.metadata().verdict | {"explanation": {"games": "many"}})
        store.commit()
    with pytest.raises(StorageError, match="verdict is damaged"):
        searoom.report(tmp_path / "run")


def test_the_pages_show_it_and_fit_a_phone(explained, run, open_page):
    shown = {explained[0].page: explained[0], run.run / "report.html": run.verdict}
    for path, result in shown.items():
        page, found = open_page(path, viewport=PHONE), result.explanation
        assert NAME in page.inner_text("h1")
        assert all(words in page.inner_text("body") for words in found.sentences.values())
        assert "capture: neutral sites" in page.inner_text("#leaves")
        assert "economy" not in page.locator(".shorter").first.inner_text()
        assert layout_faults(page) == []


@pytest.mark.parametrize(("player", "has_parts"), [("admiral", True), ("scripted", False)])
def test_few_games_give_habits_alone(scenario, tmp_path, monkeypatch, player, has_parts):
    monkeypatch.chdir(tmp_path)
    line = ["explain", str(scenario), player, "--games", "2", "--against", "rusher"]
    output = CliRunner().invoke(app, line, catch_exceptions=False).output
    assert "It usually opens with" in output
    assert ("too few games" in output) == has_parts
    page = tmp_path / "explained" / f"{player}-in-script-b" / "explanation.html"
    assert "against rusher" in page.read_text()


def test_a_small_budget_names_one_that_tests_every_part(scenario, tmp_path):
    with few_parts():
        terms = {"out": tmp_path, **QUIET}
        few = searoom.explain(scenario, Imai(TAKER), games=2, **terms).explanation
    assert f"--games {few.games_for_leaves} to test its trees' leaves" in few.worth_note
    assert few.games_for_leaves == 100  # which is the budget of `explained`


def test_a_group_names_its_genes_and_a_sufficient_budget_asks_for_no_more(explained):
    found = explained[0].explanation
    assert "--games" not in found.worth_note
    parts = open_scenario("lagoon/frontier").family.parts(TAKER.document())
    about = {part.name: part.about for part in parts}
    assert about["reaction"].endswith("Gene: period.")
    assert about["scouting"] == "In this test it is switched off. Gene: scout.zeal."


def test_bad_input_is_refused_before_any_game(scenario, run):
    for terms, more, message in [
        (("flag/duel", "rush"), {}, "has no catalogue"),
        ((scenario, "admiral"), {"out": run.run}, "is a run's folder"),
        ((scenario, "admiral"), {"out": scenario}, "is not a folder"),
        ((scenario, "admiral"), {"games": 10**7}, "games"),
    ]:
        with pytest.raises(InputError, match=message):
            searoom.explain(*terms, **more)


@pytest.mark.parametrize(("whole", "lacking"), [(None, 0.5), (None, 0.05), (0.9, 0.8), (0.6, 0.6)])
def test_the_interval_of_a_lead_holds_the_truth(whole, lacking):
    """With no rate the whole player meets itself, and scores exactly half on each seed."""
    random, misses = np.random.default_rng(0), 0
    for _ in range(200):
        own, other = (random.binomial(2, rate, 8) / 2 for rate in (whole or 0.5, lacking))
        lead = MeanScore.of_leads(own if whole else np.full(8, 0.5), other)
        misses += not lead.low <= (whole or 0.5) - lacking <= lead.high
    assert misses <= 10
