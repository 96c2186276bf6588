"""Read a flag game's replay as arrays, and measure how two games differ."""

import bisect

import numpy as np
from numpy.typing import NDArray

from searoom.arena.replay import Replay

Floats = NDArray[np.float64]
# Points in a row, as [point, x or y].
Track = Floats

# A track is compared by about this many of its points.
SAMPLES = 100
# A run at the defence begins this many of a defender's ranges away.
APPROACH = 1.25


def track_of(replay: Replay, entity: int) -> Track:
    """Return an entity's place in every frame."""
    axes = replay.entities[entity].x, replay.entities[entity].y
    return np.column_stack([np.pad(a, (0, len(replay.times) - len(a)), "edge") for a in axes])


def influence_map(replay: Replay, boat: int, frame: int) -> Floats:
    """Return `[row, column]`, as `Mind` defines it."""
    mind, (width, height) = replay.entities[boat].mind, replay.size
    assert mind is not None
    weights = mind.weights[bisect.bisect([one.frame for one in mind.weights], frame) - 1]
    values, (y, x) = np.zeros((height, width)), np.indices((height, width))
    if replay.shore_gaps and weights.shore_reach:
        gaps = np.reshape(replay.shore_gaps, values.shape)
        values += weights.shore * np.maximum(1 - gaps / weights.shore_reach, 0)
    if replay.areas and weights.areas:
        across, down = replay.areas
        values += np.take(weights.areas, y * down // height * across + x * across // width)
    for entity, weight, shape in zip(replay.entities, weights.values, mind.footprints, strict=True):
        if entity.kind == "flag" or entity.health[min(frame, len(entity.health) - 1)] > 0:
            row, column = divmod(entity.cell[min(frame, len(entity.cell) - 1)], width)
            for right, below, share in replay.footprints[shape]:
                if 0 <= row + below < height and 0 <= column + right < width:
                    values[row + below, column + right] += weight * share
    return values


def breach_of(replay: Replay) -> Track:
    """Return the track of the boat that took the flag, from when it first neared an enemy."""
    assert replay.captor is not None
    track, side = track_of(replay, replay.captor), replay.entities[replay.captor].side
    is_near = np.zeros(len(track), bool)
    for number, enemy in enumerate(replay.entities):
        if enemy.side != side and enemy.kind == "boat":
            gaps = np.linalg.norm(track - track_of(replay, number), axis=1)
            is_near |= gaps <= APPROACH * enemy.reach
    return thinned(track[is_near.argmax() :])


def fleet_of(replay: Replay) -> Track:
    """Return points along the tracks of all the winners' boats."""
    boats = [n for n, entity in enumerate(replay.entities) if entity.side == replay.winner]
    return thinned(np.concatenate([track_of(replay, boat) for boat in boats]), 4)


def thinned(track: Track, detail: int = 1) -> Track:
    return track[:: -(-len(track) // (detail * SAMPLES))]


def widest_gap(one: Track, other: Track) -> float:
    """Return the farthest that a point of either is from all of the other: Hausdorff's distance."""
    gaps = np.linalg.norm(one[:, None] - other, axis=-1)
    return float(max(gaps.min(axis=0).max(), gaps.min(axis=1).max()))
