import collections
import csv
import math
import random
import shutil
import sqlite3
from pathlib import Path

import numpy as np
import pytest
from layout_checks import PHONE, layout_faults

import searoom
from searoom import Choice, Gene
from searoom.evolution import Gradient, search
from searoom.evolution.method import Lineup, Matches
from searoom.reports import candidates as candidates_module
from searoom.reports.candidates import CandidateLog, candidates_table
from searoom.reports.importance import gene_effects
from searoom.training.methods import MethodSpec
from searoom.training.scoring import as_outcomes
from searoom.training.study import Study

QUIET = {"workers": 1, "progress": False}
NAME = "=1+1</svg><b>"
GENES = [
    Gene("rate", 1e-6, 1, log=True, default=0.03),
    Choice(NAME, ["-hold", "<i>charge", "flee"]),
    Gene("games", 0, 1, step=0.1),
    Gene("idle", -5, 5),
]
METHODS = [
    *(("default", 1), ("ma-es", 1), ("random", 1)),
    *(("default", 2), ("coevolution", 2), ("random", 2)),
]


def strength(parameters, seed=0):
    return 2 * (parameters[NAME] == "flee") - abs(math.log10(parameters["rate"]) + 4)


def lead(game):
    return strength(game.parameters) - (strength(game.opponent) if game.opponent else 0)


def luck(game):
    return random.Random(f"{game.seed} {game.seated}").gauss(0, 1.5)


def that_matter(effects):
    return {one.tried.gene.name for one in effects.genes if one.finding == "matters"}


def searched(method, players, score, games, seed):
    study = Study(GENES, players, MethodSpec(method), {}, seed)
    while games:
        matches = study.method.ask(games)
        outcomes = as_outcomes(list(map(score, study.candidates(matches))))
        study.method.tell(matches.ids, outcomes)
        study.log.note(matches, outcomes)
        games -= len(matches)
    return gene_effects(study.log.candidates())


def logged(genes, levels, seeds, scores):
    log, lineup = CandidateLog(genes, 1), Lineup(np.asarray(levels), np.arange(len(levels)))
    log.note(Matches((lineup,), np.asarray(seeds, np.uint64)), as_outcomes(scores))
    return log.candidates()


def read_candidates(run):
    with (run / "candidates.csv").open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(("method", "players"), METHODS)
def test_wins_and_losses_show_real_genes_and_no_idle_ones(method, players):
    def won(game):
        return math.copysign(1, lead(game) + luck(game))

    found = [that_matter(searched(method, players, won, 800, seed)) for seed in range(5)]
    assert set().union(*found) == {"rate", NAME}


def test_candidates_that_were_lucky_and_so_played_again_make_no_gene_matter():
    runs = [searched("ma-es", 1, lambda game: luck(game) > 0, 300, seed) for seed in range(40)]
    assert sum(bool(that_matter(run)) for run in runs) <= 1


def test_a_gene_that_drifts_while_scores_rise_does_not_matter():
    generator, seeds = np.random.default_rng(0), np.arange(1600) // 16
    levels = np.c_[
        9 * seeds + generator.integers(100, size=1600), generator.integers(1024, size=1600)
    ]
    scores = seeds / 10 + 3 * levels[:, 1] / 1023 + generator.normal(size=1600)
    effects = gene_effects(logged([Gene("drift", 0, 1), Gene("real", 0, 1)], levels, seeds, scores))
    assert np.corrcoef(levels[:, 0], scores)[0, 1] > 0.8
    assert that_matter(effects) == {"real"}
    assert abs(effects.genes[0].importance - 3) < effects.genes[0].margin < 0.5


@pytest.mark.parametrize("unit", [1e-90, 1, 1e90])
def test_importance_is_in_the_scores_units_even_if_no_games_share_a_seed(unit):
    levels = np.random.default_rng(0).integers(1024, size=(200, 3))
    levels[:, 2] = 5
    genes, scores = [Gene(name, 0, 1) for name in "abc"], unit * (levels[:, 0] / 1023 + 7)
    effects = gene_effects(logged(genes, levels, np.arange(200), scores)).genes
    assert [one.finding for one in effects] == ["matters", "unclear", "untried"]
    assert effects[0].importance / unit == pytest.approx(np.ptp(levels[:, 0]) / 1023)


def test_failed_games_are_counted_and_left_out_of_means():
    scores = [1, math.nan, 2, math.nan]
    candidates = logged([Gene("g", 0, 1, bits=1)], [[0], [0], [0], [1]], [1, 2, 3, 3], scores)
    assert list(candidates_table(candidates))[1:] == [[1, 3, 1, 1.5, 0], [2, 1, 1, None, 1]]
    assert gene_effects(candidates).failed == 2


@pytest.mark.parametrize("players", [1, 2])
def test_the_csv_has_what_each_candidate_played_and_a_later_report_agrees(tmp_path, players):
    played = collections.defaultdict(list)
    for games in (70, 150):
        with searoom.Tuner(GENES, out=tmp_path, players=players, resume=True) as tuner:
            while tuner.games < games:
                game = tuner.ask()
                tuner.tell(game, score := lead(game) + luck(game))
                for one, sign in zip(game.seated, (1, -1), strict=False):
                    played[tuple(map(str, one.values()))].append(sign * score)
    headings, *rows = read_candidates(tmp_path)
    assert headings == [
        *("candidate", "games_", "failed_games", "mean_score"),
        *("rate", f"'{NAME}", "games", "idle"),
    ]
    assert [tuple(cell.replace("'-hold", "-hold") for cell in row[4:]) for row in rows] == [*played]
    assert "-hold" not in {row[5] for row in rows}
    assert [int(row[1]) for row in rows] == list(map(len, played.values()))
    assert [float(row[3]) for row in rows] == pytest.approx(list(map(np.mean, played.values())))
    later = searoom.report(tmp_path, out=tmp_path / "later").page
    assert later.read_bytes() == (tmp_path / "report.html").read_bytes()
    assert read_candidates(later.parent) == [headings, *rows]


def test_a_later_report_knows_the_failed_games_of_a_run_that_had_a_start(tmp_path):
    how = {"players": 2, "method": "coevolution", "start": {"rate": 2e-4, "games": 0.3}}
    with searoom.Tuner(GENES, out=tmp_path, **how) as tuner:
        while tuner.games < 150:
            game = tuner.ask()
            if game.parameters["games"] == 0.4:
                tuner.fail(game)
            else:
                tuner.tell(game, lead(game))
    page = searoom.report(tmp_path, out=tmp_path / "later").page
    assert f"leave out {tuner.failed} failed games" in page.read_text(encoding="utf-8")
    # A game has two candidates.
    assert sum(int(row[2]) for row in read_candidates(page.parent)[1:]) == 2 * tuner.failed > 0
    assert read_candidates(page.parent) == read_candidates(tmp_path)


def test_the_page_draws_each_gene_on_its_own_scale_and_keeps_names_as_text(tmp_path, open_page):
    searoom.tune(GENES, strength, games=200, out=tmp_path, **QUIET)
    page = open_page(tmp_path / "report.html", viewport=PHONE)
    assert page.locator(".matters h3").all_inner_texts() == ["rate", NAME]
    assert page.locator(".option").all_inner_texts() == list(GENES[1].options)
    labels = page.locator(".matters .by-value svg").last.locator("text").all_text_contents()
    assert labels == ["1e-06", "0.0001", "0.01", "1"]
    dots = page.locator(".matters .dots").first.get_attribute("d").replace("h.01", "").split("M")
    across, up = np.array([dot.split() for dot in dots[1:]], float).T
    assert across[up.argmax()] == pytest.approx(100 / 3, abs=6)
    assert layout_faults(page) == []


def test_a_long_run_of_many_genes_says_what_it_left_out(tmp_path, open_page, monkeypatch):
    monkeypatch.setattr(candidates_module, "MAX_VALUES", 30 * 50)
    genes = [Gene(f"g{number}", 1e6, 1e6 + 1) for number in range(29)] + [Choice("c", range(200))]
    searoom.tune(genes, lambda parameters, _: parameters["g0"], games=80, out=tmp_path, **QUIET)
    page = open_page(tmp_path / "report.html", viewport=PHONE)
    assert "too few to tell" in page.inner_text("#importance")
    assert "first 50 of the 80 games" in page.inner_text("#importance")
    assert sum(int(row[1]) for row in read_candidates(tmp_path)[1:]) == 50
    assert [page.locator(f".genes h3{which}").count() for which in ("", ":visible")] == [30, 12]
    assert layout_faults(page) == []


@pytest.mark.parametrize(("games", "words"), [(0, "too few"), (1, "too few"), (99, "the same")])
def test_games_that_say_nothing_are_said_to(tmp_path, games, words):
    with searoom.Tuner(GENES, out=tmp_path) as tuner:
        for _ in range(games):
            tuner.tell(tuner.ask(), 0.1)
    assert words in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_released_run_has_candidates_unless_its_method_now_chooses_otherwise(tmp_path):
    run = shutil.copytree(Path(__file__).parents[1] / "formats/1/tune-run", tmp_path / "run")
    (reported,) = searoom.report(run).runs
    assert sum(int(row[1]) for row in read_candidates(run)[1:]) == reported.games
    database = sqlite3.connect(run / "run.sqlite", isolation_level=None)
    database.execute("UPDATE batches SET questions = x'00'")
    database.close()
    assert "candidates are not known" in searoom.report(run).page.read_text(encoding="utf-8")


def test_an_own_method_has_candidates_but_a_report_does_not_run_it(tmp_path):
    def own(problem):
        return search(problem, Gradient)

    searoom.tune(GENES, strength, games=300, method=own, out=tmp_path, **QUIET)
    assert sum(int(row[1]) for row in read_candidates(tmp_path)[1:]) == 300
    assert "runs none of your code" in searoom.report(tmp_path).page.read_text(encoding="utf-8")
