import csv
import json

import numpy as np
import pytest
from python_players import Rusher, replay_in
from typer.testing import CliRunner

import searoom
from searoom.cli.commands import app
from searoom.errors import InputError
from searoom.runs.store import RunStore

FIELD = ["rush", "skirt", "hunt"]
NAME = "=1+1<b>.json"


def test_a_score_is_the_mean_of_both_seats():
    result = searoom.tournament("flag/duel", players=FIELD, games=3001)
    assert (result.games, result.games_each) == (3000, 1000)
    score, low, high = map(np.array, (result.score, result.low, result.high))
    assert score + score.T == pytest.approx(np.ones((3, 3)))
    assert ((low <= score) & (score <= high) & (high - low < 0.07)).all()
    attacking = searoom.match("flag/duel", "rush", "skirt", games=1000).win_rate.rate
    defending = 1 - searoom.match("flag/duel", "skirt", "rush", games=1000).win_rate.rate
    assert score[0, 1] == pytest.approx((attacking + defending) / 2, abs=0.02)
    assert result.order[-1] == 1
    assert result.nash[1] == 0


def test_workers_change_nothing_and_every_scenario_is_played():
    terms = {"players": ["rusher", "random"], "games": 8}
    one, two = (
        searoom.tournament("lagoon/open", "lagoon/strait", workers=n, **terms) for n in (1, 2)
    )
    assert one == two
    assert (one.scenario, one.score[0][1] > 0.5) == ("Open sea, Strait", True)


def test_in_a_game_for_one_a_point_goes_to_whoever_wins_where_the_other_fails():
    result = searoom.tournament("flag/nine", players=["skirt", "rush"], games=400)
    skirt, rush = (searoom.match("flag/nine", name, games=200).wins[0] for name in result.players)
    assert skirt > rush
    assert result.score[0][1] == pytest.approx(0.5 + (skirt - rush) / 400)


def test_a_best_response_bounds_exploitability_from_below(tmp_path):
    result = searoom.tournament("flag/duel", players=["hunt"], exploit=4000, out=tmp_path)
    (exploit,) = result.exploitability
    assert 0.2 < exploit.at_least < exploit.score.rate - 0.5
    again = searoom.tournament("flag/duel", players=[exploit.run, "hunt"], games=1000, seed=9)
    assert again.score[0][1] > 0.5 + exploit.at_least - 0.05
    with pytest.raises(InputError, match="holds a tournament already"):
        searoom.tournament("flag/duel", players=["rush"], exploit=10, out=tmp_path)


def test_a_response_is_sought_from_the_player_too_if_it_has_genes(tmp_path):
    terms = {"jitter": 0, "exploit": 5, "out": tmp_path, "workers": 1}
    with_genes, without = searoom.tournament(
        "flag/duel", players=["hunt", Rusher], **terms
    ).exploitability
    assert list(with_genes.by_start) == ["scratch", "the player"]
    assert (
        with_genes.score.rate
        == with_genes.by_start[with_genes.start]
        == max(with_genes.by_start.values())
    )
    assert list(without.by_start) == ["scratch"]
    with RunStore.open(tmp_path / "response-1-from-player") as store:
        assert store.metadata().start.name == "hunt"


def test_games_that_would_all_be_the_same_are_played_once():
    result = searoom.tournament("flag/duel", players=["rush", "skirt"], jitter=0)
    assert (result.games, result.low[0][1] < 0.5) == (2, True)


@pytest.mark.parametrize("scenario", ["flag/duel", "flag/line"])
def test_a_python_player_that_repeats_itself_narrows_no_interval(scenario):
    built_in, python = (
        searoom.tournament(scenario, players=["rush", "skirt", third], games=60, jitter=0)
        for third in ("rush", Rusher)
    )
    assert python.games > built_in.games
    assert (python.low[0][1], python.high[0][1]) == (built_in.low[0][1], built_in.high[0][1])
    assert np.max(python.low - np.eye(3)) < 0.25
    assert min(rating.high - rating.low for rating in python.ratings) > 500


def test_a_player_that_is_entered_twice_shares_its_part_of_the_mixture():
    result = searoom.tournament("flag/duel", players=["rush", "hunt", "rush"])
    assert result.score[0][2] != 0.5
    assert result.nash == pytest.approx([0.5, 0, 0.5])


def test_the_page_links_to_a_replay_of_the_response_beating_the_player(tmp_path, open_page):
    result = searoom.tournament("flag/duel", players=["skirt"], exploit=1000, out=tmp_path / "a b")
    link = open_page(result.page).locator("#exploits a").evaluate("link => link.href")
    assert link == result.exploitability[0].replay.as_uri()
    replay = replay_in(result.exploitability[0].replay)
    players = [side["player"] for side in replay["sides"]]
    assert sorted(players) == ["champion", "skirt"]
    assert players[replay["winner"]] == "champion"


def test_a_folder_that_cannot_be_made_is_found_before_any_game(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(searoom.SearoomError, match="cannot be made"):
        searoom.tournament("flag/duel", players=FIELD, games=10**9, out=tmp_path / "taken")


def test_the_page_and_the_table_keep_names_as_text(tmp_path, open_page):
    run = searoom.evolve("flag/duel", games=50, out=tmp_path / "run").run
    (run / "champion.json").rename(tmp_path / NAME)
    result = searoom.tournament("flag/duel", players=[tmp_path / NAME, *FIELD], out=tmp_path)
    page = open_page(result.page)
    names = [[NAME, *FIELD][place] for place in result.order]
    assert page.locator("#ratings tbody th").all_inner_texts() == names
    assert f"{result.score[1][2]:.1%}" in page.inner_text("#scores")
    with (tmp_path / "tournament.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [float(row["score"]) for row in rows[:3]] == result.score[0][1:]


@pytest.mark.parametrize("players", ["--player rush skirt", "--player rush --player skirt"])
def test_the_command_takes_players_in_a_row_or_one_by_one(players):
    command = f"tournament flag/duel {players} --games 20".split()
    printed = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert (printed["players"], printed["games"]) == (["rush", "skirt"], 20)
    assert f"{100 * printed['score'][0][1]:.1f} (" in CliRunner().invoke(app, command).stdout


@pytest.mark.parametrize(
    ("scenarios", "arguments", "message"),
    [
        (["flag/duel"], {"players": ["rush"]}, "2 to 100"),
        (["flag/duel"], {"players": "rush"}, "2 to 100"),
        (["flag/duel"], {"players": FIELD, "games": 5}, "6 is the least"),
        (["flag/line"], {"players": FIELD, "exploit": 100}, "has one player"),
        (["flag/duel", "flag/line"], {"players": FIELD}, "another kind of game"),
        (["flag/duel"], {"players": ["rush", "hunter"]}, 'Did you mean "hunt"'),
    ],
)
def test_bad_input_is_named(scenarios, arguments, message):
    with pytest.raises(InputError, match=message):
        searoom.tournament(*scenarios, **arguments)


def test_a_lone_players_result_says_what_it_rests_on_and_ranks_nobody(tmp_path, open_page):
    command = "tournament flag/duel --player hunt --jitter 0 --exploit 50 --workers 1 --out"
    printed = CliRunner().invoke(app, [*command.split(), str(tmp_path)]).stdout
    assert " 0 games" not in printed
    page = open_page(tmp_path / "tournament.html")
    for text in (printed, page.inner_text("#exploits")):
        assert "2 fresh games" in text
    assert page.locator("#scores, #ratings").count() == 0


def test_a_response_to_a_python_player_meets_it_often_enough_to_see_its_chance(tmp_path):
    result = searoom.tournament(
        "flag/duel", players=[Rusher], jitter=0, exploit=5, out=tmp_path, workers=1
    )
    assert result.exploitability[0].evidence == "100 fresh games that repeat and count as 2"
