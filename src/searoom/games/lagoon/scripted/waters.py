"""What the scripted player reads from the map: distances by sea, lines of sight and channels."""

import functools

import numpy as np
from numpy.typing import NDArray

from searoom.arena.channels import shortest_crossing
from searoom.spatial import distance_field, find_regions
from searoom.spatial.kernels.sight import in_sight

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.int64]

NARROWING = 0.8  # of a channel, to the waters on both sides of it


class Waters:
    """A place is (x, y), and several are n × 2."""

    def __init__(self, terrain: Mask) -> None:
        self.terrain = terrain
        self._fields: dict[tuple[int, int], Floats] = {}
        self._channels: dict[float, Floats] = {}

    @functools.cached_property
    def _bordered(self) -> tuple[Mask, int]:
        return np.pad(self.terrain, 1).ravel(), self.terrain.shape[1] + 2

    def voyages(self, goals: Floats, starts: Floats) -> Floats:
        """Return the distance by sea to each goal from each start. A goal should stay put."""
        columns, rows = (starts + 0.5).astype(int).T
        cells = (goals + 0.5).astype(int).tolist()
        lengths = [self._field(row, column)[rows, columns] for column, row in cells]
        return np.array(lengths).reshape(len(goals), len(starts))

    def _field(self, row: int, column: int) -> Floats:
        if (row, column) not in self._fields:
            self._fields[row, column] = distance_field(self.terrain, (row, column)).cost
        return self._fields[row, column]

    def is_clear(self, place: Floats, other: Floats) -> bool:
        return bool(in_sight(*self._bordered, *place.tolist(), *other.tolist()))

    def are_water(self, places: Floats) -> Mask:
        inside = ((places >= 0) & (places <= np.array(self.terrain.shape[::-1]) - 1)).all(axis=1)
        columns, rows = np.floor(places * inside[:, None] + 0.5).astype(int).T
        return np.asarray(inside & self.terrain[rows, columns])

    def lattice(self, spacing: int) -> Floats:
        """Return evenly spaced places on the water."""
        cells = np.argwhere(self.terrain[spacing // 2 :: spacing, spacing // 2 :: spacing])
        return np.asarray(cells[:, ::-1] * spacing + spacing // 2, np.float64)

    def channels(self, span: float, home: Floats) -> Floats:
        """Return the middle of each chokepoint that a boom of this span closes."""
        if span not in self._channels:
            middles = []
            for column, row in self._chokepoints(home).tolist():
                length, x, y, _, _ = shortest_crossing(*self._bordered, column, row, span)
                # An order for the middle must find a crossing too.
                if length <= span and shortest_crossing(*self._bordered, x, y, span)[0] <= span:
                    middles.append((x, y))
            self._channels[span] = np.array(middles).reshape(-1, 2)
        return self._channels[span]

    def _chokepoints(self, home: Floats) -> Floats:
        """Ties go by reading order, so the map is turned to look the same from either corner."""
        corner = np.array(self.terrain.shape[::-1]) - 1
        is_turned = (home - corner / 2).tolist() > [0, 0]
        terrain = self.terrain[::-1, ::-1] if is_turned else self.terrain
        found = find_regions(terrain, narrowing=NARROWING).chokepoints
        places = np.array([one.cell[::-1] for one in found], np.float64).reshape(-1, 2)
        return np.asarray(corner - places) if is_turned else places


def distances(some: Floats, others: Floats) -> Floats:
    """Return the straight distance from each of some places to each of the others."""
    across, down = some[:, :1] - others[:, 0], some[:, 1:] - others[:, 1]
    return np.asarray(np.sqrt(across * across + down * down))
