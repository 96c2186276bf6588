"""A view as an RGB array, in the replay page's colours. It needs no display."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from searoom.arena.catalogue import ABILITY, BUILDING, DEPOSIT, SITE, UNIT
from searoom.arena.channels import wall_ends
from searoom.arena.replay.format import Scenery
from searoom.arena.view import View
from searoom.jit import columns

# The longer side has about this many pixels. It is drawn larger and reduced, to smooth the edges.
PIXELS, SMOOTHING = 512, 2
SEA, LAND, INK, GOLD = (207, 228, 236), (233, 220, 174), (20, 48, 74), (244, 184, 28)
# (open, closed) by scenery.
GROUNDS = {"sea": (SEA, LAND), "land": ((227, 233, 205), (170, 164, 148))}
# (fill, line) by side. Neutral, being −1, is the last.
LIVERIES = (
    ((23, 73, 140), (15, 52, 104)),
    ((255, 156, 140), (176, 28, 34)),
    ((255, 253, 247), (107, 93, 54)),
)
# As (ahead, starboard), in a unit's radii.
HULL = np.array([(1.5, 0), (0.3, 0.65), (-1, 0.55), (-1, -0.55), (0.3, -0.65)])
MIN_RADIUS = 0.5
ARC_POINTS = 65


class Pen:
    """Takes points and lengths in cells."""

    def __init__(self, terrain: NDArray[np.bool_], scenery: Scenery) -> None:
        self._has_hulls = scenery == "sea"
        self._scale = SMOOTHING * max(PIXELS // max(terrain.shape), 1)
        chart = Image.fromarray(np.where(terrain[..., None], *GROUNDS[scenery]).astype(np.uint8))
        size = chart.width * self._scale, chart.height * self._scale
        self._image = chart.resize(size, Image.Resampling.NEAREST)
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def polygon(self, corners: NDArray[Any], fill: Any, line: Any) -> None:
        pixels = self._pixels(corners)
        self._draw.polygon(pixels, fill)
        self._draw.line(pixels + pixels[:2], line, SMOOTHING)

    def circle(self, centre: NDArray[Any], radius: float, fill: Any, line: Any) -> None:
        self._draw.ellipse(self._pixels([centre - radius, centre + radius]), fill, line, SMOOTHING)

    def box(self, corner: NDArray[Any], opposite: NDArray[Any], fill: Any, line: Any) -> None:
        self._draw.rectangle(self._pixels([corner, opposite]), fill, line, SMOOTHING)

    def reach(self, entity: Any, min_range: float = 0, arc: float = 360) -> None:
        _, line = LIVERIES[entity["side"]]
        centre, fill, edge = centre_of(entity), (*line, 18), (*line, 70)
        if arc == 360 and not min_range:
            self.circle(centre, entity["range"], fill, edge)
            return
        heading = np.arctan2(entity["heading_y"], entity["heading_x"])
        angles = heading + np.radians(np.linspace(-arc / 2, arc / 2, ARC_POINTS))
        rim = np.column_stack([np.cos(angles), np.sin(angles)])
        corners = centre + np.vstack([entity["range"] * rim, min_range * rim[::-1]])
        if arc < 360:
            self.polygon(corners, fill, edge)
            return
        self._draw.polygon(self._pixels(corners), fill)
        for radius in (min_range, entity["range"]):
            self.circle(centre, radius, None, edge)

    def unit(self, entity: Any, radius: float = MIN_RADIUS) -> None:
        x, y, livery = entity["heading_x"], entity["heading_y"], LIVERIES[entity["side"]]
        if self._has_hulls:
            self.polygon(centre_of(entity) + radius * HULL @ [(x, y), (-y, x)], *livery)
        else:
            self.circle(centre_of(entity), radius, *livery)

    def frame(self) -> NDArray[np.uint8]:
        return np.array(self._image.reduce(SMOOTHING))

    def _pixels(self, points: Any) -> list[float]:
        return list(((np.ravel(points) + 0.5) * self._scale).tolist())


def draw_by_role(pen: Pen, view: View) -> None:
    assert view.catalogue is not None
    entities, kinds = view.entities[view.entities["alive"]], columns(view.catalogue.kinds)
    roles, radii, spans = (kinds[field][entities["kind"]] for field in ("role", "radius", "span"))
    for deposit in entities[roles == DEPOSIT]:
        pen.circle(centre_of(deposit), MIN_RADIUS, GOLD, INK)
    for site in entities[roles == SITE]:
        pen.reach(site)
        pen.circle(centre_of(site), 0.7, *LIVERIES[site["side"]])
    for effect, radius in zip(entities[roles == ABILITY], radii[roles == ABILITY], strict=True):
        _, line = LIVERIES[effect["side"]]
        pen.circle(centre_of(effect), radius, (*line, 50), line)
    for wall, span in zip(entities[spans > 0], spans[spans > 0], strict=True):
        if ends := wall_ends(view.terrain, (wall["x"], wall["y"]), span):
            pen.polygon(np.array(ends), None, LIVERIES[wall["side"]][1])
    for building, radius in zip(entities[roles == BUILDING], radii[roles == BUILDING], strict=True):
        (fill, line), centre = LIVERIES[building["side"]], centre_of(building)
        opacity = 255 if building["progress"] >= 1 else 90
        pen.box(centre - 0.8 * radius, centre + 0.8 * radius, (*fill, opacity), line)
    for unit, radius in zip(entities[roles == UNIT], radii[roles == UNIT], strict=True):
        pen.unit(unit, max(radius, MIN_RADIUS))


def centre_of(entity: Any) -> NDArray[np.float64]:
    return np.array([entity["x"], entity["y"]])
