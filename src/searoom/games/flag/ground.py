"""What a scenario fixes for each cell: its distance from land, its area, and the defence's line."""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.scenario import Scenario, Setting
from searoom.games.sea.chart import Chart, water_grid
from searoom.jit import Records, columns, new_records

POST_RADIUS = 0.5
# The radius of the flag's approaches, as a share of the sea's longer side.
APPROACHES = 1 / 8
# The line is a convex hull, to within the angles between these directions.
_DIRECTIONS = [way for way in itertools.product(range(-4, 5), repeat=2) if math.gcd(*way) == 1]


class Cell:
    shore_distance: float  # 0 beside land
    area_column: int  # of a boat's weights, or 0 where there are no groups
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
    return cells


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
    centres = np.array([*scenario.defenders.at, scenario.flag])
    radii = np.full(len(centres), POST_RADIUS)
    radii[-1] = APPROACHES * max(chart.width, chart.height)
    y, x = np.indices((chart.height, chart.width))
    inside = np.ones(x.shape, bool)
    for across, down in _DIRECTIONS:
        length = math.sqrt(across * across + down * down)
        farthest = (centres[:, 0] * across + centres[:, 1] * down + radii * length).max()
        inside &= x * across + y * down <= farthest
    return inside
