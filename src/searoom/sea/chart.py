"""The water that boats sail on, laid out as the path search wants it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom._kernel import kernel
from searoom.spatial._sight import in_sight


class Chart(NamedTuple):
    """A flat grid whose border counts as land."""

    is_water: NDArray[np.bool_]
    waters: NDArray[np.int32]  # nodes that a boat can sail between share a number; land has 0
    width: int
    height: int
    stride: int
    has_land: bool


def new_chart(is_water: NDArray[np.bool_]) -> Chart:
    height, width = is_water.shape
    bordered = np.ascontiguousarray(np.pad(is_water, 1))
    has_land = not is_water.all()
    waters = bordered.astype(np.int32)
    if has_land:
        from scipy import ndimage

        # No corner may be cut, so cells that touch only at one are not joined.
        ndimage.label(bordered, output=waters)
    return Chart(bordered.ravel(), waters.ravel(), width, height, width + 2, has_land)


@kernel
def is_clear(chart: Chart, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Say whether no land lies between two points on the water."""
    return not chart.has_land or in_sight(chart.is_water, chart.stride, x, y, to_x, to_y)


def water_grid(chart: Chart) -> NDArray[np.bool_]:
    """Return a read-only `[row, column]` view of the water, without the border."""
    grid = chart.is_water.reshape(-1, chart.stride)[1:-1, 1:-1]
    grid.flags.writeable = False
    return grid
