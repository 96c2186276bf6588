"""`harden`, from end to end."""

import itertools
import json
import threading
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import searoom
from searoom.arena.registry import open_scenario
from searoom.cli.commands import app
from searoom.errors import SearoomError
from searoom.reports.hardening import FRESH, OTHER, OWN, Judgement, conclusion
from searoom.reports.intervals import WinRate
from searoom.training.hardening.oracles import GLANCE_SEEDS, WEIGHTS, Oracles
from searoom.training.hardening.search import DoubleOracle

pytestmark = pytest.mark.usefixtures("brief_verdicts")
QUIET = {"workers": 1, "progress": False}
# Each gap needs a guard of its own, and neither can reach the flag from `within`.
GAPS = '''# Two gaps
game = "flag"
name = "</script><b>Gaps"
time_limit = 25
flag = [8, 0]
land = """
.................
.................
.................
.................
.................
##..#########..##
.................
.................
.................
.................
.................
"""
[attackers]
at = [[8, 10]]
damage = 0
[defenders]
at = [[8, 4], [9, 4]]
range = 3
damage = 100
[harden]
within = [[0, 4], [16, 10]]
'''


@pytest.fixture(scope="module")
def gaps(tmp_path_factory):
    path = tmp_path_factory.mktemp("harden") / "gaps.toml"
    path.write_text(GAPS)
    return path


@pytest.fixture(scope="module")
def result(gaps):
    return searoom.harden(gaps, games=12_000, seed=3, out=gaps.parent / "run", **QUIET)


def test_it_closes_both_gaps(gaps, result):
    assert result.before.win_rate.rate > 0.8
    assert result.after.win_rate.rate < 0.3
    assert result.is_better
    assert sorted(change.at[0] > 8 for change in result.changes) == [False, True]
    assert result.games == pytest.approx(12_000, rel=0.05)
    assert gaps.read_text() == GAPS
    assert result.file.read_text().startswith("# Two gaps")


def test_the_judge_is_a_plain_evolve(result, tmp_path):
    again = searoom.evolve(result.file, games=4000, seed=3, out=tmp_path, **QUIET)
    assert again.verdict.champion == result.after.win_rates[FRESH]
    assert again.digest == searoom.resume(result.after.run, **QUIET).digest


def test_no_known_attacker_wins_more_than_the_headline(gaps, result):
    players = {name: name for name in open_scenario(gaps).info.built_in_players}
    players[OWN] = result.own_tactic
    sides = (gaps, result.before, result.after), (result.file, result.after, result.before)
    for file, judged, other in sides:
        terms = {"games": judged.win_rate.games, "seed": 3, **QUIET}
        known = players | {FRESH: judged.run, OTHER: other.run}
        rates = {name: searoom.match(file, one, **terms).win_rate for name, one in known.items()}
        assert judged.win_rates == rates
        assert judged.win_rate == rates[judged.attacker]
        assert judged.win_rate.wins == max(rate.wins for rate in rates.values())
        assert f"{judged.win_rate.rate:.1%} ({judged.attacker})" in result.summary


def test_the_page_shows_both_and_its_links_lead_somewhere(result, open_page):
    page = open_page(result.page)
    assert page.inner_text("h1") == "</script><b>Gaps"
    for name, judged in (("before", result.before), ("after", result.after)):
        assert judged.win_rate.interval in page.inner_text(f"#{name}")
        assert page.locator(f"#{name} svg").count() == 2
    assert result.changes[0].words in page.inner_text("#changes")
    links = [link.get_attribute("href") for link in page.locator("a").all()]
    assert [link for link in links if not (result.run / link).is_file()] == []


def test_the_search_is_the_same_on_any_workers(gaps):
    def leaders(seed, workers):
        search = DoubleOracle(open_scenario(gaps).placements(), 2500, seed, workers, lambda _: None)
        return [(one.placement, one.tactic.tobytes(), search.games) for one in search.leaders()]

    assert leaders(0, 1) == leaders(0, 3) != leaders(1, 1)


def test_a_built_in_player_counts_against_a_placement():
    # So short a search evolves nothing as good as the best of them.
    search = DoubleOracle(
        open_scenario("flag/generated-1").placements(), 1000, 0, 1, lambda _: None
    )
    first = next(search.leaders())
    assert first.fitness > first.tactic_fitness


def test_a_glance_decides_and_counts_as_if_it_played_every_game(gaps):
    placements, random = open_scenario(gaps).placements(), np.random.default_rng(0)
    oracles, seeds = Oracles(placements, random, threading.Event()), np.arange(4, dtype=np.uint64)
    games, verdicts = [placements.game(placements.random(random)) for _ in range(6)], set()
    attackers = ["skirt", "convoy", *games[0].family.variation().founders(random, 1)]
    whole = [oracles.race(game, attackers, seeds, len(WEIGHTS)) for game in games]
    for (game, ranking), held in itertools.product(zip(games, whole, strict=True), whole):
        began = oracles.games
        verdicts.add(fails := oracles.fails_at_a_glance(game, held, seeds))
        assert fails == (ranking.score() > held.score())
        assert oracles.games - began == len(attackers) * GLANCE_SEEDS
    assert verdicts == {False, True}


def test_a_generated_scenario_as_json(tmp_path):
    words = ["harden", "flag/generated-1", "--games", "1000", "--out", str(tmp_path), "--json"]
    printed = json.loads(CliRunner().invoke(app, words, catch_exceptions=False).stdout)
    places = open_scenario(printed["file"]).scenario.defenders.places
    assert all(list(places[one["number"] - 1]) == one["at"] for one in printed["changes"])
    assert printed["judge_games"] == 333
    # So short a search finds less than a built-in player knows.
    after = printed["after"]
    assert after["attacker"] in open_scenario(printed["file"]).info.built_in_players
    assert after["win_rate"]["rate"] > after["win_rates"][FRESH]["rate"]


def test_a_stop_keeps_the_best_so_far_and_ends_the_threads(gaps, tmp_path):
    def stop(_):
        if (tmp_path / "hardened.toml").exists():
            raise KeyboardInterrupt

    others = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt) as stopped:
        searoom.harden(gaps, games=100_000, out=tmp_path, progress=stop)
    assert f"searoom harden {tmp_path / 'hardened.toml'}" in stopped.value.__notes__[0]
    assert open_scenario(tmp_path / "hardened.toml").scenario.defenders.count == 2
    for thread in set(threading.enumerate()) - others:
        thread.join(10)
        assert not thread.is_alive()


def test_a_second_try_keeps_what_the_first_left_and_none_may_join_it(gaps, tmp_path):
    file, terms = tmp_path / "hardened.toml", {"games": 1000, "out": tmp_path, "workers": 1}

    def stop_once_there_is(name):
        def stop(_):
            if (tmp_path / name).exists():
                with pytest.raises(SearoomError, match="Another harden is working"):
                    searoom.harden(gaps, **terms)
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            searoom.harden(gaps, progress=stop, **terms)

    stop_once_there_is("after/run.sqlite")
    file.write_text(edited := f"# Mine.\n{file.read_text()}")
    with pytest.raises(SearoomError, match="Choose another --out"):
        searoom.harden(file, **terms)
    stop_once_there_is("hardened.toml")
    assert (tmp_path / "unfinished/hardened.toml").read_text() == edited != file.read_text()
    assert (tmp_path / "unfinished/after/run.sqlite").exists()
    assert not (tmp_path / "after").exists()


def test_a_users_file_of_the_same_name_is_refused(gaps, tmp_path):
    (tmp_path / "before").write_text("Mine.")
    with pytest.raises(SearoomError, match="Choose another --out"):
        searoom.harden(gaps, out=tmp_path, **QUIET)
    assert [path.name for path in tmp_path.iterdir()] == ["before"]


def test_nothing_is_overwritten(gaps, result):
    before = result.file.read_bytes()
    for scenario, out in ((result.file, result.run), (gaps, result.before.run)):
        with pytest.raises(SearoomError, match="Choose another --out"):
            searoom.harden(scenario, out=out, **QUIET)
    assert result.file.read_bytes() == before


@pytest.mark.parametrize(
    ("scenario", "terms", "cause"),
    [
        ("lagoon/open", {}, "no defence to place"),
        ("flag/duel", {}, "steer by their maps"),
        ("flag/line", {"games": 999}, "games: "),
        ("flag/line", {"workers": 0}, "workers: "),
    ],
)
def test_bad_input_is_refused_before_a_folder_is_made(scenario, terms, cause, tmp_path):
    with pytest.raises(SearoomError, match=cause):
        searoom.harden(scenario, out=tmp_path / "run", **terms)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("wins", "has_changes", "is_better", "words"),
    [
        ((990, 100), True, True, "is harder"),
        ((990, 990), True, False, "No better than yours"),
        ((990, 985), True, False, "Not clearly better than yours"),
        ((400, 900), True, False, "Worse than yours"),
        ((400, 900), True, False, "does not let defender 3 stay"),
        ((0, 0), True, False, "never beaten"),
        ((500, 500), False, False, "No better placement"),
    ],
)
def test_it_says_plainly_whether_the_defence_is_better(wins, has_changes, is_better, words):
    judged = (Judgement(Path(), "rush", WinRate.of(won, 1000), {}, Path(), {}) for won in wins)
    found, summary = conclusion(*judged, has_changes, ["defender 3"])
    assert found == is_better
    assert words in summary
    assert "`" not in summary
