"""What a level adds to a still picture: cones that land cuts short, patrols and stations."""

import itertools
import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import FancyArrow, PathPatch
from matplotlib.path import Path

from searoom.arena.replay import Piece, Replay
from searoom.games.flag.fleets import FULL_CIRCLE
from searoom.games.flag.tracks import Floats, track_of
from searoom.reports.figures import INK

# A cone's rays are this many degrees apart, and look for land at steps of this many cells.
RAY_DEGREES, RAY_STEP = 2, 0.1


def draw_cones(axes: Axes, replay: Replay, guards: list[int], frame: int, colour: str) -> None:
    """Under a sweep's cone, and fainter, lies all that it passes over."""
    cones, sweeps = [], []
    for index in guards:
        piece = replay.pieces[index]
        arc = replay.kinds[piece.kind].arc
        cones.append(PathPatch(cone_outline(replay, index, frame, arc)))
        if piece.orders and piece.orders.sweep and arc < FULL_CIRCLE:
            sweeps.append(PathPatch(cone_outline(replay, index, 0, arc + piece.orders.sweep)))
    axes.add_collection(PatchCollection(sweeps, fc=(colour, 0.05), lw=0))
    axes.add_collection(PatchCollection(cones, fc=(colour, 0.1), ec=(colour, 0.4), lw=0.6))


def cone_outline(replay: Replay, index: int, frame: int, arc: float) -> Path:
    """A ring's hole winds the other way, so that it is not filled."""
    piece, point = replay.pieces[index], track_of(replay, index)[frame]
    kind, arc = replay.kinds[piece.kind], min(arc, FULL_CIRCLE)
    offsets = np.radians(np.linspace(-arc / 2, arc / 2, math.ceil(arc / RAY_DEGREES) + 1))
    angles = _heading(piece, frame) + offsets
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    lengths = np.maximum(_sight(replay, point, rays, kind.reach), kind.min_reach)
    outer, inner = point + rays * lengths[:, None], point + rays[::-1] * kind.min_reach
    loops = [np.vstack([outer, inner])] if arc < FULL_CIRCLE else [outer, inner]
    return Path.make_compound_path(*(Path([*loop, loop[0]], closed=True) for loop in loops))


def _heading(piece: Piece, frame: int) -> float:
    x, y = (axis[min(frame, len(axis) - 1)] for axis in (piece.heading_x, piece.heading_y))
    return math.atan2(y, x)


def _sight(replay: Replay, point: Floats, rays: Floats, reach: float) -> Floats:
    """Return how far each ray goes before it passes from water to land."""
    if not replay.land:
        return np.full(len(rays), reach)
    lengths = np.linspace(0, reach, math.ceil(reach / RAY_STEP) + 1)
    cells = (point + rays[:, None] * lengths[:, None] + 0.5).astype(int)
    x, y = cells.clip(0, np.subtract(replay.size, 1)).transpose(2, 0, 1)
    is_land = np.array(replay.land)[:, None].view("U1")[y, x] == "#"
    is_hidden = is_land & np.logical_or.accumulate(~is_land, axis=1)
    return np.where(is_hidden.any(axis=1), lengths[is_hidden.argmax(axis=1)], reach)


def draw_patrol(axes: Axes, route: list[tuple[float, float]], size: float, colour: str) -> None:
    """`size` is an arrowhead's length in cells."""
    points = np.array([*route, route[0]])
    axes.plot(*points.T, color=colour, linewidth=0.9, alpha=0.7, marker=".", markersize=4, zorder=3)
    for start, end in itertools.pairwise(points):
        length = math.dist(start, end)
        if length > 2 * size:
            # Past the middle, so that those of a leg sailed both ways point apart.
            (x, y), (right, down) = start + 0.65 * (end - start), (end - start) * size / length
            head = FancyArrow(
                x, y, right, down, head_width=size, head_length=size, length_includes_head=True
            )
            head.set(facecolor=colour, linewidth=0, zorder=3)
            axes.add_patch(head)


def draw_stations(axes: Axes, replay: Replay, boat: int) -> None:
    plan = replay.plans.profiles[boat].plan if replay.plans else None
    for stop in plan.stops if plan else []:
        axes.plot(stop.x, stop.y, marker="D", markersize=6, color=INK, mfc="white", zorder=4)
