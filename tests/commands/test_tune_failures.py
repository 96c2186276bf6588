import math
import os
import random
import time
import zlib

import pytest

import searoom
from searoom import GameFailedError, Gene, Tuner
from searoom._seeds import game_seeds
from searoom.errors import UserCodeError
from searoom.evolution.method import Champion
from searoom.training.methods import MethodSpec
from searoom.training.scorers import open_scorers
from searoom.training.scoring import Candidate, as_outcomes, users_seed
from searoom.training.study import Study

GENES = [Gene(name, 0, 1, default=0.3) for name in "ab"]


def bowl(parameters, seed=0):
    return -1000 - sum((value - 0.7) ** 2 for value in parameters.values())


def failing(condition, score=bowl):
    def play(parameters, seed):
        if condition(parameters, seed):
            raise GameFailedError("the engine crashed")
        return score(parameters, seed)

    return play


@pytest.fixture
def tune(tmp_path):
    def run(score, **more):
        options = {"games": 60, "out": tmp_path, "workers": 1, "progress": False}
        return searoom.tune(GENES, score, **options | more)

    return run


def champion(method, players, fails, batch=1000):
    study, games = Study(GENES, players, MethodSpec(method), {}, 0), 0
    while games < 1000:
        matches = study.method.ask(min(batch, 1000 - games))
        scores = []
        for game in study.candidates(matches):
            first, *second = map(bowl, game.seated)
            score = first - sum(second) + random.Random(str(game)).gauss(0, 0.01)
            scores.append(math.nan if fails(game) else score)
        study.method.tell(matches.ids, as_outcomes(scores))
        games += len(matches)
    return study.parameters(study.method.champions[0])


def by_chance(game):
    return zlib.crc32(str(game).encode()) % 10 == 0


def past_a_cliff(game):
    return any(one["a"] > 0.6 for one in game.seated)


@pytest.mark.parametrize(
    ("method", "players"), [("default", 1), ("ma-es", 1), ("default", 2), ("coevolution", 2)]
)
def test_methods_see_through_chance_failures_and_keep_off_a_cliff(method, players):
    assert champion(method, players, by_chance) == pytest.approx({"a": 0.7, "b": 0.7}, abs=0.1)
    best = champion(method, players, past_a_cliff)
    assert 0.35 < best["a"] <= 0.6
    assert best["b"] == pytest.approx(0.7, abs=0.15)


def test_failures_count_alike_however_games_are_batched():
    assert champion("default", 1, by_chance, batch=7) == champion("default", 1, by_chance)


def test_a_function_that_hangs_and_then_ends_its_process_fails_that_game(tune, tmp_path, capsys):
    study = Study(GENES, 1, MethodSpec("default"), {}, 0)
    doomed, mark = study.candidates(study.method.ask(3))[2], tmp_path / "hung"

    def score(parameters, seed):
        if (parameters, seed) == (doomed.parameters, doomed.seed):
            if mark.exists():
                os._exit(9)
            mark.touch()
            time.sleep(600)
        return parameters["a"]

    assert tune(score, timeout=0.3).failed == {"search": 1, "tuned": 0, "untuned": 0}
    assert f"with exit status 9. That was for {doomed}" in capsys.readouterr().err


def test_failures_are_counted_everywhere_and_never_flatter_the_tuned(tune, capsys):
    def luck(parameters, seed):
        return parameters["a"] + seed % 7

    fresh = [users_seed(seed, fresh=True) for seed in game_seeds(0, "match", 0, 8).tolist()]
    result = tune(failing(lambda _, seed: seed % 5 == 0, luck))
    lost = {seed for seed in fresh if seed % 5 == 0}
    kept = set(fresh) - lost
    assert len(lost) == result.failed["tuned"] == result.failed["untuned"] > 0
    untuned = [0.3 + seed % 7 for seed in kept]
    tuned = [luck(result.parameters, seed) for seed in kept] + [min(untuned)] * len(lost)
    assert result.untuned_score.mean == pytest.approx(sum(untuned) / len(kept))
    assert result.score.mean == pytest.approx(sum(tuned) / 8)
    assert f"The tuned failed {len(lost)} fresh game" in (result.run / "report.html").read_text()
    assert "the engine crashed" in capsys.readouterr().err
    again = searoom.resume(result.run, score=failing(lambda _, seed: seed % 2, luck), workers=1)
    assert again == result


def test_defaults_that_crash_are_replaced_and_get_no_score(tune):
    result = tune(failing(lambda parameters, _: parameters["a"] == 0.3), games=150)
    assert (result.untuned_score, result.failed["tuned"]) == (None, 0)
    assert result.score.mean > -1000.05
    assert result.failures_note in (result.run / "report.html").read_text().replace("&#39;", "'")


def test_a_champion_that_crashes_gives_way_to_an_earlier_one(tune):
    def reckless(problem):
        for point in [0.5, 0.5], [1, 1]:
            yield from problem.play(problem.spaces[0].from_unit([[0.5, 0.5]]), 5)
            yield Champion(problem.spaces[0].from_unit(point))
        yield from problem.play(problem.spaces[0].from_unit([[0.5, 0.5]]), 100)

    result = tune(failing(lambda parameters, _: parameters["a"] == 1), method=reckless, games=14)
    assert result.parameters == pytest.approx({"a": 0.5, "b": 0.5}, abs=0.01)


@pytest.mark.parametrize("games", [5, 400])
def test_a_run_in_which_most_games_fail_stops_and_resumes(tune, tmp_path, games):
    mostly = failing(lambda parameters, _: parameters["a"] != 0.3 and parameters["b"] < 0.55)
    with pytest.raises(UserCodeError, match=r"games failed.*the engine crashed.*resume"):
        tune(mostly, games=games)
    assert searoom.resume(tmp_path, score=bowl, workers=1).games == games


def test_a_tuner_retries_a_failed_game_and_then_goes_on_without_it(tmp_path):
    with Tuner(GENES, out=tmp_path) as tuner:
        first = tuner.ask()
        tuner.fail(first)
        again = tuner.ask()
        assert (again, tuner.failed) == (first._replace(id=-1), 0)
        tuner.fail(again)
        assert tuner.ask().id == 1
    with Tuner(GENES, out=tmp_path, resume=True) as tuner:
        assert (tuner.games, tuner.failed, tuner.ask().id) == (1, 1, 1)


@pytest.mark.parametrize(("timeout", "tries"), [(None, 4), (1e-9, 2)])
def test_a_tuner_gives_up_a_game_that_is_always_lost(tmp_path, monkeypatch, timeout, tries):
    monkeypatch.setattr("searoom.training.owed.MAX_COPIES", 4)  # each wait is twice the last
    lost = 0
    with Tuner(GENES, out=tmp_path, timeout=timeout) as tuner:
        while tuner.games < 30:
            if (candidate := tuner.ask()) and candidate.id > 0:
                tuner.tell(candidate, bowl(candidate.parameters))
            else:
                lost += candidate is not None
    assert (tuner.failed, lost) == (1, tries)


def test_a_tuner_whose_games_all_fail_stops_and_stores_none(tmp_path):
    tuner = Tuner(GENES, out=tmp_path)
    with pytest.raises(UserCodeError, match=r"6 of 6 games failed.*'no licence'"):
        [tuner.fail(tuner.ask(), "no licence") for _ in range(100)]
    with Tuner(GENES, out=tmp_path, resume=True) as tuner:
        assert (tuner.games, tuner.ask().id) == (0, 0)


def test_the_number_of_workers_does_not_change_how_many_fresh_games_fail(
    tune, tmp_path, monkeypatch
):
    crashes = failing(lambda parameters, _: parameters["a"] == 0.3)
    few = tune(crashes, out=tmp_path / "few")
    monkeypatch.setattr("searoom.training.scorers.Scorers.count", 8)
    many = tune(crashes, out=tmp_path / "many")
    assert (many.digest, many.failed, many.score) == (few.digest, few.failed, few.score)


def test_a_failure_among_games_that_were_sent_together_moves_no_score():
    def score(parameters, seed):
        if seed == 5:
            raise GameFailedError
        return seed

    with open_scorers(score, workers=1, scheduler=None, timeout=60) as scorers:
        scores = scorers.start([Candidate(seed, {}, seed) for seed in range(9)])()
        scores += scorers.start([Candidate(seed, {}, seed) for seed in (9, 10)])()
    assert scores == pytest.approx([0, 1, 2, 3, 4, math.nan, 6, 7, 8, 9, 10], nan_ok=True)
