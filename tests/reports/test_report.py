import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import searoom
from searoom.cli.commands import app
from searoom.reports import figures
from searoom.reports.curves import averaged, smoothed
from searoom.reports.summary import Curves

from staging import SCENARIO

NAME = "=1+1</script><b>$x^$"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    (folder / "s.toml").write_text(SCENARIO.replace("Two boats and a sentry", NAME))
    return [
        searoom.evolve(folder / "s.toml", method=method, games=games, out=folder / method)
        for method, games in (("paper", 500), ("default", 9000))
    ]


def count_pixels(element, colour):
    pixels = np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("RGB"), int)
    return (np.abs(pixels - colour).sum(axis=2) < 40).sum()


def test_the_report_shows_the_verdict_and_keeps_names_as_text(runs, open_page):
    page = open_page(runs[0].run / "report.html")
    assert page.inner_text("h1") == NAME
    assert runs[0].verdict.champion.interval in page.inner_text("#verdict")
    assert runs[0].verdict.plan["boat 2"] in page.inner_text("#plan")
    assert [count_pixels(chart, (0, 114, 178)) > 300 for chart in page.locator("svg").all()] == [
        True
    ] * 3


def test_the_replay_of_a_run_opens_with_its_plan(runs, open_page):
    text = open_page(runs[0].run / "replay.html").inner_text("body")
    assert NAME in text
    assert runs[0].verdict.plan["boat 1"] in text


def test_several_runs_share_the_win_chart_but_not_a_fitness_scale(runs, open_page, tmp_path):
    page = open_page(searoom.report(*(run.run for run in runs), out=tmp_path).page)
    charts = page.locator("#training svg").all()
    assert [count_pixels(chart, (213, 94, 0)) > 100 for chart in charts] == [True, False, True]
    assert page.locator("#runs tbody th").all_inner_texts() == ["paper", "default"]


def test_the_csv_has_every_generation_and_no_formula(runs):
    with (runs[0].run / "report.csv").open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [int(row["games"]) for row in rows] == list(range(10, 501, 10))
    assert {row["scenario"] for row in rows} == {"'" + NAME}
    best = [float(row["best_fitness"]) for row in rows]
    assert best == sorted(best)  # elitism, on fixed starts


def test_long_runs_are_averaged_down_for_drawing():
    curves = smoothed(((n, 10 * n, n % 2, 0, 0, 0, 0) for n in range(4000)), 4000)
    assert (curves.span, len(curves.games), set(curves.best_fitness)) == (10, 400, {0.5})


def test_runs_are_averaged_for_as_long_as_each_lasts():
    short, long = (
        Curves(1, np.arange(1.0, games + 1), *np.full((4, games), level))
        for games, level in ((100, 0.2), (200, 0.8))
    )
    mean = averaged([short, long])
    assert np.interp([10, 90, 110, 190], mean.games, mean.best_wins) == pytest.approx(
        [0.5, 0.5, 0.8, 0.8]
    )


def test_each_problem_has_its_own_fitness_chart(runs, sample_pages, open_page, tmp_path):
    namesake = tmp_path / "namesake.toml"
    namesake.write_text(
        (runs[0].run.parent / "s.toml").read_text().replace("size = [", "size = [1")
    )
    third = searoom.evolve(namesake, method="paper", games=50, out=tmp_path / "third")
    again = searoom.evolve(namesake, method="paper", games=50, seed=1, out=tmp_path / "again")
    folders = [runs[0].run, third.run, again.run, sample_pages["duel"].parent]
    page = open_page(searoom.report(*folders, out=tmp_path).page)
    legends = page.locator("#training section:has(h2:text('Fitness')) .legend").all_inner_texts()
    assert [names.strip() for names in legends] == [
        "paper",
        "paper, mean of 2 runs",
        "duel-1",
        "duel-1",
    ]


@pytest.mark.parametrize("points", [1, 5, 100])
@pytest.mark.parametrize("chart", ["lines", "pairs"])
def test_equal_lines_all_show(chart, points, open_page, tmp_path):
    games, level, colours = np.arange(1, points + 1.0), np.ones(points), figures.COLOURS[:3]
    curves = Curves(1, games, level, level, level, level)
    svg = (
        figures.lines_chart(games, [level] * 3, "Won", True)
        if chart == "lines"
        else figures.win_rate_chart((colour, curves) for colour in colours)
    )
    (tmp_path / "chart.html").write_text(f"<meta charset=utf-8>{svg}", encoding="utf-8")
    drawn = open_page(tmp_path / "chart.html").locator("svg")
    for colour in colours:
        assert count_pixels(drawn, tuple(bytes.fromhex(colour[1:]))) > (8 if points == 1 else 300)


def test_the_comparison_is_the_same_on_the_page_as_csv_and_as_json(runs, open_page, tmp_path):
    scenario = runs[0].run.parent / "s.toml"
    runs = [runs[0], searoom.evolve(scenario, method="random", games=500, out=tmp_path / "random")]
    folders = [str(run.run) for run in runs]
    output = CliRunner().invoke(app, ["report", *folders, "--out", str(tmp_path), "--json"]).stdout
    printed = json.loads(output, parse_constant=pytest.fail)
    champions = [run["history"][-1]["rate"] for run in printed["runs"]]
    assert champions == [run.verdict.champion.rate for run in runs]
    with Path(printed["comparison_table"]).open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert rows == [
        {key: "" if value is None else str(value) for key, value in row.items()}
        | {"scenario": "'" + NAME}
        for row in printed["comparison"]
    ]
    paper, random = {row["method"]: row for row in printed["comparison"]}.values()
    assert (paper["mean"], paper["low"], paper["lead"]) == (champions[0], None, None)
    assert random["lead"] == pytest.approx(random["mean"] - paper["mean"])
    assert f"{random['lead']:+.1%}" in open_page(printed["page"]).inner_text(".comparison")


def test_a_run_with_no_finished_generation_has_no_empty_chart(sample_pages, open_page):
    page = open_page(sample_pages["lagoon"])
    assert page.locator("#training svg").count() == 0
    assert "No generation has been finished" in page.inner_text("body")
