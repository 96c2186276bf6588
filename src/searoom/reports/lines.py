"""Draw lines so that each shows, even where they are equal."""

import collections
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

# Lines cover each other within this share of the height that all of them span: about a pixel.
NEAR = 0.005
# In points: how much wider a line is for each one that covers it, and for all of them at most.
WIDER, WIDEST = 3.0, 15.0
# A line of fewer points than this has a dot on each.
FEW = 30


class Line(NamedTuple):
    across: ArrayLike
    up: ArrayLike
    colour: str
    label: str = ""
    is_dashed: bool = False


def draw_lines(axes: Axes, lines: Sequence[Line]) -> None:
    """Where later lines cover one, it is drawn wider, and shows on both sides of them."""
    lines = [line for line in lines if np.size(line.up)]
    if not lines:
        return
    near = NEAR * np.ptp(np.concatenate([np.ravel(line.up) for line in lines]))
    depths = [_depths(line, lines[place + 1 :], near) for place, line in enumerate(lines)]
    step = min(WIDER, WIDEST / int(np.concatenate(depths).max(initial=1)))
    for line, depth in zip(lines, depths, strict=True):
        _draw(axes, line, 0)
        for level in range(1, depth.max() + 1):
            covered = np.where(depth >= level, line.up, np.nan)
            _draw(axes, line._replace(up=covered, label=""), step * level)


def _depths(line: Line, later: Sequence[Line], near: float) -> NDArray[np.int64]:
    """Count, at each of a line's points, the other colours and styles that are drawn over it."""
    across, up = np.asarray(line.across, float), np.asarray(line.up, float)
    covers = collections.defaultdict[tuple[str, bool], NDArray[np.bool_]](
        lambda: np.zeros(len(up), bool)
    )
    for other in later:
        points = np.asarray(other.across, float), np.asarray(other.up, float)
        heights = np.interp(across, *points, left=np.nan, right=np.nan)
        covers[other.colour, other.is_dashed] |= np.abs(heights - up) <= near
    covers.pop((line.colour, line.is_dashed), None)
    return np.asarray(np.sum([np.zeros(len(up), bool), *covers.values()], axis=0))


def _draw(axes: Axes, line: Line, wider: float) -> None:
    width = wider + (1 if line.is_dashed else 1.6)
    (drawn,) = axes.plot(line.across, line.up, color=line.colour, lw=width, label=line.label)
    drawn.set_solid_capstyle("butt")
    if line.is_dashed:
        drawn.set(dashes=(3 / width, 2 / width), alpha=0.7)  # dashes are measured in widths
    elif np.size(line.up) < FEW:
        drawn.set(marker="o", markersize=4 + 1.3 * wider, markeredgewidth=0)
