"""Pages get mailed, so each must read well on a phone."""

import pytest
from layout_checks import DESKTOP, PHONE, layout_faults
from sample_pages import QUIET, REPORTS

import searoom


def faults_by_width(page):
    faults = {}
    for window in (PHONE, {"width": 768, "height": 1024}, DESKTOP):
        page.set_viewport_size(window)
        faults[window["width"]] = layout_faults(page)
    return {width: found for width, found in faults.items() if found}


@pytest.mark.parametrize("kind", REPORTS)
def test_every_label_column_and_number_can_be_read(kind, sample_pages, open_page):
    assert faults_by_width(open_page(sample_pages[kind])) == {}


def test_a_large_tournament_shows_every_score(tmp_path, open_page):
    players = ["rush", "hunt", "skirt"] * 5
    result = searoom.tournament("flag/duel", players=players, games=210, out=tmp_path, **QUIET)
    page = open_page(result.page)
    assert faults_by_width(page) == {}
    assert page.locator("#scores td.figure:visible").count() == 15 * 14


def test_long_names_and_large_scores_fit(tmp_path, open_page):
    name = "the_distance_at_which_a_wounded_soldier_turns_back_for_home"
    searoom.tune(
        [searoom.Gene(name, 1e-7, 2e-7), searoom.Gene("other", -9e8, -1e8)],
        lambda parameters, seed: -1.2345e9 * parameters[name] - seed % 7,
        games=60,
        out=tmp_path / name,
        **QUIET,
    )
    assert faults_by_width(open_page(tmp_path / name / "report.html")) == {}


def test_the_measure_finds_each_kind_of_fault(tmp_path, open_page):
    (tmp_path / "bad.html").write_text(
        '<section style="overflow: auto"><svg viewBox="0 0 900 90"><text y="20">tiny</text></svg>'
        '<table style="width: 900px"><thead hidden><tr><th>Wins</th></tr></thead>'
        "<tr><td>1</td></tr></table></section>"
        '<p style="width: 2em; overflow-wrap: anywhere">123,456.7</p>'
    )
    faults = layout_faults(open_page(tmp_path / "bad.html", viewport=PHONE))
    kinds = [fault.split(":")[0].split(" of ")[0] for fault in faults]
    assert kinds == ["a label", "too wide", "no heading", "a broken number"]
