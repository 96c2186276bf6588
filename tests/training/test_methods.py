"""Users' own methods, and `tune` for two."""

import functools
import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import searoom
from searoom import Gene
from searoom.errors import InputError, UserCodeError
from searoom.evolution import Champion, Generation
from searoom.games.flag.game import FlagGame

pytestmark = pytest.mark.usefixtures("brief_verdicts")
FULL_VERDICTS = FlagGame.info
EXAMPLE = Path(__file__).parents[2] / "examples/methods.py"
METHODS = runpy.run_path(str(EXAMPLE))
NAMES = ["scrambling", "cma_es", "king_of_the_hill"]
GENES = [Gene("x", 0, 10), Gene("y", 0, 10)]


def error_of(values):
    return abs(values["x"] - 7) + abs(values["y"] - 2)


def duel(first, second, seed=0):
    """The first seat has an edge that is greater than any skill."""
    return 100 + error_of(second) - error_of(first) + np.random.default_rng(seed).normal()


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.delitem(sys.modules, "methods", raising=False)
    shutil.copy(EXAMPLE, tmp_path)


@pytest.mark.parametrize("name", NAMES)
def test_each_example_learns_a_tactic_and_resumes_by_its_name(home, name, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(FlagGame, "info", FULL_VERDICTS)
        whole = searoom.evolve("flag/line", method=f"methods:{name}", games=3000)
    part = searoom.evolve("flag/line", method=f"methods:{name}", games=1001)
    assert searoom.resume(part.run, games=3000).digest == whole.digest
    assert whole.verdict.champion.rate > 0.9


@pytest.mark.parametrize("scenario", ["flag/duel", "lagoon/open"])
def test_a_users_method_co_evolves_with_settings_from_the_command_line(home, scenario):
    settings = {"challengers": "3", "games": "2"}
    result = searoom.evolve(
        scenario, method="methods:king_of_the_hill", games=32, settings=settings
    )
    assert result.generations == 4


@pytest.mark.parametrize("method", ["default", *NAMES])
def test_tune_co_evolves_through_a_function_of_two_candidates(tmp_path, method):
    method = METHODS.get(method, method)
    result = searoom.tune(GENES, duel, out=tmp_path, method=method, workers=1)
    assert error_of(result.parameters) < 1.5
    lead = error_of({"x": 5, "y": 5}) - error_of(result.parameters)
    assert result.score.mean == pytest.approx(lead, abs=0.02)


def test_a_tuner_for_two_is_the_same_search(tmp_path):
    whole = searoom.tune(GENES, duel, games=500, out=tmp_path / "whole", workers=1)
    with searoom.Tuner(GENES, players=2, out=tmp_path / "live") as tuner:
        while tuner.games < 500:
            game = tuner.ask()
            tuner.tell(game, duel(game.parameters, game.opponent, game.seed))
    assert tuner.best == whole.parameters
    with pytest.raises(InputError, match="a function of 3 arguments"):
        searoom.resume(whole.run, score=lambda values, seed: 0)


def test_a_method_that_cannot_be_imported_is_asked_for_again(tmp_path):
    method = METHODS["king_of_the_hill"]
    run = searoom.evolve("flag/line", method=method, games=100, out=tmp_path).run
    with pytest.raises(InputError, match=r"method=\.\.\."):
        searoom.resume(run, games=200)
    assert searoom.resume(run, games=200, method=method).games == 200


def test_a_method_that_names_no_champion_hands_over_its_latest_best(tmp_path):
    def modest(problem, level):
        space = problem.spaces[0]
        while True:
            yield from problem.play(space.low[None])
            yield Generation(space.low + level, 0, 0)

    result = searoom.evolve(
        "flag/line", method=functools.partial(modest, level=3), games=2, out=tmp_path
    )
    assert '"flag": -47' in (tmp_path / "champion.json").read_text()
    assert result.method == ":modest level=3"


def out_of_range(problem):
    yield from problem.play(problem.spaces[0].high[None] + 1)


def wrong_shape(problem):
    yield from problem.play(np.zeros((3, 2)))


def no_games(problem):
    yield from problem.play(problem.spaces[0].low[None], 0)


def meets_nobody(problem):
    yield from problem.meet(problem.spaces[0].low[None], [0])


def forgets_from(problem):
    yield problem.play(problem.spaces[0].low[None])


def ends(problem):
    yield from problem.play(problem.spaces[0].low[None])


def never_plays(problem):
    while True:
        yield Champion(problem.spaces[0].low)


def crowns_another_side(problem):
    yield Champion(problem.spaces[0].low, side=1)


def reports_nan(problem):
    yield Generation(problem.spaces[0].low, np.nan, 0)


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (out_of_range, "space.clip"),
        (wrong_shape, r"shape \(5, 11\)"),
        (no_games, "no games"),
        (meets_nobody, "use problem.play"),
        (forgets_from, "yield from problem.play"),
        (ends, "ended"),
        (never_plays, "never asks for games"),
        (crowns_another_side, "side"),
        (reports_nan, "best_fitness"),
        (lambda problem: 1 / 0, "ZeroDivisionError"),
        (lambda problem: None, "should be a generator"),
        (lambda: None, "too many positional"),
    ],
)
def test_a_faulty_method_is_told_what_is_wrong(tmp_path, method, message):
    with pytest.raises((InputError, UserCodeError), match=message):
        searoom.evolve("flag/line", method=method, games=100, out=tmp_path)
