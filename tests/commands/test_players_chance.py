"""Players that draw chance from elsewhere than their view, or that quit."""

# ruff: noqa: NPY002

import itertools
import random
import sys

import numpy as np
import pytest
from python_players import Rusher, replay_in

import searoom
from searoom.errors import UserCodeError

SOURCES = {"random": lambda: random.random(), "numpy": lambda: np.random.random()}
OPEN_WATER = """
game = "flag"
size = [12, 12]
time_limit = 15
flag = [6, 2]
[attackers]
at = [[6, 9]]
[defenders]
at = []
"""


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "open.toml").write_text(OPEN_WATER)
    return tmp_path / "open.toml"


def player_that(is_going):
    """It wins if it sets out."""

    class Player(Rusher):
        def __init__(self):
            self.is_going = is_going()

        def act(self, view):
            return super().act(view) if self.is_going else None

    return Player


@pytest.mark.parametrize("source", SOURCES)
def test_the_same_seed_gives_the_same_games_and_leaves_the_callers_generator(scenario, source):
    player, digests = player_that(lambda: SOURCES[source]() < 0.5), []
    for callers_seed, seed in enumerate((0, 0, 1)):
        random.seed(callers_seed), np.random.seed(callers_seed)
        result = searoom.match(scenario, player, games=40, jitter=0, seed=seed)
        assert random.random() == random.Random(callers_seed).random()
        assert np.random.random() == np.random.RandomState(callers_seed).random()
        assert 10 < result.wins[0] < 30
        assert (result.games_differ, result.win_rate.independent_games) == (True, 40)
        digests.append(result.digest)
    assert digests[0] == digests[1] != digests[2]


@pytest.mark.parametrize("player", ["rush", Rusher])
def test_repeats_of_one_game_are_one_games_evidence(scenario, player):
    one, many = (searoom.match(scenario, player, games=n, jitter=0) for n in (1, 200))
    assert (many.wins, many.win_rate.games, many.games_differ) == ((200, 0), 200, False)
    assert many.win_rate.low == one.win_rate.low < 0.1


@pytest.mark.parametrize("draw", [*SOURCES.values(), random.Random(0).random])
def test_a_replay_has_the_most_common_winner(scenario, tmp_path, draw):
    player = player_that(lambda: draw() < 0.5)
    for seed in range(8):
        page = tmp_path / f"{seed}.html"
        result = searoom.match(scenario, player, games=5, seed=seed, replay=page)
        replay = replay_in(page)
        assert replay["winner"] == np.argmax(result.wins)
        assert replay["caption"].startswith("Game ")


def test_a_game_that_cannot_be_had_again_is_not_passed_off_as_a_counted_one(scenario, tmp_path):
    games = itertools.count()
    player = player_that(lambda: next(games) < 3)
    result = searoom.match(scenario, player, games=3, replay=tmp_path / "game.html")
    replay = replay_in(result.replay)
    assert (result.wins, replay["winner"]) == ((3, 0), 1)
    assert replay["caption"].startswith("An extra game")


@pytest.mark.parametrize(
    "cast", [("flag/duel", "rush", "hunt"), ("lagoon/open", "rusher", "scripted")]
)
def test_a_game_that_repeats_is_named_by_its_number(tmp_path, cast):
    result = searoom.match(*cast, games=1, replay=tmp_path / "game.html")
    assert replay_in(result.replay)["caption"].startswith("Game 1 of 1,")


class Quitter:
    def act(self, view):
        sys.exit()


@pytest.mark.parametrize("player", [Quitter, player_that(sys.exit)])
def test_a_player_that_exits_is_named(scenario, player):
    state = random.getstate()
    with pytest.raises(UserCodeError, match=rf"{player.__name__} raised SystemExit.* seed \d+"):
        searoom.match(scenario, player)
    assert random.getstate() == state
