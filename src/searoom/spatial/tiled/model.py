"""What is read of a Tiled map. Layers and tilesets are read only when they are asked for."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.spatial._checks import Cell
from searoom.spatial.movement import Moves

# A tile's global id (gid) is its tileset's first gid plus the id that Tiled shows. 0 is no tile.
Gids = NDArray[np.uint32]
# The four bits above these say how a tile is flipped and rotated.
ID_BITS = 0x0FFF_FFFF
NO_TILE = -1


class Tile(NamedTuple):
    kind: str  # its class
    properties: dict[str, object]


class Tileset(NamedTuple):
    name: str
    first_gid: int
    read: Callable[[], dict[int, Tile]]  # by id
    file: Path | None = None  # if it is not in the map's own
    size: Callable[[], int | None] = lambda: None  # one more than its last id, if that is known


class Layer(NamedTuple):
    path: tuple[str, ...]  # the names of its groups, and then its own
    read: Callable[[], Gids] | None  # None for a layer of objects or an image


class TileMap(NamedTuple):
    shape: Cell
    layers: list[Layer]
    tilesets: list[Tileset]  # by first gid
    moves: Moves = 8
    corner: Cell = (0, 0)  # where Tiled has cell (0, 0)


Position = tuple[float, float]  # x and y in cells, where whole numbers are the cells' centres
# Is shown each file before it is opened, and may refuse it by an InputError.
Permit = Callable[[Path], object]


class Reference(int):
    """The value of an object property: an object's id, or 0 for none."""


class MapObject(NamedTuple):
    """An object, with all that its template, its tile and its layers give it."""

    id: int
    name: str
    kind: str  # its class
    shape: str  # point, rectangle, ellipse, capsule, tile, text, polyline or polygon
    layers: tuple[str, ...]  # the classes and names of its layer and then its groups
    properties: dict[str, object]
    centre: Position  # of a line, the place from which its points are measured
    heading: float | None  # degrees clockwise from the grid's up, if it is rotated
    outline: Callable[[], list[Position]]  # the points of a line, or a rectangle's corners

    @property
    def label(self) -> str:
        return object_label(self.id, self.name)


def object_label(number: object, name: object) -> str:
    return f"object {number!s:.20}" + (f" {name!r:.60}" if name else "")


class ObjectLayer(NamedTuple):
    path: tuple[str, ...]
    properties: dict[str, object]  # with those of its groups
    read: Callable[[], list[MapObject]]


class ObjectMap(NamedTuple):
    tiles: TileMap
    properties: dict[str, object]
    layers: list[ObjectLayer]
