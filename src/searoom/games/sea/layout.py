"""What every scenario file says of the sea: its size, its land, and places on it."""

import contextlib
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator

from searoom._files import Document, Number, named_file
from searoom.errors import InputError
from searoom.games.sea.chart import Chart, node_under
from searoom.spatial.images import image_size, is_image
from searoom.spatial.terrain import open_tiled, read_terrain, terrain_from_rows
from searoom.spatial.tiled.blocking import tileset_files
from searoom.spatial.water import UncertainWaterError

MISPLACED_LAND_KEYS = {
    "water": 'It belongs in `land`, as in land = { file = "coast.png", water = "white" }.',
    "layer": 'It belongs in `land`, as in land = { file = "level.tmx", layer = "Walls" }.',
    "blocked_tiles": 'It belongs in `land`, as in land = { file = "a.tmx", blocked_tiles = [3] }.',
    "open_tiles": 'It belongs in `land`, as in land = { file = "a.tmx", open_tiles = [3] }.',
}


class OnLandError(InputError):
    """Something that must float was put on land."""


class LandFile(Document):
    file: str
    water: str | None = None  # its colour, in an image
    # For a Tiled map. `read_terrain` checks them.
    layer: Any = None
    blocked_tiles: Any = None
    open_tiles: Any = None


def _checked_land(land: Any) -> str | LandFile | None:
    if isinstance(land, Mapping):
        return LandFile.model_validate(land)
    if isinstance(land, list) and all(isinstance(row, str) for row in land):
        return "\n".join(land) + "\n"
    if not isinstance(land, str | LandFile | None):
        raise ValueError(
            'should be rows, a file\'s name, or { file = "coast.png", water = "#aad3df" }'
        )
    return land


def _refuse_lone_point(points: Any) -> Any:
    is_pair = isinstance(points, list) and len(points) == 2
    if is_pair and all(isinstance(number, int | float) for number in points):
        raise ValueError(f"should be a list of points, even if there is one: write [{points}]")
    return points


Point = tuple[Number, Number]
Points = Annotated[list[Point], BeforeValidator(_refuse_lone_point)]
# What `_checked_land` returns. Once a scenario has been read, it is rows or None.
Land = Annotated[Any, BeforeValidator(_checked_land)]


def names_a_file(land: str) -> bool:
    if "\n" not in land:
        return not re.fullmatch(r"[.#\s]*", land)
    # TOML reads "maps\new.png" as two lines.
    has_suffix = re.search(r"\w\.[a-zA-Z]\w{1,3}\Z", land[-8:]) is not None
    return has_suffix and "#" not in land and 2 * land.count(".") < len(land)


def land_file(land: Any) -> LandFile | None:
    """Return the file that the value of a `land` key names, if it names one."""
    land = _checked_land(land)
    if isinstance(land, str):
        return LandFile(file=land) if names_a_file(land) else None
    return cast(LandFile | None, land)


def tilesets_read(source: LandFile, folder: Path) -> list[Path]:
    """Return the other files that reading a Tiled map may open."""
    tiles = source.open_tiles if source.blocked_tiles is None else source.blocked_tiles
    with contextlib.suppress(InputError):  # `read_water` fails likewise, before it opens any
        if tiles is not None and (tile_map := open_tiled(named_file(source.file, folder))):
            return tileset_files(tile_map, tiles)
    return []


def read_water(
    land: Land, size: tuple[int, int] | None, folder: Path, max_side: int
) -> NDArray[np.bool_]:
    """Return `[row, column]`, True on water. `land` is rows, or a file in `folder`."""
    if land is None:
        if size is None:
            raise InputError("size: is missing. Add one such as size = [32, 32].")
        return np.ones(size[::-1], bool)
    try:
        source = land_file(land)
        is_water = _read_file(source, folder, max_side) if source else terrain_from_rows(land)
        height, width = is_water.shape
        _check_sides(width, height, max_side)
    except InputError as error:
        raise InputError(f"land: {error}") from None
    if size not in (None, (width, height)):
        raise InputError(
            f"land: is {width} × {height} cells, which is not the size given. "
            f"Redraw it, or set size = [{width}, {height}]."
        )
    return is_water


def _read_file(source: LandFile, folder: Path, max_side: int) -> NDArray[np.bool_]:
    path = named_file(source.file, folder)
    if is_image(path):  # one that is too large is refused before its pixels are read
        _check_sides(*image_size(path), max_side)
    elif tile_map := open_tiled(path):
        if tile_map.moves != 8:
            raise InputError(f"{path}: its cells are hexes, and this game's are squares.")
        _check_sides(*tile_map.shape[::-1], max_side)
    try:
        return read_terrain(path, **source.model_dump(exclude={"file"}))
    except UncertainWaterError as error:
        example = _land_key(source, error.likely_water)
        raise InputError(f"{error.finding} Name the water's, as in {example}.") from None


def _land_key(source: LandFile, water: str) -> str:
    return f'land = {{ file = {json.dumps(source.file, ensure_ascii=False)}, water = "{water}" }}'


@contextlib.contextmanager
def explaining_image(land: Land, folder: Path) -> Iterator[None]:
    """If a place is on land, the image may have been read the wrong way round. Say how it was."""
    try:
        yield
    except OnLandError as error:
        source = land_file(land)
        if source is None or not is_image(named_file(source.file, folder)):
            raise
        if source.water is not None:
            reading = f'with water = "{source.water}", and all other colours as land.'
        else:
            reading = (
                "with light as water and dark as land. "
                f"If its water is dark, name that colour, as in {_land_key(source, 'black')}."
            )
        raise InputError(f"{error} {source.file} was read {reading}") from None


def _check_sides(width: int, height: int, max_side: int) -> None:
    if not 2 <= min(width, height) <= max(width, height) <= max_side:
        raise InputError(f"is {width} × {height} cells; each side must be 2 to {max_side}.")


def water_under(point: Point, name: str, chart: Chart) -> int:
    """Return the number of the water at a point, or say why nothing can be there."""
    x, y = point
    if not (0 <= x <= chart.width - 1 and 0 <= y <= chart.height - 1):
        raise InputError(
            f"{name} at {shown(point)} is off the map. "
            f"Keep x from 0 to {chart.width - 1} and y from 0 to {chart.height - 1}."
        )
    water = int(chart.waters[node_under(point, chart)])
    if water == 0:
        raise OnLandError(f"{name} at {shown(point)} is on land. Move it to the water.")
    return water


def shown(point: Point) -> str:
    return f"[{point[0]:g}, {point[1]:g}]"
