"""Still pictures of flag games: tracks, a boat's influence map, and where a defence leaks."""

import bisect
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from searoom.arena.replay import Replay
from searoom.games.flag.level_charts import draw_cones, draw_patrol, draw_stations
from searoom.games.flag.state import ATTACKERS, DEFENDERS
from searoom.games.flag.tracks import Track, captor_of, influence_map, plans_of, track_of
from searoom.reports.figures import INCHES, INK

# The replay page's colours.
SEA, LAND, GOLD, FIRE = "#cfe4ec", "#e9dcae", "#f4b81c", "#c84e0e"
SIDE_COLOURS = ("#123a66", "#a81d63")
INFLUENCE = LinearSegmentedColormap.from_list(
    "influence", ["#1660a8", "#74b2d8", "#f7f7f3", "#fab060", FIRE]
)
LEAK_COLOURS = ("white", "#fab060", FIRE, "#5c1a00")
LEAKS = LinearSegmentedColormap.from_list("leaks", LEAK_COLOURS)
# With more boats than this, numbers would hide the picture.
CROWD = 40
# Callouts nearer than this share of the sea would run together.
CALLOUT_GAP = 0.075
_CALLOUT: dict[str, Any] = {
    "color": "white",
    "ha": "center",
    "va": "center",
    "zorder": 7,
    "bbox": {"boxstyle": "round,pad=0.25", "facecolor": INK, "linewidth": 0},
    "arrowprops": {"arrowstyle": "-", "color": INK, "shrinkB": 4},
}

Point = tuple[float, float]


class Leak(NamedTuple):
    track: Track
    crossing: Point
    rate: float


def tracks_chart(replay: Replay) -> Figure:
    """Draw a whole game. The boat that took the flag has the bold track."""
    figure, axes = _new_chart(replay)
    _draw_game(axes, replay, len(replay.times) - 1, captor_of(replay))
    return figure


def plan_chart(replay: Replay, boat: int, frame: int) -> Figure:
    """Draw a moment of a game on one boat's influence map, with the path that it has planned."""
    figure, axes = _new_chart(replay)
    values, plan = influence_map(replay, boat, frame), plans_of(replay).profiles[boat].plan
    assert plan is not None
    eased = np.sign(values) * np.abs(values / max(np.abs(values).max(), 1)) ** 0.7
    axes.imshow(eased, cmap=INFLUENCE, vmin=-1, vmax=1, interpolation="nearest")
    _draw_game(axes, replay, frame, boat)
    route = plan.routes[bisect.bisect([route.frame for route in plan.routes], frame) - 1]
    ahead = route.points[plan.waypoint[min(frame, len(plan.waypoint) - 1)] :]
    path = np.array([track_of(replay, boat)[frame], *ahead])
    axes.plot(*path.T, color=INK, linewidth=1.4, linestyle=(0, (3, 2)), zorder=4)
    return figure


def leak_chart(start: Replay, leaks: Sequence[Leak], numbered: Sequence[Point]) -> Figure:
    """Draw winning tracks over a game's start, and colour where they cross the defence's line."""
    figure, axes = _new_chart(start)
    for track, _, rate in leaks:
        axes.plot(*track.T, color=FIRE, linewidth=2.2, alpha=0.03 + 0.1 * rate)
    _draw_game(axes, start, 0, None)
    _, crossings, rates = zip(*sorted(leaks, key=lambda leak: leak.rate), strict=True)
    x, y = zip(*crossings, strict=True)
    axes.scatter(x, y, 50, rates, cmap=LEAKS, vmin=0, vmax=1, ec=INK, lw=0.5, zorder=4)
    if start.goal:
        numbered = _gathered(numbered, CALLOUT_GAP * max(start.size))
    for point in dict.fromkeys(numbered):
        numbers = ", ".join(str(n) for n, other in enumerate(numbered, start=1) if other == point)
        inward = np.where(np.add(point, point) > start.size, -14, 14) * [0.5, -1.6]
        axes.annotate(numbers, point, tuple(inward), textcoords="offset points", **_CALLOUT)
    return figure


def _gathered(points: Sequence[Point], gap: float) -> list[Point]:
    """Move each point onto an earlier one within `gap`. A level's ways crowd into its channels."""
    moved: list[Point] = []
    for point in points:
        moved.append(next((other for other in moved if math.dist(point, other) < gap), point))
    return moved


def marks_in_words(replays: Sequence[Replay]) -> list[str]:
    """Explain each of a level's marks that the charts of these games have."""
    pieces = [(piece, replay.kinds[piece.kind]) for replay in replays for piece in replay.pieces]
    plans = [one.plan for replay in replays if replay.plans for one in replay.plans.profiles]
    marks = {
        "Pink is where a defender sees and fires.": any(one.goal or one.land for one in replays),
        "An octagon is a tower.": any(kind.emblem == "tower" for _, kind in pieces),
        "Arrows show a patrol.": any(piece.orders and piece.orders.patrol for piece, _ in pieces),
        "The gold boat is escorted.": any(replay.escorted >= 0 for replay in replays),
        "A diamond is a station.": any(plan and plan.stops for plan in plans),
    }
    return [words for words, is_drawn in marks.items() if is_drawn]


def _new_chart(replay: Replay) -> tuple[Figure, Axes]:
    width, height = replay.size
    inches = INCHES / max(width, height)
    across, down = max(width * inches, 1), max(height * inches, 1)
    figure = Figure(figsize=(across, down))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5), aspect=1, autoscale_on=False)
    axes.set_axis_off()
    axes.imshow(np.zeros((height, width)), cmap=ListedColormap([SEA]), interpolation="none")
    if replay.land:
        is_water = np.array([[cell != "#" for cell in row] for row in replay.land])
        land = np.ma.masked_array(is_water, is_water)
        axes.imshow(land, cmap=ListedColormap([LAND]), interpolation="nearest", zorder=2)
        edged = np.kron(~is_water, np.ones((2, 2)))
        extent = (-0.5, width - 0.5, -0.5, height - 0.5)
        axes.contour(edged, [0.5], colors="#6b5d36", linewidths=0.7, origin="lower", extent=extent)
    return figure, axes


def _draw_game(axes: Axes, replay: Replay, frame: int, bold: int | None) -> None:
    guards = []
    for index, piece in enumerate(replay.pieces):
        track = track_of(replay, index)[: frame + 1]
        if replay.kinds[piece.kind].role == "site":
            _draw_flag(axes, track[-1], piece.name.partition("flag ")[2])
            continue
        if _has_player(replay, index):
            _draw_track(axes, track, piece.side[0], index == bold)
        elif piece.is_present(frame):
            guards.append(index)
        _draw_boat(axes, replay, index, track[-1], piece.is_present(frame))
    if replay.goal or replay.land:
        _draw_level(axes, replay, frame, bold, guards)
    else:
        _draw_ranges(axes, replay, frame, guards)


def _has_player(replay: Replay, boat: int) -> bool:
    if replay.plans:
        return replay.plans.profiles[boat].plan is not None
    piece = replay.pieces[boat]
    return piece.side == [ATTACKERS] or (len(piece.x + piece.y) > 2 and not piece.orders)


def _draw_ranges(axes: Axes, replay: Replay, frame: int, guards: list[int]) -> None:
    ranges = [
        Circle(tuple(track_of(replay, guard)[frame]), replay.kinds[replay.pieces[guard].kind].reach)
        for guard in guards
    ]
    colour = SIDE_COLOURS[DEFENDERS]
    axes.add_collection(PatchCollection(ranges, fc=(colour, 0.04), ec=(colour, 0.25), lw=0.6))


def _draw_level(
    axes: Axes, replay: Replay, frame: int, bold: int | None, guards: list[int]
) -> None:
    colour = SIDE_COLOURS[DEFENDERS]
    draw_cones(axes, replay, guards, frame, colour)
    for piece in replay.pieces:
        if piece.orders and piece.orders.patrol:
            draw_patrol(axes, piece.orders.patrol, max(replay.size) / 50, colour)
    if bold is not None:
        draw_stations(axes, replay, bold)


def _draw_flag(axes: Axes, point: Track, number: str) -> None:
    axes.plot(*point, marker="*", markersize=16, color=GOLD, mec=INK, mew=0.7, zorder=6)
    if number:
        axes.annotate(
            number, tuple(point), (7, 5), textcoords="offset points", color=INK, size=10, zorder=6
        )


def _draw_track(axes: Axes, track: Track, side: int, is_bold: bool) -> None:
    colour = SIDE_COLOURS[side]
    axes.plot(*track[0], marker="o", markersize=4, color=colour, markerfacecolor="none", zorder=3)
    width, alpha = (2.6, 1.0) if is_bold else (1.1, 0.55)
    axes.plot(*track.T, color=colour, linewidth=width, alpha=alpha, zorder=3)


def _draw_boat(axes: Axes, replay: Replay, boat: int, point: Track, is_afloat: bool) -> None:
    piece = replay.pieces[boat]
    side, number = piece.side[0], piece.name.rpartition(" ")[2] * (len(replay.pieces) <= CROWD)
    colour, style = SIDE_COLOURS[side], dict[str, Any](markersize=14 if number else 4)
    if not is_afloat:
        axes.plot(*point, marker="x", color=colour, markersize=7, markeredgewidth=2, zorder=5)
        return
    hull, ink = ("white", colour) if side else (colour, "white")
    if boat == replay.escorted:
        hull, ink = GOLD, INK
    is_tower = replay.kinds[piece.kind].emblem == "tower"
    if is_tower:
        style |= {"markersize": 1.15 * style["markersize"], "markeredgewidth": 2.2 if number else 1}
    axes.plot(
        *point, marker="8" if is_tower else "os"[side], color=colour, mfc=hull, zorder=5, **style
    )
    if number:
        x, y = point
        axes.text(x, y, number, color=ink, size=10, ha="center", va="center_baseline", zorder=5)
