"""Turn the pixels in which Tiled places objects into cells.

Objects are rotated, and layers offset, on the screen. In an isometric map that is not the grid:
there an object's x and y run along the grid's axes, and both count a tile's height to a cell.
"""

import math
from typing import NamedTuple

from searoom.spatial._checks import Cell
from searoom.spatial.tiled.model import Position

Pixels = tuple[float, float]

# Sines differ between processors in their last digits, which this rounds off.
DECIMALS = 3


class Projection(NamedTuple):
    tile_width: float
    tile_height: float
    is_isometric: bool
    corner: Cell
    shape: Cell

    def on_screen(self, x: float, y: float) -> Pixels:
        if not self.is_isometric:
            return x, y
        return (x - y) * self.tile_width / self.tile_height / 2, (x + y) / 2

    def position(self, pixels: Pixels) -> Position:
        x, y = self._in_cells(pixels)
        (top, left), (height, width) = self.corner, self.shape
        return _from_centres(x - left, width), _from_centres(y - top, height)

    def heading(self, rotation: float) -> float:
        """Return where the top of a rotated object points, in degrees from the grid's up."""
        if self.is_isometric:
            x, y = self._in_cells(rotated((0, -1), rotation))
            rotation = math.degrees(math.atan2(x, -y))
        return round(rotation % 360, DECIMALS)

    def _in_cells(self, pixels: Pixels) -> Position:
        x, y = pixels[0] / self.tile_width, pixels[1] / self.tile_height
        return (y + x, y - x) if self.is_isometric else (x, y)


def rotated(pixels: Pixels, degrees: float) -> Pixels:
    """Turn clockwise, as y grows downward."""
    (x, y), cos, sin = pixels, math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos - y * sin, x * sin + y * cos


def _from_centres(from_edge: float, cells: int) -> float:
    """What lies in the outer half of an edge's cell is moved to its centre, to stay on the map."""
    place = round(from_edge - 0.5, DECIMALS)
    return min(max(0.0, place), cells - 1.0) if -0.5 <= place <= cells - 0.5 else place
