"""The shapes that boats put on their enemies' maps: each one's own range, least range and arc."""

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.fleets import FULL_CIRCLE, Capabilities
from searoom.games.sea.hulls import bearing
from searoom.games.sea.weapons import Warship, arc_limit
from searoom.jit import kernel

# Maps hold whole numbers of 1/UNIT, so adding and removing a boat's influence leaves no residue.
UNIT = 1024
# An arc that turns is drawn in the nearest of this many directions.
DIRECTIONS = 16
ACROSS, DOWN = zip(*(bearing(FULL_CIRCLE * n / DIRECTIONS) for n in range(DIRECTIONS)), strict=True)

Square = NDArray[np.int32]


class Footprints:
    """Collects the shapes of a scenario. Boats that are alike share theirs."""

    def __init__(self, widest: int) -> None:
        self._widest = widest
        self._squares: list[Square] = []
        self._known: dict[object, int] = {}

    def radius(self, can: Capabilities) -> int:
        return min(int(can.range), self._widest)

    def add(self, can: Capabilities, heading: tuple[float, float] | None) -> int:
        """Return the index of a shape. With no heading, each direction has one, from there on."""
        headings = [heading] if heading else list(zip(ACROSS, DOWN, strict=True))
        if can.arc == FULL_CIRCLE:
            headings = [(0.0, 0.0)]
        key = can.range, can.min_range, can.arc, *headings
        if key not in self._known:
            self._known[key] = len(self._squares)
            self._squares += [_square(can, self.radius(can), *way) for way in headings]
        return self._known[key]

    def stacked(self) -> Square:
        """Return `[shape, row, column]`. A smaller shape lies at the top left."""
        size = max(map(len, self._squares))
        return np.stack([np.pad(square, (0, size - len(square))) for square in self._squares])


def _square(can: Capabilities, radius: int, heading_x: float, heading_y: float) -> Square:
    down, across = np.mgrid[-radius : radius + 1, -radius : radius + 1]
    squared = down * down + across * across
    # Any reach up to 1 marks the boat's own cell alone, so 0 need not be divided by.
    share = np.maximum(1 - np.sqrt(squared) / max(can.range, 1.0), 0)
    ahead = across * heading_x + down * heading_y
    is_covered = ahead * np.abs(ahead) >= (arc_limit(can.arc) - 1 - 1e-9) * squared
    # Its own cell always counts, so that a boat which it draws sails in under the least range.
    is_covered &= (squared >= can.min_range * can.min_range) | (squared == 0)
    square: Square = np.rint(UNIT * share * is_covered).astype(np.int32)
    return square


@kernel
def direction_of(boat: Warship) -> int:
    nearest, most = 0, -1.0
    for direction in range(DIRECTIONS):
        ahead = boat.heading_x * ACROSS[direction] + boat.heading_y * DOWN[direction]
        if ahead > most:
            nearest, most = direction, ahead
    return nearest
