import numpy as np
import pytest

from staging import entrant, influence_map, random_stage, stage, start, ticks


def at(track, frame):
    return track[min(frame, len(track) - 1)]


def map_from_replay(replay, boat, frame):
    (width, height), mind = replay.size, replay.entities[boat].mind
    values = np.zeros((height, width))
    for entity, weight, shape in zip(
        replay.entities, mind.weights[0].values, mind.footprints, strict=True
    ):
        row, column = divmod(at(entity.cell, frame), width)
        present = entity.kind == "flag" or at(entity.health, frame) > 0
        for across, down, share in replay.footprints[shape] if present else ():
            if 0 <= row + down < height and 0 <= column + across < width:
                values[row + down, column + across] += weight * share
    return values


@pytest.mark.parametrize("seed", range(6))
def test_a_replay_holds_the_game_and_the_very_maps_that_steered_it(seed):
    game, weights = random_stage(seed, moves=seed % 2 == 1)
    replay = game.record([entrant(rows) for rows in weights], 7, 1)
    match = start(game, *weights, seed=7, jitter=1)
    for frame, boats in enumerate(ticks(match), start=1):
        shown = [
            (at(e.x, frame), at(e.y, frame), at(e.health, frame)) for e in replay.entities[:-1]
        ]
        assert np.abs(np.array(shown) - boats[["x", "y", "health"]].tolist()).max() <= 0.001
        if boats[0].afloat and frame % 10 == 0:
            assert np.array_equal(map_from_replay(replay, 0, frame), influence_map(match, 0))
    assert (replay.winner, replay.times[-1]) == match.outcome[["winner", "seconds"]][0].tolist()


def test_a_long_game_keeps_a_bounded_number_of_frames_and_its_end():
    replay = stage([[8, 27]], time_limit=400.1).record([entrant([[0, 0]])], 0, 0)
    assert len(replay.times) <= 1502
    assert replay.times[-1] == 400.1
