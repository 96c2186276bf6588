"""The water that boats sail on, laid out as the path search wants it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.jit.bits import unsigned
from searoom.spatial.kernels.sight import blocked_in_box, count_blocked, in_sight, node_at

# A line from land is tested for water at points this far apart along its main axis.
SHORE_STEP = 0.5


class Chart(NamedTuple):
    """A flat grid whose border counts as land."""

    is_water: NDArray[np.bool_]
    waters: NDArray[np.int32]  # nodes that a boat can sail between share a number; land has 0
    land_before: NDArray[np.int32]  # how much of it lies above and to the left of a node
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
    land = count_blocked(bordered)
    return Chart(bordered.ravel(), waters.ravel(), land, width, height, width + 2, has_land)


@kernel
def is_clear(chart: Chart, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Say whether no land lies between two points on the water."""
    if not chart.has_land or blocked_in_box(chart.land_before, chart.stride, x, y, to_x, to_y) == 0:
        return True
    return in_sight(chart.is_water, chart.stride, x, y, to_x, to_y)


@large_kernel
def is_clear_from_land(
    is_water: NDArray[np.bool_], stride: int, x: float, y: float, to_x: float, to_y: float
) -> bool:
    """Say whether a point on land sees one on the water, over the land that it stands on."""
    across, down = to_x - x, to_y - y
    steps = int(max(abs(across), abs(down)) / SHORE_STEP) + 1
    across, down = across / steps, down / steps
    for step in range(1, steps):
        shore_x, shore_y = x + across * step, y + down * step
        if is_water[unsigned(node_at(shore_x, shore_y, stride))]:
            return in_sight(is_water, stride, shore_x, shore_y, to_x, to_y)
    return True


def node_under(point: tuple[float, float], chart: Chart) -> int:
    return int(point[1] + 1.5) * chart.stride + int(point[0] + 1.5)


def water_grid(chart: Chart) -> NDArray[np.bool_]:
    """Return a read-only `[row, column]` view of the water, without the border."""
    grid = chart.is_water.reshape(-1, chart.stride)[1:-1, 1:-1]
    grid.flags.writeable = False
    return grid
