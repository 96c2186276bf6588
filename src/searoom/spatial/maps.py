"""Make and process influence maps. A map is a plain 2-D float array, `[row, column]`.

Points are (x, y), and radii and distances are in the same units as points.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._files import plain_name
from searoom._numbers import real_number, whole_number
from searoom.errors import InputError, suggestion
from searoom.spatial import _checks
from searoom.spatial._checks import Map
from searoom.spatial.grid import Grid, GridLike, as_grid
from searoom.spatial.kernels.filters import blur, rescale
from searoom.spatial.kernels.nearest import fill_distances
from searoom.spatial.kernels.stamps import FALLOFFS, add_stamps
from searoom.spatial.paths import distance_field

MAX_SMOOTH_RADIUS = 128
MAX_SMOOTH_PASSES = 16


def stamp(
    grid: GridLike,
    points: ArrayLike,
    radius: ArrayLike,
    weight: ArrayLike = 1.0,
    falloff: str = "linear",
    *,
    onto: Map | None = None,
) -> Map:
    """Return the summed influence of sources. `radius` and `weight` are one number or one each.

    At a distance d ≤ r, a source adds its weight times: 1 if `falloff` is "constant"; 1 − d/r if
    "linear"; 1 − (d/r)² if "quadratic"; 1 / (1 + d) if "inverse". Radius 0 marks its own cell.
    With `onto`, the influence is added to that map in place.
    """
    grid = as_grid(grid)
    sources = grid.in_cells(_checks.pairs("points", points).reshape(-1, 2))
    weights = _checks.finite("weight", _checks.one_or_each("weight", weight, len(sources)))
    radii = _checks.one_or_each("radius", radius, len(sources))
    _checks.refuse_entry("radius", radii, ~(radii >= 0), "it should be 0 or more")
    code = FALLOFFS.index(checked_falloff("falloff", falloff))
    values = np.zeros(grid.shape) if onto is None else _writable(onto, grid)
    spare = np.empty(grid.shape[1])
    add_stamps(values, sources, weights, radii / grid.cell_size, code, grid.cell_size, spare)
    return values


def checked_falloff(name: str, falloff: object) -> str:
    plain = plain_name(falloff)
    if not isinstance(plain, str) or plain not in FALLOFFS:
        raise InputError(f"{name}: {falloff!r:.40} is unknown. {suggestion(str(plain), FALLOFFS)}")
    return plain


def _writable(onto: Map, grid: Grid) -> Map:
    if not (isinstance(onto, np.ndarray) and onto.dtype == np.float64 and onto.flags.writeable):
        raise InputError("onto: should be a float64 array that can be written to.")
    _checks.check_same_shape("onto", onto, grid.shape)
    return onto


def count_within(grid: GridLike, points: ArrayLike, radius: ArrayLike) -> Map:
    """Return how many points lie within `radius` of each cell's centre."""
    return stamp(grid, points, radius, falloff="constant")


def distance_to_nearest(grid: GridLike, points: ArrayLike, terrain: ArrayLike | None = None) -> Map:
    """Return the distance from each cell's centre to the nearest point; inf if there is none.

    With `terrain` it is the walk around blocked cells, in eight directions, to the point's cell.
    A point on a blocked cell is reached from beside it, and one off the grid is not reached.
    """
    grid = as_grid(grid)
    sources = grid.in_cells(_checks.pairs("points", points).reshape(-1, 2))
    if terrain is not None:
        is_open = _checks.open_cells("terrain", terrain, grid.shape)
        return walking_distances(is_open, sources) * grid.cell_size
    values = np.full(grid.shape, math.inf)
    if len(sources):
        fill_distances(values, sources, grid.cell_size, np.empty((len(sources), 3)))
    return values


def walking_distances(is_open: NDArray[np.bool_], sources: NDArray[np.float64]) -> Map:
    """Take sources as (x, y) in cells, and return distances in cells."""
    cells = np.floor(sources[:, ::-1] + 0.5)
    cells = cells[((cells >= 0) & (cells < is_open.shape)).all(axis=1)].astype(np.int64)
    passable = is_open.copy()
    # A walk that could use such a cell has already reached a source, so this opens no shortcut.
    passable[cells[:, 0], cells[:, 1]] = True
    return distance_field(passable, cells).cost


def smooth(values: ArrayLike, radius: int = 1, passes: int = 1) -> Map:
    """Return the mean over a square of side 2 × `radius` + 1 cells, taken `passes` times.

    Edge cells are repeated outward. Three passes come close to a Gaussian.
    """
    radius = whole_number("radius", radius, 0, MAX_SMOOTH_RADIUS)
    passes = whole_number("passes", passes, 0, MAX_SMOOTH_PASSES)
    smoothed = _checks.finite_map("values", values).copy()
    blur(smoothed, radius, passes, np.empty_like(smoothed))
    return smoothed


def normalise(values: ArrayLike) -> Map:
    """Return the map stretched to run from 0 to 1. A constant map becomes 0."""
    stretched = _checks.finite_map("values", values).copy()
    rescale(stretched.reshape(-1))
    return stretched


def decay(memory: ArrayLike, keep: float, fresh: ArrayLike | None = None) -> Map:
    """Return `memory` × `keep`, replaced by `fresh` wherever that is at least as far from 0.

    For a half-life of h seconds and a step of t, `keep` is 0.5 ** (t / h).
    """
    faded = _checks.finite_map("memory", memory) * real_number("keep", keep, 0, 1)
    if fresh is None:
        return faded
    seen = _checks.finite_map("fresh", fresh, (faded.shape[0], faded.shape[1]))
    return np.where(np.abs(seen) >= np.abs(faded), seen, faded)
