"""A finished game as arrays, for the rules that name its tactics."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.state import NOWHERE, Rules
from searoom.games.flag.stations import NEAR
from searoom.games.flag.story import Cast
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.games.sea.weapons import NOBODY, is_in_arc, sees

# Less than this many cells is no voyage.
FAR = 3.0

Mask = NDArray[np.bool_]


class Log:
    """A finished game. Each array is `[frame, boat]`."""

    def __init__(
        self, frames: NDArray[Any], ticks: Sequence[int], cast: Cast, rules: Rules
    ) -> None:
        self.cast, self.rules = cast, rules
        self.times = np.array(ticks) / TICKS_PER_SECOND
        self.places = np.stack([frames["x"], frames["y"]], axis=-1)
        goals = np.stack([frames["destination_x"], frames["destination_y"]], axis=-1)
        has_goal = (frames["destination"] != NOWHERE) | frames["is_steered"]
        self.goals = np.where(has_goal[..., None], goals, self.places)
        self.afloat, self.sighted = frames["afloat"], frames["target"]
        # In a level, a boat that does no damage only watches.
        self.is_armed = (frames["damage"][0] > 0) | (not rules.station_column)
        self.target = np.where(self.is_armed, self.sighted, NOBODY)
        self.objective = np.where(self.afloat, frames["objective"], NOBODY)
        self.reach = frames["reach"][0]
        self.attackers = range(rules.attackers)
        self.defenders = range(rules.attackers, frames.shape[1])
        self.frames = frames
        # A boat is held while it is at a station that it may not yet leave.
        is_there = np.linalg.norm(self.goals - self.places, axis=-1) <= NEAR
        self.held = frames["is_stationed"] & ~frames["sails_through"] & is_there & self.afloat
        self.runners = sorted({boat for boat, _ in cast.taken.values()})

    def by_boat(self, kept: NDArray[np.int64]) -> Iterator[NDArray[Any]]:
        """Yield some of each boat's frames. A copy of all at once would be most of the memory."""
        return (own[kept] for own in self.frames.T)

    def seconds(self, frames: Mask) -> float:
        return round(float(np.diff(self.times, prepend=0)[frames].sum()), 6)

    def gaps(self, boat: int, other: Any) -> NDArray[np.float64]:
        """Return a boat's distance in each frame from a point, or from a point for each frame."""
        return np.asarray(np.linalg.norm(self.places[:, boat] - other, axis=-1))

    def could_hit(self, defender: int, boat: int, frame: int) -> bool:
        gun, victim = self.frames[frame, defender], self.frames[frame, boat]
        squared = float(np.square(self.places[frame, boat] - self.places[frame, defender]).sum())
        is_in_range = gun.min_reach**2 <= squared <= gun.reach**2
        return (
            is_in_range and is_in_arc(gun, victim, squared) and sees(self.rules.chart, victim, gun)
        )

    def covered(self, boat: int, frames: Mask) -> float:
        """Return how far apart the boat's first and last places in those frames are."""
        places = self.places[frames, boat]
        return float(np.linalg.norm(places[-1] - places[0])) if len(places) else 0.0

    def names(self, boats: Iterable[int]) -> str:
        *others, last = (self.cast.names[boat] for boat in sorted(set(boats)))
        if len(others) > 4:
            return f"{len(others) + 1} boats"
        return f"{', '.join(others)} and {last}" if others else last


class Deed(NamedTuple):
    boats: Sequence[int]
    frame: int  # when it began
    text: str
