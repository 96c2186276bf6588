import collections
import csv
import json

import numpy as np
import pytest
from layout_checks import PHONE, layout_faults
from PIL import Image
from typer.testing import CliRunner

import searoom
from searoom.cli.commands import app
from searoom.errors import InputError
from searoom.games.lagoon.game import LagoonGame
from searoom.papers import tactics_claims
from searoom.papers.tactics_claims import FIRST_OF_2
from searoom.papers.tactics_runs import Run

pytestmark = pytest.mark.usefixtures("brief_verdicts")
FIGURES = {"tactics": [2, 4, 6, 7, 8], "strategy": [7, 8, 9]}


def stop_after(games):
    def listen(at):
        if at.games > games:
            raise KeyboardInterrupt

    return listen


def by_command(paper, folder):
    """Return the result that the command printed."""
    results, reproduce = [], searoom.reproduce

    def noted(*arguments, **options):
        results.append(reproduce(*arguments, **options))
        return results[-1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(searoom, "reproduce", noted)
        command = ["reproduce", paper, "--quick", "--out", str(folder)]
        done = CliRunner().invoke(app, command, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    assert all(claim.claim in done.stdout for claim in results[0].claims)
    return results[0]


@pytest.fixture(scope="module", autouse=True)
def shorter_wars():
    """Most of a game's cost comes late, with its large fleets."""
    load = LagoonGame.load
    with pytest.MonkeyPatch.context() as patch:
        shorter = staticmethod(lambda table, source: load({**table, "time_limit": 240}, source))
        patch.setattr(LagoonGame, "load", shorter)
        yield


@pytest.fixture(scope="module", params=FIGURES)
def resumed(request, tmp_path_factory):
    """A quick reproduction that was stopped once."""
    folder = tmp_path_factory.mktemp(request.param)
    with pytest.raises(KeyboardInterrupt, match="same command"):
        searoom.reproduce(request.param, quick=True, out=folder, progress=stop_after(60))
    first = min(folder.glob("runs/*paper-*.json"))
    written = first.stat().st_mtime_ns
    result = by_command(request.param, folder)
    assert first.stat().st_mtime_ns == written, "finished work was done again"
    return result


def test_it_writes_claims_figures_data_and_a_page(resumed, open_page):
    claims = json.loads((resumed.folder / "claims.json").read_text())
    assert len(claims) == {"tactics": 9, "strategy": 7}[resumed.paper]
    for claim in claims:
        assert all(claim[key] for key in ("claim", "paper", "measured", "threshold"))
        assert claim["verdict"] in ("holds", "partly", "fails", "undecided")
    for number in FIGURES[resumed.paper]:
        assert len(np.unique(Image.open(resumed.folder / f"figure-{number}.png"))) > 50
    with (resumed.folder / "champions.csv").open() as file:
        assert {row["method"] for row in csv.DictReader(file)} == {"paper", "random", "default"}
    page = open_page(resumed.page, viewport=PHONE)
    assert page.locator(".plate:has(svg)").count() == len(list(resumed.folder.glob("*.png")))
    assert layout_faults(page) == []


def test_its_runs_are_those_of_evolve(resumed, tmp_path):
    if resumed.paper == "tactics":
        scenario, games, seed = "flag/paper-nine", 120, 6001
        files = list(resumed.folder.glob("runs/nine-paper-6001-*"))
    else:
        scenario, games, seed = "lagoon/paper", 25, 1
        files = [resumed.folder / "runs/paper-1-25.json"]
    searoom.evolve(scenario, method="paper", games=games, seed=seed, out=tmp_path, progress=False)
    stored = [json.loads(file.read_text())["champion"] for file in files]
    assert json.loads((tmp_path / "champion.json").read_text()) in stored


def test_the_sweep_judges_every_claim_under_each_change(resumed):
    with (resumed.folder / "sweep.csv").open() as file:
        rows = list(csv.DictReader(file))
    measured = collections.defaultdict(list)
    for row in rows:
        measured[row["choice"], row["value"]].append(row["measured"])
    first, *others = measured.values()
    assert first == [claim.measured for claim in resumed.claims]
    assert others
    assert len(others[0]) == len(first)
    assert any(len(one) == len(first) and one != first for one in others)


def test_a_quick_folder_is_not_taken_for_a_full_one(resumed):
    with pytest.raises(InputError, match="another paper, size"):
        searoom.reproduce(resumed.paper, out=resumed.folder)


def test_bad_input_writes_nothing(tmp_path):
    (tmp_path / "claims.json").write_text("mine")
    with pytest.raises(InputError, match="another --out"):
        searoom.reproduce("tactics", out=tmp_path)
    with pytest.raises(InputError, match='Did you mean "tactics"'):
        searoom.reproduce("tactic", out=tmp_path / "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def tactics_world(is_papers, runs):
    """Runs that went as the paper says, or wholly otherwise."""

    def run(scenario, method):
        solved_at = {"1": 0, "nine": 12}.get(scenario, 25) if is_papers else 99
        solved_at = 0 if scenario == FIRST_OF_2 and not is_papers else solved_at
        wins = [float(number >= solved_at) for number in range(60)]
        fitness = wins if is_papers else list(range(60))
        return Run(
            *(scenario, method, 0, 0, {}, {"best_wins": wins, "best_fitness": fitness}),
            wins=True,
            tactics=["chained objectives"] * is_papers,
            ending={"leader_sunk": is_papers},
            wins_alone=not is_papers,
            early_wins=True,
            early_losses=1 if is_papers else 2,
            defences=[["all-out attack"] * is_papers, ["guarding the flag"] * is_papers],
        )

    scenarios = "1", FIRST_OF_2, "2", "3", "nine", "leader", "duel"
    return {(s, m): [run(s, m)] * runs for s in scenarios for m in ("paper", "default")}


@pytest.mark.parametrize(("is_papers", "verdict"), [(True, "holds"), (False, "fails")])
def test_every_verdict_follows_the_data(is_papers, verdict):
    claims = tactics_claims.judge(tactics_world(is_papers, 60))
    assert [claim.claim for claim in claims if claim.verdict != verdict] == []


def test_three_runs_decide_no_share():
    claims = tactics_claims.judge(tactics_world(True, 3))
    assert {claim.grade for claim in claims} == {"holds"}
    # Equal curves level off alike, however they are resampled.
    assert [claim.verdict for claim in claims].count("undecided") == len(claims) - 1
