"""Read a flag game's replay as arrays, and measure how two games differ."""

import bisect

import numpy as np
from numpy.typing import NDArray

from searoom.arena.replay import Replay
from searoom.arena.replay.plans import Plans

Floats = NDArray[np.float64]
# Points in a row, as [point, x or y].
Track = Floats

# A track is compared by about this many of its points.
SAMPLES = 100
# A run at the defence begins this many of a defender's ranges away.
APPROACH = 1.25


def plans_of(replay: Replay) -> Plans:
    assert replay.plans, "a flag game has this layer if any boat went by weights"
    return replay.plans


def captor_of(replay: Replay) -> int | None:
    """Return the boat that took the last flag to be taken."""
    return next((event.piece for event in replay.events[::-1] if event.kind == "captured"), None)


def boats_of(replay: Replay, side: int) -> list[int]:
    pieces = enumerate(replay.pieces)
    return [n for n, one in pieces if one.side == [side] and replay.kinds[one.kind].role == "unit"]


def track_of(replay: Replay, piece: int) -> Track:
    """Return a piece's point in every frame."""
    axes = replay.pieces[piece].x, replay.pieces[piece].y
    return np.column_stack([np.pad(a, (0, len(replay.times) - len(a)), "edge") for a in axes])


def influence_map(replay: Replay, boat: int, frame: int) -> Floats:
    """Return `[row, column]`, as `Plan` defines it."""
    plans = plans_of(replay)
    plan, (width, height) = plans.profiles[boat].plan, replay.size
    assert plan is not None
    weights = plan.weights[bisect.bisect([one.frame for one in plan.weights], frame) - 1]
    values, (y, x) = np.zeros((height, width)), np.indices((height, width))
    if plans.shore_gaps and weights.shore_reach:
        gaps = np.reshape(plans.shore_gaps, values.shape)
        values += weights.shore * np.maximum(1 - gaps / weights.shore_reach, 0)
    if plans.areas and weights.areas:
        across, down = plans.areas
        values += np.take(weights.areas, y * down // height * across + x * across // width)
    sources = zip(replay.pieces, plans.profiles, weights.values, plan.footprints, strict=True)
    for piece, profile, weight, shape in sources:
        if piece.is_present(frame):
            row, column = divmod(profile.cell[min(frame, len(profile.cell) - 1)], width)
            is_enemy = piece.side != replay.pieces[boat].side
            turn = profile.turn[min(frame, len(profile.turn) - 1)] * is_enemy
            for right, below, share in plans.footprints[shape + turn]:
                if 0 <= row + below < height and 0 <= column + right < width:
                    values[row + below, column + right] += weight * share
    return values


def breach_of(replay: Replay) -> Track:
    """Return the track of the boat that took the flag, from when it first neared an enemy."""
    captor = captor_of(replay)
    assert captor is not None
    track = track_of(replay, captor)
    is_near = np.zeros(len(track), bool)
    for enemy in boats_of(replay, 1 - replay.winner):
        distances = np.linalg.norm(track - track_of(replay, enemy), axis=1)
        is_near |= distances <= APPROACH * replay.kinds[replay.pieces[enemy].kind].reach
    return thinned(track[is_near.argmax() :])


def fleet_of(replay: Replay) -> Track:
    """Return points along the tracks of all the winners' boats."""
    boats = boats_of(replay, replay.winner)
    return thinned(np.concatenate([track_of(replay, boat) for boat in boats]), 4)


def thinned(track: Track, detail: int = 1) -> Track:
    return track[:: -(-len(track) // (detail * SAMPLES))]


def widest_gap(one: Track, other: Track) -> float:
    """Return the farthest that a point of either is from all of the other: Hausdorff's distance."""
    gaps = np.linalg.norm(one[:, None] - other, axis=-1)
    return float(max(gaps.min(axis=0).max(), gaps.min(axis=1).max()))
