import dataclasses

import numpy as np
import pytest

from searoom.arena.match import play
from searoom.games.flag import tracks
from searoom.games.flag.recorder import Recorder
from searoom.games.sea.chart import water_grid

from staging import factory, influence_map, random_stage, stage, start, ticks


def at(track, frame):
    return track[min(frame, len(track) - 1)]


@pytest.mark.parametrize("seed", range(12))
def test_a_replay_holds_the_game_and_the_very_maps_that_steered_it(seed):
    game, weights = random_stage(seed, moves=seed % 2 == 1, land=seed > 5, ground=seed > 3)
    replay = game.record([factory(rows) for rows in weights], 7, 1)
    match = start(game, *weights, seed=7, jitter=1)
    for frame, boats in enumerate(ticks(match), start=1):
        shown = [(at(e.x, frame), at(e.y, frame), at(e.health, frame)) for e in replay.pieces[:-1]]
        assert np.abs(np.array(shown) - boats[["x", "y", "health"]].tolist()).max() <= 0.001
        if boats[0].afloat and frame % 10 == 0:
            error = tracks.influence_map(replay, 0, frame) - influence_map(match, 0)
            is_reachable = water_grid(game.rules.chart) & (influence_map(match, 0) < 10**5)
            assert np.abs(error[is_reachable]).max() <= (0.1 if replay.land else 0)
    assert (replay.winner, replay.times[-1]) == match.outcome[["winner", "seconds"]][0].tolist()


def test_a_long_game_keeps_a_bounded_number_of_frames_and_its_end():
    replay = stage([[8, 27]], time_limit=400.1).record([factory([[0, 0]])], 0, 0)
    assert len(replay.times) <= 1502
    assert replay.times[-1] == 400.1


def ambush(time_limit, flag_weight):
    """Two boats sink a sentry together. Then they take the flag, or lie still."""
    game = stage([[8, 27], [9, 27]], [[8, 18]], defence={"damage": 5}, time_limit=time_limit)
    return game.record([factory([[0, 0, -50, flag_weight]] * 2)], 0, 0)


def test_a_game_has_the_same_replay_under_any_time_limit():
    short, long = ambush(50, -20), ambush(3600, -20)
    assert {"focused fire", "chained objectives"} <= short.plans.named.keys()
    assert dataclasses.replace(long, time_limit=50) == short


def test_a_long_wait_for_the_time_limit_takes_nothing_from_the_action():
    short, long = ambush(50, 0), ambush(1500, 0)
    assert "focused fire" in short.plans.named
    assert (long.plans, long.pieces) == (short.plans, short.pieces)
    assert long.times == [*short.times[: len(long.times) - 1], 1500]
    assert long.times[-2] >= long.events[-1].time


def test_a_long_voyage_keeps_every_tick_of_its_fight():
    game = stage([[1, 1]], [[300, 2]], flag=(390, 1), size=(400, 4), time_limit=400)
    replay = game.record([factory([[0, -50, -20]])], 0, 0)
    assert len(replay.times) <= 1500
    assert np.diff(replay.times).max() < 0.31
    fight = np.flatnonzero(np.diff(replay.pieces[1].health))
    assert np.diff(replay.times)[fight] == pytest.approx([0.1] * 50)


def test_a_route_shows_from_the_first_frame_after_it_was_planned():
    posts = {"flag": (390, 1), "size": (400, 4), "defence": {"damage": 0}, "time_limit": 400}
    replay = stage([[1, 1]], [[300, 2]], **posts).record([factory([[0, -50, -20]])], 0, 0)
    routes = [
        (route.label, replay.times[route.frame]) for route in replay.plans.profiles[0].plan.routes
    ]
    assert routes[-1] == ("take the flag", pytest.approx(replay.events[0].time, abs=0.31))


def test_samples_are_not_copied_and_a_game_goes_on_while_they_are_read():
    match = stage([[2, 27]], [[20, 2]], time_limit=1).start(0, 0)
    recorder = Recorder(match.battle)
    at_start = recorder.samples()
    play(match, [factory([[0, 0, -50]])], recorder.watch)
    at_end = recorder.samples()
    assert np.shares_memory(at_end, recorder.samples())
    assert at_end[:1].tolist() == at_start.tolist() != at_end[-1:].tolist()
    assert len(at_end) == len(recorder.ticks)


def test_a_game_of_the_most_boats_keeps_few_samples():
    game = stage([[2, 27]] * 200, [[20, 2]] * 200, time_limit=600)
    match = game.start(0, 0)
    recorder = Recorder(match.battle)
    play(match, [factory(np.zeros(401))], recorder.watch)
    assert recorder.ticks[:200] == list(range(200))
    assert len(recorder.ticks) < 600
