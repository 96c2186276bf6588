"""What every scenario file says of the sea: its size, its land, and places on it."""

import re
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator

from searoom._files import Number
from searoom.errors import InputError
from searoom.sea.chart import Chart
from searoom.spatial.terrain import read_terrain, terrain_from_rows


def _join_rows(land: Any) -> Any:
    is_rows = isinstance(land, list) and all(isinstance(row, str) for row in land)
    return "\n".join(land) + "\n" if is_rows else land


Point = tuple[Number, Number]
Land = Annotated[str | None, BeforeValidator(_join_rows)]


def names_a_file(land: str) -> bool:
    return not ("\n" in land or re.fullmatch(r"[.#\s]*", land))


def read_water(
    land: str | None, size: tuple[int, int] | None, folder: Path, max_side: int
) -> NDArray[np.bool_]:
    """Return `[row, column]`, True on water. `land` is rows, or a file in `folder`."""
    if land is None:
        if size is None:
            raise InputError("size: is missing. Add one such as size = [32, 32].")
        return np.ones(size[::-1], bool)
    try:
        if not names_a_file(land):
            is_water = terrain_from_rows(land)
        elif not land.isprintable():
            raise InputError(f"{land!r:.40} is not a file's name. Write \\ in a path as /.")
        else:
            is_water = read_terrain(folder / land.replace("\\", "/"))
    except InputError as error:
        raise InputError(f"land: {error}") from None
    height, width = is_water.shape
    if not 2 <= min(width, height) <= max(width, height) <= max_side:
        raise InputError(f"land: is {width} × {height} cells; each side must be 2 to {max_side}.")
    if size not in (None, (width, height)):
        raise InputError(
            f"land: is {width} × {height} cells, which is not the size given. "
            f"Redraw it, or set size = [{width}, {height}]."
        )
    return is_water


def water_under(point: Point, name: str, chart: Chart) -> int:
    """Return the number of the water at a point, or say why nothing can be there."""
    x, y = point
    if not (0 <= x <= chart.width - 1 and 0 <= y <= chart.height - 1):
        raise InputError(
            f"{name} at {shown(point)} is off the map. "
            f"Keep x from 0 to {chart.width - 1} and y from 0 to {chart.height - 1}."
        )
    water = int(chart.waters[int(y + 1.5) * chart.stride + int(x + 1.5)])
    if water == 0:
        raise InputError(f"{name} at {shown(point)} is on land. Move it to the water.")
    return water


def shown(point: Point) -> str:
    return f"[{point[0]:g}, {point[1]:g}]"
