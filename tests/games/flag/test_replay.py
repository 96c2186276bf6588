import numpy as np
import pytest

from searoom.analysis import tracks
from searoom.sea.chart import water_grid

from staging import entrant, influence_map, random_stage, stage, start, ticks


def at(track, frame):
    return track[min(frame, len(track) - 1)]


@pytest.mark.parametrize("seed", range(12))
def test_a_replay_holds_the_game_and_the_very_maps_that_steered_it(seed):
    game, weights = random_stage(seed, moves=seed % 2 == 1, land=seed > 5, ground=seed > 3)
    replay = game.record([entrant(rows) for rows in weights], 7, 1)
    match = start(game, *weights, seed=7, jitter=1)
    for frame, boats in enumerate(ticks(match), start=1):
        shown = [
            (at(e.x, frame), at(e.y, frame), at(e.health, frame)) for e in replay.entities[:-1]
        ]
        assert np.abs(np.array(shown) - boats[["x", "y", "health"]].tolist()).max() <= 0.001
        if boats[0].afloat and frame % 10 == 0:
            error = tracks.influence_map(replay, 0, frame) - influence_map(match, 0)
            is_reachable = water_grid(game.rules.chart) & (influence_map(match, 0) < 10**5)
            assert np.abs(error[is_reachable]).max() <= (0.1 if replay.land else 0)
    assert (replay.winner, replay.times[-1]) == match.outcome[["winner", "seconds"]][0].tolist()


def test_a_long_game_keeps_a_bounded_number_of_frames_and_its_end():
    replay = stage([[8, 27]], time_limit=400.1).record([entrant([[0, 0]])], 0, 0)
    assert len(replay.times) <= 1502
    assert replay.times[-1] == 400.1
