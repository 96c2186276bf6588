"""Make and process influence maps. A map is a plain 2-D float array, `[row, column]`.

Points are (x, y), and radii and distances are in the same units as points.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import real_number, whole_number
from searoom.errors import InputError
from searoom.spatial import _checks
from searoom.spatial._checks import Map
from searoom.spatial._scratch import Reusable
from searoom.spatial._walks import as_costs, borrowed_search, checked_costs
from searoom.spatial.grid import Grid, GridLike, as_grid
from searoom.spatial.kernels.filters import blur, rescale
from searoom.spatial.kernels.lattice import EIGHT, ODD_Q, ODD_R, Lattice
from searoom.spatial.kernels.lattice_filters import blur_lattice
from searoom.spatial.kernels.lattice_nearest import fill_step_distances
from searoom.spatial.kernels.lattice_stamps import Sources, add_straight
from searoom.spatial.kernels.nearest import fill_distances
from searoom.spatial.kernels.shadowcasting import new_sight_memory, read_only
from searoom.spatial.kernels.stamps import FALLOFFS, add_stamps
from searoom.spatial.kernels.wall_stamps import add_seen, add_walking
from searoom.spatial.movement import MovesOrGrid, Wrap, is_plain, lattice_of
from searoom.spatial.paths import distance_field

MAX_SMOOTH_RADIUS = 128
MAX_SMOOTH_PASSES = 16
SPREADS = ("straight", "walking", "sight")

_sight_memory = Reusable(new_sight_memory)


def stamp(
    grid: GridLike,
    points: ArrayLike,
    radius: ArrayLike,
    weight: ArrayLike = 1.0,
    falloff: str = "linear",
    *,
    onto: Map | None = None,
    inner: ArrayLike = 0.0,
    terrain: ArrayLike | None = None,
    spread: str = "straight",
) -> Map:
    """Return the summed influence of sources. `radius`, `weight` and `inner` are one or one each.

    At a distance d from `inner` to r, a source adds its weight times: 1 if `falloff` is "constant";
    1 − d/r if "linear"; 1 − (d/r)² if "quadratic"; 1 / (1 + d) if "inverse". Radius 0 marks its
    own cell. With `onto`, the influence is added to that map in place.

    With `terrain`, a `spread` of "walking" makes d the cost of the walk from the source's cell, and
    "sight" keeps the influence to the cells seen from there. A source off the grid then adds none.
    """
    grid = as_grid(grid)
    places = grid.in_cells(_checks.pairs("points", points).reshape(-1, 2))
    weights = _checks.finite_each("weight", weight, len(places))
    radii = grid.radii_in_cells("radius", radius, len(places))
    code = FALLOFFS.index(checked_falloff("falloff", falloff))
    spread = _spread_over(terrain, spread)
    values = np.zeros(grid.shape) if onto is None else _writable(onto, grid)
    is_disc = isinstance(inner, int | float) and inner == 0
    if terrain is None and is_disc and is_plain(grid.lattice):
        add_stamps(values, places, weights, radii, code, grid.cell_size, np.empty(grid.shape[1]))
        return values
    inners = grid.radii_in_cells("inner", inner, len(places))
    sources = Sources(places, weights, radii, inners, code, grid.cell_size)
    if terrain is None:
        add_straight(values, grid.lattice, sources)
    elif spread == "walking":
        costs = _costs(terrain, grid)
        # Stamping onto the terrain itself must not change the walks of later sources.
        costs = costs.copy() if np.may_share_memory(costs, values) else costs
        add_walking(values, grid.lattice, sources, costs.ravel(), borrowed_search(costs.size))
    else:
        is_open = np.ascontiguousarray(_checks.open_cells("terrain", terrain, grid.shape))
        add_seen(values, grid.lattice, sources, read_only(is_open), _sight_memory.kept[grid.shape])
    return values


def _spread_over(terrain: ArrayLike | None, spread: object) -> str:
    plain = _checks.one_of("spread", spread, SPREADS)
    if terrain is None and plain != "straight":
        raise InputError(f'spread: "{plain}" needs to know the walls. Add `terrain=`.')
    if terrain is not None and plain == "straight":
        raise InputError(
            'terrain: straight influence ignores walls. Add spread="walking" or spread="sight".'
        )
    return plain


def checked_falloff(name: str, falloff: object) -> str:
    return _checks.one_of(name, falloff, FALLOFFS)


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

    With `terrain` it is the cost of the walk to the point's cell, times the size of a cell.
    A point on a blocked cell is reached from beside it, and one off the grid is not reached.
    """
    grid = as_grid(grid)
    sources = grid.in_cells(_checks.pairs("points", points).reshape(-1, 2))
    if terrain is not None:
        return _walks_to(grid, _costs(terrain, grid), sources) * grid.cell_size
    if not len(sources):
        return np.full(grid.shape, math.inf)
    if grid.lattice.model != EIGHT:
        return _step_distances(grid.lattice, sources) * grid.cell_size
    if grid.wrap:
        sources = _with_copies(grid.lattice, sources)
    values = np.full(grid.shape, math.inf)
    fill_distances(values, sources, grid.cell_size, np.empty((len(sources), 3)))
    return values


def _step_distances(lattice: Lattice, sources: NDArray[np.float64]) -> Map:
    if lattice.model >= ODD_Q:
        return _step_distances(_transposed(lattice), sources[:, ::-1].copy()).T.copy()
    values = np.full((lattice.rows, lattice.columns), math.inf)
    fill_step_distances(values, lattice, sources)
    return values


def _transposed(lattice: Lattice) -> Lattice:
    """Turn hexes in columns into hexes in rows, along which kernels can run."""
    rows, columns, model, wraps_x, wraps_y = lattice
    return Lattice(columns, rows, model - ODD_Q + ODD_R, wraps_y, wraps_x)


def _with_copies(lattice: Lattice, sources: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return each source where it lies on the map, and again beyond the edge farther from it."""
    axes = (lattice.columns, lattice.wraps_x), (lattice.rows, lattice.wraps_y)
    for axis, (length, wraps) in enumerate(axes):
        if wraps:
            places, sources = sources[:, axis] % length, np.concatenate([sources, sources])
            beyond = np.where(places < length / 2, places + length, places - length)
            sources[:, axis] = np.concatenate([places, beyond])
    return sources


def walking_distances(is_open: NDArray[np.bool_], sources: NDArray[np.float64]) -> Map:
    """Take sources as (x, y) in cells, and return distances in cells."""
    grid = as_grid((is_open.shape[0], is_open.shape[1]))
    return _walks_to(grid, as_costs(is_open), sources)


def _walks_to(grid: Grid, costs: Map, sources: NDArray[np.float64]) -> Map:
    """Return the cost from every cell to the nearest source, whose own cell is taken as open."""
    cells = grid.cells_under(sources)
    cells = cells[((cells >= 0) & (cells < grid.shape)).all(axis=1)]
    blocked = cells[costs[cells[:, 0], cells[:, 1]] == math.inf]
    if len(blocked):
        # No step is cheaper than the one into such a cell, so no walk gains by passing its corner.
        costs, cheapest = costs.copy(), costs.min()
        costs[blocked[:, 0], blocked[:, 1]] = cheapest if cheapest < math.inf else 1.0
    return distance_field(costs, cells, moves=grid.moves, wrap=grid.wrap).cost


def _costs(terrain: ArrayLike, grid: Grid) -> Map:
    """Return path costs, which may be the caller's own array."""
    _checks.open_cells("terrain", terrain, grid.shape)  # its message explains a grid of 0 and 1
    return checked_costs("terrain", terrain)[0]


def smooth(
    values: ArrayLike,
    radius: int = 1,
    passes: int = 1,
    *,
    moves: MovesOrGrid = 8,
    wrap: Wrap = False,
) -> Map:
    """Return the mean over the cells within `radius` steps, taken `passes` times.

    Edge cells are repeated outward, unless the map wraps. Three passes come close to a Gaussian.
    """
    radius = whole_number("radius", radius, 0, MAX_SMOOTH_RADIUS)
    passes = whole_number("passes", passes, 0, MAX_SMOOTH_PASSES)
    given = _checks.finite_map("values", values)
    return _smoothed(given, lattice_of(given.shape, moves, wrap), radius, passes)


def _smoothed(values: Map, lattice: Lattice, radius: int, passes: int) -> Map:
    if lattice.model >= ODD_Q:
        return _smoothed(values.T, _transposed(lattice), radius, passes).T.copy()
    smoothed, spare = values.copy(), np.empty(values.shape)
    if is_plain(lattice):
        blur(smoothed, radius, passes, spare)
    else:
        runs = np.empty((lattice.rows, lattice.columns + 1))
        blur_lattice(smoothed, lattice, radius, passes, spare, runs)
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
