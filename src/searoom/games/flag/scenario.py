"""The flag game's scenario file, and its limits."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field

from searoom._files import AnyCase, Document, Number, Whole, format_up_to
from searoom.errors import InputError
from searoom.sea.chart import Chart, new_chart
from searoom.spatial.terrain import read_terrain, terrain_from_rows, terrain_to_rows

FORMAT = 1
MAX_SIDE = 512
MAX_BOATS = 200
# Every boat that moves has a map of the whole sea, in every worker.
MAX_MAP_CELLS = 2**23

Point = tuple[Number, Number]
Length = Annotated[Whole, Field(ge=2, le=MAX_SIDE)]


class Fleet(Document):
    """One side's boats, which are all alike."""

    at: list[Point] = Field(max_length=MAX_BOATS)
    health: Number = Field(default=100.0, ge=0.001, le=1e6)
    damage: Number = Field(default=20.0, ge=0, le=1e6)
    range: Number = Field(default=4.0, ge=0, le=64)
    # A boat that moved over a cell a tick could jump land.
    speed: Number = Field(default=1.2, gt=0, le=10)
    acceleration: Number = Field(default=0.4, gt=0, le=100)
    turn_rate: Number = Field(default=60.0, gt=0, le=900)


class Defence(Fleet):
    moves: bool = False


class PaperSettings(Document):
    """What the paper changed from one scenario to the next. These are its scenario 1's."""

    population: Whole = Field(default=10, ge=2, le=10_000)
    friend_weight: Number = Field(default=12.0, ge=0, le=1e6)
    enemy_weight: Number = Field(default=12.0, ge=0, le=1e6)


def _join_rows(land: Any) -> Any:
    is_rows = isinstance(land, list) and all(isinstance(row, str) for row in land)
    return "\n".join(land) + "\n" if is_rows else land


class Scenario(Document):
    format: Annotated[Whole, Field(ge=1), format_up_to(FORMAT)] = FORMAT
    game: Annotated[Literal["flag"], AnyCase]
    name: str = Field(default="", max_length=200)
    size: tuple[Length, Length] | None = None
    time_limit: Number = Field(default=50.0, ge=0.1, le=3600)
    flag: Point
    land: Annotated[str | None, BeforeValidator(_join_rows)] = None
    attackers: Fleet
    defenders: Defence = Defence(at=[])
    paper: PaperSettings = PaperSettings()

    @property
    def boat_count(self) -> int:
        return len(self.attackers.at) + len(self.defenders.at)

    @property
    def mover_count(self) -> int:
        """The boats that have a map. They come first in every list of boats."""
        return self.boat_count if self.defenders.moves else len(self.attackers.at)

    def fleet(self, seat: int) -> Fleet:
        return self.defenders if seat else self.attackers

    def entity_names(self) -> list[str]:
        """Name the attackers, the defenders and the flag: the order of a boat's genes."""
        attackers = [f"boat {n + 1}" for n in range(len(self.attackers.at))]
        defenders = [f"defender {n + 1}" for n in range(len(self.defenders.at))]
        return [*attackers, *defenders, "the flag"]


class Setting(NamedTuple):
    """A checked scenario that refers to no other file, and its water."""

    scenario: Scenario
    chart: Chart


def read_scenario(table: Mapping[str, Any], source: Path) -> Setting:
    """Check the contents of the file at `source`, and read in the land that it refers to."""
    scenario = Scenario.checked(table, source)
    try:
        is_water = _read_water(scenario, source.parent)
        chart = new_chart(is_water)
        _check_fleets(scenario, is_water.size)
        _check_places(scenario, chart)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    whole = {
        "name": scenario.name.strip() or source.stem,
        "size": (chart.width, chart.height),
        "land": "\n".join(terrain_to_rows(is_water)) if chart.has_land else None,
    }
    return Setting(scenario.model_copy(update=whole), chart)


def _read_water(scenario: Scenario, folder: Path) -> NDArray[np.bool_]:
    land, size = scenario.land, scenario.size
    if land is None:
        if size is None:
            raise InputError("size: is missing. Add one such as size = [32, 32].")
        return np.ones(size[::-1], bool)
    try:
        if "\n" in land or re.fullmatch(r"[.#\s]*", land):
            is_water = terrain_from_rows(land)
        elif not land.isprintable():
            raise InputError(f"{land!r:.40} is not a file's name. Write \\ in a path as /.")
        else:
            is_water = read_terrain(folder / land.replace("\\", "/"))
    except InputError as error:
        raise InputError(f"land: {error}") from None
    height, width = is_water.shape
    if not 2 <= min(width, height) <= max(width, height) <= MAX_SIDE:
        raise InputError(f"land: is {width} × {height} cells; each side must be 2 to {MAX_SIDE}.")
    if size not in (None, (width, height)):
        raise InputError(
            f"land: is {width} × {height} cells, which is not the size given. "
            f"Redraw it, or set size = [{width}, {height}]."
        )
    return is_water


def _check_fleets(scenario: Scenario, cells: int) -> None:
    if not scenario.attackers.at:
        raise InputError("attackers.at: there is no boat. Add one, such as at = [[8, 27]].")
    if scenario.defenders.moves and not scenario.defenders.at:
        raise InputError("defenders.at: there is no boat to move. Add one, or remove `moves`.")
    if scenario.mover_count * cells > MAX_MAP_CELLS:
        raise InputError(
            f"{scenario.mover_count} moving boats on {cells:,} cells is over the limit of "
            f"{MAX_MAP_CELLS:,} boats × cells. Use fewer boats or a smaller sea."
        )


def _check_places(scenario: Scenario, chart: Chart) -> None:
    flag_water = _water_under(scenario.flag, "flag: the flag", chart)
    names = iter(scenario.entity_names())
    for point in scenario.attackers.at:
        name = next(names)
        if _water_under(point, f"attackers.at: {name}", chart) != flag_water:
            raise InputError(
                f"attackers.at: land walls {name} at {_shown(point)} off from the flag at "
                f"{_shown(scenario.flag)}. Open a channel, or move one of them."
            )
    for point in scenario.defenders.at:
        _water_under(point, f"defenders.at: {next(names)}", chart)


def _water_under(point: Point, name: str, chart: Chart) -> int:
    x, y = point
    if not (0 <= x <= chart.width - 1 and 0 <= y <= chart.height - 1):
        raise InputError(
            f"{name} at {_shown(point)} is off the map. "
            f"Keep x from 0 to {chart.width - 1} and y from 0 to {chart.height - 1}."
        )
    water = int(chart.waters[int(y + 1.5) * chart.stride + int(x + 1.5)])
    if water == 0:
        raise InputError(f"{name} at {_shown(point)} is on land. Move it to the water.")
    return water


def _shown(point: Point) -> str:
    return f"[{point[0]:g}, {point[1]:g}]"
