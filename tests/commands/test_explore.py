import contextlib
import itertools
import json
import shutil
import sqlite3

import pytest
from typer.testing import CliRunner

import searoom
from searoom.cli.commands import app
from searoom.errors import InputError

HOSTILE = "</script><b id=injected>=1+1"
# No boat passes the wall alone, but any can go round either end.
WALL = f"""\
game = "flag"
name = "{HOSTILE}"
size = [24, 16]
time_limit = 30
flag = [12, 1]
[attackers]
at = [[11, 14], [13, 14]]
damage = 0
[defenders]
at = [[9, 8], [12, 8], [15, 8]]
range = 3
damage = 20
"""


@pytest.fixture(scope="module")
def wall(tmp_path_factory):
    path = tmp_path_factory.mktemp("wall") / "wall.toml"
    path.write_text(WALL)
    return path


@pytest.fixture(scope="module")
def found(wall):
    return searoom.explore(wall, games=12_000, out=wall.parent / "run", progress=False)


def test_both_ways_round_a_wall_are_found_and_each_is_a_player_with_that_win_rate(wall, found):
    sides = {tactic.tactics.get("flank", "").rpartition(" ")[2] for tactic in found.tactics}
    assert sides >= {"left", "right"}
    for tactic in found.tactics:
        again = searoom.match(wall, tactic.player, games=found.fresh_games, progress=False)
        assert again.win_rate.rate == tactic.win_rate > 0.6
    rates = [tactic.win_rate for tactic in found.tactics]
    assert all(one >= other for one, other in itertools.pairwise(rates))
    assert len(found.tactics) < 7, "copies of one way are shown as different"


def test_the_folder_plays_the_best_tactic_with_or_without_its_files(wall, found, tmp_path):
    def digest(player):
        return searoom.match(wall, player, games=20, progress=False).digest

    best = digest(found.tactics[0].player)
    assert digest(found.run) == best != digest(found.tactics[1].player)
    shutil.copy(found.run / "run.sqlite", tmp_path)
    assert digest(tmp_path) == best

    # A store that only counts its tactics finds them in their files, or else plays its fittest.
    with contextlib.closing(sqlite3.connect(tmp_path / "run.sqlite")) as store, store:
        store.execute("DELETE FROM facts WHERE key = 'tactic_documents'")
    assert digest(tmp_path) == digest(f"{found.run}@{found.games}") != best
    shutil.copytree(found.run / "tactics", tmp_path / "tactics")
    assert digest(tmp_path) == best


def test_the_gallery_draws_each_tactic_and_leads_to_its_replay(found, open_page):
    page = open_page(found.page)
    assert page.text_content("h1") == HOSTILE
    assert page.locator("#injected").count() == 0
    assert page.locator("#leaks svg").bounding_box()["height"] > 200
    assert page.locator("#gallery svg").count() == len(found.tactics)
    definition = page.locator("a.tag", has_text="flank").first.get_attribute("href")
    assert "on one side" in page.inner_text(definition)
    link = (
        page.locator("#gallery section", has_text="flank")
        .first.get_by_text("Watch it")
        .get_attribute("href")
    )
    replay = open_page(found.run / link)
    replay.locator(".tactic", has_text="flank").click()
    assert replay.text_content("#chosen").startswith("boat")
    assert float(replay.text_content("#clock")) > 1


def test_an_extended_search_on_one_thread_equals_an_unbroken_one(wall, found, tmp_path):
    searoom.explore(wall, games=5_001, out=tmp_path, workers=1, progress=False)
    (tmp_path / "tactics/mine.json").write_text("{}")
    extended = searoom.resume(tmp_path, games=12_000, progress=False)
    assert extended.digest == found.digest
    assert [one.player.read_text() for one in extended.tactics] == [
        one.player.read_text() for one in found.tactics
    ]
    assert len(list(tmp_path.glob("tactics/*"))) == 2 * len(found.tactics) + 1
    assert searoom.report(tmp_path).page.exists()


@pytest.mark.parametrize("games", [2, 4000])
def test_no_winner_is_none_found_and_never_unbreakable(tmp_path, games):
    path = tmp_path / "short.toml"
    path.write_text(WALL.replace("range = 3", "range = 30"))
    command = ["explore", str(path), "--games", str(games), "--out", str(tmp_path / "run")]
    printed = CliRunner().invoke(app, command, catch_exceptions=False).stdout
    for text in (printed, (tmp_path / "run/gallery.html").read_text()):
        assert f"none found in {games:,} games" in text
        assert "unbreakable" not in text


def test_a_short_search_finds_an_open_door_and_without_jitter_claims_one_game(wall, tmp_path):
    found = searoom.explore(wall, games=300, jitter=0, out=tmp_path, progress=False)
    assert (found.fresh_games, found.tactics[0].win_rate) == (1, 1)
    assert "95%" not in found.page.read_text()


def test_json_lists_tactics_against_moving_defenders(tmp_path):
    command = f"explore flag/duel --against hunt --games 2000 --json --out {tmp_path}"
    result = json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout)
    best = result["tactics"][0]
    again = searoom.match("flag/duel", best["player"], "hunt", games=1000, progress=False)
    assert again.win_rate.rate == best["win_rate"] > 0


@pytest.mark.parametrize(
    ("scenario", "against", "message"),
    [
        ("lagoon/classic", None, "--exploit"),
        ("flag/duel", None, "--against"),
        ("flag/line", "rush", "hold still"),
    ],
)
def test_what_cannot_be_explored_is_refused_before_a_folder_is_made(
    scenario, against, message, tmp_path
):
    with pytest.raises(InputError, match=message):
        searoom.explore(scenario, against=against, out=tmp_path / "run")
    assert not any(tmp_path.iterdir())


def test_a_folder_of_tactics_is_not_written_over(wall, tmp_path):
    (tmp_path / "tactics").mkdir()
    with pytest.raises(InputError, match="another --out"):
        searoom.explore(wall, out=tmp_path)
