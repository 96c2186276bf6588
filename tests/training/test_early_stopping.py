"""A run without a budget ends once its champion surely wins over 99%."""

import dataclasses

import pytest
from scipy import stats
from typer.testing import CliRunner

import searoom
from searoom.cli.commands import app
from searoom.games.flag.game import FlagGame
from searoom.training import early_stopping
from searoom.training.early_stopping import LOOK_EVERY, MOST_LOSSES, TEST_GAMES, EarlyStopper

# With this seed the first champions fail the test.
SCENARIO, SEED, BUDGET, STEP = "flag/two-rows", 102, 9000, 1000


@pytest.fixture
def evolve(tmp_path, monkeypatch):
    """Runs are short, and write no report."""
    info = dataclasses.replace(FlagGame.info, default_games=BUDGET, fresh_games=8)
    monkeypatch.setattr(FlagGame, "info", info)
    monkeypatch.setattr(early_stopping, "LOOK_EVERY", STEP)
    monkeypatch.setattr(early_stopping, "TEST_GAMES", 500)
    monkeypatch.setattr("searoom.commands.evolve.write_report", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    return lambda **terms: searoom.evolve(SCENARIO, seed=SEED, progress=False, **terms)


def test_all_the_looks_of_a_run_seldom_pass_a_champion_that_wins_just_99_percent():
    looks = FlagGame.info.default_games // LOOK_EVERY
    assert looks * stats.binom.cdf(MOST_LOSSES, TEST_GAMES, 0.01) < 0.05


def test_a_stopped_run_is_the_run_of_that_many_games_and_can_go_on(evolve, monkeypatch):
    stopped = evolve(workers=1)
    assert STEP < stopped.games < BUDGET
    assert stopped.verdict.early_stop.wins >= 500 - MOST_LOSSES
    assert evolve(games=stopped.games).digest == stopped.digest

    said = CliRunner().invoke(app, ["resume", str(stopped.run)]).stdout
    assert f"{stopped.games:,} games" in said
    assert "stopped early" in said
    assert f"searoom resume {stopped.run} --games {BUDGET}" in said

    total = stopped.games + STEP + 1
    longer, exact = searoom.resume(stopped.run, games=total), evolve(games=total)
    assert (longer.games, longer.digest) == (total, exact.digest)
    assert longer.verdict.early_stop is exact.verdict.early_stop is None


def test_a_run_that_dies_in_its_last_look_stops_there_on_other_workers(evolve, monkeypatch):
    whole, stops_at = evolve(workers=1), EarlyStopper.stops_at

    def die(stopper, played):
        if played == whole.games:
            raise KeyboardInterrupt
        return stops_at(stopper, played)

    with monkeypatch.context() as dying:
        dying.setattr(EarlyStopper, "stops_at", die)
        dying.setattr("searoom.training.trainer.COMMIT_SECONDS", 0)
        with pytest.raises(KeyboardInterrupt):
            evolve(out="broken", workers=2)
    resumed = searoom.resume("broken", workers=3)
    assert (resumed.digest, resumed.verdict) == (whole.digest, whole.verdict)


@pytest.mark.parametrize("terms", [{"start": "rush"}, {"method": "random"}])
def test_other_searches_play_their_whole_budget(evolve, monkeypatch, terms):
    monkeypatch.setattr(FlagGame, "info", dataclasses.replace(FlagGame.info, default_games=1001))
    monkeypatch.setattr(early_stopping, "MOST_LOSSES", 500)
    assert evolve(**terms).games == 1001
