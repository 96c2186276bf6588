import json
import re

import numpy as np
import pytest
from python_players import Rusher

import searoom
from searoom.errors import InputError, UserCodeError

from staging import SCENARIO


class Answers:
    def __init__(self, answer):
        self.answer = answer

    def act(self, view):
        return self.answer(view)


class WaitsFiveDecisions(Rusher):
    def __init__(self):
        self.decisions = 0

    def act(self, view):
        self.decisions += 1
        return super().act(view) if self.decisions > 5 else None


def test_results_do_not_depend_on_workers():
    one, three = (searoom.match("flag/nine", "rush", games=9000, workers=n) for n in (1, 3))
    assert one == three
    assert sum(one.wins) + one.draws == 9000


def test_a_python_player_plays_the_same_games_as_the_tactic_that_it_orders():
    results = [
        searoom.match("flag/nine", player, games=30) for player in ("rush", Rusher, Rusher())
    ]
    assert len({result.digest for result in results}) == 1


def test_each_game_gets_a_fresh_player_whose_later_orders_count():
    waited, rushed = (
        searoom.match("flag/line", player, games=4, jitter=0)
        for player in (WaitsFiveDecisions(), "rush")
    )
    assert waited.game_seconds == pytest.approx(rushed.game_seconds + 4 * 5)


def test_a_player_that_raises_is_named_with_the_seed():
    with pytest.raises(UserCodeError, match=r"Answers raised ZeroDivisionError.* seed \d+"):
        searoom.match("flag/line", Answers(lambda view: 1 / 0))


@pytest.mark.parametrize(
    ("orders", "message"),
    [
        ([np.nan] * 11, r"orders\[0\]\[0\] is nan"),
        ([0] * 10 + [300], r"orders\[0\]\[10\] is 300"),
        ([0.5] * 11, "whole numbers"),
        ([1, 2], "5 rows of 11 weights"),
        (-50, "5 rows of 11 weights"),
        ("charge", "5 rows of 11 weights"),
    ],
)
def test_bad_orders_are_named_with_the_seed(orders, message):
    with pytest.raises(InputError, match=rf"seed \d+: .*{message}"):
        searoom.match("flag/line", Answers(lambda view: orders))


def test_defenders_that_move_take_the_second_player(tmp_path):
    scenario = tmp_path / "s.toml"
    scenario.write_text(SCENARIO.replace("= 35", "= 100\nmoves = true").replace("20, 10", "12, 3"))
    assert searoom.match(scenario, "skirt", Answers(lambda view: None)).wins == (100, 0)
    assert searoom.match(scenario, "skirt", "rush").wins[1] > 90
    with pytest.raises(InputError, match="and one for defenders"):
        searoom.match(scenario, "rush")


def test_any_numbered_game_can_be_written(tmp_path):
    page, terms = tmp_path / "game.html", {"seed": 3, "jitter": 2, "progress": False}
    ends = [searoom.match("flag/line", "rush", games=n, **terms).game_seconds for n in (6, 7)]
    for games, caption in (9, "Game 7 of 9, with"), (2, "Game 7, with"):
        searoom.match("flag/line", "rush", games=games, replay=page, replay_game=7, **terms)
        text = page.read_text(encoding="utf-8")
        assert caption in text
        times = json.loads(re.search(r'"times":(\[.*?\])', text)[1])
        assert times[-1] == pytest.approx(ends[1] - ends[0], abs=0.051)


def test_a_numbered_game_needs_a_page_and_counts_from_1(tmp_path):
    with pytest.raises(InputError, match="Give --replay FILE"):
        searoom.match("flag/line", "rush", replay_game=2)
    with pytest.raises(InputError, match="replay_game: should be from 1"):
        searoom.match("flag/line", "rush", replay=tmp_path / "game.html", replay_game=0)


def test_a_replay_cannot_overwrite_a_scenario(tmp_path):
    (tmp_path / "s.toml").write_text(SCENARIO)
    with pytest.raises(InputError, match=r"should end in \.html"):
        searoom.match("flag/line", "rush", replay=tmp_path / "s.toml")
    assert (tmp_path / "s.toml").read_text() == SCENARIO


@pytest.mark.parametrize("jitter", [-1, float("nan"), float("inf"), "1"])
def test_a_bad_jitter_is_refused(jitter):
    with pytest.raises(InputError, match="jitter"):
        searoom.match("flag/line", "rush", jitter=jitter)
