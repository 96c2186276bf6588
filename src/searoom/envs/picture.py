"""A view as an RGB array, in the replay page's colours. It needs no display."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from searoom.arena.catalogue import BUILDING, SITE, UNIT
from searoom.arena.view import View
from searoom.jit import columns

# The longer side has about this many pixels. It is drawn larger and reduced, to smooth the edges.
PIXELS, SMOOTHING = 512, 2
SEA, LAND, INK, GOLD = (207, 228, 236), (233, 220, 174), (20, 48, 74), (244, 184, 28)
# (fill, line) by side. Neutral, being −1, is the last.
LIVERIES = (
    ((23, 73, 140), (15, 52, 104)),
    ((255, 156, 140), (176, 28, 34)),
    ((255, 253, 247), (107, 93, 54)),
)
# As (ahead, starboard), in a ship's radii.
HULL = np.array([(1.5, 0), (0.3, 0.65), (-1, 0.55), (-1, -0.55), (0.3, -0.65)])
PENNANT = np.array([(0, 0), (0, -1.5), (1.1, -1.1), (0, -0.7)])
BOAT_RADIUS = 0.5


class _Pen:
    """Takes points and lengths in cells."""

    def __init__(self, terrain: NDArray[np.bool_]) -> None:
        self._scale = SMOOTHING * max(PIXELS // max(terrain.shape), 1)
        chart = Image.fromarray(np.where(terrain[..., None], SEA, LAND).astype(np.uint8))
        size = chart.width * self._scale, chart.height * self._scale
        self.image = chart.resize(size, Image.Resampling.NEAREST)
        self._draw = ImageDraw.Draw(self.image, "RGBA")

    def polygon(self, corners: NDArray[Any], fill: Any, line: Any) -> None:
        pixels = self._pixels(corners)
        self._draw.polygon(pixels, fill)
        self._draw.line(pixels + pixels[:2], line, SMOOTHING)

    def circle(self, centre: NDArray[Any], radius: float, fill: Any, line: Any) -> None:
        self._draw.ellipse(self._pixels([centre - radius, centre + radius]), fill, line, SMOOTHING)

    def box(self, corner: NDArray[Any], opposite: NDArray[Any], fill: Any, line: Any) -> None:
        self._draw.rectangle(self._pixels([corner, opposite]), fill, line, SMOOTHING)

    def _pixels(self, points: Any) -> list[float]:
        return list(((np.ravel(points) + 0.5) * self._scale).tolist())


def draw(view: View) -> NDArray[np.uint8]:
    pen = _Pen(view.terrain)
    if view.catalogue is None:
        _draw_flag_game(pen, view.entities)
    else:
        _draw_lagoon(pen, view.entities, columns(view.catalogue.kinds))
    return np.array(pen.image.reduce(SMOOTHING))


def _draw_flag_game(pen: _Pen, entities: NDArray[Any]) -> None:
    boats = entities[:-1][entities["alive"][:-1]]
    for boat in boats:
        _draw_reach(pen, boat)
    pen.polygon(_centre(entities[-1]) + PENNANT, GOLD, INK)
    for boat in boats:
        _draw_ship(pen, boat, BOAT_RADIUS)


def _draw_lagoon(pen: _Pen, entities: NDArray[Any], kinds: NDArray[Any]) -> None:
    roles, radii = (kinds[field][entities["kind"]] for field in ("role", "radius"))
    for point in entities[roles == SITE]:
        _draw_reach(pen, point)
        pen.circle(_centre(point), 0.7, *LIVERIES[point["side"]])
    for building, radius in zip(entities[roles == BUILDING], radii[roles == BUILDING], strict=True):
        (fill, line), centre = LIVERIES[building["side"]], _centre(building)
        opacity = 255 if building["progress"] >= 1 else 90
        pen.box(centre - 0.8 * radius, centre + 0.8 * radius, (*fill, opacity), line)
    for ship, radius in zip(entities[roles == UNIT], radii[roles == UNIT], strict=True):
        _draw_ship(pen, ship, max(radius, BOAT_RADIUS))


def _draw_reach(pen: _Pen, thing: Any) -> None:
    _, line = LIVERIES[thing["side"]]
    pen.circle(_centre(thing), thing["range"], (*line, 18), (*line, 70))


def _draw_ship(pen: _Pen, ship: Any, radius: float) -> None:
    x, y = ship["heading_x"], ship["heading_y"]
    pen.polygon(_centre(ship) + radius * HULL @ [(x, y), (-y, x)], *LIVERIES[ship["side"]])


def _centre(thing: Any) -> NDArray[np.float64]:
    return np.array([thing["x"], thing["y"]])
