import csv
import io

import numpy as np
import pytest
from PIL import Image

import searoom
from searoom.analysis.curves import smoothed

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
