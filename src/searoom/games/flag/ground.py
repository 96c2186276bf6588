"""What a scenario fixes for each cell: its distance from land, its area, and the defence's line."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.scenario import Scenario, Setting
from searoom.games.sea.chart import Chart, node_under, water_grid
from searoom.games.sea.layout import Point
from searoom.jit import Records, columns, new_records
from searoom.spatial.paths import distance_field

POST_RADIUS = 0.5
# The radius of the flag's approaches, as a share of the sea's longer side.
APPROACHES = 1 / 8
# The line is a convex hull, to within the angles between these directions.
_DIRECTIONS = [way for way in itertools.product(range(-4, 5), repeat=2) if math.gcd(*way) == 1]


class Cell:
    shore_distance: float  # 0 beside land
    area_column: int  # of a boat's weights, or 0 where there are no groups
    nearest_water: int  # the nearest node that the attackers can sail to, in a level
    behind_line: bool


def new_cells(setting: Setting) -> Records[Cell]:
    """Return a record for each node."""
    scenario, chart = setting
    cells = new_records(Cell, len(chart.waters))
    grid = columns(cells).reshape(-1, chart.stride)[1:-1, 1:-1]
    grid["behind_line"] = behind_line(scenario, chart)
    if chart.has_land:
        grid["shore_distance"] = shore_gaps(chart)
    if scenario.has_groups:
        grid["area_column"] = scenario.area_columns.start + area_numbers(scenario, chart)
    if scenario.is_level:
        grid["nearest_water"] = nearest_water(scenario, chart)
    return cells


def nearest_water(scenario: Scenario, chart: Chart) -> NDArray[np.int64]:
    from scipy import ndimage

    own = chart.waters[node_under(scenario.flag_points[0], chart)]
    is_closed = chart.waters.reshape(-1, chart.stride) != own
    _, (rows, places) = ndimage.distance_transform_edt(is_closed, return_indices=True)
    return np.asarray(rows * chart.stride + places)[1:-1, 1:-1]


def voyages_to(points: Sequence[Point], chart: Chart) -> NDArray[np.float32]:
    """Return `[point, node]`: the distance by water, in steps between cells."""
    voyages = np.empty((len(points), len(chart.waters)), np.float32)
    cost = np.where(chart.is_water, 1.0, math.inf).reshape(-1, chart.stride)
    for row, point in zip(voyages, points, strict=True):
        row[:] = distance_field(cost, divmod(node_under(point, chart), chart.stride)).cost.ravel()
    return voyages


def shore_gaps(chart: Chart) -> NDArray[np.float64]:
    from scipy import ndimage

    return np.asarray(np.maximum(ndimage.distance_transform_edt(water_grid(chart)) - 1, 0))


def area_numbers(scenario: Scenario, chart: Chart) -> NDArray[np.int64]:
    """Number the areas row by row."""
    (across, down), (rows, places) = scenario.areas, np.indices((chart.height, chart.width))
    return np.asarray(rows * down // chart.height * across + places * across // chart.width)


def behind_line(scenario: Scenario, chart: Chart) -> NDArray[np.bool_]:
    """Mark what a string would enclose that was drawn round the posts and the flag's approaches.

    Without the approaches, ways round either end of a defence would both cross at the flag.
    """
    patrols = [point for boat in scenario.defenders.boats for point in boat.patrol]
    centres = np.array([*scenario.defenders.places, *patrols, *scenario.flag_points])
    radii = np.full(len(centres), POST_RADIUS)
    radii[-len(scenario.flag_points) :] = APPROACHES * max(chart.width, chart.height)
    y, x = np.indices((chart.height, chart.width))
    inside = np.ones(x.shape, bool)
    for across, down in _DIRECTIONS:
        length = math.sqrt(across * across + down * down)
        farthest = (centres[:, 0] * across + centres[:, 1] * down + radii * length).max()
        inside &= x * across + y * down <= farthest
    return inside
