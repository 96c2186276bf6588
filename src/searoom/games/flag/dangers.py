"""How much fire each cell of the sea is under, for `micro`'s routes."""

import functools
import itertools
import statistics
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.fleets import FULL_CIRCLE, Member
from searoom.games.flag.profiles import profiles_for
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.state import ATTACKERS
from searoom.games.sea.chart import is_clear_from_land
from searoom.games.sea.layout import Point
from searoom.games.sea.weapons import arc_limit
from searoom.jit import large_kernel
from searoom.spatial.maps import stamp

# A boat may be anywhere in its cell.
LEEWAY = 0.5
# A patrol's fire is shared among points of its round that are about this far apart, up to so many.
PATROL_STEP, MAX_PATROL_POSTS = 2.0, 64

Map = NDArray[np.float64]


@large_kernel
def hide_from_tower(cover: Map, is_water: NDArray[np.bool_], x: float, y: float) -> None:
    """`is_water` is flat, and has a border."""
    rows, columns = cover.shape
    for row in range(rows):
        for column in range(columns):
            if cover[row, column]:
                is_open = is_water[(row + 1) * (columns + 2) + column + 1]
                cover[row, column] *= is_open and is_clear_from_land(
                    is_water, columns + 2, x, y, float(column), float(row)
                )


class Dangers:
    """What one side has to fear. A foe of the median damage counts as 1 where it can fire."""

    def __init__(self, scenario: Scenario, side: int, is_water: NDArray[np.bool_]) -> None:
        self._foes, self._is_water = scenario.members(1 - side), is_water
        self._are_free = bool(side or scenario.defenders.moves)
        sides = np.split(profiles_for(scenario, side), [scenario.attackers.count])
        foes, health = sides[1 - side], sides[ATTACKERS]["health"].min()
        harms = foes["damage"] + foes["sighting"] * health
        usual = statistics.median(harms[harms > 0]) if harms.any() else 0
        self._weights = harms / usual if usual else np.ones(len(harms))
        self._ranges = np.array([foe.can.range + LEEWAY for foe in self._foes])
        self._is_fixed = np.array(
            [bool(f.can.on_land or f.placed.patrol) for f in self._foes], bool
        )
        is_disc = [not f.can.min_range and self._arc(f) == FULL_CIRCLE for f in self._foes]
        self._is_disc = np.array(is_disc, bool) & ~self._is_fixed
        self._fixed_cover = functools.lru_cache(4)(self._cover_of)

    def cover(self, poses: NDArray[np.float64], afloat: NDArray[np.bool_]) -> Map:
        """`poses` is each foe's start: x, y, and its heading's x and y."""
        discs = afloat & self._is_disc
        cover = self._in_sight(poses[discs, :2], self._ranges[discs], self._weights[discs])
        # Jitter moves neither a tower nor a patrol's round, so theirs is kept.
        if (fixed := afloat & self._is_fixed).any():
            cover += self._fixed_cover(*self._listed(poses, fixed))
        if (others := afloat & ~self._is_fixed & ~discs).any():
            cover += self._cover_of(*self._listed(poses, others))
        return cover

    def _listed(self, poses: NDArray[np.float64], chosen: NDArray[np.bool_]) -> list[Any]:
        numbers = np.flatnonzero(chosen).tolist()
        return [(n, None if self._foes[n].placed.patrol else tuple(poses[n])) for n in numbers]

    def _cover_of(self, *foes: tuple[int, Any]) -> Map:
        total = np.zeros(self._is_water.shape)
        for number, pose in foes:
            foe = self._foes[number]
            cover = self._of_patrol(foe) if pose is None else self._of_post(foe, *pose)
            total += self._weights[number] * cover
        return total

    def _of_patrol(self, foe: Member) -> Map:
        """It faces every way in turn, and each point of its round has a share of its time."""
        posts = _along(foe.placed.patrol)
        share = foe.can.arc / FULL_CIRCLE / len(posts)
        return self._in_sight(posts, foe.can.range + LEEWAY, share)

    def _of_post(self, foe: Member, x: float, y: float, ahead_x: float, ahead_y: float) -> Map:
        reach, inner = foe.can.range + LEEWAY, max(foe.can.min_range - LEEWAY, 0.0)
        if foe.can.on_land:
            cover = stamp(self._is_water.shape, [(x, y)], reach, 1, "constant", inner=inner)
            hide_from_tower(cover, np.pad(self._is_water, 1).ravel(), x, y)
        else:
            cover = self._in_sight([(x, y)], reach, 1, inner)
        arc = self._arc(foe)
        if arc < FULL_CIRCLE:
            down, across = np.ogrid[: len(cover), : cover.shape[1]]
            right, below = across - x, down - y
            ahead = right * ahead_x + below * ahead_y + LEEWAY
            cover *= ahead * abs(ahead) >= (arc_limit(arc) - 1) * (right * right + below * below)
        # A sweep leaves each cell alone for some of the time.
        return cover * (foe.can.arc / arc) if foe.placed.sweep else cover

    def _arc(self, foe: Member) -> float:
        """Return the degrees about its first heading in which it may come to fire."""
        if self._are_free and not foe.is_guard:
            return FULL_CIRCLE
        return min(foe.can.arc + foe.placed.sweep, FULL_CIRCLE)

    def _in_sight(self, posts: Any, reach: Any, weight: Any, inner: float = 0.0) -> Map:
        water = self._is_water
        return stamp(
            water.shape,
            posts,
            reach,
            weight,
            "constant",
            inner=inner,
            terrain=water,
            spread="sight",
        )


def _along(patrol: list[Point]) -> NDArray[np.float64]:
    """Return evenly spaced points on the straight legs of a round."""
    corners = np.array([*patrol, patrol[0]], float)
    legs = np.diff(corners, axis=0)
    ends = list(itertools.accumulate(np.sqrt((legs * legs).sum(axis=1)), initial=0.0))
    count = min(int(ends[-1] / PATROL_STEP) + 1, MAX_PATROL_POSTS)
    distances = ends[-1] * np.arange(count) / count
    if not ends[-1]:
        return corners[:1]
    # Not by `np.interp`, which on a Mac fuses the product with the sum, and so rounds otherwise.
    leg = np.searchsorted(ends, distances, side="right") - 1
    slopes = legs[leg] / np.diff(ends)[leg, None]
    return np.asarray(slopes * (distances - np.take(ends, leg))[:, None] + corners[leg])
